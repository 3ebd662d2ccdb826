//! Judges Twixt games in bulk.
#![allow(missing_docs)]

pub mod engine;
pub mod game;
pub mod simd;
pub use game::{Board, Hole, IllegalMove, OwnLinks, Player};
