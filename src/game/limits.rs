//! The sizes of boards and games.

use std::ops::RangeInclusive;

/// The most holes along a side.
pub const MAX_SIDE: u8 = 64;
pub const MIN_SIDE: u8 = 3;

/// The values of N that can be judged.
pub const SIZES: RangeInclusive<u8> = 3..=63;
/// The contest's limits for N.
pub const CONTEST_SIZES: RangeInclusive<u8> = 4..=20;
/// The contest's limits for M, which must also be odd.
pub const CONTEST_MOVES: RangeInclusive<usize> = 5..=249;

/// The contest's limit on the datasets in a file.
pub const CONTEST_DATASETS: usize = 20;

/// All holes but the corners.
pub const fn playable_holes(size: u8) -> usize {
    ((size as usize + 1) * (size as usize + 1)).saturating_sub(4)
}
