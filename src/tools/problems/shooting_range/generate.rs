//! Seeded cases within the contest's limits, aimed at its traps. They must never change.

use crate::engine::rng::StableRng;
use crate::problems::rows::Puzzle;
use crate::problems::shooting_range::ShootingRange;
use crate::tools::problems::rows::generate::{any_scale, draw_until, with_parity};

/// The traps take turns by index.
pub fn case(seed: u64, index: u64) -> ShootingRange {
    const MOST: u64 = 1_000_000_000_000_000_000;
    let rng = &mut StableRng::new(seed, index);
    let trap = index % 20;
    let draw = |rng: &mut StableRng| {
        let k = if trap < 12 { rng.between(1, 7) } else { any_scale(rng, 1, MOST) };
        let mut case = ShootingRange {
            k: with_parity(k, index % 2 == 1, MOST),
            rows: rng.between(1, 6),
            columns: rng.between(1, 8),
            seed: [(); 3].map(|()| any_scale(rng, 1, MOST)),
        };
        match trap {
            0 | 1 => case.rows = 1,
            2 | 3 => case.columns = 1,
            // Only with an even number of columns does it matter which end is least significant.
            4 | 5 | 6 | 12 | 13 => {
                case.rows = 1;
                case.columns = 2 * rng.between(1, 4);
            }
            18 | 19 => {
                case.rows = any_scale(rng, 1, 1_000_000);
                case.columns = any_scale(rng, 1, 1_000_000 / case.rows);
            }
            _ => {}
        }
        case
    };
    let is_won = rng.percent(50);
    // Only an odd k has rows of value 2.
    let has_value_two = |case: &ShootingRange| case.row_values().any(|value| value == 2);
    draw_until(rng, draw, |case| {
        trap >= 18
            || case.first_player_wins() == is_won
                && (!matches!(trap, 7 | 9 | 11) || has_value_two(case))
    })
}
