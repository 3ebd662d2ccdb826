//! Finds where each Twixt dataset starts. Nothing in the format tells a header from a move, so the
//! only sure way is to hop from header to header, from the start of the input.
//!
//! That can be done by only one thread at a time, so each first hops through its own block from a
//! guess. A hop from a pair that is really a move soon lands on a true header, and from there on the
//! guess is right. The sure hops need only go as far as a header that the guess has too:
//!
//! ```text
//! numbers    3 1  2 2  4 1 2 3  4 1 1 1  4 1 2 2     the block starts with the end of a game
//! guess      ^         ^        ^        ^           `3 1` passes for a header
//! sure                 ^ and the rest is the guess's
//! ```

use std::ops::Range;

use crate::common::diagnostic::{Diagnostic, Label};
use crate::engine::Span;
use crate::game::{SIZES, playable_holes};
use crate::suite::input::lexer::Numbers;
use crate::suite::pipeline::{Carried, ParseState};

/// What the contest calls a case.
pub const DATASET: &str = "dataset";

/// A header that is refused, with the index of its N among the block's numbers.
#[derive(Clone, Copy, Debug)]
pub struct BadHeader {
    pub at: isize,
    pub fault: HeaderFault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderFault {
    Size,
    /// N is 0, and M is not.
    Terminator,
    MoveCount {
        size: u8,
    },
}

/// Where a block's games lie.
#[derive(Default)]
pub struct GameBlock {
    pub numbers: Range<usize>,
    /// The games that this block completes. If `has_unfinished`, the start of one more follows.
    pub games: Range<usize>,
    pub has_unfinished: bool,
    /// How many coordinates of the first game came in earlier blocks, if it is a copy joined to them.
    pub carried: Option<usize>,
    pub earlier_games: u64,
    pub bad_header: Option<BadHeader>,
}

impl GameBlock {
    /// The index among the block's numbers of a game's first coordinate. Negative if it came before.
    pub fn first_coordinate(&self, games: &[Span], index: usize) -> isize {
        match self.carried {
            Some(carried) if index == self.games.start => -(carried as isize),
            _ => games[index].start as isize - self.numbers.start as isize,
        }
    }

    /// The number of a game in its input, from 1.
    pub fn dataset(&self, index: usize) -> u64 {
        self.earlier_games + (index - self.games.start) as u64 + 1
    }
}

#[derive(Clone, Copy)]
enum Awaiting {
    FirstHeader,
    Header,
    HeaderAfterTerminator,
    MoveCount { size: u8 },
    Moves { size: u8, moves: u16 },
    Nothing,
}

pub struct Framer {
    awaiting: Awaiting,
    /// The coordinates so far of a game that the last block left unfinished.
    carried: Vec<u8>,
    finished_games: u64,
}

impl Framer {
    /// Goes on from where the last block ended.
    pub fn resume(Carried { finished, promised, unfinished }: &Carried) -> Self {
        let awaiting = match unfinished[..] {
            [] if *promised == Some(*finished) => Awaiting::HeaderAfterTerminator,
            [] if *finished == 0 => Awaiting::FirstHeader,
            [] => Awaiting::Header,
            [size] => Awaiting::MoveCount { size: size as u8 },
            [size, moves, ..] => Awaiting::Moves { size: size as u8, moves: moves as u16 },
        };
        let carried = unfinished.iter().skip(2).map(|&coordinate| coordinate as u8).collect();
        Self { awaiting, carried, finished_games: *finished }
    }

    /// What the next block resumes from. No block follows a refused header.
    pub fn suspend(&self) -> Carried {
        let mut unfinished = match self.awaiting {
            Awaiting::MoveCount { size } => vec![size.into()],
            Awaiting::Moves { size, moves } => vec![size.into(), moves.into()],
            _ => Vec::new(),
        };
        unfinished.extend(self.carried.iter().copied().map(u64::from));
        let is_closed = matches!(self.awaiting, Awaiting::HeaderAfterTerminator);
        let finished = self.finished_games;
        Carried { finished, promised: is_closed.then_some(finished), unfinished }
    }

    /// `guessed` are the games that [`guess`] found in the block.
    pub fn frame(
        &mut self,
        numbers: &mut Numbers,
        block: &mut GameBlock,
        guessed: &mut Vec<Span>,
        games: &mut Vec<Span>,
    ) {
        block.earlier_games = self.finished_games;
        let first_game = games.len();
        let mut next = block.numbers.start;
        let end = block.numbers.end;
        while next < end {
            let refuse =
                |at: isize, fault| Some(BadHeader { at: at - block.numbers.start as isize, fault });
            self.awaiting = match self.awaiting {
                Awaiting::Nothing => break,
                Awaiting::FirstHeader | Awaiting::Header | Awaiting::HeaderAfterTerminator => {
                    next = hop_surely(numbers, next..end, guessed, games);
                    if next == end {
                        Awaiting::Header
                    } else {
                        let size = numbers.padded()[next];
                        next += 1;
                        if size == 0 || SIZES.contains(&size) {
                            Awaiting::MoveCount { size }
                        } else {
                            block.bad_header = refuse(next as isize - 1, HeaderFault::Size);
                            Awaiting::Nothing
                        }
                    }
                }
                Awaiting::MoveCount { size } => {
                    let moves = numbers.value(next);
                    next += 1;
                    if size == 0 && moves == 0 {
                        Awaiting::HeaderAfterTerminator
                    } else if is_header(size, moves) {
                        Awaiting::Moves { size, moves: moves as u16 }
                    } else {
                        let fault = if size == 0 {
                            HeaderFault::Terminator
                        } else {
                            HeaderFault::MoveCount { size }
                        };
                        block.bad_header = refuse(next as isize - 2, fault);
                        Awaiting::Nothing
                    }
                }
                Awaiting::Moves { size, moves } => {
                    let carried = self.carried.len();
                    let wanted = 2 * usize::from(moves);
                    let here = next..end.min(next + wanted - carried);
                    self.carried.extend_from_slice(&numbers.padded()[here.clone()]);
                    let mut start = here.start;
                    if carried > 0 {
                        start = numbers.count();
                        block.carried = Some(carried);
                        numbers.extend(&self.carried);
                    }
                    next = here.end;
                    // Even half a game is judged now, while the text that an error needs is at hand.
                    let known = self.carried.len();
                    if known >= 2 {
                        games.push(Span { start: start as u32, moves: (known / 2) as u16, size });
                        block.has_unfinished = known < wanted;
                    }
                    if known < wanted {
                        break;
                    }
                    self.carried.clear();
                    Awaiting::Header
                }
            };
        }
        block.games = first_game..games.len() - usize::from(block.has_unfinished);
        self.finished_games += block.games.len() as u64;
    }

    pub fn state(&self) -> ParseState {
        let dataset = self.finished_games + 1;
        let next = Label::Case(DATASET, dataset);
        match self.awaiting {
            Awaiting::FirstHeader => ParseState::Empty,
            Awaiting::Header => {
                ParseState::Unclosed { next, expected: "a board size", closing: "0 0" }
            }
            Awaiting::HeaderAfterTerminator => ParseState::Closed,
            Awaiting::Nothing => ParseState::Refused,
            Awaiting::MoveCount { size } => {
                let header =
                    if size == 0 { "the final `0 0`" } else { "a header, after N and before M" };
                let cut_short =
                    Diagnostic::error(format!("the input ends inside {header}")).labelled(next);
                ParseState::Inside { cut_short, expected: "a number of moves" }
            }
            Awaiting::Moves { moves, .. } => {
                let number = self.carried.len() / 2 + 1;
                let place = if self.carried.len() % 2 == 1 { "inside" } else { "before" };
                let cut_short =
                    Diagnostic::error(format!("the input ends {place} move {number} of {moves}"))
                        .labelled(Label::Move(DATASET, dataset, number))
                        .with_help(Some(format!(
                            "the file is cut short, or M = {moves} is more than the moves given"
                        )));
                ParseState::Inside { cut_short, expected: "a coordinate" }
            }
        }
    }
}

#[inline]
fn is_header(size: u8, moves: u32) -> bool {
    /// For each N, the largest M. It is 0 where there is no such board.
    const MOST_MOVES: [u32; 256] = {
        let mut table = [0; 256];
        let mut size = *SIZES.start();
        while size <= *SIZES.end() {
            table[size as usize] = playable_holes(size) as u32;
            size += 1;
        }
        table
    };
    moves.wrapping_sub(1) < MOST_MOVES[usize::from(size)]
}

/// The whole, well-headed game whose header is at `at`, if one ends by `end`.
#[inline(always)]
fn game_at(numbers: &Numbers, at: usize, end: usize) -> Option<Span> {
    let &[size, moves] = numbers.padded()[..end].get(at..at + 2)?.first_chunk()?;
    let moves = if moves < u8::MAX { moves.into() } else { numbers.value(at + 1) };
    let game = Span { start: at as u32 + 2, moves: moves as u16, size };
    (is_header(size, moves) && end_of(game) <= end).then_some(game)
}

#[inline(always)]
fn end_of(game: Span) -> usize {
    game.start as usize + 2 * usize::from(game.moves)
}

/// Replaces `guessed` with games that follow one another in `range`. They may be no real games.
pub fn guess(numbers: &Numbers, range: Range<usize>, guessed: &mut Vec<Span>) {
    /// Past this many numbers, a guess that meets no header has met the end of a suite or a fault.
    const NUMBERS_TO_SETTLE: usize = 2048;
    let last_start = range.start + NUMBERS_TO_SETTLE.min(range.len() / 8);
    let mut next = range.start;
    loop {
        guessed.clear();
        while let Some(game) = game_at(numbers, next, range.end) {
            guessed.push(game);
            next = end_of(game);
        }
        next += 2;
        if next > last_start {
            return;
        }
    }
}

/// Passes over whole, well-headed games from a true header, and returns where anything else starts.
fn hop_surely(
    numbers: &Numbers,
    range: Range<usize>,
    guessed: &mut Vec<Span>,
    games: &mut Vec<Span>,
) -> usize {
    let mut next = range.start;
    let mut passed = guessed.partition_point(|guess| (guess.start as usize) < next);
    while let Some(game) = game_at(numbers, next, range.end) {
        passed += guessed[passed..].iter().take_while(|guess| guess.start < game.start).count();
        if let [first, .., last] = guessed[passed..]
            && first.start == game.start
        {
            // Whichever list is the shorter is the one that is copied.
            if games.len() < guessed.len() {
                guessed.splice(..passed, games.drain(..));
                std::mem::swap(games, guessed);
            } else {
                games.extend(guessed.drain(..).skip(passed));
            }
            return end_of(last);
        }
        games.push(game);
        next = end_of(game);
    }
    next
}
