//! `stress --records`.

use std::time::Duration;

use super::console::{Exit, Failure, note, print_styled};
use super::options::name_of;
use super::record_options::SWAPS;
use super::solver_messages::{ERROR_LINES_SHOWN, failure_messages, why_shrinking_stopped};
use crate::contest::engines::differences::KEYS;
use crate::contest::engines::games::{EngineGames, GAMES_PER_ROUND};
use crate::contest::engines::protocol::game_line;
use crate::contest::engines::stress::{EngineFailure, EngineStress};
use crate::contest::running::deadline::Deadline;
use crate::contest::running::failure::FailureKind;
use crate::diagnostic::counted;
use crate::draw::Scene;
use crate::files::names::shown;
use crate::files::{AtomicFile, FileSet};
use crate::records::row::OWN_LINKS;

const REFUSALS_SHOWN: usize = 4;

pub fn try_rounds(
    mut stress: EngineStress<'_>,
    rounds: u64,
    shrink_time: Duration,
    save: AtomicFile,
) -> Result<Exit, Failure> {
    let saved_as = shown(save.path());
    let games = stress.games;
    for round in 0..rounds {
        let Some(found) = stress.try_games(&games.round(round))? else { continue };
        note(format_args!(
            "round {}, seed {}: {}; shrinking",
            round + 1,
            games.seed,
            found.failure.kind
        ));
        let mut deadline = Deadline::after(shrink_time);
        let shrunk = stress.shrink(found, &mut deadline);
        let lines = String::from_iter(shrunk.games.iter().map(game_line));
        let saved = save.with(lines.as_bytes()).and_then(FileSet::write_one);
        let mut report = describe(&shrunk, &lines);
        let may_be_rules =
            matches!(shrunk.failure.kind, FailureKind::WrongAnswer | FailureKind::Crash);
        if may_be_rules
            && let Some((other, passed)) = stress.matching_rules(shrunk.blamed(), shrink_time)
        {
            report += &format!(
                "\nThe engine matches other rules: it passes {passed} games with {}.\n",
                rule_flags(&other)
            );
        }
        if deadline.is_cut_short {
            let why = why_shrinking_stopped(stress.workspace);
            report += &format!(
                "\n{why} Run again with the same seed and enough --shrink-time to finish it.\n"
            );
        }
        if saved.is_ok() {
            report += &format!(
                "\nsaved: {}, which `replay` and `show` read with {}\n",
                saved_as,
                rule_flags(&games)
            );
        }
        let printed = Exit::of(print_styled(&report));
        return Ok(saved.map(|()| Exit::FINDING.max(printed))?);
    }
    if rounds == 0 {
        return Err(Failure::new("there was nothing to try"));
    }
    print_styled(&summary(&stress, rounds * GAMES_PER_ROUND))?;
    Ok(Exit::SUCCESS)
}

fn rule_flags(games: &EngineGames) -> String {
    let swap = games.swap.map(|kind| format!(" --swap={}", name_of(&SWAPS, kind)));
    format!("--own-links {}{}", name_of(&OWN_LINKS, games.own_links), swap.unwrap_or_default())
}

fn summary(stress: &EngineStress<'_>, games: u64) -> String {
    let mut compared = Vec::new();
    let mut absent = Vec::new();
    for (key, replies) in KEYS.into_iter().zip(stress.compared) {
        match replies {
            0 => absent.push(key),
            _ if replies == games => compared.push(key.to_owned()),
            _ => compared.push(format!("{key} (in {})", counted(replies, "game"))),
        }
    }
    let mut text = format!(
        "passed: {games} games with {}, seed {}\ncompared: {}\n",
        rule_flags(&stress.games),
        stress.games.seed,
        compared.join(", ")
    );
    if !absent.is_empty() {
        text += &format!("not reported, so not checked: {}\n", absent.join(", "));
    }
    text
}

fn describe(shrunk: &EngineFailure, lines: &str) -> String {
    let EngineFailure { games, failure } = shrunk;
    let messages = failure_messages(failure, ERROR_LINES_SHOWN);
    let mut report = format!("{}: {}\n{messages}\n", failure.kind, failure.details);
    if games.len() > 1 {
        report += &format!(
            "It fails on these {} games together. It may keep something from one to the next.\n",
            games.len()
        );
    }
    report += lines;
    if !shrunk.blamed().moves().is_empty() {
        report +=
            &format!("\n{}", Scene::of_engine_game(shrunk.blamed()).to_terminal(REFUSALS_SHOWN));
    }
    report
}
