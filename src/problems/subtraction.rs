//! The subtraction game with two moves: players take `low` or `high` from a pile by turns, and
//! whoever cannot loses.
//!
//! A pile's Grundy value is the least one that no move leads to. It is 0 exactly when the player to
//! move loses, and several games played side by side have the XOR of their values.

#[derive(Clone, Copy, Debug)]
pub struct Subtraction {
    low: u64,
    high: u64,
}

impl Subtraction {
    /// Both steps are positive. They may come in either order, and be equal.
    pub fn new(step: u64, other_step: u64) -> Self {
        Self { low: step.min(other_step), high: step.max(other_step) }
    }

    /// The values repeat with period `low + high`. Within a period, runs of `low` piles alternate
    /// between 0 and 1, except that from `high` on a move reaches a 0, which turns each 0 into a 2.
    #[inline]
    pub fn grundy(self, pile: u64) -> u8 {
        // A period past 64 bits is longer than any pile.
        let rest = self.low.checked_add(self.high).map_or(pile, |period| pile % period);
        let is_odd_run = rest / self.low % 2 == 1;
        if is_odd_run { 1 } else { 2 * u8::from(rest >= self.high) }
    }

    /// A step that leaves a pile with this Grundy value. There is one for each value below the pile's.
    pub fn step_to(self, pile: u64, value: u8) -> Option<u64> {
        [self.low, self.high]
            .into_iter()
            .find(|&step| step <= pile && self.grundy(pile - step) == value)
    }
}
