//! `stress --records`.

use std::collections::BTreeSet;
use std::time::Duration;

use super::args::StressArgs;
use super::progress::StressProgress;
use super::start_and_end::{Finding, prepare};
use crate::cli::console::{Exit, Failure, note, print_styled};
use crate::cli::options::name_of;
use crate::cli::options::records::SWAPS;
use crate::cli::solver_messages::{ERROR_LINES_SHOWN, failure_messages, why_shrinking_stopped};
use crate::common::characters::printable;
use crate::common::diagnostic::{Fallible, listed};
use crate::draw::Scene;
use crate::tools::engine_testing::differences::{KEYS, WINNER};
use crate::tools::engine_testing::games::{AdapterGames, BoardSizes};
use crate::tools::engine_testing::marking::{Marker, NO_KEY};
use crate::tools::engine_testing::rounds::{Question, Rounds};
use crate::tools::engine_testing::saved_games::SavedGames;
use crate::tools::engine_testing::stress::{AdapterFailure, AdapterStress};
use crate::tools::files::names::shown;
use crate::tools::files::source::Source;
use crate::tools::files::{FileSet, SpooledFile};
use crate::tools::replaying::row::OWN_LINKS;
use crate::tools::running::building::launch::Launch;
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::running::marking::deadline::Deadline;
use crate::tools::running::marking::failure::FailureKind;

const REFUSALS_SHOWN: usize = 4;
const SIZES_SHOWN: usize = 32;

/// What an engine has passed so far.
#[derive(Default)]
struct Passed {
    games: usize,
    won_games: usize,
    illegal_games: usize,
    /// Columns and rows.
    sizes: BTreeSet<(u8, u8)>,
}

impl Passed {
    fn add(&mut self, game: &Question) {
        let is_illegal = game.illegal_ending.is_some();
        self.games += 1;
        self.illegal_games += usize::from(is_illegal);
        self.won_games += usize::from(!is_illegal && game.board.winner().is_some());
        self.sizes.insert((game.board.height(), game.board.width()));
    }

    /// Such as `5..9, 12` for squares, or `5..9x7, 5x8` for rectangles.
    fn sizes(&self) -> String {
        let are_squares = self.are_all_square();
        let mut sizes = Vec::from_iter(self.sizes.iter().copied());
        sizes.sort_by_key(|&(columns, rows)| (rows, columns));
        let name = |run: &[(u8, u8)]| {
            let ((least, rows), (most, _)) = (run[0], run[run.len() - 1]);
            let columns =
                if least == most { least.to_string() } else { format!("{least}..{most}") };
            if are_squares { columns } else { format!("{columns}x{rows}") }
        };
        let runs =
            sizes.chunk_by(|one, next| one.0 + 1 == next.0 && (are_squares || one.1 == next.1));
        listed(&Vec::from_iter(runs.map(name)), SIZES_SHOWN)
    }

    fn are_all_square(&self) -> bool {
        self.sizes.iter().all(|(columns, rows)| columns == rows)
    }
}

pub fn stress(
    args: &StressArgs,
    workspace: &Workspace,
    games: AdapterGames,
) -> Result<Exit, Failure> {
    let sources = Vec::from_iter(args.tests.iter().map(|path| Source::named(path)));
    let saved = sources.iter().map(SavedGames::read).collect::<Fallible<Vec<_>>>()?;
    let (launch, save) = prepare(args, workspace, &sources)?;
    // An adapter loads its engine from the user's folder.
    let launch = Launch { is_isolated: false, ..launch };
    let conditions = args.solver.conditions(1);
    let allows_early_draws = args.early_draws;
    let rounds = Rounds { games, has_illegal_moves: args.illegal_moves, allows_early_draws };
    let marker = Marker::default();
    let mut stress = AdapterStress { workspace, launch, conditions, rounds, marker };
    let deadline = Deadline::after(args.time.unwrap_or(Duration::MAX));
    let mut progress = StressProgress::new(args, args.rounds(), "game");
    let mut passed = Passed::default();
    let mut runs = runs_of(args, rounds, &saved);
    while let Some((origin, games)) =
        runs.next().filter(|_| passed.games == 0 || !deadline.has_passed())
    {
        let games = games?;
        let is_first = passed.games == 0;
        let known_before = stress.marker.known_keys;
        if let Some(found) = stress.try_games(&games)? {
            progress.clear();
            if is_first && stress.cannot_start(&found.failure)? {
                return Err(cannot_start(&stress, &found));
            } else if !saved.is_empty() {
                // Nothing says which other sizes the engine can play.
                let board = &found.blamed().board;
                stress.rounds.games.sizes = BoardSizes::only(board.height(), board.width());
            }
            note(format_args!("{origin}: {}; shrinking", found.failure.kind));
            return shrink_and_describe(stress, found, args.shrink_time, save.file).print();
        }
        games.iter().for_each(|game| passed.add(game));
        progress.add_file(games.len() as u64);
        if !is_first && stress.marker.known_keys != known_before {
            // The earlier runs left out a key that is now known, and were not held to it.
            passed = Passed::default();
            runs = runs_of(args, rounds, &saved);
        }
    }
    progress.clear();
    let last_line = progress.last_line()?;
    if stress.marker.knows_no_key() && passed.games > passed.illegal_games {
        return Ok(Exit::FINDING
            .max(Exit::of(print_styled(&format!("malformed output: every reply {NO_KEY}\n")))));
    }
    Ok(Exit::of(print_styled(&(summary(&stress, &passed, saved.is_empty()) + &last_line))))
}

/// The games for each run of the engine, and where they come from.
fn runs_of<'a>(
    args: &StressArgs,
    rounds: Rounds,
    saved: &'a [SavedGames<'_>],
) -> Box<dyn Iterator<Item = (String, Fallible<Vec<Question>>)> + 'a> {
    if saved.is_empty() {
        let origin = move |round: u64| format!("round {}, seed {}", round + 1, rounds.games.seed);
        return Box::new(
            (0..args.rounds()).map(move |round| (origin(round), Ok(rounds.round(round)))),
        );
    }
    Box::new(
        saved
            .iter()
            .flat_map(move |file| file.runs(rounds).map(|games| (file.source.to_string(), games))),
    )
}

fn cannot_start(stress: &AdapterStress<'_>, found: &AdapterFailure) -> Failure {
    let command = stress.launch.command(None).join(" ".as_ref());
    Failure::new(format!(
        "the adapter `{}` cannot start: {}, even with no games to answer\n{}",
        printable(command.as_encoded_bytes()),
        found.failure.details,
        failure_messages(&found.failure, ERROR_LINES_SHOWN).trim_end()
    ))
}

fn shrink_and_describe(
    mut stress: AdapterStress<'_>,
    found: AdapterFailure,
    shrink_time: Duration,
    save: SpooledFile,
) -> Finding {
    let saved_as = shown(save.path());
    let mut deadline = Deadline::after(shrink_time);
    let shrunk = stress.shrink(found, &mut deadline);
    let lines = String::from_iter(shrunk.games.iter().map(Question::line));
    let saved = save.with(lines.as_bytes()).and_then(FileSet::write_one);
    let mut report = describe(&stress, &shrunk, &lines, deadline.is_cut_short);
    let may_be_rules = matches!(shrunk.failure.kind, FailureKind::WrongAnswer | FailureKind::Crash);
    if may_be_rules && let Some((other, passed)) = stress.matching_rules(&shrunk, shrink_time) {
        let early_draws = if other.allows_early_draws { " --early-draws" } else { "" };
        report += &format!(
            "\nThe engine matches other rules: it passes {passed} games with {}{early_draws}.\n",
            rule_flags(&other.games)
        );
    }
    if deadline.is_cut_short {
        let why = why_shrinking_stopped(stress.workspace);
        report += &format!(
            "\n{why} To go on from here, use these in place of the options that chose the games:\n  \
            --tests {saved_as} --save smaller.txt\n"
        );
    }
    let flags = rule_flags(&stress.rounds.games);
    let about_saved_file =
        format!("\nsaved: {saved_as}, which `replay` and `show` read with {flags}\n");
    Finding { report, about_saved_file, saved }
}

fn rule_flags(games: &AdapterGames) -> String {
    let swap = games.swap.map(|kind| format!(" --swap={}", name_of(&SWAPS, kind)));
    format!("--own-links {}{}", name_of(&OWN_LINKS, games.own_links), swap.unwrap_or_default())
}

fn summary(stress: &AdapterStress<'_>, passed: &Passed, is_generated: bool) -> String {
    let known_keys = stress.marker.known_keys;
    let keys = |is_known: bool| {
        let chosen = KEYS.into_iter().zip(known_keys).filter(|&(_, known)| known == is_known);
        Vec::from_iter(chosen.map(|(key, _)| key)).join(", ")
    };
    let mut text = String::new();
    if !known_keys[WINNER] {
        text += "No winner was compared, because the engine never gave `winner`.\n";
    } else if passed.won_games == 0 {
        text += "No winner was compared, because no game was won.\n";
    }
    let rounds = &stress.rounds;
    text += &format!(
        "passed: {} games with {}{}{}\nsizes: {}\ncompared: {}\n",
        passed.games,
        rule_flags(&rounds.games),
        if rounds.allows_early_draws { " --early-draws" } else { "" },
        if is_generated { format!(", seed {}", rounds.games.seed) } else { String::new() },
        passed.sizes(),
        keys(true)
    );
    if known_keys.contains(&false) {
        text += &format!("not reported, so not checked: {}\n", keys(false));
    }
    text += &match rounds.has_illegal_moves {
        true => format!("refused: {} illegal moves\n", passed.illegal_games),
        false => "not tried: illegal moves (--illegal-moves)\n".into(),
    };
    if passed.are_all_square() {
        text += "not tried: rectangles (--size A..BxC..D)\n";
    }
    if !is_generated {
        text += "A bug may need other games, so only the command that found it confirms a fix.\n";
    }
    text
}

fn describe(
    stress: &AdapterStress<'_>,
    shrunk: &AdapterFailure,
    lines: &str,
    is_cut_short: bool,
) -> String {
    let AdapterFailure { games, failure } = shrunk;
    let messages = failure_messages(failure, ERROR_LINES_SHOWN);
    let mut report = format!("{}: {}\n{messages}\n", failure.kind, failure.details);
    let count = games.len();
    let limit =
        if stress.conditions.cpu.is_some() { "--timeout and --cpu-limit" } else { "--timeout" };
    report += &match (failure.kind, count) {
        (FailureKind::Timeout, 1) => {
            format!("It hangs on this game, or is too slow for it. If it is slow, raise {limit}.\n")
        }
        (FailureKind::Timeout, _) => {
            format!("It is too slow to answer these {count} games in one run. Raise {limit}.\n")
        }
        (_, 1) => String::new(),
        _ if is_cut_short => format!("It fails on one or more of these {count} games.\n"),
        _ => format!(
            "It fails on these {count} games together. It may keep something from one to the next.\n"
        ),
    };
    report += lines;
    let board = &shrunk.blamed().board;
    if !board.moves().is_empty() {
        report += &format!("\n{}", Scene::of_adapter_game(board).to_terminal(REFUSALS_SHOWN));
    }
    report
}
