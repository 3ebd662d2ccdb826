//! The ways of making a seeded game, a file each, and the routes, schedules and filler that they share.

pub mod dense;
pub mod filler;
pub mod for_tools;
pub mod planned;
pub mod planned_links;
pub mod planted;
pub mod playout;
pub mod route;
pub mod schedule;
pub mod tangle;
