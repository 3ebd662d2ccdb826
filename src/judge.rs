//! The library's way to judge in bulk.

pub mod error;

use std::fmt;
use std::io::{self, Read};
use std::num::NonZero;
use std::ops::{Add, AddAssign, ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use self::error::SuiteError;
use crate::common::lock::lock;
use crate::common::threads::Threads;
use crate::engine::simd::SimdLevel;
use crate::engine::verdict::Verdict;
use crate::engine::{Engine, EngineRunner, Opening, PackedGames, Playouts, outcomes_by_undoing};
use crate::game::{Board, Game, Hole, IllegalGame, Outcome, Player, SIZES, playable_holes};
use crate::problems::{self, PROBLEMS, Problem, connect};
use crate::suite::input::decode::peek;
use crate::suite::pipeline::Pipeline;

/// Games of many sizes need this many to fill runs of the lane engine with like ones.
const GAMES_PER_TASK: usize = 4096;
/// Games on one board need only fill some runs. This many is a whole number of them for most sizes.
const LISTS_PER_TASK: usize = 480;
/// The lane engine replays the position for each list. Playing a move on a board and undoing it costs
/// about as much as this many of those moves.
const MOVES_PER_UNDO: usize = 8;
/// A text of fewer bytes gets a buffer of this size, since clearing the usual one would be most of its cost.
const SMALL_TEXT_BYTES: usize = 16 << 10;
/// Playouts are shared out this many at a time, so that their count does not cost memory.
const PLAYOUTS_PER_ROUND: u64 = 1 << 20;

/// Judges many games, from a slice or from a suite's text, on every core.
///
/// It keeps its threads and its working memory from call to call, so use one for many batches.
pub struct Judge {
    problem: &'static Problem,
    engine: Engine,
    threads: Threads,
    idle_runners: Mutex<Vec<EngineRunner>>,
}

impl fmt::Debug for Judge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Judge")
            .field("engine", &self.engine)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// How many of some [`playouts`](Judge::playouts) ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tally {
    /// Games that Black won.
    pub black: u64,
    /// Games that White won.
    pub white: u64,
    /// Games in which the player to move ran out of holes.
    pub drawn: u64,
}

impl Tally {
    fn with(mut self, winner: Option<Player>, games: u64) -> Self {
        *match winner {
            Some(Player::Black) => &mut self.black,
            Some(Player::White) => &mut self.white,
            None => &mut self.drawn,
        } += games;
        self
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            black: self.black + more.black,
            white: self.white + more.white,
            drawn: self.drawn + more.drawn,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        *self = *self + more;
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

/// What [`Judge::suite`] found, apart from the verdicts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of games judged.
    pub games: u64,
    /// For people to read: that title lines were skipped, or that a short suite lacks its `0 0`.
    pub warnings: Vec<String>,
}

/// A name that is not one of the problems'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the problem must be one of {}", PROBLEMS.map(|problem| problem.name).join(", "))]
#[non_exhaustive]
pub struct UnknownProblem;

impl Default for Judge {
    fn default() -> Self {
        Self::new()
    }
}

impl Judge {
    /// A judge with the fastest engine and a thread for each core.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let judge = Judge::new();
    /// assert_eq!(judge.games(&[Game::new(4, [(0, 2)])]), [Ok(false)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new() -> Self {
        Self {
            problem: &connect::PROBLEM,
            engine: Engine::Auto,
            threads: Threads::new(None),
            idle_runners: Mutex::default(),
        }
    }

    /// Uses this engine.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let judge = Judge::new().engine(Engine::Reference);
    /// assert_eq!(judge.games(&[Game::new(4, [(0, 2)])]), [Ok(false)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, idle_runners: Mutex::default(), ..self }
    }

    /// Uses this many threads. 0 means one for each core.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let judge = Judge::new().threads(1);
    /// assert_eq!(judge.games(&[Game::new(4, [(0, 2)])]), [Ok(false)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Threads::new(NonZero::new(threads)), ..self }
    }

    /// Makes [`suite`](Self::suite) read the input of another problem: `three-battles` or
    /// `shooting-range`. Twixt is `connect`. No other method is affected.
    ///
    /// ```
    /// let judge = twixt_judge::Judge::new().problem("three-battles")?;
    /// judge.suite("1\n7 11 15 2 6 3 5\n".as_bytes(), |first_wins| assert!(first_wins))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no problem has that name.
    pub fn problem(self, name: &str) -> Result<Self, UnknownProblem> {
        Ok(Self { problem: problems::named(name).ok_or(UnknownProblem)?, ..self })
    }

    /// For each game, whether its last move wins.
    ///
    /// ```
    /// use twixt_judge::{Game, Judge};
    ///
    /// let blocked = Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 3)]);
    /// let won = Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1)]);
    /// assert_eq!(Judge::new().games(&[blocked, won]), [Ok(false), Ok(true)]);
    /// ```
    pub fn games(&self, games: &[Game]) -> Vec<Result<bool, IllegalGame>> {
        let tasks = Vec::from_iter(games.chunks(GAMES_PER_TASK));
        self.map_tasks(&tasks, |runner, games| Self::judge_task(runner, games)).concat()
    }

    /// For each list, how the game stands when its moves are played from `start`. A list may run on
    /// past the end of its game, and the rest is then ignored. Moves are numbered from the start of
    /// the game, as [`Board::outcome`] numbers them.
    ///
    /// ```
    /// use twixt_judge::{Board, Hole, Judge, Outcome, OwnLinks, Player};
    ///
    /// let start = Board::new(5, 7, OwnLinks::Cross)?;
    /// let moves = [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1), (1, 1)].map(Hole::from);
    /// let outcomes = Judge::new().outcomes(&start, &[&moves[..], &moves[..3]]);
    /// assert_eq!(outcomes, [Ok(Outcome::Won { winner: Player::Black, at: 5 }), Ok(Outcome::Open)]);
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    pub fn outcomes<L: AsRef<[Hole]> + Sync>(
        &self,
        start: &Board,
        lists: &[L],
    ) -> Vec<Result<Outcome, IllegalGame>> {
        self.outcomes_until(start, lists, &AtomicBool::new(false)).expect("nothing cancels it")
    }

    /// As [`outcomes`](Self::outcomes), but gives up with `None` soon after another thread sets
    /// `cancel`.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let cancel = std::sync::atomic::AtomicBool::new(true);
    /// let start = Board::new(5, 5, OwnLinks::Block)?;
    /// assert_eq!(Judge::new().outcomes_until(&start, &[[Hole::new(0, 2)]], &cancel), None);
    /// # Ok::<(), BoardSizeError>(())
    /// ```
    pub fn outcomes_until<L: AsRef<[Hole]> + Sync>(
        &self,
        start: &Board,
        lists: &[L],
        cancel: &AtomicBool,
    ) -> Option<Vec<Result<Outcome, IllegalGame>>> {
        if start.outcome() != Outcome::Open {
            return Some(vec![Ok(start.outcome()); lists.len()]);
        }
        let tasks = Vec::from_iter(lists.chunks(LISTS_PER_TASK));
        let moves: usize = lists.iter().map(|list| list.as_ref().len()).sum();
        let outcomes = if self.engine == Engine::Auto
            && MOVES_PER_UNDO * moves <= (start.moves().len() + MOVES_PER_UNDO) * lists.len()
        {
            self.map_tasks_until(&tasks, cancel, |_, lists| {
                outcomes_by_undoing(start.clone(), lists)
            })
        } else {
            let opening = Opening::new(start.clone());
            self.map_tasks_until(&tasks, cancel, |runner, lists| opening.outcomes(runner, lists))
        };
        Some(outcomes?.concat())
    }

    /// Plays `count` games from `start` to their end, each move being any legal hole with the same
    /// chance. Nobody swaps. The tally depends only on the position, the count and the seed: not on
    /// the engine, the threads or the machine.
    ///
    /// ```
    /// use twixt_judge::{Board, Judge, OwnLinks};
    ///
    /// let tally = Judge::new().playouts(&Board::new(8, 8, OwnLinks::Cross)?, 1000, 7);
    /// assert!(tally.black > 100 && tally.white > 100);
    /// assert_eq!(tally.black + tally.white + tally.drawn, 1000);
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    pub fn playouts(&self, start: &Board, count: u64, seed: u64) -> Tally {
        self.playouts_until(start, count, seed, &AtomicBool::new(false))
            .expect("nothing cancels it")
    }

    /// As [`playouts`](Self::playouts), but gives up with `None` soon after another thread sets
    /// `cancel`.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let start = Board::new(24, 24, OwnLinks::Block)?;
    /// let cancel = AtomicBool::new(false);
    /// std::thread::scope(|scope| {
    ///     let search = scope.spawn(|| Judge::new().playouts_until(&start, u64::MAX, 7, &cancel));
    ///     cancel.store(true, Ordering::Relaxed);
    ///     assert_eq!(search.join().unwrap(), None);
    /// });
    /// # Ok::<(), BoardSizeError>(())
    /// ```
    pub fn playouts_until(
        &self,
        start: &Board,
        count: u64,
        seed: u64,
        cancel: &AtomicBool,
    ) -> Option<Tally> {
        if start.outcome() != Outcome::Open {
            return Some(Tally::default().with(start.winner(), count));
        }
        let playouts = Playouts::new(Opening::new(start.clone()));
        let mut total = Tally::default();
        for round in (0..count).step_by(PLAYOUTS_PER_ROUND as usize) {
            let tasks =
                split_into_tasks(round..count.min(round.saturating_add(PLAYOUTS_PER_ROUND)));
            let winners = self.map_tasks_until(&tasks, cancel, |runner, indices| {
                Vec::from_iter(playouts.winners(runner, seed, indices.clone()))
            })?;
            total =
                winners.into_iter().flatten().fold(total, |total, winner| total.with(winner, 1));
        }
        Some(total)
    }

    /// The moves of random games from `start`, each to its end. With the indices `0..count`, these
    /// are the games that [`playouts`](Self::playouts) counts for the same seed.
    ///
    /// ```
    /// use twixt_judge::{Board, Judge, Outcome, OwnLinks};
    ///
    /// let judge = Judge::new();
    /// let start = Board::new(6, 8, OwnLinks::Cross)?;
    /// let outcomes = judge.outcomes(&start, &judge.random_games(&start, 0..1000, 7));
    /// let draws = outcomes.iter().filter(|outcome| matches!(outcome, Ok(Outcome::Drawn { .. })));
    /// assert_eq!(draws.count() as u64, judge.playouts(&start, 1000, 7).drawn);
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    pub fn random_games(&self, start: &Board, indices: Range<u64>, seed: u64) -> Vec<Vec<Hole>> {
        if start.outcome() != Outcome::Open {
            return indices.map(|_| Vec::new()).collect();
        }
        let playouts = Playouts::new(Opening::new(start.clone()));
        let tasks = self.map_tasks(&split_into_tasks(indices), |runner, indices| {
            playouts.games(runner, seed, indices.clone())
        });
        tasks.into_iter().flatten().collect()
    }

    fn map_tasks_until<T: Sync, U: Send>(
        &self,
        tasks: &[T],
        cancel: &AtomicBool,
        work: impl Fn(&mut EngineRunner, &T) -> U + Sync,
    ) -> Option<Vec<U>> {
        let unless_cancelled = |runner: &mut _, task: &T| {
            (!cancel.load(Ordering::Relaxed)).then(|| work(runner, task))
        };
        self.map_tasks(tasks, unless_cancelled).into_iter().collect()
    }

    fn map_tasks<T: Sync, U: Send>(
        &self,
        tasks: &[T],
        work: impl Fn(&mut EngineRunner, &T) -> U + Sync,
    ) -> Vec<U> {
        self.threads.map(tasks, |task| {
            let idle = lock(&self.idle_runners).pop();
            let mut runner =
                idle.unwrap_or_else(|| EngineRunner::new(self.engine, SimdLevel::default()));
            let result = work(&mut runner, task);
            lock(&self.idle_runners).push(runner);
            result
        })
    }

    fn judge_task(runner: &mut EngineRunner, games: &[Game]) -> Vec<Result<bool, IllegalGame>> {
        let fits = |game: &&Game| {
            SIZES.contains(&game.size)
                && (1..=playable_holes(game.size)).contains(&game.moves.len())
        };
        let mut verdicts = Vec::new();
        runner.judge(PackedGames::new(games.iter().filter(fits)).batch(), &mut verdicts);
        let mut verdicts = verdicts.into_iter();
        let result = |game: &Game| match fits(&game).then(|| verdicts.next()).flatten() {
            Some(Verdict::No) => Ok(false),
            Some(Verdict::Yes) => Ok(true),
            Some(Verdict::Invalid) | None => {
                runner.judge_one(game.size, game.moves.iter().copied())
            }
        };
        games.iter().map(result).collect()
    }

    /// Reads a suite of any length in bounded memory, and passes each verdict to `on_verdict`, in
    /// order. It takes every form of text that the `twixt judge` command does. Compressed text needs
    /// the feature `compression`.
    /// The text is read in large blocks, so verdicts may lag behind a slow reader. The suite gets
    /// threads of its own, so other calls on this judge do not wait for it.
    ///
    /// ```
    /// let suite = "4 5\n0 2 2 4 4 2 3 2 2 1\n4 1\n0 0\n0 0\n";
    /// let mut verdicts = Vec::new();
    /// let outcome = twixt_judge::Judge::new().suite(suite.as_bytes(), |won| verdicts.push(won));
    ///
    /// assert_eq!(verdicts, [true]);
    /// assert_eq!(outcome.unwrap_err().line_and_column(), Some((4, 1)));
    /// ```
    ///
    /// # Errors
    ///
    /// At the first illegal game, malformed text or failed read, after all verdicts before it. Text
    /// that is empty, or has over 20 datasets and no final `0 0`, was cut short, and is an error too.
    pub fn suite(
        &self,
        text: impl Read + Send,
        on_verdict: impl FnMut(bool) + Send,
    ) -> Result<Summary, SuiteError> {
        self.suite_until(text, &AtomicBool::new(false), on_verdict).expect("nothing cancels it")
    }

    /// As [`suite`](Self::suite), but gives up with `None` soon after another thread, or
    /// `on_verdict`, sets `cancel`. The verdicts passed on until then are the suite's first ones.
    /// A read that is waiting is not interrupted.
    ///
    /// ```
    /// use std::io::{Read, repeat};
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let endless = "4 1\n1 1\n".as_bytes().chain(repeat(b'\n'));
    /// let cancel = AtomicBool::new(false);
    /// let stop = |_| cancel.store(true, Ordering::Relaxed);
    /// assert!(twixt_judge::Judge::new().suite_until(endless, &cancel, stop).is_none());
    /// ```
    pub fn suite_until(
        &self,
        text: impl Read + Send,
        cancel: &AtomicBool,
        mut on_verdict: impl FnMut(bool) + Send,
    ) -> Option<Result<Summary, SuiteError>> {
        // Work is dropped once the flag is seen, so clearing the flag again must change nothing.
        let was_cancelled = AtomicBool::new(false);
        let is_cancelled = &|| {
            if cancel.load(Ordering::Relaxed) {
                was_cancelled.store(true, Ordering::Relaxed);
            }
            was_cancelled.load(Ordering::Relaxed)
        };
        let mut summary = Summary::default();
        let mut fault = None;
        let threads = self.threads.separate();
        let pipeline = self.problem.pipeline(&threads, self.engine, SimdLevel::default());
        let (is_small, text) = peek(UntilCancelled { text, is_cancelled }, SMALL_TEXT_BYTES);
        let block_bytes = if is_small { SMALL_TEXT_BYTES } else { pipeline.block_bytes };
        Pipeline { is_cancelled, block_bytes, ..pipeline }.run_reader(
            text,
            |judged| judged.verdicts.to_vec(),
            |report| {
                if is_cancelled() {
                    return ControlFlow::Break(());
                }
                summary.games += report.totals.cases;
                report.output.into_iter().for_each(|verdict| on_verdict(verdict == Verdict::Yes));
                for diagnostic in report.diagnostics {
                    if diagnostic.is_error() {
                        fault = Some(SuiteError::new(diagnostic));
                    } else {
                        summary.warnings.push(diagnostic.brief());
                    }
                }
                ControlFlow::Continue(())
            },
        );
        (!is_cancelled()).then(|| fault.map_or(Ok(summary), Err))
    }
}

/// Ends a text early, since a slow reader could take long to fill even one block.
struct UntilCancelled<'a, R> {
    text: R,
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl<R: Read> Read for UntilCancelled<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.is_cancelled)() { Ok(0) } else { self.text.read(buffer) }
    }
}

fn split_into_tasks(indices: Range<u64>) -> Vec<Range<u64>> {
    let task = |first: u64| first..indices.end.min(first.saturating_add(LISTS_PER_TASK as u64));
    indices.clone().step_by(LISTS_PER_TASK).map(task).collect()
}
