//! Marks an engine's replies, a line for each game.

use super::differences::{KeySet, compare, given_keys};
use super::protocol::Reply;
use super::rounds::Question;
use crate::common::characters::printable;
use crate::common::diagnostic::counted;
use crate::tools::running::marking::failure::FailureKind;

pub const NO_KEY: &str = "has none of winner, result, links, position and legal_moves";
const DIFFERENCES_SHOWN: usize = 4;

/// What is wrong with the reply to one game.
pub struct ReplyFlaw {
    /// From 0.
    pub game: usize,
    pub kind: FailureKind,
    pub details: String,
}

#[derive(Default)]
pub struct Marker {
    /// The keys that the engine has ever given. Every reply is held to all of them.
    pub known_keys: KeySet,
}

impl Marker {
    pub fn knows_no_key(&self) -> bool {
        !self.known_keys.contains(&true)
    }

    /// Finds the first reply that is wrong.
    pub fn mark(
        &mut self,
        games: &[Question],
        output: &str,
        allows_early_draws: bool,
    ) -> Result<(), ReplyFlaw> {
        let mut lines =
            output.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
        let replies =
            Vec::from_iter(lines.by_ref().take(games.len()).map(|line| (line, parse_reply(line))));
        for reply in replies.iter().filter_map(|(_, reply)| reply.as_ref().ok()) {
            for (is_known, is_given) in self.known_keys.iter_mut().zip(given_keys(reply)) {
                *is_known |= is_given;
            }
        }
        let answered = replies.len();
        for (game, (question, (line, reply))) in games.iter().zip(replies).enumerate() {
            let differences =
                reply.and_then(|reply| self.differences(question, reply, allows_early_draws));
            let (kind, details) = match differences {
                Ok(differences) if differences.is_empty() => continue,
                Ok(differences) => (FailureKind::WrongAnswer, summarise(differences)),
                Err(cause) => (
                    FailureKind::MalformedOutput,
                    printable(format!("the reply `{line:.60}` {cause:.200}")),
                ),
            };
            return Err(ReplyFlaw { game, kind, details });
        }
        let (game, kind, details) = match lines.next() {
            Some(extra) => {
                let details = printable(format!("it printed `{extra:.60}` after its last reply"));
                (answered.saturating_sub(1), FailureKind::MalformedOutput, details)
            }
            None if answered == games.len() => return Ok(()),
            None if answered == 0 => (0, FailureKind::NoOutput, "it printed nothing".into()),
            None => {
                let details = format!("it answered {answered} of {}", counted(games.len(), "game"));
                (answered, FailureKind::MalformedOutput, details)
            }
        };
        Err(ReplyFlaw { game, kind, details })
    }

    /// The error goes on from "the reply".
    fn differences(
        &self,
        question: &Question,
        reply: Reply,
        allows_early_draws: bool,
    ) -> Result<Vec<String>, String> {
        match (question.illegal_ending, reply.illegal == Some(true)) {
            (Some(_), true) => Ok(Vec::new()),
            (None, true) => Ok(vec!["the engine calls this game illegal, and it is legal".into()]),
            (Some(ending), false) => Ok(vec![format!(
                "the engine accepts the last move, {}, though {}; the reply must be {{\"illegal\": true}}",
                ending.name(),
                ending.rule
            )]),
            // Before any game is won, an engine that leaves out nulls may have nothing to say.
            (None, false) if self.knows_no_key() && question.board.winner().is_some() => {
                Err(NO_KEY.into())
            }
            (None, false) => {
                Ok(compare(&question.board, reply, self.known_keys, allows_early_draws))
            }
        }
    }
}

fn summarise(mut differences: Vec<String>) -> String {
    if differences.len() > DIFFERENCES_SHOWN {
        let unshown = differences.drain(DIFFERENCES_SHOWN - 1..).count();
        differences.push(format!("and {unshown} more differences"));
    }
    differences.join("\n  ")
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
