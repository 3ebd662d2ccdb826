//! The problems, a folder each.

pub mod connect;
pub mod rows;
pub mod search;
pub mod shooting_range;
pub mod subtraction;
pub mod three_battles;

pub use rows::{Objection, Puzzle, TOGETHER};
pub use search as reference;
pub use shooting_range::ShootingRange;
pub use three_battles::ThreeBattles;
