//! Plays a record out on a [`Board`].

use std::ops::Range;

use super::board::RecordBoard;
use super::fault::{FaultCause, RecordFault, quoted};
use super::formats::{json, move_list, openspiel, sgf, t1j};
use super::options::RecordOptions;
use super::parsed::{Action, Capitals, ParsedGame, Record, Syntax};
use super::result::{RecordResult, Replayed};
use crate::common::diagnostic::place::Excerpt;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::game::board::editing::{EditedMoveError, LinkEdit};
use crate::game::{Board, Hole, IllegalMove, Outcome, OwnLinks, Square};

const USUAL_SIDE: u8 = 24;
pub const ASSUMED_SIZE: &str =
    "no size was given, so 24 holes a side was assumed, though OpenSpiel's own default is 8";

/// Working memory, reused from game to game.
pub struct Replayer {
    rules: RecordOptions,
    board: RecordBoard,
    parsed: ParsedGame,
}

impl Replayer {
    pub fn new(rules: RecordOptions) -> Self {
        Self { rules, board: RecordBoard::Plain(Board::smallest()), parsed: ParsedGame::default() }
    }

    /// The position that the latest replay reached.
    pub fn board(&self) -> &RecordBoard {
        &self.board
    }

    /// The players' names in the record that was just replayed, if it gives either.
    pub fn players(&self, Record { format, text, .. }: Record<'_>) -> Option<[String; 2]> {
        let places = self.parsed.names.clone();
        let names = match format {
            Syntax::Json => json::names(text),
            Syntax::Sgf => places.map(|place| sgf::value_text(text, place)),
            _ => places.map(|place| String::from_utf8_lossy(&text[place]).into()),
        };
        Some(names).filter(|names| names.iter().any(|name| !name.is_empty()))
    }

    /// Replays a record, or only its first `most_moves`.
    pub fn replay(&mut self, record: Record<'_>, most_moves: Option<usize>) -> Replayed {
        let mut parse_result = self.parse(record);
        let parsed = &mut self.parsed;
        if let Some(most) = most_moves.filter(|&most| most <= parsed.actions.len()) {
            parsed.claim.take_if(|_| most < parsed.actions.len());
            parsed.actions.truncate(most);
            parse_result = Ok(());
        }
        let mut game = Replayed {
            result: RecordResult::Unfinished,
            winner: None,
            moves: 0,
            size: parsed.size,
            own_links: self.rules.own_links.unwrap_or(parsed.own_links),
            first_joins_sides: parsed.first_joins_sides,
            error: None,
            warning: None,
        };
        let place = |marked| Excerpt::find(record.text, marked).counted_from(record.origin);
        // An illegal move comes before whatever stopped the parser.
        if let Err(RecordFault { marked, cause }) =
            self.play(record.text, &mut game).and(parse_result)
        {
            let may_be_cut =
                matches!(cause, FaultCause::Unclosed | FaultCause::Json(_) | FaultCause::NoHeader);
            let error = Diagnostic::error(cause.to_string()).at(place(marked));
            game.error =
                Some(if may_be_cut { error.because(Cause::CutShort) } else { error }.into());
        } else if let Some(((result, winner), marked)) = self.parsed.claim.clone() {
            match game.result {
                RecordResult::Unfinished if result != RecordResult::Connected => {
                    (game.result, game.winner) = (result, winner);
                }
                found if game.winner == winner && (winner.is_some() || found == result) => {}
                _ => {
                    let message = format!(
                        "the result in the header was not used, since the moves do not bear it out: {}",
                        game.describe_end()
                    );
                    game.warning = Some(Diagnostic::warning(message).at(place(marked)).into());
                }
            }
        }
        let is_list = matches!(record.format, Syntax::MoveList | Syntax::OpenSpiel);
        if self.parsed.is_from_openspiel
            && is_list
            && !self.parsed.has_size
            && self.rules.size.is_none()
        {
            game.warning =
                Some(Diagnostic::warning(ASSUMED_SIZE).with_help(Some("`--size` gives it")).into());
        }
        game
    }

    fn parse(&mut self, Record { format, text, .. }: Record<'_>) -> Result<(), RecordFault> {
        let Self { rules, parsed, .. } = self;
        let capitals = rules.capitals();
        let mut actions = std::mem::take(&mut parsed.actions);
        actions.clear();
        // Twixt Commentator holds Little Golem's games, with its rule.
        let own_links =
            if capitals == Capitals::Columns27To52 { OwnLinks::Cross } else { OwnLinks::Block };
        *parsed = ParsedGame {
            size: rules.size.unwrap_or([USUAL_SIDE; 2]),
            own_links,
            capitals,
            actions,
            ..ParsedGame::default()
        };
        match format {
            Syntax::MoveList => move_list::parse_with_size(text, parsed),
            Syntax::T1j => t1j::parse(text, parsed),
            Syntax::Sgf => sgf::parse(text, parsed),
            Syntax::Json => json::parse(text, parsed),
            Syntax::OpenSpiel => openspiel::parse_numbers(text, parsed),
        }
    }

    /// The result for a game whose text could not be had.
    pub fn unreadable(&mut self, error: Diagnostic) -> Replayed {
        let empty = Record { format: Syntax::MoveList, text: b"", origin: Default::default() };
        Replayed { error: Some(Box::new(error)), ..self.replay(empty, None) }
    }

    fn play(&mut self, text: &[u8], game: &mut Replayed) -> Result<(), RecordFault> {
        let Self { board, parsed, rules } = self;
        let [columns, rows] = game.size;
        let joins_sides = game.first_joins_sides;
        let Hole { x: width, y: height } = Square { column: columns, row: rows }.hole(joins_sides);
        let plain = board.for_reuse();
        plain.restart(width, height, game.own_links).expect("the size was checked");

        game.moves = play_quiet_moves(plain, &parsed.actions, joins_sides);

        let mut is_signed_off = false;
        for (action, marked) in &parsed.actions[game.moves..] {
            let number = game.moves + 1;
            let is_last_word = matches!(action, Action::Resign | Action::Forfeit | Action::Draw);
            let was_signed_off = std::mem::replace(&mut is_signed_off, is_last_word);
            if game.result != RecordResult::Unfinished {
                // A record may go on to say what the board has already decided.
                let agrees = (*action == Action::Draw) == (game.result == RecordResult::Drawn);
                if is_last_word && agrees && !was_signed_off {
                    continue;
                }
                return Err(FaultCause::AfterTheEnd(
                    number,
                    quoted(&text[marked.clone()]),
                    game.describe_end(),
                )
                .at(marked.clone()));
            }
            let winner = board.position().to_move().opponent();
            let played = match *action {
                Action::Peg(square) => board.play(square.hole(joins_sides)),
                Action::EditedPeg(square) => play_edited(board, parsed, square, marked, number)?,
                Action::Swap(kind) => board.swap(kind.unwrap_or(rules.swap)),
                Action::Resign | Action::Forfeit | Action::Draw => {
                    (game.result, game.winner) = match action {
                        Action::Resign => (RecordResult::Resigned, Some(winner)),
                        Action::Forfeit => (RecordResult::Forfeited, Some(winner)),
                        _ => (RecordResult::Drawn, None),
                    };
                    continue;
                }
            };
            if let Err(cause) = played {
                let cause = counting_the_swap(cause, board.position());
                return Err(FaultCause::Illegal(number, quoted(&text[marked.clone()]), cause)
                    .at(marked.clone()));
            }
            game.moves = number;
            match board.position().outcome() {
                Outcome::Open => {}
                Outcome::Won { winner, .. } => {
                    (game.result, game.winner) = (RecordResult::Connected, Some(winner))
                }
                Outcome::Drawn { .. } => game.result = RecordResult::Drawn,
            }
        }
        Ok(())
    }
}

/// Plays the pegs that a game starts with, as far as they are legal and cannot end it, and returns
/// their number. That is most of most games, and needs none of the other checks.
fn play_quiet_moves(
    board: &mut Board,
    actions: &[(Action, Range<usize>)],
    joins_sides: bool,
) -> usize {
    // No game is drawn until the middle of the board is full.
    let middle = usize::from(board.width() - 2) * usize::from(board.height() - 2);
    for (action, _) in actions.iter().take(middle - 1) {
        let Action::Peg(square) = action else { break };
        match board.preview(square.hole(joins_sides)) {
            Ok(placement) if !placement.wins() => board.commit(placement),
            _ => break,
        }
    }
    board.moves().len()
}

/// The outer error is for an edit, and the inner one for the peg.
#[cold]
fn play_edited(
    board: &mut RecordBoard,
    parsed: &ParsedGame,
    square: Square,
    marked: &Range<usize>,
    number: usize,
) -> Result<Result<(), IllegalMove>, RecordFault> {
    let [first, end] = [marked.start, marked.end]
        .map(|at| parsed.edits.partition_point(|edit| edit.written.start < at));
    let written = &parsed.edits[first..end];
    let joins_sides = parsed.first_joins_sides;
    let edits = Vec::from_iter(written.iter().map(|edit| {
        let [one, other] = edit.candidates.map(|link| link.map(|end| end.hole(joins_sides)));
        let exists = |link| board.position().link_between(link).is_some();
        let is_other = !exists(one) && exists(other);
        LinkEdit { ends: if is_other { other } else { one }, is_removal: edit.is_removal }
    }));
    match board.play_edited(square.hole(joins_sides), &edits) {
        Ok(()) => Ok(Ok(())),
        Err(EditedMoveError::Peg(cause)) => Ok(Err(cause)),
        Err(EditedMoveError::Edit(index, cause)) => {
            let LinkEdit { ends, is_removal } = edits[index];
            let link = ends.map(|end| Square::of(end, joins_sides).to_string()).join("-");
            Err(FaultCause::IllegalEdit { number, is_removal, link, cause }
                .at(written[index].written.clone()))
        }
    }
}

/// The board counts pegs, and a record counts the swap too.
fn counting_the_swap(cause: IllegalMove, board: &Board) -> IllegalMove {
    match cause {
        IllegalMove::Occupied { taken_at } if board.is_swapped() => {
            IllegalMove::Occupied { taken_at: taken_at + 1 }
        }
        _ => cause,
    }
}
