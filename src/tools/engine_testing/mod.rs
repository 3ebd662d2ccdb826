//! Tests for other people's engines, which docs/engines.md describes. In names, such a program is
//! an *adapter*, after the part of it that runs here, since `Engine` means one of this crate's own.
//!
//! A [`Board`](crate::Board) has an x for each row and a y for each column of the protocol, and the
//! first player is Black.

#[cfg(unix)]
pub mod differences;
pub mod games;
#[cfg(unix)]
pub mod illegal_moves;
#[cfg(unix)]
pub mod marking;
pub mod protocol;
#[cfg(unix)]
pub mod rounds;
#[cfg(unix)]
pub mod saved_games;
