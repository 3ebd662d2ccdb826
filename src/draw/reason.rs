//! Why a player is not connected.

use std::collections::{HashMap, VecDeque};

use crate::game::{BlockedLink, Board, Hole, HoleSet, Player};

/// The reason as a clause, and the fewest refused links that would have joined the endzones.
/// `refusal` puts one of the `blocked` links into words.
pub fn why_not_connected(
    board: &Board,
    blocked: &[BlockedLink],
    player: Player,
    refusal: impl Fn(BlockedLink) -> String,
) -> (String, Vec<BlockedLink>) {
    let (axis, far) = match player {
        Player::Black => ('x', board.width() - 1),
        Player::White => ('y', board.height() - 1),
    };
    let along = |hole: Hole| if player == Player::Black { hole.x } else { hole.y };

    // A search in which a made link is free and a refused one costs 1.
    let starts = board.moves().iter().filter(|&&hole| along(hole) == 0);
    let mut queue: VecDeque<(Hole, Vec<BlockedLink>)> =
        starts.map(|&hole| (hole, Vec::new())).collect();
    let mut refused_at = HashMap::<Hole, Vec<BlockedLink>>::new();
    for (end, &link) in blocked.iter().flat_map(|it| it.link.ends().map(|end| (end, it))) {
        refused_at.entry(end).or_default().push(link);
    }
    let mut seen = HoleSet::new();
    let mut furthest = None;
    while let Some((hole, refused)) = queue.pop_front() {
        if !seen.insert(hole) {
            continue;
        }
        if let (true, Some(&first)) = (along(hole) == far, refused.first()) {
            let others = match refused.len() - 1 {
                0 => String::new(),
                1 => ", and so is one more link on the way".to_owned(),
                more => format!(", and so are {more} more links on the way"),
            };
            let reason =
                format!("{player}'s pegs would join the endzones, but {}{others}", refusal(first));
            return (reason, refused);
        }
        furthest = furthest.max(refused.is_empty().then_some(along(hole)));
        for direction in board.links_at(hole) {
            queue.push_front((hole.step(direction), refused.clone()));
        }
        for &blocked in refused_at.get(&hole).into_iter().flatten() {
            queue.extend(blocked.link.ends().map(|end| (end, [&refused[..], &[blocked]].concat())));
        }
    }
    let reason = match furthest {
        None => format!("{player} has no peg at {axis} = 0"),
        Some(furthest) => format!(
            "{player}'s links from {axis} = 0 get only as far as {axis} = {furthest}, not {far}"
        ),
    };
    (reason, Vec::new())
}
