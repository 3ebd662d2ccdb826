//! Compares an engine's reply with the right one, and says in words how they differ.

use std::collections::BTreeSet;

use super::protocol::{Name, Pieces, Reply, ReplyPosition, ReplyResult};
use super::rounds::nobody_can_connect;
use crate::game::{Board, Hole, Link, Player};

/// What can be compared, in the order in which one fault tends to cause the next.
pub const KEYS: [&str; 8] = [
    "position.first.pegs",
    "position.second.pegs",
    "position.first.links",
    "position.second.links",
    "links",
    "winner",
    "result",
    "legal_moves",
];
/// Places in [`KEYS`].
pub const WINNER: usize = 5;
const RESULT: usize = 6;

/// Whether something holds for each of [`KEYS`].
pub type KeySet = [bool; KEYS.len()];

pub fn given_keys(reply: &Reply) -> KeySet {
    let position = reply.position.as_ref();
    [
        position.is_some_and(|position| position.first.pegs.is_some()),
        position.is_some_and(|position| position.second.pegs.is_some()),
        position.is_some_and(|position| position.first.links.is_some()),
        position.is_some_and(|position| position.second.links.is_some()),
        reply.links.is_some(),
        reply.winner.is_some(),
        reply.result.is_some(),
        reply.legal_moves.is_some(),
    ]
}

/// A sentence about each difference in the `known` keys. Many JSON libraries leave out an empty
/// value, so a known key that is missing means none: no winner, no links, no result yet.
pub fn compare(
    board: &Board,
    given: Reply,
    known: KeySet,
    allows_early_draws: bool,
) -> Vec<String> {
    let present = given_keys(&given);
    let right = Reply::of(board);
    let ReplyPosition { first, second } = given.position.unwrap_or_default();
    let [[first_pegs, first_links], [second_pegs, second_links]] =
        [compare_pieces(board, Player::Black, first), compare_pieces(board, Player::White, second)];
    let legal_moves = given.legal_moves.unwrap_or_default();
    let claims_draw = match given.result {
        Some(result) => result == ReplyResult::Drawn,
        None => legal_moves.is_empty() && !known[RESULT],
    };
    let is_drawn_early = allows_early_draws && claims_draw && nobody_can_connect(board);
    let right_result = if is_drawn_early { Some(ReplyResult::Drawn) } else { right.result };
    let sentences = [
        first_pegs,
        second_pegs,
        first_links,
        second_links,
        compare_value("links", Some(given.links.unwrap_or(0)), right.links),
        compare_value("winner", given.winner.flatten(), right.winner.flatten()),
        compare_value("result", given.result.or(Some(ReplyResult::Unfinished)), right_result),
        compare_legal_moves(board, &legal_moves, is_drawn_early),
    ];
    let mut differences = Vec::new();
    for (index, mut sentences) in
        sentences.into_iter().enumerate().filter(|&(index, _)| known[index])
    {
        if let Some(sentence) = sentences.first_mut().filter(|_| !present[index]) {
            *sentence += &format!(" (it left out `{}`, which it gives elsewhere)", KEYS[index]);
        }
        differences.extend(sentences);
    }
    differences
}

fn compare_value<T: serde::Serialize>(key: &str, given: T, right: T) -> Vec<String> {
    let [given, right] = [given, right].map(|value| serde_json::json!(value));
    if given == right {
        return Vec::new();
    }
    vec![format!("the engine gives `{key}` as {given}, and it is {right}")]
}

/// The differences in a player's pegs, and those in their links.
fn compare_pieces(board: &Board, player: Player, given: Pieces) -> [Vec<String>; 2] {
    let owner = ["the first player", "the second player"][player as usize];
    let is_own = |hole: Hole| board.peg(hole) == Some(player);
    let given_pegs = given.pegs.into_iter().flatten().map(|name| name.0);
    let right_pegs = board.moves().iter().copied().filter(|&hole| is_own(hole));
    let pegs = describe(given_pegs, right_pegs, |hole, difference| match difference {
        Difference::Extra => {
            format!("the engine has a peg for {owner} at {}, which is not there", hole.name())
        }
        Difference::Missing => format!("the engine lacks {owner}'s peg at {}", hole.name()),
        Difference::Repeated => format!("the engine lists the peg at {} twice", hole.name()),
    });
    let in_order = |[Name(one), Name(other)]: [Name; 2]| [one.min(other), one.max(other)];
    let given_links = given.links.into_iter().flatten().map(in_order);
    let right_links = board.links().map(Link::ends).filter(|ends| is_own(ends[0]));
    let links = describe(given_links, right_links, |ends, difference| {
        let link = link_name(ends);
        match difference {
            Difference::Extra => {
                format!("the engine links {link}, {}", why_unlinked(board, ends, owner, is_own))
            }
            Difference::Missing => format!("the engine does not link {link}, which nothing blocks"),
            Difference::Repeated => format!("the engine lists the link {link} twice"),
        }
    });
    [pegs, links]
}

fn why_unlinked(
    board: &Board,
    ends: [Hole; 2],
    owner: &str,
    is_own: impl Fn(Hole) -> bool,
) -> String {
    if let Some(end) = ends.into_iter().find(|&end| !is_own(end)) {
        return format!("though {owner} has no peg at {}", end.name());
    }
    match board.blocked_links().iter().find(|blocked| blocked.link.ends() == ends) {
        Some(blocked) => format!("which {} blocks", link_name(blocked.by.ends())),
        None => "which is not a knight's move".into(),
    }
}

fn link_name(ends: [Hole; 2]) -> String {
    ends.map(Hole::name).join("-")
}

fn compare_legal_moves(board: &Board, given: &[Name], is_drawn_early: bool) -> Vec<String> {
    let right = board.legal_moves().filter(|_| !is_drawn_early);
    describe(given.iter().map(|name| name.0), right, |hole, difference| {
        let name = hole.name();
        let objection = match difference {
            Difference::Missing => {
                return format!("the engine does not allow {name}, which is open");
            }
            Difference::Repeated => return format!("the engine lists the move {name} twice"),
            _ if !board.contains(hole) => "it is off the board",
            _ if is_drawn_early => "it calls the game drawn",
            _ if board.winner().is_some() => "the game is over",
            _ if board.peg(hole).is_some() => "it is taken",
            _ => "it is in a corner or the other player's border",
        };
        format!("the engine allows {name}, though {objection}")
    })
}

enum Difference {
    Extra,
    Missing,
    Repeated,
}

fn describe<T: Copy + Ord>(
    given: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
    sentence: impl Fn(T, Difference) -> String,
) -> Vec<String> {
    let right = BTreeSet::from_iter(right);
    let mut seen = BTreeSet::new();
    let repeated = BTreeSet::from_iter(given.filter(|&item| !seen.insert(item)));
    let extra = seen.difference(&right).map(|&item| sentence(item, Difference::Extra));
    let missing = right.difference(&seen).map(|&item| sentence(item, Difference::Missing));
    extra
        .chain(missing)
        .chain(repeated.into_iter().map(|item| sentence(item, Difference::Repeated)))
        .collect()
}
