//! Marks an engine's replies, a line for each game.

use super::differences::{KEYS, compare};
use super::protocol::Reply;
use crate::characters::printable;
use crate::contest::running::failure::FailureKind;
use crate::diagnostic::counted;
use crate::game::Board;

const DIFFERENCES_SHOWN: usize = 4;

/// What is wrong with the reply to one game.
pub struct ReplyFlaw {
    /// From 0.
    pub game: usize,
    pub kind: FailureKind,
    pub details: String,
}

/// Finds the first reply that is wrong. For each of [`KEYS`], `compared` counts the replies that had it.
pub fn mark(
    games: &[Board],
    output: &str,
    compared: &mut [u64; KEYS.len()],
) -> Result<(), ReplyFlaw> {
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
            return Err(malformed("has none of winner, result, links, position and legal_moves"));
        }
        for (count, key) in compared.iter_mut().zip(&keys) {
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

/// The error goes on from "the reply".
fn parse_reply(line: &str) -> Result<Reply, String> {
    let value: serde_json::Value =
        serde_json::from_str(&line.to_lowercase()).map_err(|_| "is not a line of JSON")?;
    if !value.is_object() {
        return Err("is not a JSON object".into());
    }
    serde_json::from_value(value).map_err(|error| format!("breaks the protocol: {error}"))
}
