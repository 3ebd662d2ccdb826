//! Twixt as a [`Problem`], and its faults in the game's terms.

use std::ops::Range;

use super::framer::{BadHeader, FramedBlock, Framer, HeaderFault};
use crate::engine::{Batch, Engine, EngineRunner, Span};
use crate::game::{Game, Hole, IllegalGame, IllegalMove, Player, SIZES, Verdict, playable_holes};
use crate::input::diagnostic::Diagnostic;
use crate::input::lexer::{self, Numbers};
use crate::input::place::Locator;
use crate::input::tokens::Lexed;
use crate::pipeline::Threads;
use crate::pipeline::{ParseState, Problem, Words};
use crate::simd::SimdLevel;

#[derive(Clone, Copy, Debug, Default)]
pub struct Connect {
    pub engine: Engine,
    pub simd: SimdLevel,
}

pub struct Scratch {
    numbers: Numbers,
    games: Vec<Span>,
    verdicts: Vec<Verdict>,
    runner: EngineRunner,
}

impl Problem for Connect {
    const WORDS: Words = Words { no: "no", yes: "yes", case: "dataset", unit: "moves" };
    type Scratch = Scratch;
    type Framer = Framer;
    type FramedBlock = FramedBlock;
    type Case = Game;

    fn scratch(&self) -> Scratch {
        let (numbers, games, verdicts) = Default::default();
        Scratch { numbers, games, verdicts, runner: EngineRunner::new(self.engine, self.simd) }
    }

    fn clear(scratch: &mut Scratch) {
        scratch.numbers.clear();
        scratch.games.clear();
    }

    fn lex(&self, scratch: &mut Scratch, text: &[u8]) -> (FramedBlock, Lexed) {
        let start = scratch.numbers.len();
        let lexed = lexer::lex(self.simd, text, &mut scratch.numbers);
        (FramedBlock { numbers: start..scratch.numbers.len(), ..FramedBlock::default() }, lexed)
    }

    fn frame(scratch: &mut Scratch, block: &mut FramedBlock, framer: &mut Framer) -> Range<usize> {
        framer.frame(&mut scratch.numbers, block, &mut scratch.games);
        block.games.clone()
    }

    fn state(framer: &Framer) -> ParseState {
        framer.state()
    }

    fn judge(&self, scratch: &mut Scratch, _threads: &Threads) {
        let batch = Batch { coordinates: scratch.numbers.padded(), games: &scratch.games };
        scratch.runner.judge(batch, &mut scratch.verdicts);
    }

    fn verdicts(scratch: &Scratch) -> &[Verdict] {
        &scratch.verdicts
    }

    fn case(scratch: &Scratch, index: usize) -> Game {
        Batch { coordinates: scratch.numbers.padded(), games: &scratch.games }
            .to_game(scratch.games[index])
    }

    fn units(scratch: &Scratch, cases: Range<usize>) -> u64 {
        scratch.games[cases].iter().map(|game| u64::from(game.moves)).sum()
    }

    fn explain(
        scratch: &mut Scratch,
        block: &FramedBlock,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic> {
        let game = Self::case(scratch, index);
        let Err(IllegalGame::Move { number, hole, cause }) =
            scratch.runner.judge_one(game.size, game.moves.iter().copied())
        else {
            return None;
        };
        let first = block.first_coordinate(&scratch.games, index);
        let x = first + 2 * (number as isize - 1);
        if x + 1 < 0 {
            return None;
        }
        let marked = match cause {
            IllegalMove::OffBoard if hole.x > game.size => locator.numbers(x, x),
            IllegalMove::OffBoard => locator.numbers(x + 1, x + 1),
            _ => locator.numbers(x, x + 1),
        };
        let message = describe_illegal_move(
            game.size,
            number,
            hole,
            cause,
            &[x, x + 1].map(|at| locator.written(at)),
        );
        let help = header_among_moves(&game.moves[..number], first, locator)
            .or_else(|| moves_as_header(&scratch.games, block, index, first - 2, locator));
        let label = format!("dataset {}, move {number}", block.dataset(index));
        Some(Diagnostic::error(message).at(marked).labelled(label).with_help(help))
    }

    fn explain_rest(
        scratch: &mut Scratch,
        block: &FramedBlock,
        locator: &Locator<'_>,
    ) -> [Option<Diagnostic>; 2] {
        let next = block.games.end;
        let is_illegal = block.has_unfinished && scratch.verdicts[next] == Verdict::Invalid;
        let illegal = is_illegal.then(|| Self::explain(scratch, block, next, locator)).flatten();
        let refused = block.bad_header.map(|header| {
            explain_header(header, locator)
                .labelled(format!("dataset {}", block.dataset(next)))
                .with_help(moves_as_header(&scratch.games, block, next, header.at, locator))
        });
        [illegal, refused]
    }
}

/// `written` has the coordinates as the input gives them, which may be too large for `hole`.
pub fn describe_illegal_move(
    size: u8,
    number: usize,
    hole: Hole,
    cause: IllegalMove,
    written: &[String; 2],
) -> String {
    let mover = Player::of_move(number - 1);
    match cause {
        IllegalMove::OffBoard => {
            let (axis, value) = if hole.x > size { ('x', &written[0]) } else { ('y', &written[1]) };
            format!(
                "{axis} = {value} is off the board: N = {size}, so coordinates run from 0 to {size}"
            )
        }
        IllegalMove::GameOver { winner, won_at } => {
            format!("move {number} comes after the end of the game: {winner} won at move {won_at}")
        }
        IllegalMove::Corner => {
            format!("move {number} is on the corner {hole}, where nobody may play")
        }
        IllegalMove::OpponentsEndzone => {
            format!("{mover}'s move {number} at {hole} is in {}'s endzone", mover.opponent())
        }
        IllegalMove::Occupied { taken_at } => {
            format!("move {number} is on {hole}, the hole that move {taken_at} took")
        }
    }
}

fn explain_header(BadHeader { at, fault }: BadHeader, locator: &Locator<'_>) -> Diagnostic {
    let limits = format!("N must be from {} to {}", SIZES.start(), SIZES.end());
    let (at, message) = match fault {
        HeaderFault::Size => (at, format!("N = {}, but {limits}", locator.written(at))),
        HeaderFault::Terminator => {
            (at, format!("N = 0, but {limits}, and only `0 0` ends a suite"))
        }
        HeaderFault::MoveCount { size } => {
            let (moves, holes) = (locator.written(at + 1), playable_holes(size));
            let message = format!(
                "M = {moves}, but M must be from 1 to {holes}, the playable holes of a board with N = {size}"
            );
            (at + 1, message)
        }
    };
    Diagnostic::error(message).at(locator.numbers(at, at))
}

/// The sign of an M that is too large: a line that looks like a header, among lines that do not.
fn header_among_moves(moves: &[Hole], first: isize, locator: &Locator<'_>) -> Option<String> {
    let is_alone = |index: usize| locator.is_lone_pair(first + 2 * index as isize);
    let is_terminator = |hole: Hole| hole == Hole::new(0, 0);
    let is_likely = |index: usize| {
        let hole = moves[index];
        // A game's last line may well hold one move, but then a header follows it.
        let starts_more_moves = is_alone(index + 1) == Some(false) && is_alone(0) == Some(false);
        is_terminator(hole) || SIZES.contains(&hole.x) && hole.y > 0 && starts_more_moves
    };
    let given =
        (0..moves.len()).rfind(|&index| is_alone(index) == Some(true) && is_likely(index))?;
    let Hole { x, y } = moves[given];
    let role = if is_terminator(moves[given]) { "the end of the suite" } else { "the next header" };
    let line =
        locator.numbers(first + 2 * given as isize, first + 2 * given as isize)?.position.line + 1;
    let pair = if y == u8::MAX { String::from("the pair") } else { format!("`{x} {y}`") };
    Some(format!(
        "M is probably too large: {pair} on line {line} looks like {role}, after {given} moves"
    ))
}

/// The sign of an M that is too small: this header shares a line, and the one before did not.
fn moves_as_header(
    games: &[Span],
    block: &FramedBlock,
    index: usize,
    header: isize,
    locator: &Locator<'_>,
) -> Option<String> {
    let previous = index.checked_sub(1).filter(|&previous| previous >= block.games.start)?;
    let previous_header = block.first_coordinate(games, previous) - 2;
    (locator.is_lone_pair(previous_header)? && !locator.is_lone_pair(header)?).then(|| {
        let (dataset, moves) = (block.dataset(previous), games[previous].moves);
        format!("M = {moves} in dataset {dataset} is probably too small: this dataset's header was read from a line of moves")
    })
}
