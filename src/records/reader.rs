//! The library's way to read records.

use std::io::{self, Read};
use std::{error, fmt};

use super::board::RecordBoard;
use super::options::RecordOptions;
use super::replay::Replayer;
use super::result::{RecordResult, Replayed};
use super::split::Splitter;
use crate::common::diagnostic::{Cause, Diagnostic, Label};
use crate::game::{Board, Hole, Link, Move, Player, SwapKind};
use crate::suite::input::decode::decode;

/// Replays the games in a file of any format that `twixt replay` reads. A compressed file needs
/// the feature `compression`.
///
/// The first player is Black. An invalid game is an error, and the games after it still follow.
///
/// ```
/// use twixt_judge::{Player, RecordOptions, RecordResult, read_records};
///
/// let text = "5x5 c1 a2 d3 a3 c5\nf6 swap m16 resign\nc3 c3\n";
/// let games = Vec::from_iter(read_records(text.as_bytes(), RecordOptions::default()));
/// let first = games[0].as_ref().unwrap();
/// assert_eq!((first.result(), first.winner()), (RecordResult::Connected, Some(Player::Black)));
/// assert!(games[1].as_ref().unwrap().board().unwrap().is_swapped());
/// assert_eq!(games[2].as_ref().unwrap_err().line_and_column(), Some((3, 4)));
/// ```
pub fn read_records<'a>(
    bytes: impl Read + Send + 'a,
    options: RecordOptions,
) -> impl Iterator<Item = Result<GameRecord, RecordError>> + Send + 'a {
    let mut splitter = Splitter::new(decode(bytes), options);
    let mut replayer = Replayer::new(options);
    (1..).map_while(move |number| {
        let (game, players) = match splitter.next_record()? {
            Ok(record) => (replayer.replay(record, None), replayer.players(record)),
            Err(error) => (replayer.unreadable(*error), None),
        };
        let in_game = |diagnostic: Box<Diagnostic>| Diagnostic {
            source: "<input>".into(),
            ..diagnostic.labelled(Label::Case("game", number))
        };
        let Replayed { result, winner, .. } = game;
        if let Some(error) = game.error {
            return Some(Err(RecordError(in_game(error).into())));
        }
        let warning = game.warning.map(|warning| in_game(warning).brief());
        Some(Ok(GameRecord { board: replayer.board().clone(), result, winner, players, warning }))
    })
}

/// A real game, played out.
#[derive(Clone, Debug)]
pub struct GameRecord {
    board: RecordBoard,
    result: RecordResult,
    winner: Option<Player>,
    players: Option<[String; 2]>,
    warning: Option<String>,
}

impl GameRecord {
    /// How it ended.
    pub fn result(&self) -> RecordResult {
        self.result
    }

    /// Who won, in whichever way.
    pub fn winner(&self) -> Option<Player> {
        self.winner
    }

    /// The final position, unless the players edited links, which a [`Board`] cannot do.
    pub fn board(&self) -> Option<&Board> {
        match &self.board {
            RecordBoard::Plain(board) => Some(board),
            RecordBoard::Edited(_) => None,
        }
    }

    /// As [`Board::moves`], for any game.
    pub fn moves(&self) -> &[Hole] {
        self.board.position().moves()
    }

    /// As [`Board::history`], for any game. It leaves out edits of links.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = Move> + Clone {
        self.board.position().history()
    }

    /// As [`Board::swapped_peg`], for any game.
    pub fn swapped_peg(&self) -> Option<(Hole, SwapKind)> {
        self.board.position().swapped_peg()
    }

    /// The names of the first player and the second, if the record gives either.
    pub fn players(&self) -> Option<[&str; 2]> {
        self.players.as_ref().map(|names| names.each_ref().map(String::as_str))
    }

    /// As [`Board::links`], for any game.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.board.position().links()
    }

    /// For people to read: something in the record that was assumed, or was not used.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}

/// What is wrong with a record. It displays as a compiler's message does, with an excerpt.
#[derive(Clone, Debug)]
pub struct RecordError(Box<Diagnostic>);

impl RecordError {
    pub(crate) fn diagnostic(&self) -> &Diagnostic {
        &self.0
    }

    /// The line and column of the fault, from 1, if it has a place in the text.
    pub fn line_and_column(&self) -> Option<(u64, u64)> {
        self.0.line_and_column()
    }

    /// The cause alone, for people to read.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The reader's own error, or the reason that its bytes could not be decoded.
    pub fn io_error(&self) -> Option<&io::Error> {
        if let Cause::Io(error) = &self.0.cause { Some(error) } else { None }
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl error::Error for RecordError {}
