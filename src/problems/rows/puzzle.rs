use super::fields::{BadField, Field, FieldFault};
use crate::engine::simd::SimdLevel;

/// How many cases can be judged side by side.
pub const TOGETHER: usize = 4;

/// One row of the input. The methods that take a case may assume that it has no [`BadField`].
pub trait Puzzle: Copy + PartialEq + Send + Sync + 'static {
    const FIELDS: &[Field];

    /// `values` has one for each field.
    fn from_values(values: &[u64]) -> Self;

    fn first_player_wins(&self) -> bool;

    /// By searching the game tree, or `None` if it is too large.
    fn search(&self) -> Option<bool>;

    /// A limit on several fields together, the contest's or the judge's. `values` may stop short.
    fn joint_limit(_values: &[u64], _in_contest: bool) -> Option<BadField> {
        None
    }

    fn cost(&self) -> u64 {
        1
    }

    /// Judges cases of like cost, which may be quicker together.
    fn first_player_wins_each(cases: [Self; TOGETHER], _simd: SimdLevel) -> [bool; TOGETHER] {
        cases.map(|case| case.first_player_wins())
    }
}

impl BadField {
    /// The first thing that stops a case being judged. `values` may be only the start of the case.
    #[inline]
    pub fn first<G: Puzzle>(values: &[u64]) -> Option<Self> {
        let fits = |&(value, field): &(&u64, &Field)| (1..=field.most).contains(value);
        let index = values.iter().zip(G::FIELDS).take_while(fits).count();
        G::joint_limit(&values[..index], false).or_else(|| {
            let value = *values.get(index)?;
            let &Field { name, most, .. } = &G::FIELDS[index];
            let too_large = FieldFault::TooLarge { name, value, most };
            Some(Self { index, fault: if value == 0 { FieldFault::Zero(name) } else { too_large } })
        })
    }
}
