//! Runs an engine on games, until it gets one wrong.

use std::io::Read;
use std::time::Duration;

use super::differences::KEYS;
use super::games::{CROSSINGS, EngineGames, GAMES_PER_ROUND, is_offered};
use super::marking::{ReplyFlaw, mark};
use super::protocol::game_line;
use crate::contest::running::deadline::Deadline;
use crate::contest::running::failure::SolverFailure;
use crate::contest::running::launch::Launch;
use crate::contest::running::process::{RunError, Workspace};
use crate::contest::running::trial::Conditions;
use crate::game::sketch::Sketch;
use crate::game::{Board, OwnLinks, SwapKind};

/// An engine may print this much, and [`OUTPUT_BYTES_PER_HOLE`] more for each hole of each game.
const BASE_OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_HOLE: u64 = 256;

pub struct EngineStress<'a> {
    pub workspace: &'a Workspace,
    pub launch: Launch,
    pub conditions: Conditions,
    pub games: EngineGames,
    /// For each of [`KEYS`], how many replies have had it.
    pub compared: [u64; KEYS.len()],
}

/// Games that an engine fails on when it is given them in this order.
pub struct EngineFailure {
    pub games: Vec<Board>,
    /// Its `case` is the number of the game to blame, from 1.
    pub failure: SolverFailure,
}

impl EngineFailure {
    pub(super) fn blamed_index(&self) -> usize {
        self.failure.case.map_or(self.games.len(), |case| self.games.len().min(case as usize)) - 1
    }

    pub fn blamed(&self) -> &Board {
        &self.games[self.blamed_index()]
    }
}

impl EngineStress<'_> {
    pub fn try_games(&mut self, games: &[Board]) -> Result<Option<EngineFailure>, RunError> {
        let input = self.workspace.path("input");
        let lines = String::from_iter(games.iter().map(game_line));
        std::fs::write(&input, lines).map_err(RunError::TemporaryFolder)?;
        let holes: usize = games.iter().map(|game| game.holes().count()).sum();
        let output_bytes = BASE_OUTPUT_BYTES + OUTPUT_BYTES_PER_HOLE * holes as u64;
        let (mut run, advice) =
            self.conditions.run(self.workspace, &self.launch, &input, output_bytes)?;
        let mut output = Vec::new();
        (&mut run.output)
            .take(output_bytes)
            .read_to_end(&mut output)
            .map_err(RunError::TemporaryFolder)?;
        let flaw = mark(games, &String::from_utf8_lossy(&output), &mut self.compared).err();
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
        Ok(failure.map(|failure| EngineFailure { games: games.to_vec(), failure }))
    }

    /// Other rules under which the engine answers `failed` rightly, and then enough rounds to meet
    /// every crossing, or as many as `time` allows. The count is of those games.
    pub fn matching_rules(&mut self, failed: &Board, time: Duration) -> Option<(EngineGames, u64)> {
        let own_links =
            if self.games.own_links == OwnLinks::Block { OwnLinks::Cross } else { OwnLinks::Block };
        let swap = self
            .games
            .swap
            .map(|kind| if kind == SwapKind::Mirror { SwapKind::Rotate } else { SwapKind::Mirror });
        let others = [
            EngineGames { own_links, ..self.games },
            EngineGames { swap, ..self.games },
            EngineGames { own_links, swap, ..self.games },
        ];
        others.into_iter().take(if swap.is_some() { 3 } else { 1 }).find_map(|other| {
            let mut sketch = Sketch::of(failed, 0);
            sketch.start = other.empty_board(failed.width() - other.sizes.rows);
            sketch.swap = sketch.swap.map(|(first, _)| first).zip(other.swap);
            let is_offered =
                sketch.swap.is_none_or(|(first, kind)| is_offered(kind, first, failed));
            let same_moves = sketch.play().filter(|_| is_offered).map(|game| vec![game]);
            let rounds =
                (0..(2 * CROSSINGS).div_ceil(GAMES_PER_ROUND)).map(|round| other.round(round));
            let deadline = Deadline::after(time);
            let mut passed = 0;
            for games in same_moves.into_iter().chain(rounds).take_while(|_| !deadline.has_passed())
            {
                if self.try_games(&games).ok()?.is_some() {
                    return None;
                }
                passed += games.len() as u64;
            }
            (passed > GAMES_PER_ROUND).then_some((other, passed))
        })
    }
}
