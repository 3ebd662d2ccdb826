//! The two steps that the blocks of one input take in order: stitching and framing.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::block_source::{Block, ChangeableFile};
use super::messages::{self, EndOfInput};
use super::ordered_lock::OrderedLock;
use super::reader::{Carried, ParseState, Reader};
use super::report::Status;
use crate::common::diagnostic::place::{Excerpt, Position};
use crate::common::diagnostic::{Diagnostic, Label};
use crate::suite::input::stitch::{Ending, Stitched, Stitcher};
use crate::suite::input::tokens::Lexed;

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

    /// Joins block `number`, which lies at `read` in `buffer`, to the end of the block before.
    pub fn stitch(
        &self,
        number: u64,
        reader: &dyn Reader,
        buffer: &mut [u8],
        read: Range<usize>,
        ending: Ending,
    ) -> Option<Stitched> {
        self.stitcher.in_turn(number, |stitcher| {
            stitcher.stitch(buffer, read, ending, &|numbers| reader.holds_case(numbers))
        })
    }

    /// Finds the cases of block `number`, which `reader` has just lexed. It is `None` if an earlier block
    /// ended the input.
    pub fn frame(
        &self,
        number: u64,
        reader: &mut dyn Reader,
        buffer: &[u8],
        block: LexedBlock,
    ) -> Option<FramedBlock> {
        let LexedBlock { index, read: block, stitched, lexed } = block;
        let text = &buffer[stitched.text.clone()];
        let lexed_text =
            &text[..lexed.refused.as_ref().map_or(text.len(), |token| token.range.start)];
        let end = Position::on_line(lexed.line_ends, lexed_text);
        let last_number = last_number(text, lexed_text.len(), &lexed);

        let framed = self.progress.in_turn(number, |progress| {
            if self.is_over() {
                return None;
            }
            let (cases, state) = reader.frame(&mut progress.carried);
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
                None => conclude(state, progress, text, &lexed, &block, self.is_terminal),
            };
            self.is_over
                .store(matches!(status, Status::Finished | Status::Failed), Ordering::Relaxed);
            Some(FramedBlock {
                source: self.source,
                text: stitched.text,
                block: index,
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
        framed.flatten()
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

/// A block that is ready to be framed.
pub struct LexedBlock {
    /// The reader's number for the block.
    pub index: usize,
    pub read: Block,
    pub stitched: Stitched,
    pub lexed: Lexed,
}

/// A block that is ready to be judged and reported.
pub struct FramedBlock {
    pub source: usize,
    pub text: Range<usize>,
    /// The reader's number for the block.
    pub block: usize,
    pub cases: Range<usize>,
    pub earlier_cases: u64,
    pub origin: Position,
    pub previous_number: Option<Excerpt>,
    pub title: Option<Diagnostic>,
    /// The error or warning with which the input ended here, if it did.
    pub final_message: Option<Diagnostic>,
    pub status: Status,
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
            Some(messages::bad_token(token, text, excerpt, state))
        }
        (_, _, Some(error)) => {
            let excerpt = progress.last_number.clone();
            let label = excerpt.is_some().then_some(Label::Note("the last number read"));
            Some(Diagnostic::unreadable(error.clone()).at(excerpt).labelled(label))
        }
        (ParseState::Closed | ParseState::AllCounted, ..) if is_terminal => None,
        (state, ..) => match block.ending {
            Ending::Full => return (Status::More, None),
            Ending::Paused => return (Status::Paused, None),
            Ending::EndOfInput => {
                let end = EndOfInput {
                    last_number: progress.last_number.clone(),
                    ends_in_number: lexed
                        .last_number
                        .as_ref()
                        .is_some_and(|it| it.end == text.len()),
                    cases: progress.cases,
                    has_title: progress.has_title,
                };
                messages::at_end(state, end)
            }
        },
    };
    let has_failed = final_message.as_ref().is_some_and(Diagnostic::is_error);
    (if has_failed { Status::Failed } else { Status::Finished }, final_message)
}
