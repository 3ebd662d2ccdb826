//! A replayed game with the keys that it has in JSON, which are also those of the engine protocol.

use serde::Serialize;

use crate::game::{Board, OwnLinks, Player, Square};
use crate::records::board::RecordBoard;
use crate::records::result::{RecordResult, Replayed};

pub const OWN_LINKS: [(&str, OwnLinks); 2] =
    [("block", OwnLinks::Block), ("cross", OwnLinks::Cross)];

#[derive(Serialize)]
pub struct ReplayRow<'a> {
    pub file: &'a str,
    pub game: u64,
    pub result: &'static str,
    pub winner: Option<&'static str>,
    pub moves: usize,
    /// An invalid game has no count.
    pub links: Option<usize>,
    pub width: u8,
    pub height: u8,
    pub own_links: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub can_connect: &'static [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<NamedPosition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal_moves: Option<Vec<String>>,
}

impl<'a> ReplayRow<'a> {
    /// The row for game `number` of a file, without the keys that are not always there.
    pub fn new(game: &Replayed, board: &RecordBoard, file: &'a str, number: u64) -> Self {
        let is_valid = game.error.is_none();
        let can_connect: &[_] = match board.can_connect().map(|can| can && is_valid) {
            [true, true] => &["first", "second"],
            [true, false] => &["first"],
            [false, true] => &["second"],
            [false, false] => &[],
        };
        Self {
            file,
            game: number,
            result: game.result_name(),
            winner: game.winner_name(),
            moves: game.moves,
            links: is_valid.then(|| board.link_count()),
            width: game.size[0],
            height: game.size[1],
            own_links: OWN_LINKS[game.own_links as usize].0,
            line: None,
            error: None,
            can_connect,
            position: None,
            legal_moves: None,
        }
    }

    pub fn add_position(&mut self, game: &Replayed, board: &Board) {
        self.position = Some(NamedPosition::of(board, game.first_joins_sides));
        let holes = board.legal_moves().filter(|_| game.has_result(RecordResult::Unfinished));
        self.legal_moves =
            Some(holes.map(|hole| Square::of(hole, game.first_joins_sides).to_string()).collect());
    }
}

/// Each player's pegs and links, by name.
#[derive(Serialize)]
pub struct NamedPosition {
    first_joins: &'static str,
    first: NamedPieces,
    second: NamedPieces,
}

#[derive(Serialize)]
struct NamedPieces {
    pegs: Vec<String>,
    links: Vec<[String; 2]>,
}

impl NamedPosition {
    pub fn of(board: &Board, first_joins_sides: bool) -> Self {
        let name = |hole| Square::of(hole, first_joins_sides).to_string();
        let [first, second] = [Player::Black, Player::White].map(|player| {
            let pegs = board.moves().iter().filter(|&&hole| board.peg(hole) == Some(player));
            let links = board.links().filter(|link| board.peg(link.ends()[0]) == Some(player));
            NamedPieces {
                pegs: pegs.copied().map(name).collect(),
                links: links.map(|link| link.ends().map(name)).collect(),
            }
        });
        Self { first_joins: if first_joins_sides { "columns" } else { "rows" }, first, second }
    }
}
