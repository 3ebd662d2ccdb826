//! The library's way to judge in bulk.

use std::io::Read;
use std::num::NonZero;
use std::ops::ControlFlow;

use thiserror::Error;

use crate::engine::{Engine, EngineRunner, PackedGames};
use crate::game::{Game, IllegalGame, SIZES, playable_holes};
use crate::input::diagnostic::Diagnostic;
use crate::pipeline::{Judged, Pipeline, Threads, ordered};
use crate::problems::connect::reader::GameReader;
use crate::simd::SimdLevel;
use crate::verdict::Verdict;

const GAMES_PER_TASK: usize = 4096;

/// Judges many games, from a slice or from a suite's text, on every core.
#[derive(Debug)]
pub struct Judge {
    engine: Engine,
    threads: Threads,
}

/// What [`Judge::suite`] found, apart from the verdicts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of games judged.
    pub games: u64,
    /// For people to read: that title lines were skipped, or that the final `0 0` is missing.
    pub warnings: Vec<String>,
}

/// The first fault in a suite. It displays as a compiler's message does, with an excerpt.
#[derive(Clone, Debug, Error)]
#[error("{0}")]
pub struct SuiteError(Box<Diagnostic>);

impl SuiteError {
    /// The line and column of the fault, from 1, if it has a place in the text.
    pub fn line_and_column(&self) -> Option<(u64, u64)> {
        self.0.line_and_column()
    }

    /// The cause alone, for people to read.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl Default for Judge {
    fn default() -> Self {
        Self::new()
    }
}

impl Judge {
    /// A judge with the fastest engine and a thread for each core.
    pub fn new() -> Self {
        Self { engine: Engine::Auto, threads: Threads::new(None) }
    }

    /// Uses this engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Uses this many threads. 0 means one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Threads::new(NonZero::new(threads)), ..self }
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
        let runner = || EngineRunner::new(self.engine, SimdLevel::default());
        let mut results = Vec::with_capacity(games.len());
        let tasks = games.chunks(GAMES_PER_TASK);
        let Ok(()) = ordered::try_map(&self.threads, runner, tasks, Self::judge_task, |more| {
            results.extend(more);
            Ok::<_, std::convert::Infallible>(())
        });
        results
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
    /// order. It takes every form of text that the `twixt judge` command does, compressed too.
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
    /// At the first illegal game, malformed text or failed read, after all verdicts before it.
    pub fn suite(
        &self,
        text: impl Read + Send,
        mut on_verdict: impl FnMut(bool) + Send,
    ) -> Result<Summary, SuiteError> {
        let (mut summary, mut fault) = (Summary::default(), None);
        Pipeline { engine: self.engine, ..Pipeline::new(&self.threads.separate()) }.run_reader(
            text,
            |judged: Judged<'_, GameReader>| judged.verdicts.to_vec(),
            |report| {
                summary.games += report.totals.cases;
                report.output.into_iter().for_each(|verdict| on_verdict(verdict == Verdict::Yes));
                for diagnostic in report.diagnostics {
                    if diagnostic.is_error() {
                        fault = Some(SuiteError(Box::new(diagnostic)));
                    } else {
                        summary.warnings.push(diagnostic.brief());
                    }
                }
                ControlFlow::Continue(())
            },
        );
        fault.map_or(Ok(summary), Err)
    }
}
