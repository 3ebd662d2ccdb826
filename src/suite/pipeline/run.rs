//! Shares one input among threads, a block at a time.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::block_buffer::BlockBuffer;
use super::block_source::BlockSource;
use super::input_state::InputState;
use super::ordered::{self, JobOutput, OnPanic, ScratchPool};
use super::reader::Judged;
use super::report::{Report, Status};
use super::reporting::{Render, Rendered};
use super::settings::Pipeline;
use crate::common::lock::lock;
use crate::suite::input::Stream;
use crate::suite::input::decode::decode;

impl Pipeline<'_> {
    /// Judges one input that has no name. `render` runs in parallel; `sink` gets its output in
    /// order, and may break.
    pub fn run_reader<T: Send + 'static>(
        &self,
        text: impl Read + Send,
        render: impl Fn(Judged<'_>) -> T + Sync,
        sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send,
    ) {
        self.start(render, sink, &|_| "<input>".to_owned()).stream(Box::new(text));
    }

    /// Boxes the caller's closures, so that nothing below this function is generic. `name` gives
    /// each input's name for its diagnostics.
    pub(crate) fn start<'r, T: Send + 'static>(
        &'r self,
        render: impl Fn(Judged<'_>) -> T + Sync + 'r,
        sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send + 'r,
        name: &'r (dyn Fn(usize) -> String + Sync),
    ) -> Run<'r> {
        let sink = Arc::new(Mutex::new(sink));
        let render = move |judged: Judged<'_>| -> Rendered<'r> {
            let (output, sink) = (render(judged), Arc::clone(&sink));
            Box::new(move |report| lock(&sink)(report.replace_output(output).0))
        };
        let deliver = move |report: Report<Rendered<'r>>| {
            let (mut report, hand_over) = report.replace_output(());
            for diagnostic in &mut report.diagnostics {
                diagnostic.source = name(report.source);
            }
            let is_fatal = report.status == Status::Failed && !self.keep_going;
            hand_over(report)?;
            if is_fatal { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        Run {
            pipeline: self,
            buffers: ScratchPool::new(|| BlockBuffer::new(self)),
            render: Box::new(render),
            sink: Box::new(deliver),
        }
    }
}

/// A run in progress. Its buffers are reused from input to input.
pub(crate) struct Run<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub buffers: ScratchPool<'a, BlockBuffer>,
    pub render: Box<Render<'a>>,
    pub sink: Box<dyn FnMut(Report<Rendered<'a>>) -> ControlFlow<()> + Send + 'a>,
}

impl Run<'_> {
    fn stream(mut self, bytes: Stream<'_>) {
        let _ = self.by_blocks(InputState::new(0, false), decode(bytes));
    }

    pub fn by_blocks<B: BlockSource>(
        &mut self,
        input: InputState<'_>,
        mut blocks: B,
    ) -> ControlFlow<()> {
        let Self { pipeline, buffers, render, sink } = self;
        let claim = |buffer: &mut BlockBuffer, number| {
            if input.is_over() || (pipeline.is_cancelled)() {
                return None;
            }
            let (claim, next) = blocks.claim(number * pipeline.block_bytes as u64, buffer.room());
            Some(((number, claim), next))
        };
        let work =
            |buffer: &mut BlockBuffer, (number, claim), output: &mut JobOutput<'_, '_, _>| {
                let _guard = OnPanic(|| input.abandon());
                let room = buffer.room_for(B::bytes_needed(&claim));
                let block = B::complete(claim, room);
                buffer.load(&input, number, block);
                let _ = buffer.judge_and_report(pipeline, render, output);
            };
        ordered::run(pipeline.threads, buffers, claim, work, sink)
    }
}
