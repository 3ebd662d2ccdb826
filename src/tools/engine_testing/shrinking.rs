//! Shrinks the games that an engine fails on.

use super::games::AdapterGames;
use super::rounds::Question;
use super::stress::{AdapterFailure, AdapterStress};
use crate::game::Hole;
use crate::generate::shrink::fewer_items;
use crate::generate::sketch::Sketch;
use crate::tools::running::deadline::Deadline;
use crate::tools::running::failure::FailureKind;

/// While shrinking, an engine gets many games each time, since starting it may take a second. The
/// limit on their moves keeps that near the work of an ordinary round.
const BATCH_GAMES: usize = 60;
const BATCH_MOVES: usize = 2000;

impl AdapterStress<'_> {
    /// The fewest games that still fail in the same way, and if that is one, its fewest moves.
    pub fn shrink(&mut self, found: AdapterFailure, deadline: &mut Deadline) -> AdapterFailure {
        let mut best = self.fewest_games(found, deadline);
        let [game] = &best.games[..] else { return best };
        let mut sketch = Sketch::of(&game.board, 0);
        let games = self.rounds.games;
        for variations in [lighter_sketches, shorter_sketches] {
            while let Some((failure, smaller)) =
                self.first_failing(variations(&sketch, &games), &best, deadline)
            {
                best = failure;
                sketch = smaller;
            }
        }
        best
    }

    /// The first of `sketches` on which the engine fails as it did in `best`.
    fn first_failing(
        &mut self,
        sketches: Vec<Sketch>,
        best: &AdapterFailure,
        deadline: &mut Deadline,
    ) -> Option<(AdapterFailure, Sketch)> {
        let rounds = self.rounds;
        let questions = |sketch: Sketch| {
            let Some(board) = sketch.play() else { return Vec::new() };
            let legal = rounds.legal_question(board);
            let Some(ending) = best.blamed().illegal_ending else { return vec![(legal, sketch)] };
            let with = |ending| {
                (Question { illegal_ending: Some(ending), ..legal.clone() }, sketch.clone())
            };
            ending.moved_to(&legal.board).into_iter().map(with).collect()
        };
        let mut untried = sketches.into_iter().flat_map(questions).peekable();
        while untried.peek().is_some() && !deadline.is_cut_short {
            let mut moves = 0;
            let mut has_room = |(game, _): &(Question, Sketch)| {
                let had_room = moves < BATCH_MOVES;
                moves += game.board.moves().len();
                had_room
            };
            let batch = std::iter::from_fn(|| untried.next_if(&mut has_room)).take(BATCH_GAMES);
            let (games, mut sketches): (Vec<_>, Vec<_>) = batch.unzip();
            if let Some((index, failure)) = self.fails_alone(&games, best.failure.kind, deadline) {
                return Some((failure, sketches.swap_remove(index)));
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

/// Lighter sketches than `best`, boldest first.
fn lighter_sketches(best: &Sketch, games: &AdapterGames) -> Vec<Sketch> {
    let sketches = best.with_fewer_pegs().into_iter().chain(on_smaller_boards(best, games));
    sketches.filter(|sketch| sketch.weight() < best.weight()).collect()
}

/// The last steps, which leave no move that could go.
fn shorter_sketches(best: &Sketch, games: &AdapterGames) -> Vec<Sketch> {
    [best.without_one_move(), on_smaller_boards(best, games)].concat()
}

fn on_smaller_boards(sketch: &Sketch, games: &AdapterGames) -> Vec<Sketch> {
    let growth = sketch.start.width() - games.sizes.rows;
    let mut growths = vec![0, growth / 2, growth.saturating_sub(1)];
    growths.dedup();
    growths.retain(|&smaller| smaller < growth);
    growths.into_iter().filter_map(|growth| cropped(sketch, games, growth)).collect()
}

/// The same pegs on a smaller board, made by cutting out empty rows and columns.
fn cropped(sketch: &Sketch, games: &AdapterGames, growth: u8) -> Option<Sketch> {
    let start = games.empty_board(growth);
    let swapped = sketch
        .swap
        .iter()
        .flat_map(|&(first, kind)| [first, kind.destination(first, sketch.start.width())]);
    let holes = Vec::from_iter(sketch.pegs.iter().map(|&(hole, _)| hole).chain(swapped));
    let cut_rows =
        lines_to_cut(sketch.start.width(), start.width(), holes.iter().map(|hole| hole.x))?;
    let cut_columns =
        lines_to_cut(sketch.start.height(), start.height(), holes.iter().map(|hole| hole.y))?;
    let closed_up =
        |line: u8, cut: &[u8]| line - cut.iter().filter(|&&gone| gone < line).count() as u8;
    let moved =
        |hole: Hole| Hole::new(closed_up(hole.x, &cut_rows), closed_up(hole.y, &cut_columns));
    Some(Sketch {
        start,
        swap: sketch.swap.map(|(first, kind)| (moved(first), kind)),
        pegs: sketch.pegs.iter().map(|&(hole, owner)| (moved(hole), owner)).collect(),
    })
}

/// Which empty lines to cut to get from `lines` to `kept`. Those furthest from any peg go first,
/// since a link can span an empty line. The borders stay.
fn lines_to_cut(lines: u8, kept: u8, used: impl Iterator<Item = u8> + Clone) -> Option<Vec<u8>> {
    let distance = |line: u8| used.clone().map(|used| used.abs_diff(line)).min().unwrap_or(u8::MAX);
    let is_spanned = |line: u8| [line - 1, line + 1].iter().all(|&next| distance(next) == 0);
    let mut empty = Vec::from_iter((1..lines - 1).filter(|&line| distance(line) > 0));
    empty.sort_by_cached_key(|&line| (is_spanned(line), std::cmp::Reverse(distance(line))));
    empty.get(..usize::from(lines - kept)).map(<[u8]>::to_vec)
}
