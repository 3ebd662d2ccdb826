//! Pictures of a game, for the terminal and as SVG, and the verdict in words.

mod picture;
mod reason;
mod scene;
pub mod svg;
mod terminal;

pub use picture::Picture;
pub use scene::{Scene, rules_of};
