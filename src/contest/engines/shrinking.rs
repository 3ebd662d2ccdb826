//! Shrinks the games that an engine fails on.

use super::smaller::lighter_sketches;
use super::stress::{EngineFailure, EngineStress};
use crate::contest::running::deadline::Deadline;
use crate::contest::running::failure::FailureKind;
use crate::game::Board;
use crate::game::sketch::Sketch;

/// While shrinking, an engine gets many games each time, since starting it may take a second. The
/// limit on their moves keeps that near the work of an ordinary round.
const BATCH_GAMES: usize = 60;
const BATCH_MOVES: usize = 2000;

impl EngineStress<'_> {
    /// The fewest games that still fail in the same way, and if that is one, its fewest moves.
    pub fn shrink(&mut self, found: EngineFailure, deadline: &mut Deadline) -> EngineFailure {
        let kind = found.failure.kind;
        let mut best = self.fewest_games(found, deadline);
        let [game] = &best.games[..] else { return best };
        let mut sketch = Sketch::of(game, 0);
        'search: loop {
            let lighter = lighter_sketches(&sketch, &self.games);
            let mut untried =
                lighter.into_iter().filter_map(|sketch| Some((sketch.play()?, sketch))).peekable();
            while untried.peek().is_some() && !deadline.is_cut_short {
                let mut moves = 0;
                let mut has_room = |(game, _): &(Board, Sketch)| {
                    let had_room = moves < BATCH_MOVES;
                    moves += game.moves().len();
                    had_room
                };
                let batch = std::iter::from_fn(|| untried.next_if(&mut has_room)).take(BATCH_GAMES);
                let (games, mut sketches): (Vec<_>, Vec<_>) = batch.unzip();
                if let Some((index, failure)) = self.fails_alone(&games, kind, deadline) {
                    best = failure;
                    sketch = sketches.swap_remove(index);
                    continue 'search;
                }
            }
            return best;
        }
    }

    fn fewest_games(&mut self, mut best: EngineFailure, deadline: &mut Deadline) -> EngineFailure {
        let kind = best.failure.kind;
        if best.games.len() > 1
            && let Some(alone) = self.fails(&[best.blamed().clone()], kind, deadline)
        {
            return alone;
        }
        // The engine may keep something from one game to the next, or crash before it has printed.
        for index in (0..best.games.len()).rev() {
            let mut others = best.games.clone();
            others.remove(index);
            if !others.is_empty()
                && let Some(failure) = self.fails(&others, kind, deadline)
            {
                best = failure;
            }
        }
        best
    }

    /// One of `games` that fails with no other before it, and its index.
    fn fails_alone(
        &mut self,
        games: &[Board],
        kind: FailureKind,
        deadline: &mut Deadline,
    ) -> Option<(usize, EngineFailure)> {
        let failure = self.attempt(games, deadline)?;
        if games.len() == 1 {
            return (failure.failure.kind == kind).then_some((0, failure));
        }
        let blamed = failure.blamed_index();
        if let Some(alone) = self.fails(&games[blamed..=blamed], kind, deadline) {
            return Some((blamed, alone));
        }
        let middle = games.len() / 2;
        self.fails_alone(&games[..middle], kind, deadline).or_else(|| {
            let (index, failure) = self.fails_alone(&games[middle..], kind, deadline)?;
            Some((middle + index, failure))
        })
    }

    fn fails(
        &mut self,
        games: &[Board],
        kind: FailureKind,
        deadline: &mut Deadline,
    ) -> Option<EngineFailure> {
        self.attempt(games, deadline).filter(|found| found.failure.kind == kind)
    }

    fn attempt(&mut self, games: &[Board], deadline: &mut Deadline) -> Option<EngineFailure> {
        deadline.attempt(|| self.try_games(games)).flatten()
    }
}
