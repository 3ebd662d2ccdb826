//! Twixt as a [`Problem`], and its faults in the game's terms.

use std::ops::Range;

use super::framer::{BadHeader, Framer, HeaderFault, Piece};
use crate::engine::{Batch, Engine, Referee, Span};
use crate::game::{Game, Hole, IllegalGame, IllegalMove, Player, SIZES, Verdict, playable_holes};
use crate::input::diagnostic::Diagnostic;
use crate::input::lexer::{self, Numbers};
use crate::input::place::Locator;
use crate::input::tokens::Lexed;
use crate::pipeline::Threads;
use crate::pipeline::{Problem, Standing, Words};
use crate::simd::SimdLevel;

#[derive(Clone, Copy, Debug, Default)]
pub struct Connect {
    pub engine: Engine,
    pub simd: SimdLevel,
}

pub struct Desk {
    numbers: Numbers,
    games: Vec<Span>,
    verdicts: Vec<Verdict>,
    referee: Referee,
}

impl Problem for Connect {
    const WORDS: Words = Words { no: "no", yes: "yes", case: "dataset", unit: "moves" };
    type Desk = Desk;
    type Framer = Framer;
    type Piece = Piece;
    type Case = Game;

    fn desk(&self) -> Desk {
        let (numbers, games, verdicts) = Default::default();
        Desk { numbers, games, verdicts, referee: Referee::new(self.engine, self.simd) }
    }

    fn clear(desk: &mut Desk) {
        desk.numbers.clear();
        desk.games.clear();
    }

    fn lex(&self, desk: &mut Desk, text: &[u8]) -> (Piece, Lexed) {
        let start = desk.numbers.len();
        let lexed = lexer::lex(self.simd, text, &mut desk.numbers);
        (Piece { numbers: start..desk.numbers.len(), ..Piece::default() }, lexed)
    }

    fn frame(desk: &mut Desk, piece: &mut Piece, framer: &mut Framer) -> Range<usize> {
        framer.frame(&mut desk.numbers, piece, &mut desk.games);
        piece.games.clone()
    }

    fn standing(framer: &Framer) -> Standing {
        framer.standing()
    }

    fn judge(&self, desk: &mut Desk, _threads: &Threads) {
        let batch = Batch { coordinates: desk.numbers.padded(), games: &desk.games };
        desk.referee.judge(batch, &mut desk.verdicts);
    }

    fn verdicts(desk: &Desk) -> &[Verdict] {
        &desk.verdicts
    }

    fn case(desk: &Desk, index: usize) -> Game {
        Batch { coordinates: desk.numbers.padded(), games: &desk.games }.to_game(desk.games[index])
    }

    fn units(desk: &Desk, cases: Range<usize>) -> u64 {
        desk.games[cases].iter().map(|game| u64::from(game.moves)).sum()
    }

    fn explain(
        desk: &mut Desk,
        piece: &Piece,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic> {
        let game = Self::case(desk, index);
        let Err(IllegalGame::Move { number, hole, cause }) =
            desk.referee.judge_one(game.size, game.moves.iter().copied())
        else {
            return None;
        };
        let first = piece.first_coordinate(&desk.games, index);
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
            .or_else(|| moves_as_header(&desk.games, piece, index, first - 2, locator));
        let label = format!("dataset {}, move {number}", piece.dataset(index));
        Some(Diagnostic::error(message).at(marked).labelled(label).with_help(help))
    }

    fn explain_rest(
        desk: &mut Desk,
        piece: &Piece,
        locator: &Locator<'_>,
    ) -> [Option<Diagnostic>; 2] {
        let next = piece.games.end;
        let is_illegal = piece.has_unfinished && desk.verdicts[next] == Verdict::Invalid;
        let illegal = is_illegal.then(|| Self::explain(desk, piece, next, locator)).flatten();
        let refused = piece.bad_header.map(|header| {
            explain_header(header, locator)
                .labelled(format!("dataset {}", piece.dataset(next)))
                .with_help(moves_as_header(&desk.games, piece, next, header.at, locator))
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
    piece: &Piece,
    index: usize,
    header: isize,
    locator: &Locator<'_>,
) -> Option<String> {
    let previous = index.checked_sub(1).filter(|&previous| previous >= piece.games.start)?;
    let previous_header = piece.first_coordinate(games, previous) - 2;
    (locator.is_lone_pair(previous_header)? && !locator.is_lone_pair(header)?).then(|| {
        let (dataset, moves) = (piece.dataset(previous), games[previous].moves);
        format!("M = {moves} in dataset {dataset} is probably too small: this dataset's header was read from a line of moves")
    })
}
