//! Compares an engine's reply with the right one, and says in words how they differ.

use std::collections::BTreeSet;

use super::protocol::{Name, Pieces, Reply, ReplyPosition};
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

/// For each of [`KEYS`] that the reply has, a sentence about each difference.
pub fn compare(board: &Board, given: Reply) -> [Option<Vec<String>>; KEYS.len()] {
    let right = Reply::of(board);
    let ReplyPosition { first, second } = given.position.unwrap_or_default();
    let [[first_pegs, first_links], [second_pegs, second_links]] =
        [compare_pieces(board, Player::Black, first), compare_pieces(board, Player::White, second)];
    [
        first_pegs,
        second_pegs,
        first_links,
        second_links,
        compare_value("links", given.links, right.links),
        compare_value("winner", given.winner, right.winner),
        compare_value("result", given.result, right.result),
        given.legal_moves.map(|holes| compare_legal_moves(board, &holes)),
    ]
}

fn compare_value<T: serde::Serialize>(
    key: &str,
    given: Option<T>,
    right: Option<T>,
) -> Option<Vec<String>> {
    let [given, right] = [given?, right?].map(|value| serde_json::json!(value));
    let sentence = format!("the engine gives `{key}` as {given}, and it is {right}");
    Some(Vec::from_iter((given != right).then_some(sentence)))
}

fn compare_pieces(board: &Board, player: Player, given: Pieces) -> [Option<Vec<String>>; 2] {
    let owner = ["the first player", "the second player"][player as usize];
    let is_own = |hole: Hole| board.peg(hole) == Some(player);
    let pegs = given.pegs.map(|pegs| {
        let right = board.moves().iter().copied().filter(|&hole| is_own(hole));
        describe(pegs.iter().map(|name| name.0), right, |hole, difference| match difference {
            Difference::Extra => {
                format!("the engine has a peg for {owner} at {}, which is not there", hole.name())
            }
            Difference::Missing => format!("the engine lacks {owner}'s peg at {}", hole.name()),
            Difference::Repeated => format!("the engine lists the peg at {} twice", hole.name()),
        })
    });
    let links = given.links.map(|links| {
        let given = links.iter().map(|&[Name(one), Name(other)]| [one.min(other), one.max(other)]);
        let right = board.links().map(Link::ends).filter(|ends| is_own(ends[0]));
        describe(given, right, |ends, difference| {
            let link = link_name(ends);
            match difference {
                Difference::Extra => {
                    format!("the engine links {link}, {}", why_unlinked(board, ends, owner, is_own))
                }
                Difference::Missing => {
                    format!("the engine does not link {link}, which nothing blocks")
                }
                Difference::Repeated => format!("the engine lists the link {link} twice"),
            }
        })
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

fn compare_legal_moves(board: &Board, given: &[Name]) -> Vec<String> {
    describe(given.iter().map(|name| name.0), board.legal_moves(), |hole, difference| {
        let name = hole.name();
        let objection = match difference {
            Difference::Missing => {
                return format!("the engine does not allow {name}, which is open");
            }
            Difference::Repeated => return format!("the engine lists the move {name} twice"),
            _ if !board.contains(hole) => "it is off the board",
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
