//! Reads and judges a count T and then T rows of numbers.

use std::marker::PhantomData;
use std::ops::Range;

use super::{BadField, FieldFault, Puzzle, TOGETHER};
use crate::common::diagnostic::{Diagnostic, Label};
use crate::engine::simd::SimdLevel;
use crate::engine::verdict::Verdict;
use crate::suite::input::locator::Locator;
use crate::suite::input::tokens::{Kind, Lexed, Token, Tokens};
use crate::suite::pipeline::{Carried, JudgeOptions, ParseState, Reader};

/// A case that costs this much is worth a task of its own, and partners to share a vector with.
const COSTLY: u64 = 256;
pub const CASE: &str = "case";

pub struct RowReader<G> {
    by_search: bool,
    simd: SimdLevel,
    numbers: Vec<u64>,
    /// Where each case starts in `numbers`.
    cases: Vec<u32>,
    blocks: Vec<RowBlock>,
    puzzle: PhantomData<G>,
}

#[derive(Default)]
struct RowBlock {
    numbers: Range<usize>,
    cases: Range<usize>,
    earlier_cases: u64,
    /// How many fields of the first case came in earlier blocks.
    carried: usize,
    /// The fields so far of a case that goes on in the next block.
    unfinished: Vec<u64>,
    /// The index of a number that follows the last case that T allows.
    surplus: Option<isize>,
}

/// Where an input stands, in which T is what is promised.
fn state<G: Puzzle>(carried: &Carried) -> ParseState {
    let Carried { promised: Some(promised), finished, unfinished } = carried else {
        return ParseState::Empty;
    };
    let case = finished + 1;
    let field = G::FIELDS[unfinished.len()].name;
    let message = match unfinished.len() {
        _ if promised == finished => return ParseState::AllCounted,
        0 => format!("T = {promised}, but the input ends after {finished} of them"),
        _ => format!("the input ends inside case {case} of {promised}, before {field}"),
    };
    let cut_short = Diagnostic::error(message).labelled(Label::Case(CASE, case));
    ParseState::Inside { cut_short, expected: "allowed" }
}

impl<G: Puzzle> RowReader<G> {
    /// With `by_search`, it searches each game tree in place of using the formula.
    pub fn new(by_search: bool, simd: SimdLevel) -> Self {
        Self {
            by_search,
            simd,
            numbers: Vec::new(),
            cases: Vec::new(),
            blocks: Vec::new(),
            puzzle: PhantomData,
        }
    }

    fn case(&self, index: usize) -> G {
        G::from_values(self.values(index))
    }

    fn values(&self, index: usize) -> &[u64] {
        &self.numbers[self.cases[index] as usize..][..G::FIELDS.len()]
    }
}

impl<G: Puzzle> Reader for RowReader<G> {
    fn clear(&mut self) {
        self.numbers.clear();
        self.cases.clear();
        self.blocks.clear();
    }

    fn holds_case(&self, numbers: &[u64]) -> bool {
        numbers.len() >= G::FIELDS.len()
    }

    fn lex(&mut self, text: &[u8]) -> Lexed {
        let start = self.numbers.len();
        let mut tokens = Tokens::new(text);
        let mut lexed = Lexed::default();
        for token in &mut tokens {
            let Token { kind: Kind::Number(value), range } = token else {
                lexed.refused = Some(token);
                break;
            };
            self.numbers.push(value);
            lexed.last_number = Some(range);
        }
        self.blocks.push(RowBlock { numbers: start..self.numbers.len(), ..RowBlock::default() });
        Lexed { line_ends: tokens.line_ends, ..lexed }
    }

    fn frame(&mut self, carried: &mut Carried) -> (Range<usize>, ParseState) {
        let block = self.blocks.last_mut().expect("a block is lexed before it is framed");
        let width = G::FIELDS.len();
        let first_case = self.cases.len();
        let Range { start: mut next, end } = block.numbers;
        block.earlier_cases = carried.finished;
        block.carried = carried.unfinished.len();
        if carried.promised.is_none() && next < end {
            carried.promised = Some(self.numbers[next]);
            next += 1;
        }
        while next < end && Some(carried.finished) < carried.promised {
            let here = next..end.min(next + width - carried.unfinished.len());
            next = here.end;
            if here.len() == width {
                self.cases.push(here.start as u32);
            } else {
                carried.unfinished.extend_from_slice(&self.numbers[here]);
                if carried.unfinished.len() < width {
                    block.unfinished.clone_from(&carried.unfinished);
                    break;
                }
                self.cases.push(self.numbers.len() as u32);
                self.numbers.append(&mut carried.unfinished);
            }
            carried.finished += 1;
        }
        block.surplus = (next < end).then_some((next - block.numbers.start) as isize);
        block.cases = first_case..self.cases.len();
        (block.cases.clone(), if next < end { ParseState::Refused } else { state::<G>(carried) })
    }

    fn judge(&mut self, options: JudgeOptions<'_>, verdicts: &mut Vec<Verdict>) {
        let JudgeOptions { threads, keep_going, has_stopped } = options;
        let mut costly = Vec::new();
        verdicts.clear();
        verdicts.resize(self.cases.len(), Verdict::Invalid);
        for (index, verdict) in verdicts.iter_mut().enumerate() {
            let wins = match self.case(index) {
                _ if BadField::first::<G>(self.values(index)).is_some() => None,
                _ if self.by_search && has_stopped() => break,
                case if self.by_search => case.search(),
                case if case.cost() < COSTLY => Some(case.first_player_wins()),
                case => {
                    costly.push((index, case));
                    continue;
                }
            };
            match wins {
                Some(wins) => *verdict = wins.into(),
                None if keep_going => {}
                None => break,
            }
        }

        costly.sort_by_key(|(_, case)| std::cmp::Reverse(case.cost()));
        // Grouping must not leave a thread idle, and narrow vectors do not pay for 64-bit products.
        let is_grouped =
            costly.len() > 1 && costly.len() > threads.count() && self.simd.has_wide_vectors();
        let tasks: Vec<_> = costly.chunks(if is_grouped { TOGETHER } else { 1 }).collect();
        let outcomes = threads.map(&tasks, |task| match **task {
            _ if has_stopped() => [false; TOGETHER],
            [(_, case)] => [case.first_player_wins(); TOGETHER],
            _ => G::first_player_wins_each(
                std::array::from_fn(|lane| task[lane % task.len()].1),
                self.simd,
            ),
        });
        for (task, outcomes) in tasks.into_iter().zip(outcomes) {
            task.iter().zip(outcomes).for_each(|(&(index, _), wins)| verdicts[index] = wins.into());
        }
    }

    fn numbers(&self, index: usize) -> Vec<u64> {
        self.values(index).to_vec()
    }

    fn units(&self, cases: Range<usize>) -> u64 {
        let valid = cases.filter(|&index| BadField::first::<G>(self.values(index)).is_none());
        valid.map(|index| self.case(index).cost()).sum()
    }

    fn explain_case(
        &mut self,
        block: usize,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic> {
        let block = &self.blocks[block];
        let (bad, first) = if index == block.cases.end {
            let first = block.numbers.len() as isize - block.unfinished.len() as isize;
            (BadField::first::<G>(&block.unfinished)?, first)
        } else {
            let too_large =
                BadField { index: G::FIELDS.len() - 1, fault: FieldFault::TooLargeToSearch };
            let first = match block.carried {
                carried @ 1.. if index == block.cases.start => -(carried as isize),
                _ => self.cases[index] as isize - block.numbers.start as isize,
            };
            (BadField::first::<G>(self.values(index)).unwrap_or(too_large), first)
        };
        let at = Some(first + bad.index as isize).filter(|&at| at >= 0)?;
        let label = Label::Case(CASE, block.earlier_cases + (index - block.cases.start) as u64 + 1);
        Some(Diagnostic::error(bad.fault.to_string()).at(locator.numbers(at, at)).labelled(label))
    }

    fn explain_refusal(&self, block: usize, locator: &Locator<'_>) -> Option<Diagnostic> {
        let block = &self.blocks[block];
        let at = block.surplus?;
        let promised = block.earlier_cases + block.cases.len() as u64;
        let error = Diagnostic::error(format!("T = {promised}, but more cases follow"));
        Some(error.at(locator.numbers(at, at)).labelled(Label::Case(CASE, promised + 1)))
    }
}
