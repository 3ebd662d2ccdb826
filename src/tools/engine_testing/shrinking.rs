//! Asks an engine about the smaller games that the shrinker tries.

use super::games::is_offered;
use super::rounds::Question;
use super::stress::{AdapterFailure, AdapterStress};
use crate::generate::shrink::{fewer_items, smallest_sketch};
use crate::generate::sketch::Sketch;
use crate::tools::running::marking::deadline::Deadline;
use crate::tools::running::marking::failure::FailureKind;

/// While shrinking, an engine gets many games each time, since starting it may take a second. The
/// limit on their moves keeps that near the work of an ordinary round.
const BATCH_GAMES: usize = 60;
const BATCH_MOVES: usize = 2000;

impl AdapterStress<'_> {
    /// The fewest games that still fail in the same way, and if that is one, its fewest moves.
    pub fn shrink(&mut self, found: AdapterFailure, deadline: &mut Deadline) -> AdapterFailure {
        let mut best = self.fewest_games(found, deadline);
        let [game] = &best.games[..] else { return best };
        let least_width = self.rounds.games.sizes.least_rows(&game.board);
        smallest_sketch(Sketch::of(&game.board, 0), least_width, |sketches| {
            let index;
            (index, best) = self.first_failing(sketches, &best, deadline)?;
            Some(index)
        });
        best
    }

    /// The index of one of `sketches` on which the engine fails as it did in `best`, and that failure.
    fn first_failing(
        &mut self,
        sketches: &[Sketch],
        best: &AdapterFailure,
        deadline: &mut Deadline,
    ) -> Option<(usize, AdapterFailure)> {
        let rounds = self.rounds;
        let questions = |(index, sketch): (usize, &Sketch)| {
            let is_offered =
                sketch.swap.is_none_or(|(first, kind)| is_offered(kind, first, &sketch.start));
            let Some(board) = sketch.play().filter(|_| is_offered) else { return Vec::new() };
            let legal = rounds.legal_question(board);
            let Some(ending) = best.blamed().illegal_ending else { return vec![(legal, index)] };
            let with = |ending| (Question { illegal_ending: Some(ending), ..legal.clone() }, index);
            ending.moved_to(&legal.board).into_iter().map(with).collect()
        };
        let mut untried = sketches.iter().enumerate().flat_map(questions).peekable();
        while untried.peek().is_some() && !deadline.is_cut_short {
            let mut moves = 0;
            let mut has_room = |(game, _): &(Question, usize)| {
                let had_room = moves < BATCH_MOVES;
                moves += game.board.moves().len();
                had_room
            };
            let batch = std::iter::from_fn(|| untried.next_if(&mut has_room)).take(BATCH_GAMES);
            let (games, indices): (Vec<_>, Vec<_>) = batch.unzip();
            if let Some((index, failure)) = self.fails_alone(&games, best.failure.kind, deadline) {
                return Some((indices[index], failure));
            }
        }
        None
    }

    fn fewest_games(
        &mut self,
        mut best: AdapterFailure,
        deadline: &mut Deadline,
    ) -> AdapterFailure {
        let kind = best.failure.kind;
        if best.games.len() > 1
            && let Some(alone) = self.fails(&[best.blamed().clone()], kind, deadline)
        {
            return alone;
        }
        if kind == FailureKind::Timeout {
            // Either one game makes it hang, or the engine is slow and fewer games would show nothing.
            let alone = self.fails_alone(&best.games, kind, deadline);
            return alone.map_or(best, |(_, failure)| failure);
        }
        // The engine may keep something from one game to the next, or crash before it has printed.
        fewer_items(best.games.clone(), |fewer| {
            let failure = self.fails(fewer, kind, deadline);
            Some(failure.map(|failure| best = failure).is_some())
        });
        best
    }

    /// One of `games` that fails with no other before it, and its index.
    fn fails_alone(
        &mut self,
        games: &[Question],
        kind: FailureKind,
        deadline: &mut Deadline,
    ) -> Option<(usize, AdapterFailure)> {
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
        games: &[Question],
        kind: FailureKind,
        deadline: &mut Deadline,
    ) -> Option<AdapterFailure> {
        self.attempt(games, deadline).filter(|found| found.failure.kind == kind)
    }

    fn attempt(&mut self, games: &[Question], deadline: &mut Deadline) -> Option<AdapterFailure> {
        deadline.attempt(|| self.try_games(games)).flatten()
    }
}
