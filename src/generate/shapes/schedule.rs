//! How many moves a generated game may have, and when a planned peg is played.

use crate::engine::rng::StableRng;
use crate::game::{CONTEST_MOVES, CONTEST_SIZES, Player, playable_holes};

/// The largest M to generate: odd, and within the contest's limit if N is.
pub fn most_moves(size: u8) -> usize {
    let most = (playable_holes(size) - 1) | 1;
    if size <= *CONTEST_SIZES.end() { most.min(*CONTEST_MOVES.end()) } else { most }
}

/// A time before `deadline` at which `player` moves and which `is_free`: the first from a random
/// one on, going round.
pub fn free_time(
    rng: &mut StableRng,
    player: Player,
    deadline: usize,
    is_free: impl Fn(usize) -> bool,
) -> Option<usize> {
    let turns = (deadline + 1 - player as usize) / 2;
    let start = rng.below(turns);
    (start..turns)
        .chain(0..start)
        .map(|turn| 2 * turn + player as usize)
        .find(|&time| is_free(time))
}
