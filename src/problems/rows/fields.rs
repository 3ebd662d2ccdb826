//! The limits on the numbers that make up a case.

use std::ops::RangeInclusive;

use thiserror::Error;

use super::Puzzle;
use crate::problems::search::MAX_POSITIONS;

/// One of the numbers that make up a case.
pub struct Field {
    pub name: &'static str,
    pub contest: RangeInclusive<u64>,
    /// The largest value that can be judged. The least is 1.
    pub most: u64,
}

#[derive(Clone, Debug, Error)]
pub enum FieldFault {
    #[error("{0} = 0, but {0} must be positive")]
    Zero(&'static str),
    #[error("{name} = {value}, but {name} must be at most {most}")]
    TooLarge { name: &'static str, value: u64, most: u64 },
    #[error("{name} = {value}, but {name} must be from {} to {}", limits.start(), limits.end())]
    OutsideContest { name: &'static str, value: u64, limits: RangeInclusive<u64> },
    #[error("n * m = {cells}, but the grid may have at most {most} cells")]
    TooManyCells { cells: u128, most: u64 },
    #[error(
        "the case is too large for the reference engine, which searches up to {MAX_POSITIONS} positions"
    )]
    TooLargeToSearch,
}

/// Why a case is refused, and the index of the field to blame.
pub struct BadField {
    pub index: usize,
    pub fault: FieldFault,
}

impl BadField {
    /// The first thing that stops a case being judged. `values` may be only the start of the case.
    #[inline]
    pub fn first<G: Puzzle>(values: &[u64]) -> Option<Self> {
        let fits = |&(value, field): &(&u64, &Field)| (1..=field.most).contains(value);
        let index = values.iter().zip(G::FIELDS).take_while(fits).count();
        G::joint_limit(&values[..index], false).or_else(|| {
            let (value, &Field { name, most, .. }) = (*values.get(index)?, &G::FIELDS[index]);
            let too_large = FieldFault::TooLarge { name, value, most };
            Some(Self { index, fault: if value == 0 { FieldFault::Zero(name) } else { too_large } })
        })
    }

    /// Everything about a case that is outside the contest's limits.
    pub fn outside_contest<G: Puzzle>(values: &[u64]) -> impl Iterator<Item = Self> {
        let outside = |(index, (&value, Field { name, contest, .. })): (usize, (&u64, &Field))| {
            let fault = FieldFault::OutsideContest { name, value, limits: contest.clone() };
            (!contest.contains(&value)).then_some(Self { index, fault })
        };
        values
            .iter()
            .zip(G::FIELDS)
            .enumerate()
            .filter_map(outside)
            .chain(G::joint_limit(values, true))
    }
}
