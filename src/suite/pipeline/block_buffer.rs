//! A thread's share of the work: it loads blocks into its buffer, then judges and reports them.

use std::ops::ControlFlow;

use super::block_source::{Block, ChangeableFile};
use super::input_state::{FramedBlock, InputState, LexedBlock};
use super::ordered::JobOutput;
use super::reader::{JudgeOptions, Reader};
use super::report::{Report, Status};
use super::reporting::{JudgedBlock, Render, Rendered, report};
use super::settings::Pipeline;
use crate::engine::verdict::Verdict;
use crate::suite::input::stitch::{HEADROOM, Stitched};

pub struct BlockBuffer {
    text: Vec<u8>,
    used: usize,
    block_bytes: usize,
    reader: Box<dyn Reader>,
    /// How many blocks the reader has lexed since it was cleared.
    lexed_blocks: usize,
    verdicts: Vec<Verdict>,
    loaded: Vec<FramedBlock>,
}

impl BlockBuffer {
    pub fn new(pipeline: &Pipeline<'_>) -> Self {
        Self {
            text: vec![0; HEADROOM + 2 * pipeline.block_bytes],
            used: 0,
            block_bytes: pipeline.block_bytes,
            reader: (pipeline.new_reader)(),
            lexed_blocks: 0,
            verdicts: Vec::new(),
            loaded: Vec::new(),
        }
    }

    /// Where the next block is to be read to. Only an input's first block may share a buffer.
    pub fn room(&mut self) -> &mut [u8] {
        self.room_for(0)
    }

    /// As [`Self::room`], made larger if the block has more than the usual number of bytes.
    pub fn room_for(&mut self, bytes: usize) -> &mut [u8] {
        let start = HEADROOM + self.used;
        let end = start + bytes.max(self.block_bytes);
        self.text.resize(end.max(self.text.len()), 0);
        &mut self.text[start..end]
    }

    pub fn is_full(&self) -> bool {
        self.used >= self.block_bytes
    }

    pub fn has_failed(&self) -> bool {
        self.loaded.last().is_some_and(|loaded| loaded.status == Status::Failed)
    }

    /// Takes in block `number` of an input, which has been read to [`Self::room`].
    pub fn load(&mut self, input: &InputState<'_>, number: u64, mut block: Block) {
        let read = HEADROOM + self.used..HEADROOM + self.used + block.length;
        self.used += block.length;
        let stitched = input.stitch(number, &*self.reader, &mut self.text, read, block.ending);
        let Some(mut stitched) = stitched else { return };

        let mut lexed = self.reader.lex(&self.text[stitched.text.clone()]);
        if let Some(Err(error)) = input.file.map(ChangeableFile::check_unchanged) {
            // Such a file has a buffer to itself, so this forgets only the block in hand.
            self.reader.clear();
            lexed = self.reader.lex(&[]);
            stitched = Stitched { text: 0..0, first_title: None, ambiguous_title: None };
            block = Block::failed(0, error);
        }
        let block = LexedBlock { index: self.lexed_blocks, read: block, stitched, lexed };
        self.lexed_blocks += 1;
        self.loaded.extend(input.frame(number, &mut *self.reader, &self.text, block));
    }

    /// Judges and reports everything loaded, and empties the buffer.
    pub fn judge_and_report<'a>(
        &mut self,
        pipeline: &Pipeline<'_>,
        render: &Render<'a>,
        output: &mut JobOutput<'_, '_, Report<Rendered<'a>>>,
    ) -> ControlFlow<()> {
        let Self { text, reader, verdicts, .. } = self;
        let &Pipeline { threads, keep_going, .. } = pipeline;
        let is_unwanted = output.stop_signal();
        let has_stopped = || is_unwanted() || (pipeline.is_cancelled)();
        reader.judge(JudgeOptions { threads, keep_going, has_stopped: &has_stopped }, verdicts);
        let flow = self.loaded.drain(..).try_for_each(|framed| match has_stopped() {
            true => ControlFlow::Break(()),
            false => {
                let block = JudgedBlock { framed, text, reader: &mut **reader, verdicts };
                report(block, pipeline, render, output)
            }
        });
        reader.clear();
        self.used = 0;
        self.lexed_blocks = 0;
        flow
    }
}
