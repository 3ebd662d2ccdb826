//! From moves to verdicts, in three ways that always agree.

mod batch;
pub mod lanes;
pub mod lists;
pub mod reference;
mod runner;

pub use batch::{Batch, PackedGames, Span};
pub use runner::EngineRunner;

use crate::game::{OwnLinks, Player};

/// What is asked of games that may run on past a win, and under which rules.
#[derive(Clone, Copy)]
pub struct WinQuery {
    pub own_links: OwnLinks,
    /// For a rectangle: how far short of a game's N the board ends, along x and along y.
    pub shortfall: [usize; 2],
    /// Finding the winning move costs more than finding the winner.
    pub wants_times: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub winner: Player,
    /// The number of the winning move, if that was asked for.
    pub at: Option<u16>,
}

/// A way of judging. All give the same verdicts and the same errors.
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
    /// Hundreds of games at once, one in each bit of a SIMD vector.
    Lanes,
}

/// Every engine, with its name on the command line.
#[cfg(feature = "tools")]
pub const ENGINES: [(&str, Engine); 4] = [
    ("auto", Engine::Auto),
    ("reference", Engine::Reference),
    ("bitboard", Engine::Bitboard),
    ("lanes", Engine::Lanes),
];
