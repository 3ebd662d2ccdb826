use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

use crate::game::scramble;

/// Random numbers whose sequence is fixed for good: PCG's output is documented as stable, and the
/// seeding and the ranges are done here.
#[derive(Clone)]
pub struct StableRng(Pcg64Mcg);

impl StableRng {
    /// Each index has a stream of its own, so that nothing has to be generated in order.
    pub fn new(seed: u64, index: u64) -> Self {
        let high = scramble(scramble(seed ^ 0x7477_6978_7421).wrapping_add(index));
        let low = scramble(high ^ seed);
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low)))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline]
    fn scaled(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.scaled(bound as u64) as usize
    }

    /// From `least` to `most` inclusive.
    pub fn between(&mut self, least: u64, most: u64) -> u64 {
        least + self.scaled(most - least + 1)
    }

    #[inline]
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.below(index + 1)));
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_is_the_share_of_draws_that_pass() {
        let rng = &mut StableRng::new(1, 0);
        let [never, sometimes, always] =
            [0, 30, 100].map(|chance| (0..10_000).filter(|_| rng.percent(chance)).count());
        assert_eq!((never, always), (0, 10_000));
        assert!((2800..3200).contains(&sometimes), "{sometimes}");
    }

    #[test]
    fn a_range_has_both_its_ends_and_nothing_beyond() {
        let rng = &mut StableRng::new(1, 0);
        let drawn = std::collections::BTreeSet::from_iter((0..200).map(|_| rng.between(5, 8)));
        assert!(drawn.into_iter().eq(5..=8));
    }
}
