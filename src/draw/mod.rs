//! Pictures of a game, for the terminal and as SVG, and the verdict in words.

mod reason;
mod scene;
pub mod svg;
mod terminal;

pub use scene::Scene;
