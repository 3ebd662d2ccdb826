//! Cases of the two impartial games, within the contests' limits and aimed at their traps.

use crate::problems::{Puzzle, ShootingRange, ThreeBattles};
use crate::rng::StableRng;

/// A puzzle whose cases can be generated.
pub trait Drawn: Puzzle {
    /// A case that depends only on `seed` and `index`. The traps take turns by index.
    fn generate(seed: u64, index: u64) -> Self;
}

/// From `least` to `most`, with small values as likely as large ones.
fn any_scale(rng: &mut StableRng, least: u64, most: u64) -> u64 {
    let cap = rng.pick(&[8, 40, 1000, 1_000_000, most]);
    if rng.percent(5) { most } else { rng.between(least, cap.clamp(least, most)) }
}

fn with_parity(value: u64, is_odd: bool, most: u64) -> u64 {
    match value % 2 == u64::from(is_odd) {
        true => value,
        false if value < most => value + 1,
        false => value - 1,
    }
}

/// Draws until a case is as `wanted`, or gives up and takes the next.
fn draw_until<G>(
    rng: &mut StableRng,
    mut draw: impl FnMut(&mut StableRng) -> G,
    wanted: impl Fn(&G) -> bool,
) -> G {
    (0..60).map(|_| draw(rng)).find(wanted).unwrap_or_else(|| draw(rng))
}

impl Drawn for ThreeBattles {
    fn generate(seed: u64, index: u64) -> Self {
        const BILLION: u64 = 1_000_000_000;
        let rng = &mut StableRng::new(seed, index);
        let trap = index % 10;
        let draw = |rng: &mut StableRng| {
            let mut cells =
                [any_scale(rng, 1, BILLION), any_scale(rng, 1, BILLION), any_scale(rng, 1, 1000)];
            let a = any_scale(rng, 2, BILLION);
            let b = with_parity(any_scale(rng, 2, BILLION), index % 2 == 1, BILLION);
            let (mut c, mut d) = (any_scale(rng, 1, 1000), any_scale(rng, 1, 1000));
            match trap {
                // With an even b, this pile has the Grundy value 2.
                0 if b < BILLION => cells[1] = (b + 1) * rng.between(1, BILLION / (b + 1)),
                1 | 2 => d = c,
                3 | 4 => (c, d) = (c.max(d).max(2), c.min(d).min(c.max(d).max(2) - 1)),
                5 => cells[rng.below(3)] = 1,
                _ => {}
            }
            Self { cells, a, b, c, d }
        };
        // A lost case says most when only one battle is lost.
        let lost_battles = usize::from(trap == 5 || trap != 0 && rng.percent(50));
        let has_value_two = |case: &Self| case.battles()[2].0.grundy(case.cells[2] - 1) == 2;
        draw_until(rng, draw, |case| {
            case.battles().iter().filter(|(game, pile)| game.grundy(*pile) == 0).count()
                == lost_battles
                && (trap != 6 || has_value_two(case))
        })
    }
}

impl Drawn for ShootingRange {
    fn generate(seed: u64, index: u64) -> Self {
        const MOST: u64 = 1_000_000_000_000_000_000;
        let rng = &mut StableRng::new(seed, index);
        let trap = index % 20;
        let draw = |rng: &mut StableRng| {
            let k = if trap < 12 { rng.between(1, 7) } else { any_scale(rng, 1, MOST) };
            let mut case = Self {
                k: with_parity(k, index % 2 == 1, MOST),
                rows: rng.between(1, 6),
                columns: rng.between(1, 8),
                seed: [(); 3].map(|()| any_scale(rng, 1, MOST)),
            };
            match trap {
                0 | 1 => case.rows = 1,
                2 | 3 => case.columns = 1,
                // Only with an even number of columns does it matter which end is least significant.
                4 | 5 | 6 | 12 | 13 => (case.rows, case.columns) = (1, 2 * rng.between(1, 4)),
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
        let has_value_two = |case: &Self| case.row_values().any(|value| value == 2);
        draw_until(rng, draw, |case| {
            trap >= 18
                || case.first_player_wins() == is_won
                    && (!matches!(trap, 7 | 9 | 11) || has_value_two(case))
        })
    }
}
