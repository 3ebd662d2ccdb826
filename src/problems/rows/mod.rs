//! Two impartial games, both reduced to the subtraction game. No text input, files or threads.

pub mod generate;
pub mod reader;

use std::ops::RangeInclusive;

use crate::simd::SimdLevel;

/// How many cases can be judged side by side.
pub const TOGETHER: usize = 4;

/// One of the numbers that make up a case.
pub struct Field {
    pub name: &'static str,
    pub contest: RangeInclusive<u64>,
    /// The largest value that can be judged. The least is 1.
    pub most: u64,
}

/// Why a case cannot be judged, and the index of the field to blame.
pub type Objection = (usize, String);

/// A case of a problem whose input is a count and then that many rows of numbers.
pub trait Puzzle: Copy + Send + Sync + std::fmt::Debug + 'static {
    const FIELDS: &[Field];
    /// The contest's limit on the count.
    const CONTEST_CASES: usize;
    /// What [`Self::cost`] counts.
    const UNIT: &str;

    /// `values` has one for each field.
    fn from_values(values: &[u64]) -> Self;
    fn values(&self) -> Vec<u64>;

    /// A limit on several fields together, the contest's or the judge's. `values` may stop short.
    fn joint_objection(_values: &[u64], _in_contest: bool) -> Option<Objection> {
        None
    }

    /// The first thing wrong with a case, or with the start of one.
    #[inline]
    fn objection(values: &[u64]) -> Option<Objection> {
        let fits = |(value, field): (&u64, &Field)| (1..=field.most).contains(value);
        let good = values.iter().zip(Self::FIELDS).take_while(|&pair| fits(pair)).count();
        Self::joint_objection(&values[..good], false).or_else(|| {
            let (value, Field { name, most, .. }) = (*values.get(good)?, &Self::FIELDS[good]);
            let limit = if value == 0 { "positive".to_owned() } else { format!("at most {most}") };
            Some((good, format!("{name} = {value}, but {name} must be {limit}")))
        })
    }

    /// Everything about a case that is outside the contest's limits.
    fn contest_objections(values: &[u64]) -> Vec<Objection> {
        let outside = values
            .iter()
            .zip(Self::FIELDS)
            .enumerate()
            .filter(|(_, (value, field))| !field.contest.contains(value));
        let describe = |(index, (value, Field { name, contest, .. })): (usize, (&u64, &Field))| {
            (
                index,
                format!(
                    "{name} = {value}, but {name} must be from {} to {}",
                    contest.start(),
                    contest.end()
                ),
            )
        };
        outside.map(describe).chain(Self::joint_objection(values, true)).collect()
    }

    fn cost(&self) -> u64;

    /// For a case with no [`Self::objection`], as are the methods below.
    fn first_player_wins(&self) -> bool;

    /// Cases of like cost, which may be quicker together.
    fn first_player_wins_each(cases: [Self; TOGETHER], _simd: SimdLevel) -> [bool; TOGETHER] {
        cases.map(|case| case.first_player_wins())
    }

    /// By searching the game tree, or `None` if that has over [`reference::MAX_POSITIONS`].
    fn search(&self) -> Option<bool>;

    /// The Grundy values and, for a won game, a winning first move.
    fn explain(&self) -> String;
}
