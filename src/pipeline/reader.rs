//! What a problem supplies to the pipeline, and what the pipeline gives back.

use std::ops::{AddAssign, Range};

use super::Threads;
use crate::diagnostic::{Diagnostic, Label};
use crate::engine::Engine;
use crate::input::locator::Locator;
use crate::input::tokens::Lexed;
use crate::simd::SimdLevel;
use crate::verdict::Verdict;

/// Turns one format of suite into verdicts. Each thread has its own reader, which collects the
/// cases of one block of text, or of many small files, and then judges them together.
///
/// A block is lexed, framed into cases, judged and explained. Only framing sees blocks in order.
pub trait Reader: Send {
    const WORDS: Words;
    type Case;
    /// The state that framing carries from each block of an input to the next.
    type Framer: Default + Send;
    /// Where a block's numbers and cases lie within this reader.
    type FramedBlock: Send;

    fn new(engine: Engine, simd: SimdLevel) -> Self;

    /// Forgets the cases collected.
    fn clear(&mut self);

    fn lex(&mut self, text: &[u8]) -> (Self::FramedBlock, Lexed);

    /// Returns the indices of the cases that the block completes, and how the input then stands.
    fn frame(
        &mut self,
        block: &mut Self::FramedBlock,
        framer: &mut Self::Framer,
    ) -> (Range<usize>, ParseState);

    /// Replaces `verdicts` with one for each case collected.
    fn judge(&mut self, options: JudgeOptions<'_>, verdicts: &mut Vec<Verdict>);

    fn case(&self, index: usize) -> Self::Case;

    /// The sum over `cases` of what [`Words::unit`] names.
    fn units(&self, cases: Range<usize>) -> u64;

    /// What is wrong with a case, unless an earlier block has said so already. The index after the
    /// block's last complete case stands for the case that it leaves unfinished, if there is one.
    fn explain_case(
        &mut self,
        block: &Self::FramedBlock,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic>;

    /// Why framing ended in [`ParseState::Refused`], if it did.
    fn explain_refusal(
        &self,
        block: &Self::FramedBlock,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic>;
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

/// The words that a problem uses.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    pub no: &'static str,
    pub yes: &'static str,
    pub case: &'static str,
    /// What the work of judging is measured in.
    pub unit: &'static str,
}

impl Words {
    pub const fn of(&self, verdict: Verdict) -> &'static str {
        match verdict {
            Verdict::No => self.no,
            Verdict::Yes => self.yes,
            Verdict::Invalid => "invalid",
        }
    }

    /// A verdict a line.
    pub fn lines(&self, verdicts: &[Verdict]) -> Vec<u8> {
        // Verdicts are unpredictable, so each is one fixed-size store and no branch.
        let padded = [Verdict::No, Verdict::Yes, Verdict::Invalid].map(|verdict| {
            let (word, mut line) = (self.of(verdict), [b'\n'; 8]);
            line[..word.len()].copy_from_slice(word.as_bytes());
            (line, word.len() + 1)
        });
        let (mut text, mut end) = (vec![0; 8 * verdicts.len()], 0);
        for &verdict in verdicts {
            let (line, length) = &padded[verdict as usize];
            text[end..end + 8].copy_from_slice(line);
            end += length;
        }
        text.truncate(end);
        text
    }
}

/// Where an input stands after the numbers so far.
pub enum ParseState {
    /// No number yet.
    Empty,
    /// At the proper end of a suite.
    Closed,
    /// Between cases, with `closing` still to come. `expected` is what the next number would be.
    Unclosed { next: Label, expected: &'static str, closing: &'static str },
    /// The input may not end here.
    Inside { cut_short: Diagnostic, expected: &'static str },
    /// A number was refused, and what follows it cannot be framed.
    Refused,
}

/// Consecutive cases of one input, with their verdicts.
pub struct Judged<'a, R> {
    /// An index into the sources.
    pub source: usize,
    /// How many cases of the input come before these.
    pub earlier: u64,
    pub verdicts: &'a [Verdict],
    pub(super) reader: &'a R,
    pub(super) first: usize,
}

impl<R: Reader> Judged<'_, R> {
    /// The case that has `verdicts[index]`.
    pub fn case(&self, index: usize) -> R::Case {
        self.reader.case(self.first + index)
    }

    /// Each case with its answer. None may be invalid.
    pub fn answers(&self) -> Vec<(R::Case, bool)> {
        let answers = self.verdicts.iter().map(|&verdict| verdict == Verdict::Yes);
        answers.enumerate().map(|(index, answer)| (self.case(index), answer)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    More,
    /// The input has gone quiet: what there is should be shown now.
    Paused,
    /// The input was read to its end.
    Finished,
    /// The input was given up at a fault.
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub cases: u64,
    pub yes: u64,
    pub invalid: u64,
    pub units: u64,
    /// Of text, after decoding.
    pub bytes: u64,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.cases += more.cases;
        self.yes += more.yes;
        self.invalid += more.invalid;
        self.units += more.units;
        self.bytes += more.bytes;
    }
}

/// A step of progress through the inputs. Reports arrive in input order.
pub struct Report<T> {
    pub source: usize,
    /// What the caller's `render` made of these cases.
    pub output: T,
    pub totals: Totals,
    pub diagnostics: Vec<Diagnostic>,
    pub status: Status,
}
