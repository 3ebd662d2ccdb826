//! Reads and judges suites of Twixt games, and puts their faults in the game's terms.

use std::ops::Range;

use super::framer::{BadHeader, DATASET, Framer, GameBlock, HeaderFault, guess};
use crate::common::diagnostic::{Cause, Diagnostic, Label};
use crate::engine::simd::SimdLevel;
use crate::engine::verdict::Verdict;
use crate::engine::{Batch, Engine, EngineRunner, Span};
use crate::game::{Game, Hole, IllegalGame, IllegalMove, SIZES, playable_holes};
use crate::suite::input::lexer::{self, Numbers};
use crate::suite::input::locator::Locator;
use crate::suite::input::tokens::Lexed;
use crate::suite::pipeline::{Carried, JudgeOptions, ParseState, Reader};

pub struct GameReader {
    simd: SimdLevel,
    numbers: Numbers,
    games: Vec<Span>,
    /// What the latest block seems to hold, before it has been framed.
    guessed: Vec<Span>,
    blocks: Vec<GameBlock>,
    runner: EngineRunner,
}

impl GameReader {
    pub fn new(engine: Engine, simd: SimdLevel) -> Self {
        Self {
            simd,
            numbers: Numbers::default(),
            games: Vec::new(),
            guessed: Vec::new(),
            blocks: Vec::new(),
            runner: EngineRunner::new(engine, simd),
        }
    }

    fn game(&self, index: usize) -> Game {
        Batch { coordinates: self.numbers.padded(), games: &self.games }.to_game(self.games[index])
    }
}

/// The game that has these [`Reader::numbers`], which are N and then the coordinates.
pub fn game_of(numbers: &[u64]) -> Game {
    let moves = numbers[1..].chunks_exact(2).map(|pair| (pair[0] as u8, pair[1] as u8));
    Game::new(numbers[0] as u8, moves)
}

impl Reader for GameReader {
    fn clear(&mut self) {
        self.numbers.clear();
        self.games.clear();
        self.blocks.clear();
    }

    fn holds_case(&self, numbers: &[u64]) -> bool {
        numbers.windows(2).enumerate().any(|(at, header)| {
            let pairs_after = (numbers.len() - at - 2) as u64 / 2;
            let is_size = u8::try_from(header[0]).is_ok_and(|size| SIZES.contains(&size));
            is_size && (1..=pairs_after).contains(&header[1])
        })
    }

    fn lex(&mut self, text: &[u8]) -> Lexed {
        let start = self.numbers.count();
        let lexed = lexer::lex(self.simd, text, &mut self.numbers);
        guess(&self.numbers, start..self.numbers.count(), &mut self.guessed);
        self.blocks
            .push(GameBlock { numbers: start..self.numbers.count(), ..GameBlock::default() });
        lexed
    }

    fn frame(&mut self, carried: &mut Carried) -> (Range<usize>, ParseState) {
        let mut framer = Framer::resume(carried);
        let block = self.blocks.last_mut().expect("a block is lexed before it is framed");
        framer.frame(&mut self.numbers, block, &mut self.guessed, &mut self.games);
        *carried = framer.suspend();
        (block.games.clone(), framer.state())
    }

    fn judge(&mut self, _options: JudgeOptions<'_>, verdicts: &mut Vec<Verdict>) {
        self.runner
            .judge(Batch { coordinates: self.numbers.padded(), games: &self.games }, verdicts);
    }

    fn numbers(&self, index: usize) -> Vec<u64> {
        let Span { start, moves, size } = self.games[index];
        let coordinates = &self.numbers.padded()[start as usize..][..2 * usize::from(moves)];
        [size].iter().chain(coordinates).copied().map(u64::from).collect()
    }

    fn numbers_per_line(&self, block: usize, index: usize, locator: &Locator<'_>) -> Option<usize> {
        let moves = usize::from(self.games[index].moves);
        let first = self.blocks[block].first_coordinate(&self.games, index);
        let lines = locator.line(first + 2 * moves as isize - 1)? - locator.line(first)? + 1;
        let first_line = locator.line(first);
        let on_first_line =
            (0..moves).take_while(|&pair| locator.line(first + 2 * pair as isize) == first_line);
        Some(2 * on_first_line.count().max(moves.div_ceil(lines as usize)))
    }

    fn units(&self, cases: Range<usize>) -> u64 {
        self.games[cases].iter().map(|game| u64::from(game.moves)).sum()
    }

    fn explain_case(
        &mut self,
        block: usize,
        index: usize,
        locator: &Locator<'_>,
    ) -> Option<Diagnostic> {
        let block = &self.blocks[block];
        let game = (index < block.games.end || block.has_unfinished).then(|| self.game(index))?;
        let Err(fault @ IllegalGame::Move { number, hole, cause }) =
            self.runner.judge_one(game.size, game.moves.iter().copied())
        else {
            return None;
        };
        let first = block.first_coordinate(&self.games, index);
        let x = first + 2 * (number as isize - 1);
        if x + 1 < 0 {
            return None;
        }
        let marked = match cause {
            IllegalMove::OffBoard if hole.x > game.size => locator.numbers(x, x),
            IllegalMove::OffBoard => locator.numbers(x + 1, x + 1),
            _ => locator.numbers(x, x + 1),
        };
        let message = describe_fault(game.size, fault, [x, x + 1].map(|at| locator.written(at)));
        let help = header_among_moves(&game.moves[..number], first, locator)
            .or_else(|| moves_as_header(&self.games, block, index, first - 2, locator));
        let label = Label::Move(DATASET, block.dataset(index), number);
        Some(
            Diagnostic::error(message)
                .because(Cause::Move(fault))
                .at(marked)
                .labelled(label)
                .with_help(help),
        )
    }

    fn explain_refusal(&self, block: usize, locator: &Locator<'_>) -> Option<Diagnostic> {
        let block = &self.blocks[block];
        let header = block.bad_header?;
        let next = block.games.end;
        let help = moves_as_header(&self.games, block, next, header.at, locator);
        let label = Label::Case(DATASET, block.dataset(next));
        Some(explain_header(header, locator).labelled(label).with_help(help))
    }
}

/// Off the board, a coordinate may be too large for a `Hole`, so it is given as it was written.
pub fn describe_fault(size: u8, fault: IllegalGame, [x, y]: [String; 2]) -> String {
    match fault {
        IllegalGame::Move { number, cause: cause @ IllegalMove::OffBoard, .. } => {
            format!("move {number} at ({x}, {y}): {cause}, whose coordinates run from 0 to {size}")
        }
        _ => fault.to_string(),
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
            let moves = locator.written(at + 1);
            let holes = playable_holes(size);
            let message = format!(
                "M = {moves}, but M must be from 1 to {holes}, the playable holes of a board with N = {size}"
            );
            (at + 1, message)
        }
    };
    Diagnostic::error(message).because(Cause::Header).at(locator.numbers(at, at))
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
    block: &GameBlock,
    index: usize,
    header: isize,
    locator: &Locator<'_>,
) -> Option<String> {
    let previous = index.checked_sub(1).filter(|&previous| previous >= block.games.start)?;
    let previous_header = block.first_coordinate(games, previous) - 2;
    (locator.is_lone_pair(previous_header)? && !locator.is_lone_pair(header)?).then(|| {
        let dataset = block.dataset(previous);
        let moves = games[previous].moves;
        format!("M = {moves} in dataset {dataset} is probably too small: this dataset's header was read from a line of moves")
    })
}
