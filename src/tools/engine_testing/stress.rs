//! Runs an engine on games, until it gets one wrong.

use std::io::Read;
use std::time::Duration;

use super::games::{AdapterGames, CROSSINGS, GAMES_PER_ROUND};
use super::marking::{Marker, ReplyFlaw};
use super::rounds::{Question, Rounds, nobody_can_connect};
use crate::game::{Outcome, OwnLinks, SwapKind};
use crate::tools::running::building::launch::Launch;
use crate::tools::running::executing::workspace::{RunError, Workspace};
use crate::tools::running::marking::deadline::Deadline;
use crate::tools::running::marking::failure::{FailureKind, SolverFailure};
use crate::tools::running::marking::trial::Conditions;

/// An engine may print this much, and [`OUTPUT_BYTES_PER_HOLE`] more for each hole of each game.
const BASE_OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_HOLE: u64 = 256;

pub struct AdapterStress<'a> {
    pub workspace: &'a Workspace,
    pub launch: Launch,
    pub conditions: Conditions,
    pub rounds: Rounds,
    pub marker: Marker,
}

/// Games that an engine fails on when it is given them in this order.
pub struct AdapterFailure {
    pub games: Vec<Question>,
    /// Its `case` is the number of the game to blame, from 1.
    pub failure: SolverFailure,
}

impl AdapterFailure {
    pub(super) fn blamed_index(&self) -> usize {
        self.failure.case.map_or(self.games.len(), |case| self.games.len().min(case as usize)) - 1
    }

    pub fn blamed(&self) -> &Question {
        &self.games[self.blamed_index()]
    }
}

impl AdapterStress<'_> {
    pub fn try_games(&mut self, games: &[Question]) -> Result<Option<AdapterFailure>, RunError> {
        let input = self.workspace.path("input");
        let lines = String::from_iter(games.iter().map(Question::line));
        std::fs::write(&input, lines).map_err(RunError::TemporaryFolder)?;
        let holes: usize = games.iter().map(|game| game.board.holes().count()).sum();
        let output_bytes = BASE_OUTPUT_BYTES + OUTPUT_BYTES_PER_HOLE * holes as u64;
        let (mut run, advice) =
            self.conditions.run(self.workspace, &self.launch, &input, output_bytes)?;
        let mut output = Vec::new();
        (&mut run.output)
            .take(output_bytes)
            .read_to_end(&mut output)
            .map_err(RunError::TemporaryFolder)?;
        let flaw = self
            .marker
            .mark(games, &String::from_utf8_lossy(&output), self.rounds.allows_early_draws)
            .err();
        let case = flaw.as_ref().map(|flaw| flaw.game as u64 + 1);
        let of_flaw = |ReplyFlaw { kind, details, .. }| SolverFailure {
            kind,
            details,
            case,
            errors: run.report.errors.clone(),
            advice,
        };
        // A crash is blamed on the first game that has no right reply.
        let bad_ending =
            SolverFailure::of_ending(&run).map(|ending| SolverFailure { case, ..ending });
        let failure = bad_ending.or(flaw.map(of_flaw));
        Ok(failure.map(|failure| AdapterFailure { games: games.to_vec(), failure }))
    }

    /// Whether the adapter crashed before any reply, and does so in the same words with no games.
    pub fn cannot_start(&mut self, failure: &SolverFailure) -> Result<bool, RunError> {
        if failure.kind != FailureKind::Crash || failure.case != Some(1) {
            return Ok(false);
        }
        Ok(self.try_games(&[])?.is_some_and(|idle| {
            idle.failure.details == failure.details
                && idle.failure.errors.last_cause == failure.errors.last_cause
        }))
    }

    /// Other rules that explain the very games of `found`, and under which the engine then passes
    /// enough rounds to meet every crossing, or as many as `time` allows. The count is of those games.
    pub fn matching_rules(
        &mut self,
        found: &AdapterFailure,
        time: Duration,
    ) -> Option<(Rounds, usize)> {
        let own_rules @ Rounds { games, allows_early_draws, .. } = self.rounds;
        let own_links =
            if games.own_links == OwnLinks::Block { OwnLinks::Cross } else { OwnLinks::Block };
        let swap = (games.swap)
            .map(|kind| if kind == SwapKind::Mirror { SwapKind::Rotate } else { SwapKind::Mirror });
        let mut variants = vec![games, AdapterGames { own_links, ..games }];
        if swap.is_some() {
            variants.extend([
                AdapterGames { swap, ..games },
                AdapterGames { own_links, swap, ..games },
            ]);
        }
        let mut others =
            Vec::from_iter(variants[1..].iter().map(|&games| Rounds { games, ..self.rounds }));
        let failed = &found.blamed().board;
        if failed.outcome() == Outcome::Open && nobody_can_connect(failed) && !allows_early_draws {
            let drawing = Rounds { allows_early_draws: true, ..self.rounds };
            others.extend(variants.iter().map(|&games| Rounds { games, ..drawing }));
        }
        let matching = others.into_iter().find_map(|other| {
            self.rounds = other;
            Some((other, self.is_explained(found).then(|| self.passed_games(time))??))
        });
        self.rounds = own_rules;
        matching
    }

    /// Whether the engine's replies to the same lines are right under the rules now in force. If those
    /// rules forbid one of the moves, they explain a crash and nothing else.
    fn is_explained(&mut self, found: &AdapterFailure) -> bool {
        match found
            .games
            .iter()
            .map(|game| game.under(self.rounds.games))
            .collect::<Option<Vec<_>>>()
        {
            Some(games) => self.try_games(&games).is_ok_and(|failure| failure.is_none()),
            None => found.failure.kind == FailureKind::Crash,
        }
    }

    /// How many games the engine passes under the rules now in force, unless it fails one.
    fn passed_games(&mut self, time: Duration) -> Option<usize> {
        let deadline = Deadline::after(time);
        let mut passed = 0;
        for round in
            (0..(2 * CROSSINGS).div_ceil(GAMES_PER_ROUND)).take_while(|_| !deadline.has_passed())
        {
            let games = self.rounds.round(round);
            if self.try_games(&games).ok()?.is_some() {
                return None;
            }
            passed += games.len();
        }
        (passed > GAMES_PER_ROUND as usize).then_some(passed)
    }
}
