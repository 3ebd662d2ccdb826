//! The limits on the numbers that make up a case.

use std::ops::RangeInclusive;

use thiserror::Error;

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
