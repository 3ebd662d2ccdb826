//! Finds the games with a misplaced peg: off the board, on another peg or in the opponent's endzone.

use fearless_simd::Simd;

use super::layout::Layout;
use super::planes::{Plane, in_any_row};
use super::survey::Survey;
use crate::engine::batch::IndexedGame;

/// A plane that has some column set in the lane of each such game.
#[inline(always)]
pub fn misplaced<S: Simd, V: Plane<S>>(
    simd: S,
    layout: &Layout<V>,
    survey: &Survey<V>,
    picks: &[IndexedGame],
) -> V {
    let Survey { pegs, black, white, .. } = survey;
    let in_near_endzones = white[0] | in_any_row(simd, black) & layout.first_columns;
    let [white_in_blacks, black_in_whites] = layout.in_far_endzones(simd, [white, black], [0, 0]);
    let mut found = in_near_endzones | white_in_blacks | black_in_whites;

    let mut peg_counts = V::splat(simd, 0);
    for row in pegs.iter() {
        peg_counts += row.count_ones();
    }
    // No game can have more pegs than moves. So if the total is right, each game's count is.
    if peg_counts.reduce_sum() != layout.total_moves {
        for (index, pick) in picks.iter().enumerate() {
            let lane = layout.lane(index);
            let count: u32 = pegs.iter().map(|row| layout.bits(row, lane).count_ones()).sum();
            found[lane.word] |= u64::from(count != u32::from(pick.game.moves)) << lane.first_column;
        }
    }
    found
}
