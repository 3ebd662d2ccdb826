//! `stress --records`.

use super::args::StressArgs;
use super::prepare;
use super::progress::StressProgress;
use super::report::{ERROR_LINES_SHOWN, describe, print_finding};
use crate::cli::console::{Exit, Failure, print_styled};
use crate::cli::options::name_of;
use crate::cli::options::records::SWAPS;
use crate::cli::solver_messages::failure_messages;
use crate::common::characters::printable;
use crate::common::diagnostic::listed;
use crate::draw::Scene;
use crate::tools::engine_testing::differences::{KEYS, WINNER};
use crate::tools::engine_testing::marking::{Marker, NO_KEY};
use crate::tools::engine_testing::rounds::{Question, Rounds};
use crate::tools::files::FileSet;
use crate::tools::files::source::Source;
use crate::tools::replaying::row::OWN_LINKS;
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::stress::StressResult;
use crate::tools::stress::engine::{EngineFinding, EngineTest, PassedGames};

const REFUSALS_SHOWN: usize = 4;
const SIZES_SHOWN: usize = 32;

pub fn stress(args: &StressArgs, workspace: &Workspace) -> Result<Exit, Failure> {
    let games = args
        .engine_test
        .games(&args.games, || if args.tests.is_empty() { args.seed.get() } else { 0 })?;
    let tests = Vec::from_iter(args.tests.iter().map(|path| Source::named(path)));
    let (mut settings, save, _) = prepare(args, workspace, &tests)?;
    // An adapter loads its engine from the user's folder.
    settings.launch.is_isolated = false;
    let rounds = Rounds {
        games,
        has_illegal_moves: args.illegal_moves,
        allows_early_draws: args.early_draws,
    };
    let test = EngineTest { settings, rounds, tests: &tests, marker: Marker::default() };
    let mut progress = StressProgress::new(args, args.rounds(), "game");
    let finding = match test.run(&mut progress)? {
        StressResult::Failed(finding) => finding,
        StressResult::Passed(passed) => {
            let last_line = progress.finish()?;
            if test.marker.knows_no_key() && passed.games > passed.illegal_games {
                let printed = print_styled(&format!("malformed output: every reply {NO_KEY}\n"));
                return Ok(Exit::FINDING.max(Exit::of(printed)));
            }
            return Ok(Exit::of(print_styled(&(summary(&test, &passed) + &last_line))));
        }
    };
    match *finding {
        EngineFinding::CannotStart(failure) => Err(Failure::new(format!(
            "the adapter `{}` cannot start: {}, even with no games to answer\n{}",
            printable(test.settings.launch.command(None).join(" ".as_ref()).as_encoded_bytes()),
            failure.details,
            failure_messages(&failure, ERROR_LINES_SHOWN).trim_end()
        ))),
        EngineFinding::Diagnosed { name, diagnosis, games, other_rules } => {
            let lines = String::from_iter(games.iter().map(Question::line));
            let saved = save.with(lines.as_bytes()).and_then(FileSet::write_one);
            let mut report = describe(&diagnosis, Some(lines), "game", args);
            let last = games
                .last()
                .filter(|game| diagnosis.located_case().is_some() && !game.history.is_empty());
            report.extend(
                last.map(|game| Scene::of_adapter_game(&game.board()).to_terminal(REFUSALS_SHOWN)),
            );
            if let Some((other, passed)) = other_rules {
                report += &format!(
                    "\nThe engine matches other rules: it passes {passed} games with {}.\n",
                    rule_flags(other)
                );
            }
            report += &format!("\nfound in: {}\n", test.origin(&name, diagnosis.located_case()));
            let flags = rule_flags(Rounds { allows_early_draws: false, ..rounds });
            let saved = saved.map(|()| format!(", which `replay` and `show` read with {flags}"));
            print_finding(report, saved, diagnosis.is_cut_short, args, workspace)
        }
    }
}

fn rule_flags(Rounds { games, allows_early_draws, .. }: Rounds) -> String {
    let swap = games.swap.map(|kind| format!(" --swap={}", name_of(&SWAPS, kind)));
    let early_draws = if allows_early_draws { " --early-draws" } else { "" };
    format!(
        "--own-links {}{}{early_draws}",
        name_of(&OWN_LINKS, games.own_links),
        swap.unwrap_or_default()
    )
}

/// Such as `5..9, 12` for squares, or `5..9x7, 5x8` for rectangles.
fn size_list(passed: &PassedGames, are_squares: bool) -> String {
    let mut sizes = Vec::from_iter(passed.sizes.iter().copied());
    sizes.sort_by_key(|&(columns, rows)| (rows, columns));
    let name = |run: &[(u8, u8)]| {
        let ((least, rows), (most, _)) = (run[0], run[run.len() - 1]);
        let columns = if least == most { least.to_string() } else { format!("{least}..{most}") };
        if are_squares { columns } else { format!("{columns}x{rows}") }
    };
    let runs = sizes.chunk_by(|one, next| one.0 + 1 == next.0 && (are_squares || one.1 == next.1));
    listed(&Vec::from_iter(runs.map(name)), SIZES_SHOWN)
}

fn summary(test: &EngineTest<'_>, passed: &PassedGames) -> String {
    let (rounds, known_keys) = (test.rounds, passed.known_keys);
    let are_squares = passed.sizes.iter().all(|(columns, rows)| columns == rows);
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
    text += &format!(
        "passed: {} games with {}\nsizes: {}\ncompared: {}\n",
        passed.games,
        test.origin(&rule_flags(rounds), None),
        size_list(passed, are_squares),
        keys(true)
    );
    if known_keys.contains(&false) {
        text += &format!("not reported, so not checked: {}\n", keys(false));
    }
    text += &match rounds.has_illegal_moves {
        true => format!("refused: {} illegal moves\n", passed.illegal_games),
        false => "not tried: illegal moves (--illegal-moves)\n".into(),
    };
    if are_squares {
        text += "not tried: rectangles (--size A..BxC..D)\n";
    }
    if !test.tests.is_empty() {
        text += "A bug may need other games, so only the command that found it confirms a fix.\n";
    }
    text
}
