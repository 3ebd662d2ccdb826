//! The games of a user's own file, such as a saved failure, as questions for an engine.

use super::games::GAMES_PER_ROUND;
use super::illegal_moves::BrokenRule;
use super::rounds::{Question, Rounds};
use crate::common::characters::lines;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::records::{GameRecord, RecordOptions, read_records};
use crate::tools::files::source::Source;

const MAX_MEBIBYTES: u64 = 256;
/// No generated round has more games than this, so a saved failure is always tried in one run.
const GAMES_PER_RUN: usize = GAMES_PER_ROUND as usize + BrokenRule::ALL.len();

/// The text is kept, since the games are tried again if an engine turns out to know more keys.
pub struct SavedGames<'a> {
    pub source: &'a Source,
    text: Vec<u8>,
}

impl<'a> SavedGames<'a> {
    pub fn read(source: &'a Source) -> Fallible<Self> {
        Ok(Self { source, text: source.whole_text(MAX_MEBIBYTES, "a file of games")? })
    }

    /// The games under the engine's own rules, as many at a time as one run of it is given.
    pub fn runs(&self, rules: Rounds) -> impl Iterator<Item = Fallible<Vec<Question>>> {
        let options = RecordOptions::default()
            .own_links(rules.games.own_links)
            .swap(rules.games.swap.unwrap_or_default());
        let mut questions =
            read_records(&self.text[..], options).zip(1..).map(move |(record, number)| {
                let fault = match record.as_ref().map(GameRecord::board) {
                    Ok(Some(board)) => return Ok(rules.legal_question(board.clone())),
                    Ok(None) => Diagnostic::error(format!(
                        "game {number} edits links, which the protocol cannot say"
                    )),
                    Err(error) => match error
                        .line_and_column()
                        .and_then(|(line, _)| self.illegal_question(line, options))
                    {
                        Some(question) if rules.has_illegal_moves => return Ok(question),
                        Some(_) => error
                            .diagnostic()
                            .clone()
                            .with_help(Some("--illegal-moves asks the engine to refuse this move")),
                        None => error.diagnostic().clone(),
                    },
                };
                Err(Box::new(fault.within(self.source)))
            });
        std::iter::from_fn(move || {
            let run: Fallible<Vec<_>> = questions.by_ref().take(GAMES_PER_RUN).collect();
            Some(run).filter(|run| !run.as_ref().is_ok_and(Vec::is_empty))
        })
    }

    /// The line with this number, from 1, if it is a legal game and then a move that breaks one rule.
    fn illegal_question(&self, number: u64, options: RecordOptions) -> Option<Question> {
        let (line, _) = lines(&self.text).nth(number as usize - 1)?;
        let (legal, last) = str::from_utf8(&self.text[line]).ok()?.trim_end().rsplit_once(' ')?;
        let board = read_records(legal.as_bytes(), options).next()?.ok()?.board()?.clone();
        let mut endings = BrokenRule::ALL.into_iter().flat_map(|rule| rule.endings(&board));
        let ending = endings.find(|ending| ending.name().eq_ignore_ascii_case(last))?;
        Some(Question { board, illegal_ending: Some(ending) })
    }
}
