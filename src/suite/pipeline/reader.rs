//! What a problem supplies to the pipeline.

use std::ops::Range;

use crate::common::diagnostic::{Diagnostic, Label};
use crate::common::threads::Threads;
use crate::engine::verdict::Verdict;
use crate::suite::input::locator::Locator;
use crate::suite::input::tokens::Lexed;

/// Turns one format of suite into verdicts. Each thread has its own reader, which collects the
/// cases of one block of text, or of many small files, and then judges them together.
///
/// A block is lexed, framed into cases, judged and explained. Only framing sees blocks in order.
/// The pipeline calls a reader a few times for each block and never for a move, so the calls can
/// be dynamic, and the pipeline is compiled once for all problems.
pub trait Reader: Send {
    /// Forgets the blocks and the cases that have been collected.
    fn clear(&mut self);

    /// Whether some consecutive numbers have a whole case among them.
    fn holds_case(&self, numbers: &[u64]) -> bool;

    /// Collects the numbers of another block. Blocks are numbered from 0 after each `clear`.
    fn lex(&mut self, text: &[u8]) -> Lexed;

    /// Returns the indices of the cases that the latest block completes, and how the input then
    /// stands.
    fn frame(&mut self, carried: &mut Carried) -> (Range<usize>, ParseState);

    /// Replaces `verdicts` with one for each case collected.
    fn judge(&mut self, options: JudgeOptions<'_>, verdicts: &mut Vec<Verdict>);

    /// The numbers of a case, without any that only count those after them.
    fn numbers(&self, index: usize) -> Vec<u64>;

    /// How many numbers the fullest line of a case has at least, if the format leaves that free
    /// and the whole case is in the block.
    fn numbers_per_line(&self, _block: usize, _index: usize, _: &Locator<'_>) -> Option<usize> {
        None
    }

    /// How much work `cases` are, in the problem's own unit, such as moves.
    fn units(&self, cases: Range<usize>) -> u64;

    /// What is wrong with a case, unless an earlier block has said so already. The index after the
    /// block's last complete case stands for the case that it leaves unfinished, if there is one.
    fn explain_case(
        &mut self,
        block: usize,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic>;

    /// Why the framing of a block ended in [`ParseState::Refused`], if it did.
    fn explain_refusal(&self, block: usize, locator: &Locator<'_>) -> Option<Diagnostic>;
}

/// What framing carries from each block of an input to the next.
#[derive(Default)]
pub struct Carried {
    /// How many cases are complete.
    pub finished: u64,
    /// After how many cases the input may end, once a count or a closing mark has shown that.
    pub promised: Option<u64>,
    /// The numbers so far of the next case.
    pub unfinished: Vec<u64>,
}

/// Which verdicts will be looked at. A reader whose cases are costly may leave the rest `Invalid`.
#[derive(Clone, Copy)]
pub struct JudgeOptions<'a> {
    pub threads: &'a Threads,
    /// Whether those after the first invalid case are wanted.
    pub keep_going: bool,
    /// Becomes true when the run stops at a fault in an earlier block.
    pub has_stopped: &'a (dyn Fn() -> bool + Sync),
}

/// Where an input stands after the numbers so far.
pub enum ParseState {
    /// No number yet.
    Empty,
    /// After the mark that ends a suite.
    Closed,
    /// After as many cases as the input promised, in a format that has no such mark.
    AllCounted,
    /// Between cases, with `closing` still to come. `expected` is what the next number would be.
    Unclosed { next: Label, expected: &'static str, closing: &'static str },
    /// The input may not end here.
    Inside { cut_short: Diagnostic, expected: &'static str },
    /// A number was refused, and what follows it cannot be framed.
    Refused,
}

/// Consecutive cases of one input, with their verdicts.
pub struct Judged<'a> {
    /// An index into the sources.
    pub source: usize,
    /// How many cases of the input come before these.
    pub earlier: u64,
    pub verdicts: &'a [Verdict],
    pub reader: &'a dyn Reader,
    /// The reader's index of the case that has the first verdict.
    pub first: usize,
    /// The reader's number for the block that the cases end in, and that block's text.
    pub block: usize,
    pub locator: &'a Locator<'a>,
}

impl Judged<'_> {
    /// The numbers of the case that has the verdict with this index.
    pub fn numbers(&self, index: usize) -> Vec<u64> {
        self.reader.numbers(self.first + index)
    }

    pub fn numbers_per_line(&self, index: usize) -> Option<usize> {
        self.reader.numbers_per_line(self.block, self.first + index, self.locator)
    }
}
