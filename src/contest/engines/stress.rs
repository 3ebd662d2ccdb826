//! Runs an engine on games, and shrinks one that it gets wrong.

use std::io::Read;
use std::time::{Duration, Instant};

use super::differences::{KEYS, compare};
use super::games::{CROSSINGS, EngineGames, GAMES_PER_ROUND, is_offered};
use super::protocol::{Reply, game_line};
use super::smaller::lighter_sketches;
use crate::characters::printable;
use crate::contest::running::build::Launch;
use crate::contest::running::failure::{FailureKind, SolverFailure};
use crate::contest::running::process::{RunError, Workspace};
use crate::contest::running::trial::Conditions;
use crate::diagnostic::counted;
use crate::game::sketch::Sketch;
use crate::game::{Board, OwnLinks, SwapKind};

/// An engine may print this much, and [`OUTPUT_BYTES_PER_HOLE`] more for each hole of each game.
const BASE_OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_HOLE: u64 = 256;
/// While shrinking, an engine gets many games each time, since starting it may take a second. The
/// limit on their moves keeps that near the work of an ordinary round.
const BATCH_GAMES: usize = 60;
const BATCH_MOVES: usize = 2000;
const DIFFERENCES_SHOWN: usize = 4;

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
    fn blamed_index(&self) -> usize {
        self.failure.case.map_or(self.games.len(), |case| self.games.len().min(case as usize)) - 1
    }

    pub fn blamed(&self) -> &Board {
        &self.games[self.blamed_index()]
    }
}

/// When to start no more attempts, and whether that has come.
pub struct Deadline {
    start: Instant,
    time: Duration,
    pub was_missed: bool,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self { start: Instant::now(), time, was_missed: false }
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
        let flaw = self.mark(games, &String::from_utf8_lossy(&output)).err();
        let case = flaw.as_ref().map(|flaw| flaw.game as u64 + 1);
        let of_flaw = |ReplyFlaw { kind, details, .. }| SolverFailure {
            kind,
            details,
            case,
            errors: run.report.errors.clone(),
            advice,
        };
        let failure = SolverFailure::of_ending(&run).or(flaw.map(of_flaw));
        Ok(failure.map(|failure| EngineFailure {
            games: games.to_vec(),
            failure: SolverFailure { case, ..failure },
        }))
    }

    fn mark(&mut self, games: &[Board], output: &str) -> Result<(), ReplyFlaw> {
        let mut lines =
            output.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
        for (game, board) in games.iter().enumerate() {
            let flaw = |kind, details| ReplyFlaw { game, kind, details };
            let line = lines.next().ok_or_else(|| match game {
                0 => flaw(FailureKind::NoOutput, "it printed nothing".into()),
                _ => flaw(
                    FailureKind::MalformedOutput,
                    format!("it answered {game} of {}", counted(games.len(), "game")),
                ),
            })?;
            let malformed = |cause: &str| {
                flaw(
                    FailureKind::MalformedOutput,
                    printable(format!("the reply `{line:.60}` {cause:.200}")),
                )
            };
            let reply = parse_reply(line).map_err(|cause| malformed(&cause))?;
            let keys = compare(board, reply);
            if keys.iter().all(Option::is_none) {
                return Err(malformed(
                    "has none of winner, result, links, position and legal_moves",
                ));
            }
            for (count, key) in self.compared.iter_mut().zip(&keys) {
                *count += u64::from(key.is_some());
            }
            let mut differences = Vec::from_iter(keys.into_iter().flatten().flatten());
            if differences.len() > DIFFERENCES_SHOWN {
                let unshown = differences.drain(DIFFERENCES_SHOWN - 1..).count();
                differences.push(format!("and {unshown} more differences"));
            }
            if !differences.is_empty() {
                return Err(flaw(FailureKind::WrongAnswer, differences.join("\n  ")));
            }
        }
        lines.next().map_or(Ok(()), |extra| {
            let details = printable(format!("it printed `{extra:.60}` after its last reply"));
            Err(ReplyFlaw { game: games.len() - 1, kind: FailureKind::MalformedOutput, details })
        })
    }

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
            while untried.peek().is_some() && !deadline.was_missed {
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
        let is_in_time = deadline.start.elapsed() < deadline.time;
        let outcome = is_in_time.then(|| self.try_games(games).ok()).flatten();
        deadline.was_missed |= outcome.is_none();
        outcome.flatten()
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
            let start = Instant::now();
            let mut passed = 0;
            for games in same_moves.into_iter().chain(rounds).take_while(|_| start.elapsed() < time)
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

/// What is wrong with the reply to one game.
struct ReplyFlaw {
    /// From 0.
    game: usize,
    kind: FailureKind,
    details: String,
}

/// The error goes on from "the reply".
fn parse_reply(line: &str) -> Result<Reply, String> {
    let value: serde_json::Value =
        serde_json::from_str(&line.to_lowercase()).map_err(|_| "is not a line of JSON")?;
    if !value.is_object() {
        return Err("is not a JSON object".into());
    }
    serde_json::from_value(value).map_err(|error| format!("breaks the protocol: {error}"))
}
