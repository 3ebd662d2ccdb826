//! The games of a user's own file, such as a saved failure, as questions for an engine.

use super::illegal_moves::BrokenRule;
use super::rounds::{Question, Rounds};
use crate::common::characters::lines;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::records::{GameRecord, RecordError, RecordOptions, read_records};
use crate::tools::files::source::Source;

const MAX_MEBIBYTES: u64 = 256;

/// All the games of a file, under the engine's own rules.
pub fn read_questions(source: &Source, rules: Rounds) -> Fallible<Vec<Question>> {
    let text = source.whole_text(MAX_MEBIBYTES, "a file of games")?;
    let options = RecordOptions::default()
        .own_links(rules.games.own_links)
        .swap(rules.games.swap.unwrap_or_default());
    let line_ranges = Vec::from_iter(lines(&text).map(|(line, _)| line));
    let question = |(record, number): (Result<GameRecord, RecordError>, u64)| {
        let fault = match record.as_ref().map(GameRecord::board) {
            Ok(Some(board)) => return Ok(rules.legal_question(board.clone())),
            Ok(None) => Diagnostic::error(format!(
                "game {number} edits links, which the protocol cannot say"
            )),
            Err(error) => {
                let line = error
                    .line_and_column()
                    .and_then(|(line, _)| line_ranges.get(line as usize - 1));
                let fault = error.diagnostic().clone();
                match line.and_then(|line| illegal_question(&text[line.clone()], options)) {
                    Some(question) if rules.has_illegal_moves => return Ok(question),
                    Some(_) => {
                        fault.with_help(Some("--illegal-moves asks the engine to refuse this move"))
                    }
                    None => fault,
                }
            }
        };
        Err(Box::new(fault.within(source)))
    };
    let questions =
        read_records(&text[..], options).zip(1..).map(question).collect::<Fallible<Vec<_>>>()?;
    if questions.is_empty() {
        return Err(Diagnostic::error("the file has no game, so there is nothing to try")
            .within(source)
            .into());
    }
    Ok(questions)
}

/// The question on a line, if that is a legal game and then a move that breaks one rule.
fn illegal_question(line: &[u8], options: RecordOptions) -> Option<Question> {
    let (legal, last) = str::from_utf8(line).ok()?.trim_end().rsplit_once(' ')?;
    let board = read_records(legal.as_bytes(), options).next()?.ok()?.board()?.clone();
    let mut endings = BrokenRule::ALL.into_iter().flat_map(|rule| rule.endings(&board));
    let ending = endings.find(|ending| ending.name().eq_ignore_ascii_case(last))?;
    Some(Question::new(&board, Some(ending)))
}
