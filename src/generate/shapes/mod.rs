//! The ways of making a seeded game, a file each, and the routes, schedules and filler that they share.

pub mod crowded;
pub mod dense;
mod filler;
pub mod move_by_move;
pub mod planted;
pub mod playout;
pub mod reserved_links;
pub(super) mod route;
mod schedule;
pub mod tangle;
