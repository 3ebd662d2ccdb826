//! Either impartial game as a [`Problem`]: a count T, then T rows of numbers.

use std::checker::PhantomData;
use std::ops::Range;

use crate::engine::Engine;
use crate::game::Verdict;
use crate::input::diagnostic::Diagnostic;
use crate::input::place::Locator;
use crate::input::tokens::{Kind, Lexed, Token, Tokens};
use crate::pipeline::Threads;
use crate::pipeline::{ParseState, Problem, Words};
use crate::problems::{Objection, Puzzle, TOGETHER, reference};
use crate::simd::SimdLevel;

/// A case that costs this much is worth a task of its own, and partners to share a vector with.
const COSTLY: u64 = 256;

pub struct Impartial<G> {
    by_search: bool,
    simd: SimdLevel,
    puzzle: PhantomData<G>,
}

impl<G> Impartial<G> {
    pub fn new(engine: Engine, simd: SimdLevel) -> Self {
        Self { by_search: engine == Engine::Reference, simd, puzzle: PhantomData }
    }
}

impl<G> Default for Impartial<G> {
    fn default() -> Self {
        Self::new(Engine::Auto, SimdLevel::default())
    }
}

#[derive(Default)]
pub struct Scratch {
    numbers: Vec<u64>,
    /// Where each case starts in `numbers`.
    cases: Vec<u32>,
    verdicts: Vec<Verdict>,
}

#[derive(Default)]
pub struct FramedBlock {
    numbers: Range<usize>,
    cases: Range<usize>,
    earlier_cases: u64,
    /// How many fields of the first case came in earlier blocks.
    carried: usize,
    /// The fields so far of a case that goes on in the next block.
    unfinished: Vec<u64>,
    /// T, and the index of a number after the last case that it allows.
    surplus: Option<(u64, isize)>,
}

#[derive(Default)]
pub struct Framer {
    promised: Option<u64>,
    finished: u64,
    carried: Vec<u64>,
    has_surplus: bool,
}

impl<G: Puzzle> Impartial<G> {
    fn values(scratch: &Scratch, index: usize) -> &[u64] {
        &scratch.numbers[scratch.cases[index] as usize..][..G::FIELDS.len()]
    }

    /// `first` is the index in the block of the case's first field.
    fn locate(
        objection: Objection,
        first: isize,
        case: u64,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic> {
        let (at, message) = (first + objection.0 as isize, objection.1);
        (at >= 0).then(|| {
            Diagnostic::error(message).at(locator.numbers(at, at)).labelled(format!("case {case}"))
        })
    }
}

impl<G: Puzzle> Problem for Impartial<G> {
    const WORDS: Words = Words { no: "NO", yes: "YES", case: "case", unit: G::UNIT };
    type Scratch = Scratch;
    type Framer = Framer;
    type FramedBlock = FramedBlock;
    type Case = G;

    fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    fn clear(scratch: &mut Scratch) {
        scratch.numbers.clear();
        scratch.cases.clear();
    }

    fn lex(&self, scratch: &mut Scratch, text: &[u8]) -> (FramedBlock, Lexed) {
        let (start, mut tokens, mut lexed) =
            (scratch.numbers.len(), Tokens::new(text), Lexed::default());
        for token in &mut tokens {
            let Token { kind: Kind::Number(value), range } = token else {
                lexed.refused = Some(token);
                break;
            };
            scratch.numbers.push(value);
            lexed.last_number = Some(range);
        }
        let block = FramedBlock { numbers: start..scratch.numbers.len(), ..FramedBlock::default() };
        (block, Lexed { line_ends: tokens.line_ends, ..lexed })
    }

    fn frame(scratch: &mut Scratch, block: &mut FramedBlock, framer: &mut Framer) -> Range<usize> {
        let (width, first_case) = (G::FIELDS.len(), scratch.cases.len());
        let Range { start: mut next, end } = block.numbers;
        (block.earlier_cases, block.carried) = (framer.finished, framer.carried.len());
        if framer.promised.is_none() && next < end {
            framer.promised = Some(scratch.numbers[next]);
            next += 1;
        }
        while next < end && Some(framer.finished) < framer.promised {
            let here = next..end.min(next + width - framer.carried.len());
            next = here.end;
            if here.len() == width {
                scratch.cases.push(here.start as u32);
            } else {
                framer.carried.extend_from_slice(&scratch.numbers[here]);
                if framer.carried.len() < width {
                    block.unfinished.clone_from(&framer.carried);
                    break;
                }
                scratch.cases.push(scratch.numbers.len() as u32);
                scratch.numbers.append(&mut framer.carried);
            }
            framer.finished += 1;
        }
        framer.has_surplus = next < end;
        block.surplus =
            framer.has_surplus.then_some((framer.finished, (next - block.numbers.start) as isize));
        block.cases = first_case..scratch.cases.len();
        block.cases.clone()
    }

    fn state(framer: &Framer) -> ParseState {
        let Framer { promised, finished, carried, has_surplus } = framer;
        match *promised {
            None => ParseState::Empty,
            Some(_) if *has_surplus => ParseState::Refused,
            Some(promised) if promised == *finished => ParseState::Closed,
            Some(promised) => {
                let (case, field) = (finished + 1, G::FIELDS[carried.len()].name);
                let message = if carried.is_empty() {
                    format!("T = {promised}, but the input ends after {finished} of them")
                } else {
                    format!("the input ends inside case {case} of {promised}, before {field}")
                };
                let cut_short = Diagnostic::error(message).labelled(format!("case {case}"));
                ParseState::Inside { cut_short, expected: "allowed" }
            }
        }
    }

    fn judge(&self, scratch: &mut Scratch, threads: &Threads) {
        let mut costly = Vec::new();
        let mut verdicts = std::mem::take(&mut scratch.verdicts);
        verdicts.clear();
        verdicts.extend((0..scratch.cases.len()).map(|index| match Self::case(scratch, index) {
            _ if G::objection(Self::values(scratch, index)).is_some() => Verdict::Invalid,
            case if self.by_search => case.search().map_or(Verdict::Invalid, Verdict::from),
            case if case.cost() < COSTLY => case.first_player_wins().into(),
            case => {
                costly.push((index, case));
                Verdict::Invalid
            }
        }));

        costly.sort_by_key(|(_, case)| std::cmp::Reverse(case.cost()));
        // Grouping must not leave a thread idle, and narrow vectors do not pay for 64-bit products.
        let is_grouped =
            costly.len() > 1 && costly.len() > threads.count() && self.simd.has_wide_vectors();
        let tasks: Vec<_> = costly.chunks(if is_grouped { TOGETHER } else { 1 }).collect();
        let outcomes = threads.map(&tasks, |task| match **task {
            [(_, case)] => [case.first_player_wins(); TOGETHER],
            _ => G::first_player_wins_each(
                std::array::from_fn(|lane| task[lane % task.len()].1),
                self.simd,
            ),
        });
        for (task, outcomes) in tasks.into_iter().zip(outcomes) {
            task.iter().zip(outcomes).for_each(|(&(index, _), wins)| verdicts[index] = wins.into());
        }
        scratch.verdicts = verdicts;
    }

    fn verdicts(scratch: &Scratch) -> &[Verdict] {
        &scratch.verdicts
    }

    fn case(scratch: &Scratch, index: usize) -> G {
        G::from_values(Self::values(scratch, index))
    }

    fn reason(case: &G) -> Option<String> {
        Some(case.explain())
    }

    fn units(scratch: &Scratch, cases: Range<usize>) -> u64 {
        cases
            .filter(|&index| scratch.verdicts[index] != Verdict::Invalid)
            .map(|index| Self::case(scratch, index).cost())
            .sum()
    }

    fn explain(
        scratch: &mut Scratch,
        block: &FramedBlock,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic> {
        let objection = G::objection(Self::values(scratch, index)).unwrap_or_else(|| {
            let most = reference::MAX_POSITIONS;
            (G::FIELDS.len() - 1, format!("the case is too large for the reference engine, which searches up to {most} positions"))
        });
        let first = if index == block.cases.start && block.carried > 0 {
            -(block.carried as isize)
        } else {
            scratch.cases[index] as isize - block.numbers.start as isize
        };
        Self::locate(
            objection,
            first,
            block.earlier_cases + (index - block.cases.start) as u64 + 1,
            locator,
        )
    }

    fn explain_rest(
        _: &mut Scratch,
        block: &FramedBlock,
        locator: &Locator<'_>,
    ) -> [Option<Diagnostic>; 2] {
        let first = block.numbers.len() as isize - block.unfinished.len() as isize;
        let case = block.earlier_cases + block.cases.len() as u64 + 1;
        let illegal = G::objection(&block.unfinished)
            .and_then(|objection| Self::locate(objection, first, case, locator));
        let surplus = block.surplus.map(|(promised, at)| {
            Diagnostic::error(format!("T = {promised}, but more cases follow"))
                .at(locator.numbers(at, at))
                .labelled(format!("case {case}"))
        });
        [illegal, surplus]
    }
}
