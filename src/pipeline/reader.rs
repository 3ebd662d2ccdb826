//! What a problem supplies to the pipeline, and what the pipeline gives back.

use std::ops::{AddAssign, Range};

use super::Threads;
use crate::game::Verdict;
use crate::input::diagnostic::Diagnostic;
use crate::input::place::Locator;
use crate::input::tokens::Lexed;

/// A kind of suite. A block of text is lexed, framed into cases, judged and explained, and only
/// framing sees the blocks in order.
pub trait Problem: Sync {
    const WORDS: Words;
    /// A thread's working memory. It collects the cases of one block, or of many small files.
    type Scratch: Send;
    /// The state that runs from each block of an input to the next.
    type Framer: Default + Send;
    /// Where a block's numbers and cases lie on the scratch.
    type FramedBlock: Send;
    type Case;

    fn scratch(&self) -> Self::Scratch;
    fn clear(scratch: &mut Self::Scratch);
    fn lex(&self, scratch: &mut Self::Scratch, text: &[u8]) -> (Self::FramedBlock, Lexed);
    /// Returns the cases that the block completes, as indices on the scratch.
    fn frame(
        scratch: &mut Self::Scratch,
        piece: &mut Self::FramedBlock,
        framer: &mut Self::Framer,
    ) -> Range<usize>;
    fn state(framer: &Self::Framer) -> ParseState;
    fn judge(&self, scratch: &mut Self::Scratch, threads: &Threads);
    fn verdicts(scratch: &Self::Scratch) -> &[Verdict];
    fn case(scratch: &Self::Scratch, index: usize) -> Self::Case;
    /// Why a valid case has its verdict, where that fits on a line.
    fn reason(_case: &Self::Case) -> Option<String> {
        None
    }
    /// The sum over `cases` of what [`Words::unit`] names.
    fn units(scratch: &Self::Scratch, cases: Range<usize>) -> u64;

    /// Why a case is [`Verdict::Invalid`], unless an earlier block has said so already.
    fn explain(
        scratch: &mut Self::Scratch,
        piece: &Self::FramedBlock,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic>;

    /// What is wrong after the block's last complete case. The second ends the input.
    fn explain_rest(
        scratch: &mut Self::Scratch,
        piece: &Self::FramedBlock,
        locator: &Locator<'_>,
    ) -> [Option<Diagnostic>; 2];
}

/// How a problem speaks.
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
    /// Between cases, with the proper end still to come.
    Unclosed { next: String },
    /// The input may not end here.
    Inside { cut_short: Diagnostic, expected: &'static str },
    /// A number was refused, and what follows it cannot be framed.
    Refused,
}

/// Consecutive cases of one input, with their verdicts.
pub struct Judged<'a, P: Problem> {
    /// An index into the sources.
    pub source: usize,
    /// How many cases of the input come before these.
    pub earlier: u64,
    pub verdicts: &'a [Verdict],
    pub(super) scratch: &'a P::Scratch,
    pub(super) first: usize,
}

impl<P: Problem> Judged<'_, P> {
    /// The case that has `verdicts[index]`.
    pub fn case(&self, index: usize) -> P::Case {
        P::case(self.scratch, self.first + index)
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
