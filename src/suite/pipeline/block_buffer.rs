//! A thread's share of the work: it loads blocks into its buffer, then judges and reports them.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};

use super::block_source::{Block, ChangeableFile};
use super::messages;
use super::ordered::JobOutput;
use super::ordered_lock::OrderedLock;
use super::reader::{
    Carried, JudgeOptions, Judged, ParseState, Reader, Rendered, Report, Status, Totals,
};
use super::settings::Pipeline;
use crate::common::diagnostic::place::{Excerpt, Position};
use crate::common::diagnostic::{Diagnostic, Label};
use crate::engine::verdict::Verdict;
use crate::suite::input::locator::Locator;
use crate::suite::input::stitch::{Ending, HEADROOM, Stitched, Stitcher};
use crate::suite::input::tokens::Lexed;

/// Bounds what one report can hold, whatever is rendered and however many cases are invalid.
const CASES_PER_REPORT: usize = 4096;

/// Turns some judged cases into what the caller wants of them. It runs on any thread.
pub type Render<'a> = dyn Fn(Judged<'_>) -> Rendered + Sync + 'a;

/// One input being read: the two steps that its blocks take in order.
pub struct InputState<'a> {
    pub file: Option<&'a dyn ChangeableFile>,
    source: usize,
    /// At a terminal, the proper end of a suite is the end of the input.
    is_terminal: bool,
    stitcher: OrderedLock<Stitcher>,
    progress: OrderedLock<InputProgress>,
    is_over: AtomicBool,
}

#[derive(Default)]
struct InputProgress {
    carried: Carried,
    position: Position,
    last_number: Option<Excerpt>,
    cases: u64,
    has_title: bool,
}

impl InputState<'_> {
    pub fn new(source: usize, is_terminal: bool) -> Self {
        Self {
            file: None,
            source,
            is_terminal,
            stitcher: OrderedLock::default(),
            progress: OrderedLock::default(),
            is_over: AtomicBool::new(false),
        }
    }

    /// Releases the threads that wait for a block which will never come.
    pub fn abandon(&self) {
        self.stitcher.abandon();
        self.progress.abandon();
    }

    /// Whether further blocks would be ignored.
    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }
}

/// A block that has been lexed and framed.
struct Loaded {
    source: usize,
    text: Range<usize>,
    /// The reader's number for the block.
    block: usize,
    cases: Range<usize>,
    earlier_cases: u64,
    origin: Position,
    previous_number: Option<Excerpt>,
    title: Option<Diagnostic>,
    /// The error or warning with which the input ended here, if it did.
    final_message: Option<Diagnostic>,
    status: Status,
}

pub struct BlockBuffer {
    text: Vec<u8>,
    used: usize,
    block_bytes: usize,
    reader: Box<dyn Reader>,
    /// How many blocks the reader has lexed since it was cleared.
    lexed_blocks: usize,
    verdicts: Vec<Verdict>,
    loaded: Vec<Loaded>,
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
        let stitch = |stitcher: &mut Stitcher| {
            let read = HEADROOM + self.used..HEADROOM + self.used + block.length;
            self.used += block.length;
            let holds_case = |numbers: &[u64]| self.reader.holds_case(numbers);
            stitcher.stitch(&mut self.text, read, block.ending, &holds_case)
        };
        let Some(mut stitched) = input.stitcher.in_turn(number, stitch) else { return };

        let mut lexed = self.reader.lex(&self.text[stitched.text.clone()]);
        if let Some(Err(error)) = input.file.map(ChangeableFile::check_unchanged) {
            // Such a file has a buffer to itself, so this forgets only the block in hand.
            self.reader.clear();
            lexed = self.reader.lex(&[]);
            stitched = Stitched { text: 0..0, first_title: None, ambiguous_title: None };
            block = Block::failed(0, error);
        }
        self.lexed_blocks += 1;
        let text = &self.text[stitched.text.clone()];
        let lexed_text =
            &text[..lexed.refused.as_ref().map_or(text.len(), |token| token.range.start)];
        let end = Position::on_line(lexed.line_ends, lexed_text);
        let last_number = last_number(text, lexed_text.len(), &lexed);

        let loaded = input.progress.in_turn(number, |progress| {
            if input.is_over() {
                return None;
            }
            let (cases, state) = self.reader.frame(&mut progress.carried);
            let origin = progress.position;
            let previous_number = progress.last_number.clone();
            progress.position = end.counted_from(origin);
            if let Some(excerpt) = last_number {
                progress.last_number = Some(excerpt.counted_from(origin));
            }
            progress.has_title |= stitched.first_title.is_some();
            progress.cases += cases.len() as u64;

            let (status, final_message) = match stitched.ambiguous_title {
                Some(line) => {
                    (Status::Failed, Some(messages::ambiguous_title(line.counted_from(origin))))
                }
                None => conclude(state, progress, text, &lexed, &block, input.is_terminal),
            };
            input
                .is_over
                .store(matches!(status, Status::Finished | Status::Failed), Ordering::Relaxed);
            Some(Loaded {
                source: input.source,
                text: stitched.text,
                block: self.lexed_blocks - 1,
                earlier_cases: progress.cases - cases.len() as u64,
                cases,
                origin,
                previous_number,
                title: stitched
                    .first_title
                    .map(|excerpt| messages::title(excerpt.counted_from(origin))),
                final_message,
                status,
            })
        });
        self.loaded.extend(loaded.flatten());
    }

    /// Judges and reports everything loaded, and empties the buffer.
    pub fn judge_and_report(
        &mut self,
        pipeline: &Pipeline<'_>,
        render: &Render<'_>,
        output: &mut JobOutput<'_, '_, Report<Rendered>>,
    ) -> ControlFlow<()> {
        let Self { text, reader, verdicts, .. } = self;
        let &Pipeline { threads, keep_going, .. } = pipeline;
        let is_unwanted = output.stop_signal();
        let has_stopped = || is_unwanted() || (pipeline.is_cancelled)();
        reader.judge(JudgeOptions { threads, keep_going, has_stopped: &has_stopped }, verdicts);
        let flow = self.loaded.drain(..).try_for_each(|loaded| match has_stopped() {
            true => ControlFlow::Break(()),
            false => report(loaded, text, &mut **reader, verdicts, pipeline, render, output),
        });
        reader.clear();
        self.used = 0;
        self.lexed_blocks = 0;
        flow
    }
}

/// The block's last number, which an error in the next block may have to point at. Its line is
/// counted back from the end of the block, since that is the shorter way.
fn last_number(text: &[u8], lexed_bytes: usize, lexed: &Lexed) -> Option<Excerpt> {
    let range = lexed.last_number.clone()?;
    let line = lexed.line_ends - Position::after(&text[range.end..lexed_bytes]).line;
    Some(Excerpt::new(text, range.clone(), Position::on_line(line, &text[..range.start])))
}

/// Whether the input goes on after a block that has just been framed.
fn conclude(
    state: ParseState,
    progress: &InputProgress,
    text: &[u8],
    lexed: &Lexed,
    block: &Block,
    is_terminal: bool,
) -> (Status, Option<Diagnostic>) {
    let final_message = match (state, &lexed.refused, &block.failure) {
        (ParseState::Refused, ..) => return (Status::Failed, None),
        (state, Some(token), _) => {
            let excerpt = Excerpt::new(text, token.range.clone(), progress.position);
            Some(messages::bad_token(token.kind, &text[token.range.clone()], excerpt, state))
        }
        (_, _, Some(error)) => {
            let excerpt = progress.last_number.clone();
            let label = excerpt.is_some().then_some(Label::Note("the last number read"));
            Some(Diagnostic::unreadable(error.clone()).at(excerpt).labelled(label))
        }
        (ParseState::Closed, ..) if is_terminal => None,
        (state, ..) => match block.ending {
            Ending::Full => return (Status::More, None),
            Ending::Paused => return (Status::Paused, None),
            Ending::EndOfInput => {
                messages::at_end(state, progress.last_number.clone(), progress.has_title)
            }
        },
    };
    let has_failed = final_message.as_ref().is_some_and(Diagnostic::is_error);
    (if has_failed { Status::Failed } else { Status::Finished }, final_message)
}

/// Sends the reports for one block. Breaks at a fault that ends the whole run.
fn report(
    mut loaded: Loaded,
    text: &[u8],
    reader: &mut dyn Reader,
    verdicts: &[Verdict],
    &Pipeline { keep_going, ref hint, .. }: &Pipeline<'_>,
    render: &Render<'_>,
    output: &mut JobOutput<'_, '_, Report<Rendered>>,
) -> ControlFlow<()> {
    let text = &text[loaded.text.clone()];
    let locator = Locator::new(text, loaded.origin, loaded.previous_number.as_ref());
    let mut start = loaded.cases.start;
    loop {
        let mut cases = start..loaded.cases.end.min(start + CASES_PER_REPORT);
        let mut diagnostics = Vec::from_iter(loaded.title.take());
        let mut status = Status::More;
        let mut totals = Totals::default();
        if count(&verdicts[cases.clone()], Verdict::Invalid) > 0 {
            for index in cases.clone() {
                if verdicts[index] == Verdict::Invalid {
                    diagnostics.extend(reader.explain_case(loaded.block, index, &locator));
                    if !keep_going {
                        cases.end = index;
                        status = Status::Failed;
                        break;
                    }
                    totals.invalid += 1;
                }
            }
        }
        let is_last = status == Status::Failed || cases.end == loaded.cases.end;
        if is_last && status != Status::Failed {
            let illegal = reader.explain_case(loaded.block, cases.end, &locator);
            let refused = reader.explain_refusal(loaded.block, &locator);
            let stops_here = illegal.is_some() && !keep_going;
            status = if stops_here { Status::Failed } else { loaded.status };
            diagnostics.extend(illegal);
            diagnostics.extend(refused.or(loaded.final_message.take()).filter(|_| !stops_here));
            totals.bytes = text.len() as u64;
        }

        if start == loaded.cases.start
            && loaded.origin == Position::default()
            && let Some(error) = diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error())
        {
            error.help = hint(text).or(error.help.take());
        }

        let verdicts = &verdicts[cases.clone()];
        totals.cases = verdicts.len() as u64;
        totals.yes = count(verdicts, Verdict::Yes);
        totals.units = reader.units(cases.clone());
        let earlier = loaded.earlier_cases + (start - loaded.cases.start) as u64;
        let rendered = render(Judged {
            source: loaded.source,
            earlier,
            verdicts,
            reader,
            first: start,
            block: loaded.block,
            locator: &locator,
        });
        let rough_bytes = 32 * verdicts.len() + 512 * diagnostics.len();
        output.send(
            Report { source: loaded.source, output: rendered, totals, diagnostics, status },
            rough_bytes,
        )?;

        if status == Status::Failed && !keep_going {
            return ControlFlow::Break(());
        } else if is_last {
            return ControlFlow::Continue(());
        }
        start = cases.end;
    }
}

/// For at most [`CASES_PER_REPORT`] verdicts. A narrow sum vectorises well.
fn count(verdicts: &[Verdict], wanted: Verdict) -> u64 {
    verdicts.iter().map(|&verdict| u16::from(verdict == wanted)).sum::<u16>().into()
}
