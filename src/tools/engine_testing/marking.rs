//! Marks an engine's replies, a line for each game.

use std::cell::Cell;

use super::differences::{KeySet, compare, given_keys};
use super::protocol::Reply;
use super::rounds::Question;
use crate::common::characters::printable;
use crate::common::diagnostic::counted;
use crate::tools::running::marking::failure::Symptom;

pub const NO_KEY: &str = "has none of winner, result, links, position and legal_moves";
const DIFFERENCES_SHOWN: usize = 4;

/// What is wrong with an engine's output.
pub struct ReplyFlaw {
    /// The first game without a right reply, from 0.
    pub game: usize,
    pub symptom: Symptom,
    pub details: String,
}

#[derive(Default)]
pub struct Marker {
    /// The keys that the engine has ever given. Every reply is held to all of them.
    pub known_keys: Cell<KeySet>,
}

impl Marker {
    pub fn knows_no_key(&self) -> bool {
        !self.known_keys.get().contains(&true)
    }

    /// Finds the first reply that is wrong. Replies are compared only if there is one for each game,
    /// since after a lost line each would be held against another game.
    pub fn mark(
        &self,
        games: &[&Question],
        output: &str,
        allows_early_draws: bool,
    ) -> Result<(), ReplyFlaw> {
        let lines = Vec::from_iter(
            output.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty()),
        );
        let unreadable = |game: usize, cause: String| {
            let details = printable(format!("the reply `{:.60}` {cause:.200}", lines[game]));
            ReplyFlaw { game, symptom: Symptom::NotAnAnswer, details }
        };
        let reply = |game: usize| parse_reply(lines[game]).map_err(|cause| unreadable(game, cause));
        for game in 0..lines.len().min(games.len()) {
            let (known, given) = (self.known_keys.get(), given_keys(&reply(game)?));
            self.known_keys.set(std::array::from_fn(|key| known[key] | given[key]));
        }
        if let Some(extra) = lines.get(games.len()) {
            let details = printable(format!("it printed `{extra:.60}` after its last reply"));
            return Err(ReplyFlaw { game: games.len(), symptom: Symptom::TooManyAnswers, details });
        } else if lines.len() < games.len() {
            let details = match lines.len() {
                0 => "it printed nothing".into(),
                answered => format!("it answered {answered} of {}", counted(games.len(), "game")),
            };
            return Err(ReplyFlaw { game: lines.len(), symptom: Symptom::TooFewAnswers, details });
        }
        for (game, question) in games.iter().enumerate() {
            let differences = self.differences(question, reply(game)?, allows_early_draws);
            let differences = differences.map_err(|cause| unreadable(game, cause))?;
            if !differences.is_empty() {
                return Err(ReplyFlaw {
                    game,
                    symptom: Symptom::WrongAnswer,
                    details: summarise(differences),
                });
            }
        }
        Ok(())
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
            (None, false) if self.knows_no_key() && question.board().winner().is_some() => {
                Err(NO_KEY.into())
            }
            (None, false) => {
                Ok(compare(&question.board(), reply, self.known_keys.get(), allows_early_draws))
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
