//! Runs an engine on games, until it gets one wrong.

use std::collections::BTreeSet;
use std::io::Read;
use std::time::Instant;

use super::diagnosis::{Diagnosis, Observation, Pick, Piece, Subject, diagnose};
use super::{Observer, StressResult, StressSettings};
use crate::common::diagnostic::Fallible;
use crate::game::{Outcome, OwnLinks, SwapKind};
use crate::generate::shrink::{SKETCHES_PER_BATCH, smallest_sketch};
use crate::generate::sketch::Sketch;
use crate::tools::engine_testing::differences::KeySet;
use crate::tools::engine_testing::games::{
    CROSSINGS, EngineTestGames, GAMES_PER_ROUND, is_offered,
};
use crate::tools::engine_testing::marking::{Marker, ReplyFlaw};
use crate::tools::engine_testing::rounds::{Question, Rounds, nobody_can_connect};
use crate::tools::engine_testing::saved_games::read_questions;
use crate::tools::files::source::Source;
use crate::tools::running::executing::workspace::RunError;
use crate::tools::running::marking::failure::{FailureKind, SolverFailure, Symptom};

/// An engine may print this much, and [`OUTPUT_BYTES_PER_HOLE`] more for each hole of each game.
const BASE_OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_HOLE: u64 = 256;
/// The variations that share a run have about this many moves, which is the work of a round.
const BATCH_MOVES: usize = 2000;

pub struct EngineTest<'a> {
    pub settings: StressSettings<'a>,
    pub rounds: Rounds,
    /// If there are any, they are tried in place of the rounds.
    pub tests: &'a [Source],
    pub marker: Marker,
}

/// What an engine has passed.
#[derive(Default)]
pub struct PassedGames {
    pub games: usize,
    pub won_games: usize,
    pub illegal_games: usize,
    /// Columns and rows.
    pub sizes: BTreeSet<(u8, u8)>,
    pub known_keys: KeySet,
}

pub enum EngineFinding {
    /// The engine crashed before any reply, and does so in the same way with no games.
    CannotStart(SolverFailure),
    Diagnosed {
        /// The name of the file that first failed.
        name: String,
        diagnosis: Box<Diagnosis<Question>>,
        /// Those of the diagnosis.
        games: Vec<Question>,
        /// Other rules that explain the failure, and how many games the engine passes under them.
        other_rules: Option<(Rounds, usize)>,
    },
}

impl EngineTest<'_> {
    pub fn run(
        &self,
        observer: &mut dyn Observer,
    ) -> Fallible<StressResult<PassedGames, EngineFinding>> {
        let start = Instant::now();
        let saved = self.tests.iter().map(|source| read_questions(source, self.rounds));
        let saved = saved.collect::<Fallible<Vec<_>>>()?;
        let files = if saved.is_empty() { self.settings.rounds } else { saved.len() as u64 };
        let mut passed = PassedGames::default();
        let mut next = 0;
        while next < files && (next == 0 || start.elapsed() < self.settings.time) {
            let (name, games) = match saved.get(next as usize) {
                Some(games) => (self.tests[next as usize].to_string(), games),
                None => (format!("round {}", next + 1), &self.rounds.round(next)),
            };
            let seen = self.try_games(&Vec::from_iter(games), self.rounds, f64::INFINITY)?;
            if let Some(failure) = &seen.failure {
                if passed.games == 0 && self.cannot_start(failure)? {
                    return Ok(StressResult::Failed(
                        EngineFinding::CannotStart(failure.clone()).into(),
                    ));
                }
                observer.failed_file(&self.origin(&name, None), failure.kind);
                let finding = FailedGames { engine: self, games, start }.into_finding(name, seen);
                return Ok(StressResult::Failed(finding.into()));
            }
            observer.passed_file(games.len() as u64);
            let known_keys = self.marker.known_keys.get();
            if next > 0 && known_keys != passed.known_keys {
                // The earlier runs left out a key that is now known, and were not held to it.
                (passed, next) = (PassedGames::default(), 0);
                continue;
            }
            for game in games {
                passed.games += 1;
                passed.illegal_games += usize::from(game.illegal_ending.is_some());
                passed.won_games +=
                    usize::from(game.illegal_ending.is_none() && game.board().winner().is_some());
                passed.sizes.insert(game.size());
            }
            (passed.known_keys, next) = (known_keys, next + 1);
        }
        Ok(StressResult::Passed(passed))
    }

    /// Such as `round 3, game 7, seed 1`.
    pub fn origin(&self, name: &str, game: Option<u64>) -> String {
        let game = game.map(|game| format!(", game {game}"));
        let seed = self.tests.is_empty().then(|| format!(", seed {}", self.rounds.games.seed));
        format!("{name}{}{}", game.unwrap_or_default(), seed.unwrap_or_default())
    }

    fn try_games(
        &self,
        games: &[&Question],
        rules: Rounds,
        most_seconds: f64,
    ) -> Result<Observation, RunError> {
        let StressSettings { workspace, launch, conditions, .. } = &self.settings;
        let input = workspace.path("input");
        let lines = String::from_iter(games.iter().map(|game| game.line()));
        std::fs::write(&input, lines).map_err(RunError::TemporaryFolder)?;
        let holes = |game: &&Question| u64::from(game.size().0) * u64::from(game.size().1);
        let output_bytes =
            BASE_OUTPUT_BYTES + OUTPUT_BYTES_PER_HOLE * games.iter().map(holes).sum::<u64>();
        let (mut run, advice) =
            conditions.within(most_seconds).run(workspace, launch, &input, output_bytes)?;
        let mut output = Vec::new();
        (&mut run.output)
            .take(output_bytes)
            .read_to_end(&mut output)
            .map_err(RunError::TemporaryFolder)?;

        let flaw = self
            .marker
            .mark(games, &String::from_utf8_lossy(&output), rules.allows_early_draws)
            .err();
        let case = flaw.as_ref().map(|flaw| flaw.game as u64 + 1);
        let of_flaw = |ReplyFlaw { game, symptom, details }| {
            let kind = match symptom {
                Symptom::WrongAnswer => FailureKind::WrongAnswer,
                Symptom::TooFewAnswers if game == 0 => FailureKind::NoOutput,
                _ => FailureKind::MalformedOutput,
            };
            SolverFailure {
                kind,
                symptom,
                details,
                case,
                errors: run.report.errors.clone(),
                advice,
            }
        };
        let bad_ending =
            SolverFailure::of_ending(&run).map(|ending| SolverFailure { case, ..ending });
        let seconds = run.report.duration.as_secs_f64();
        Ok(Observation {
            failure: bad_ending.or(flaw.map(of_flaw)),
            seconds,
            limit: run.limits.seconds(),
        })
    }

    fn cannot_start(&self, failure: &SolverFailure) -> Result<bool, RunError> {
        if failure.kind != FailureKind::Crash || failure.case != Some(1) {
            return Ok(false);
        }
        let idle = self.try_games(&[], self.rounds, f64::INFINITY)?.failure;
        Ok(idle.is_some_and(|idle| idle.symptom == failure.symptom))
    }

    fn passes(&self, games: &[Question], rules: Rounds) -> bool {
        self.try_games(&Vec::from_iter(games), rules, f64::INFINITY)
            .is_ok_and(|seen| seen.failure.is_none())
    }

    /// Other rules under which the engine's replies to the `failed` games are right, and it then passes
    /// enough rounds to meet every crossing, or as many as time allows. The count is of those games.
    fn matching_rules(&self, failed: &[Question], kind: FailureKind) -> Option<(Rounds, usize)> {
        let mut own = self.rounds;
        let last = failed.last()?;
        if !self.tests.is_empty() {
            own.games.sizes = last.only_size();
        }
        let Rounds { games, allows_early_draws, .. } = own;
        let own_links =
            if games.own_links == OwnLinks::Block { OwnLinks::Cross } else { OwnLinks::Block };
        let swap = (games.swap)
            .map(|kind| if kind == SwapKind::Mirror { SwapKind::Rotate } else { SwapKind::Mirror });
        let mut variants = vec![games, EngineTestGames { own_links, ..games }];
        if swap.is_some() {
            variants.extend([
                EngineTestGames { swap, ..games },
                EngineTestGames { own_links, swap, ..games },
            ]);
        }
        let mut others = Vec::from_iter(variants[1..].iter().map(|&games| Rounds { games, ..own }));
        if last.board().outcome() == Outcome::Open
            && nobody_can_connect(&last.board())
            && !allows_early_draws
        {
            others.extend(variants.iter().map(|&games| Rounds {
                games,
                allows_early_draws: true,
                ..own
            }));
        }
        // Rules that forbid one of the moves explain a crash, and nothing else.
        let explains = |rules: &Rounds| {
            let games =
                failed.iter().map(|game| game.under(rules.games)).collect::<Option<Vec<_>>>();
            games.map_or(kind == FailureKind::Crash, |games| self.passes(&games, *rules))
        };
        others.into_iter().filter(explains).find_map(|rules| {
            let start = Instant::now();
            let rounds = (0..(2 * CROSSINGS).div_ceil(GAMES_PER_ROUND))
                .take_while(|_| start.elapsed() < self.settings.shrink_time)
                .map(|round| rules.round(round));
            let passed: Option<usize> =
                rounds.map(|games| self.passes(&games, rules).then_some(games.len())).sum();
            Some((rules, passed.filter(|&passed| passed > GAMES_PER_ROUND as usize)?))
        })
    }
}

/// An engine and the games that it failed on, while those are diagnosed.
struct FailedGames<'a> {
    engine: &'a EngineTest<'a>,
    games: &'a [Question],
    start: Instant,
}

impl<'a> FailedGames<'a> {
    fn into_finding(self, name: String, first: Observation) -> EngineFinding {
        let diagnosis = diagnose(
            &self,
            0..self.games.len() as u64,
            first,
            self.engine.settings.shrink_time.as_secs_f64(),
        );
        let games = Vec::from_iter(self.games_of(&diagnosis.file).into_iter().cloned());
        let kind = diagnosis.failure.kind;
        let may_be_rules = matches!(kind, FailureKind::WrongAnswer | FailureKind::Crash);
        let other_rules = may_be_rules.then(|| self.engine.matching_rules(&games, kind)).flatten();
        EngineFinding::Diagnosed { name, diagnosis: diagnosis.into(), games, other_rules }
    }

    fn games_of<'b>(&'b self, file: &'b [Piece<Question>]) -> Vec<&'b Question> {
        let games = |piece: &'b Piece<Question>| match piece {
            Piece::Original(indices) => {
                Vec::from_iter(&self.games[indices.start as usize..indices.end as usize])
            }
            Piece::Copies(game, count) => vec![game; *count as usize],
        };
        file.iter().flat_map(games).collect()
    }
}

impl Subject for FailedGames<'_> {
    type Case = Question;

    fn case(&self, index: u64) -> Option<Question> {
        self.games.get(index as usize).cloned()
    }

    fn run(&self, file: &[Piece<Question>], most_seconds: f64) -> Option<Observation> {
        self.engine.try_games(&self.games_of(file), self.engine.rounds, most_seconds).ok()
    }

    /// An illegal ending moves with its game, and keeps breaking the same rule.
    fn shrink(&self, game: &Question, pick: Pick<'_, Question>) -> Question {
        let (rounds, board) = (self.engine.rounds, game.board());
        // Nothing says which other sizes an engine can play than those of a user's own games.
        let sizes =
            if self.engine.tests.is_empty() { rounds.games.sizes } else { game.only_size() };
        let mut smallest = game.clone();
        smallest_sketch(Sketch::of(&board, 0), sizes.least_rows(&board), |sketches| {
            let ending = smallest.illegal_ending;
            let questions = |(index, sketch): (usize, &Sketch)| {
                let is_offered =
                    sketch.swap.is_none_or(|(first, kind)| is_offered(kind, first, &sketch.start));
                let Some(board) = sketch.play().filter(|_| is_offered) else { return Vec::new() };
                let legal = rounds.legal_question(board);
                let Some(ending) = ending else { return vec![(index, legal)] };
                let board = legal.board();
                ending
                    .moved_to(&board)
                    .into_iter()
                    .map(|it| (index, Question::new(&board, Some(it))))
                    .collect()
            };
            let mut untried = sketches.iter().enumerate().flat_map(questions).peekable();
            while untried.peek().is_some() {
                let (indices, mut games): (Vec<_>, Vec<_>) =
                    untried.by_ref().take(SKETCHES_PER_BATCH).unzip();
                if let Some(picked) = pick(&games) {
                    smallest = games.swap_remove(picked);
                    return Some(indices[picked]);
                }
            }
            None
        });
        smallest
    }

    fn batch_length(&self, games: &[Question]) -> usize {
        let mut moves = 0;
        let has_room = |game: &&Question| {
            moves += game.history.len();
            moves < BATCH_MOVES
        };
        games.iter().take_while(has_room).count().max(1)
    }

    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }
}
