//! Seeded cases within the contest's limits, aimed at its traps. They must never change.

use crate::engine::rng::StableRng;
use crate::problems::three_battles::ThreeBattles;
use crate::tools::problems::rows::generate::{any_scale, draw_until, with_parity};

/// The traps take turns by index.
pub fn case(seed: u64, index: u64) -> ThreeBattles {
    const BILLION: u64 = 1_000_000_000;
    let rng = &mut StableRng::new(seed, index);
    let trap = index % 10;
    let draw = |rng: &mut StableRng| {
        let mut cells =
            [any_scale(rng, 1, BILLION), any_scale(rng, 1, BILLION), any_scale(rng, 1, 1000)];
        let a = any_scale(rng, 2, BILLION);
        let b = with_parity(any_scale(rng, 2, BILLION), index % 2 == 1, BILLION);
        let mut c = any_scale(rng, 1, 1000);
        let mut d = any_scale(rng, 1, 1000);
        match trap {
            // With an even b, this pile has the Grundy value 2.
            0 if b < BILLION => cells[1] = (b + 1) * rng.between(1, BILLION / (b + 1)),
            1 | 2 => d = c,
            3 | 4 => (c, d) = (c.max(d).max(2), c.min(d).min(c.max(d).max(2) - 1)),
            5 => cells[rng.below(3)] = 1,
            _ => {}
        }
        ThreeBattles { cells, a, b, c, d }
    };
    // A lost case says most when only one battle is lost.
    let lost_battles = usize::from(trap == 5 || trap != 0 && rng.percent(50));
    let has_value_two = |case: &ThreeBattles| case.battles()[2].0.grundy(case.cells[2] - 1) == 2;
    draw_until(rng, draw, |case| {
        case.battles().iter().filter(|(game, pile)| game.grundy(*pile) == 0).count() == lost_battles
            && (trap != 6 || has_value_two(case))
    })
}
