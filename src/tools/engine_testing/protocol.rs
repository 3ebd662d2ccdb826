//! The line that an engine is given, and the line that it answers with.

use serde::{Deserialize, Deserializer, Serialize};

use crate::game::{Board, Hole, Outcome, Player};

/// Such as `5x5 c1 swap d3`, with its line feed.
pub fn game_line(board: &Board) -> String {
    let swapped = board.swapped_peg().map(|(first, _)| first.name() + " swap");
    let later = board.moves().iter().skip(swapped.is_some().into()).map(|hole| hole.name());
    let size = format!("{}x{}", board.height(), board.width());
    Vec::from_iter([size].into_iter().chain(swapped).chain(later)).join(" ").to_lowercase() + "\n"
}

/// What is true of a game's last position. An engine may leave out any key.
#[derive(Serialize, Deserialize)]
pub struct Reply {
    /// Here alone `null` is an answer, and differs from a missing key.
    #[serde(default, deserialize_with = "present")]
    pub winner: Option<Option<Side>>,
    pub result: Option<ReplyResult>,
    pub links: Option<usize>,
    pub position: Option<ReplyPosition>,
    pub legal_moves: Option<Vec<Name>>,
    /// The whole reply to a game that ends in an illegal move.
    #[serde(skip_serializing)]
    #[cfg_attr(not(unix), expect(dead_code, reason = "only `stress` reads replies"))]
    pub illegal: Option<bool>,
}

fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Option<Side>>, D::Error> {
    Option::deserialize(value).map(Some)
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    First,
    Second,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReplyResult {
    Connected,
    Drawn,
    Unfinished,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReplyPosition {
    pub first: Pieces,
    pub second: Pieces,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Pieces {
    pub pegs: Option<Vec<Name>>,
    pub links: Option<Vec<[Name; 2]>>,
}

/// A hole, which JSON has by its name.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Name(pub Hole);

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.0.name().to_lowercase()
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        // The protocol has names alone, and not the pairs of coordinates that a hole also parses from.
        let text = if name.starts_with('(') { "" } else { &name };
        text.parse().map(Self).map_err(|error| format!("`{name:.20}` is no hole: {error}"))
    }
}

impl Reply {
    /// The right reply, with every key.
    pub fn of(board: &Board) -> Self {
        let [first, second] = [Player::Black, Player::White].map(|player| {
            let is_own = |hole: Hole| board.peg(hole) == Some(player);
            let pegs = board.moves().iter().copied().filter(|&hole| is_own(hole));
            let links = board.links().map(|link| link.ends()).filter(|ends| is_own(ends[0]));
            Pieces {
                pegs: Some(pegs.map(Name).collect()),
                links: Some(links.map(|ends| ends.map(Name)).collect()),
            }
        });
        Self {
            winner: Some(board.winner().map(|player| [Side::First, Side::Second][player as usize])),
            result: Some(match board.outcome() {
                Outcome::Won { .. } => ReplyResult::Connected,
                Outcome::Drawn { .. } => ReplyResult::Drawn,
                Outcome::Open => ReplyResult::Unfinished,
            }),
            links: Some(board.links().count()),
            position: Some(ReplyPosition { first, second }),
            legal_moves: Some(board.legal_moves().map(Name).collect()),
            illegal: None,
        }
    }
}
