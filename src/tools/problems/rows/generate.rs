//! Helpers for drawing cases. Seeded suites depend on them, so they must never change.

use crate::engine::rng::StableRng;

/// From `least` to `most`, with small values as likely as large ones.
pub fn any_scale(rng: &mut StableRng, least: u64, most: u64) -> u64 {
    let cap = rng.pick(&[8, 40, 1000, 1_000_000, most]);
    if rng.percent(5) { most } else { rng.between(least, cap.clamp(least, most)) }
}

pub fn with_parity(value: u64, is_odd: bool, most: u64) -> u64 {
    match value % 2 == u64::from(is_odd) {
        true => value,
        false if value < most => value + 1,
        false => value - 1,
    }
}

/// Draws until a case is as `wanted`, or gives up and takes the next.
pub fn draw_until<G>(
    rng: &mut StableRng,
    mut draw: impl FnMut(&mut StableRng) -> G,
    wanted: impl Fn(&G) -> bool,
) -> G {
    (0..60).map(|_| draw(rng)).find(wanted).unwrap_or_else(|| draw(rng))
}
