//! Making tests, and finding out what they miss.

pub mod audit;
pub mod cases;
pub mod package;
pub mod write;
