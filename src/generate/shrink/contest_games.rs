//! Smaller games that may keep what is interesting about a large one.

use crate::game::{Board, CONTEST_MOVES, CONTEST_SIZES, Game, Hole, PegSet, Player, SIZES};
use crate::generate::shrink::descend;

type Peg = (Hole, Player);

/// What a simplified game must keep to, apart from the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limits {
    Contest,
    None,
}

impl Game {
    /// A small game for which `is_wanted` is true, found by dropping moves and cutting lines out of
    /// the board for as long as it stays true. If no smaller game is wanted, that is this one.
    ///
    /// `is_wanted` sees only legal games, and never this one. The result depends only on its answers.
    ///
    /// ```
    /// use twixt_judge::{Board, Generator, Shape};
    ///
    /// let has_refusal = |game: &_| !Board::try_from(game).unwrap().blocked_links().is_empty();
    /// let (game, _) = Generator::new(1).shape(Shape::Longest).sizes(20..=20)?.game(0);
    /// assert!(has_refusal(&game) && game.moves.len() == 249);
    /// assert!(game.shrink(has_refusal).moves.len() <= 8);
    /// # Ok::<(), twixt_judge::SizeRangeError>(())
    /// ```
    #[must_use]
    pub fn shrink(&self, mut is_wanted: impl FnMut(&Self) -> bool) -> Self {
        // Of an illegal game, only what comes before the fault can be used.
        let legal_moves = match Board::try_from(self) {
            Ok(_) => self.moves.len(),
            Err(crate::game::IllegalGame::Move { number, .. }) => number - 1,
            Err(_) => return self.clone(),
        };
        let start = Self::new(self.size, self.moves[..legal_moves].iter().copied());
        if start != *self && (start.moves.is_empty() || !is_wanted(&start)) {
            return self.clone();
        }
        lighten(start, Limits::None, is_wanted)
    }
}

/// Takes lighter variations of a game for as long as one is legal, within the limits and wanted.
pub fn lighten(game: Game, limits: Limits, mut is_wanted: impl FnMut(&Game) -> bool) -> Game {
    let is_better = |best: &Game, other: &Game| {
        let is_allowed = limits == Limits::None || other.is_within_contest();
        Some(
            weight(other) < weight(best)
                && is_allowed
                && other.answer().is_some()
                && is_wanted(other),
        )
    };
    descend(game, |game| variations(game, limits), is_better)
}

/// The game without some of its moves, or without a strip of the board. Not all are legal.
pub fn variations(game: &Game, limits: Limits) -> Vec<Game> {
    let pegs = game.pegs();
    let least_size = *if limits == Limits::Contest { CONTEST_SIZES } else { SIZES }.start();
    let without = |is_dropped: &dyn Fn(usize) -> bool| {
        let kept =
            pegs.iter().enumerate().filter(|&(index, _)| !is_dropped(index)).map(|(_, &peg)| peg);
        rebuild(game.size, &kept.collect::<Vec<_>>(), limits)
    };
    let mut games = Vec::new();
    if limits == Limits::None {
        let lengths = [pegs.len() / 2, pegs.len().saturating_sub(1)];
        games.extend(
            lengths.map(|length| Game::new(game.size, game.moves[..length].iter().copied())),
        );
    }

    for length in [512, 128, 64, 32, 16, 8, 4, 2].into_iter().filter(|&length| length < pegs.len())
    {
        let starts = (0..pegs.len()).step_by(if length == 2 { 1 } else { length });
        games.extend(
            starts.filter_map(|start| without(&|index| (start..start + length).contains(&index))),
        );
    }
    for width in [4, 2, 1].into_iter().filter(|width| game.size >= least_size + width) {
        games.extend(
            (0..=game.size + 1 - width)
                .filter_map(|x| without_strips(game.size, &pegs, x, width, limits)),
        );
    }
    if pegs.len() <= 31 {
        // One move of each player's, with the later moves of both closing up.
        for (black, white) in (0..=pegs.len() / 2)
            .flat_map(|black| (0..pegs.len() / 2).map(move |white| (black, white)))
        {
            let of = |owner: usize, dropped: usize| {
                game.moves
                    .iter()
                    .skip(owner)
                    .step_by(2)
                    .enumerate()
                    .filter(move |&(turn, _)| turn != dropped)
            };
            let mut moves: Vec<_> = of(0, black)
                .zip(of(1, white))
                .flat_map(|((_, &first), (_, &second))| [first, second])
                .collect();
            moves.extend(of(0, black).nth(moves.len() / 2).map(|(_, &hole)| hole));
            games.push(Game::new(game.size, moves));
        }
    }
    games
}

/// Cuts `width` lines out at `x`, and as many across it where that loses fewest pegs.
fn without_strips(size: u8, pegs: &[Peg], x: u8, width: u8, limits: Limits) -> Option<Game> {
    let is_within = |value: u8, start: u8| (start..start + width).contains(&value);
    let cost = |y: u8| {
        let lost = pegs.iter().filter(|(hole, _)| is_within(hole.y, y)).count();
        let moved_apart = pegs
            .iter()
            .filter(|(hole, _)| hole.y < y)
            .count()
            .min(pegs.iter().filter(|(hole, _)| hole.y >= y).count());
        lost + moved_apart
    };
    let y = (0..=size + 1 - width).min_by_key(|&y| cost(y))?;
    let close_up = |value: u8, start: u8| if value < start { value } else { value - width };
    let kept = pegs.iter().filter(|(hole, _)| !is_within(hole.x, x) && !is_within(hole.y, y));
    let kept: Vec<Peg> = kept
        .map(|&(hole, owner)| (Hole::new(close_up(hole.x, x), close_up(hole.y, y)), owner))
        .collect();
    rebuild(size - width, &kept, limits)
}

/// A game that plays `pegs` in order up to a win. A peg that is now illegal is dropped, and a
/// player with no peg to play gets one that links to nothing.
pub fn rebuild(size: u8, pegs: &[Peg], limits: Limits) -> Option<Game> {
    let mut board = Board::smallest();
    board.restart_contest(size);
    let mut planned: [PegSet; 2] = Default::default();
    pegs.iter().for_each(|&(hole, owner)| planned[owner as usize].insert(hole));
    let pass = |board: &mut Board| {
        let own = &planned[board.to_move() as usize];
        let is_idle = |&hole: &Hole| {
            own.around(hole).0 == 0
                && !planned.iter().any(|pegs| pegs.contains(hole))
                && board.is_legal(hole)
        };
        let hole = board.holes().find(is_idle)?;
        board.play(hole).ok()
    };
    for &(hole, owner) in pegs {
        if board.winner().is_none() && board.endzones_at(hole, owner.opponent()) == 0 {
            if board.to_move() != owner {
                pass(&mut board)?;
            }
            board.play(hole).ok()?;
        }
    }
    while limits == Limits::Contest
        && (board.to_move() == Player::Black || board.moves().len() < *CONTEST_MOVES.start())
    {
        pass(&mut board)?;
    }
    Some(Game::new(size, board.moves().iter().copied()))
}

/// What shrinking reduces.
pub fn weight(game: &Game) -> u128 {
    game.moves.len() as u128 + u128::from(game.size)
}
