//! The shrinker, which the library, `stress` and the Python module all use.
//!
//! [`descend`] makes any one thing smaller. A game of
//! any kind is shrunk by [`smallest_sketch`]. Its callers differ only in how they ask whether a
//! smaller game still fails.

mod variations;

use std::collections::HashMap;

use super::sketch::Sketch;
use crate::game::{Board, CONTEST_MOVES, CONTEST_SIZES, Game, IllegalGame, SIZES};

/// Playing a sketch takes time, so only this many are played before any is asked about.
pub const SKETCHES_PER_BATCH: usize = 40;

/// Moves to a variation of `best` for as long as one is wanted. `first_wanted` picks one out of a
/// list, and may try several at once. Each variation must be smaller than what it comes from.
pub fn descend<T>(
    mut best: T,
    variations: impl Fn(&T) -> Vec<T>,
    mut first_wanted: impl FnMut(&[T]) -> Option<usize>,
) -> T {
    let mut resume_at = 0;
    loop {
        let mut others = variations(&best);
        // Going on from the last success spares the variations that have just failed.
        resume_at = others.len().min(resume_at);
        others.rotate_left(resume_at);
        let Some(index) = first_wanted(&others) else { return best };
        resume_at = (resume_at + index) % others.len();
        best = others.swap_remove(index);
    }
}

/// Drops pegs, and then single moves, for as long as a smaller sketch is wanted. All the while it cuts
/// lines out of the board, down to `least_width` holes along x. `first_wanted` is as for [`descend`].
pub fn smallest_sketch(
    sketch: Sketch,
    least_width: u8,
    mut first_wanted: impl FnMut(&[Sketch]) -> Option<usize>,
) -> Sketch {
    let shorter =
        |best: &Sketch| [best.without_one_move(), best.on_smaller_boards(least_width)].concat();
    let mut shrink = |sketch: Sketch, most_moves: usize| {
        let lighter = |best: &Sketch| {
            let mut others = best.with_fewer_pegs();
            others.extend(best.on_smaller_boards(least_width));
            let weight = best.weight();
            others.retain(|other| other.weight() < weight && other.length() <= most_moves);
            others
        };
        descend(descend(sketch, lighter, &mut first_wanted), shorter, &mut first_wanted)
    };
    let mut best = shrink(sketch, usize::MAX);
    // The failure may need some of the idle pegs, as it does if the bug is at their edge. So they
    // become pegs of the sketch, which can be dropped, and new idle pegs go elsewhere.
    for idle_from in [[2, 2], [3, 1]] {
        let Some(board) = best.play().filter(|board| board.moves().len() > 1) else { break };
        let whole = Sketch { idle_from, ..Sketch::of(&board, best.start.moves().len()) };
        let moves = whole.length();
        best = shrink(whole, moves);
    }
    best
}

impl Board {
    /// A position with few moves for which `is_wanted` is true, found by dropping moves for as long
    /// as it stays true, which is delta debugging. If no smaller one is wanted, that is this one.
    ///
    /// The size, the rule and the first `kept` moves stay as they are. `is_wanted` sees only
    /// positions that legal moves reach, and the result depends only on its answers.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks};
    ///
    /// let bytes = Vec::from_iter((0..400u32).map(|index| (index * index / 7) as u8));
    /// let board = Board::from_bytes(&Board::new(12, 20, OwnLinks::Cross)?, None, &bytes);
    /// let has_refusal = |board: &Board| !board.blocked_links().is_empty();
    /// assert!(has_refusal(&board) && board.moves().len() > 50);
    /// assert!(board.shrink(0, has_refusal).moves().len() <= 7);
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    #[must_use]
    pub fn shrink(&self, kept: usize, mut is_wanted: impl FnMut(&Self) -> bool) -> Self {
        // Dropping a peg can call for idle moves, and so make a game longer.
        let is_no_longer = |board: &Self| board.moves().len() <= self.moves().len();
        let mut is_wanted = |sketch: &Sketch| {
            sketch.play().filter(is_no_longer).is_some_and(|board| is_wanted(&board))
        };
        let smallest = smallest_sketch(Sketch::of(self, kept), self.width(), |others| {
            others.iter().position(&mut is_wanted)
        });
        smallest.play().expect("it was played before")
    }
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
            Err(IllegalGame::Move { number, .. }) => number - 1,
            Err(_) => return self.clone(),
        };
        let start = Self::new(self.size, self.moves[..legal_moves].iter().copied());
        if start != *self && (start.moves.is_empty() || !is_wanted(&start)) {
            return self.clone();
        }
        start.smallest(*SIZES.start(), |_| true, |games| games.iter().position(&mut is_wanted))
    }

    /// Shrinks a legal game without breaking any of the contest's limits that it keeps to. `first_wanted` is
    /// as for [`descend`].
    pub(crate) fn shrink_for_contest(
        &self,
        first_wanted: impl FnMut(&[Self]) -> Option<usize>,
    ) -> Self {
        let least_moves = self.moves.len().min(*CONTEST_MOVES.start());
        let may_be_even = self.moves.len().is_multiple_of(2);
        let may_end = |moves: usize| moves >= least_moves && (moves % 2 == 1 || may_be_even);
        self.smallest(self.size.min(*CONTEST_SIZES.start()), may_end, first_wanted)
    }

    /// A smaller game gets idle moves at its end until it has a length at which it `may_end`.
    fn smallest(
        &self,
        least_size: u8,
        may_end: impl Fn(usize) -> bool,
        mut first_wanted: impl FnMut(&[Self]) -> Option<usize>,
    ) -> Self {
        let game_of = |sketch: &Sketch| {
            let board = sketch.play_until(&may_end)?;
            Self::try_from(&board).ok().filter(|game| !game.moves.is_empty())
        };
        // Many sketches give the same game, and each answer may cost a run of a solver.
        let mut answers = HashMap::from([(self.clone(), true)]);
        let mut first_of_batch = |(batch, sketches): (usize, &[Sketch])| {
            let (mut indices, mut games, mut known) = (Vec::new(), Vec::new(), None);
            for (index, game) in
                sketches.iter().enumerate().filter_map(|(at, it)| Some((at, game_of(it)?)))
            {
                match answers.get(&game) {
                    Some(true) => {
                        known = Some(index);
                        break;
                    }
                    None if !games.contains(&game) => {
                        indices.push(index);
                        games.push(game);
                    }
                    _ => {}
                }
            }
            let picked = first_wanted(&games);
            let asked = games.into_iter().enumerate().take(picked.map_or(usize::MAX, |at| at + 1));
            answers.extend(asked.map(|(at, game)| (game, Some(at) == picked)));
            Some(SKETCHES_PER_BATCH * batch + picked.map(|at| indices[at]).or(known)?)
        };
        let board = Board::try_from(self).expect("the game is legal");
        let smallest = smallest_sketch(Sketch::of(&board, 0), least_size + 1, |sketches| {
            sketches.chunks(SKETCHES_PER_BATCH).enumerate().find_map(&mut first_of_batch)
        });
        let is_smaller = |game: &Self| game.moves.len() < self.moves.len() || game.size < self.size;
        game_of(&smallest).filter(is_smaller).unwrap_or_else(|| self.clone())
    }
}
