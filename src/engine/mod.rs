//! From moves to verdicts, in three ways that always agree.

mod batch;
pub mod lanes;
mod opening;
mod outcomes;
mod playouts;
mod query;
pub mod reference;
pub mod rng;
mod runner;
pub mod simd;
pub mod verdict;

pub use batch::{Batch, PackedGames, Span};
pub use opening::Opening;
pub use outcomes::outcomes_by_undoing;
pub use playouts::{Playouts, random_games};
pub use query::{Win, WinQuery};
pub use runner::EngineRunner;

/// A way of judging. For Twixt, all give the same verdicts and the same errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// `Lanes` or `Bitboard`, whichever is faster for the games at hand.
    #[default]
    Auto,
    /// Plain geometry: slow, and obviously right.
    Reference,
    /// A [`Board`](crate::Board), move by move.
    Bitboard,
    /// Dozens of games at once, side by side in the bits of a SIMD vector.
    Lanes,
}

/// Every engine, with its name on the command line.
pub const ENGINES: [(&str, Engine); 4] = [
    ("auto", Engine::Auto),
    ("reference", Engine::Reference),
    ("bitboard", Engine::Bitboard),
    ("lanes", Engine::Lanes),
];
