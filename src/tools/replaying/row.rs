//! A replayed game with the keys that it has in JSON, which are also those of the engine protocol.

use serde::Serialize;

use crate::game::{Board, OwnLinks, Player, Square};
use crate::records::board::RecordBoard;
use crate::records::result::{RecordResult, Replayed};

pub const OWN_LINKS: [(&str, OwnLinks); 2] =
    [("block", OwnLinks::Block), ("cross", OwnLinks::Cross)];

pub struct ReplayRow<'a> {
    /// As a JSON string, with its quotes.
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
    pub line: Option<u64>,
    pub error: Option<String>,
    /// As a JSON list.
    pub can_connect: &'static str,
    pub position: Option<NamedPosition>,
    pub legal_moves: Option<Vec<String>>,
}

impl<'a> ReplayRow<'a> {
    /// The row for game `number` of a file, without the keys that are not always there.
    pub fn new(game: &Replayed, board: &RecordBoard, file: &'a str, number: u64) -> Self {
        let is_valid = game.error.is_none();
        let can_connect = match board.can_connect() {
            [true, true] => r#"["first","second"]"#,
            [true, false] => r#"["first"]"#,
            [false, true] => r#"["second"]"#,
            [false, false] => "[]",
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
            can_connect: if is_valid { can_connect } else { "[]" },
            position: None,
            legal_moves: None,
        }
    }

    /// Appends a line of JSON. `serde_json` looks for escapes in every key and name, which would
    /// take as long as replaying the game, so it gets only the values that may need them.
    pub fn write(&self, text: &mut Vec<u8>) {
        let mut digits = [itoa::Buffer::new(); 6];
        let [game, moves, links, width, height, line] = &mut digits;
        let quote = if self.winner.is_some() { "\"" } else { "" };
        #[rustfmt::skip]
        let parts = [
            "{\"file\":", self.file,
            ",\"game\":", game.format(self.game),
            ",\"result\":\"", self.result,
            "\",\"winner\":", quote, self.winner.unwrap_or("null"), quote,
            ",\"moves\":", moves.format(self.moves),
            ",\"links\":", self.links.map_or("null", |count| links.format(count)),
            ",\"width\":", width.format(self.width),
            ",\"height\":", height.format(self.height),
            ",\"own_links\":\"", self.own_links, "\"",
        ];
        parts.iter().for_each(|part| text.extend_from_slice(part.as_bytes()));
        if let Some(number) = self.line {
            text.extend_from_slice(b",\"line\":");
            text.extend_from_slice(line.format(number).as_bytes());
        }
        write_optional(text, ",\"error\":", &self.error);
        text.extend_from_slice(b",\"can_connect\":");
        text.extend_from_slice(self.can_connect.as_bytes());
        write_optional(text, ",\"position\":", &self.position);
        write_optional(text, ",\"legal_moves\":", &self.legal_moves);
        text.extend_from_slice(b"}\n");
    }

    pub fn add_position(&mut self, game: &Replayed, board: &Board) {
        self.position = Some(NamedPosition::of(board, game.first_joins_sides));
        let holes = board.legal_moves().filter(|_| game.has_result(RecordResult::Unfinished));
        self.legal_moves =
            Some(holes.map(|hole| Square::of(hole, game.first_joins_sides).to_string()).collect());
    }
}

fn write_optional(text: &mut Vec<u8>, key: &str, value: &Option<impl Serialize>) {
    if let Some(value) = value {
        text.extend_from_slice(key.as_bytes());
        serde_json::to_writer(text, value).expect("memory takes any write");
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
