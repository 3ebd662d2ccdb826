//! Judges Twixt games in bulk: given a list of moves, did the last one win?
//!
//! - [`Board`] plays one game. It has bitboards, legal moves, undo and a hash, for programs that search.
//! - [`Judge`] judges a slice of [`Game`]s or a suite's text, finds the outcomes of many move lists
//!   and runs random playouts, all on every core.
//! - [`Generator`] makes legal games from a seed.
//! - [`Board::find_failure`] fuzzes another engine against this one, and shrinks what it finds.
//!
//! ```
//! use twixt_judge::{Generator, Judge};
//!
//! let generator = Generator::new(1);
//! let (games, answers): (Vec<_>, Vec<_>) = (0..1000).map(|index| generator.game(index)).unzip();
//!
//! let verdicts: Result<Vec<bool>, _> = Judge::new().games(&games).into_iter().collect();
//! assert_eq!(verdicts?, answers);
//! # Ok::<(), twixt_judge::IllegalGame>(())
//! ```
//!
//! A move is checked without any geometry. Each hole has a byte with a bit for each of its eight
//! links, and only nine links can cross a new one. So the test for a crossing is four of those
//! bytes against four precomputed masks: see [`Board::is_blocked`]. `src/game/crossing.rs` has a
//! picture. In bulk, the same table serves dozens of games at once, with a hole in each bit of a vector.
//!
//! | feature | adds |
//! | --- | --- |
//! | `cli`, the default | The `twixt` command. A library user can turn it off |
//! | `compression` | gzip and zstd, in [`Judge::suite`] and `read_records`. It needs a C compiler |
//! | `records` | `read_records`, for the records of real games |
//! | `tools` | What the command is built from. It adds nothing to the supported API |
//! | `arbitrary` | That crate's trait, for [`Game`] and [`Board`] |

#![cfg_attr(not(feature = "internals"), deny(missing_docs))]
// The core has a few functions that only the command calls. The default build for Unix has every
// caller, so that is where unused code is found.
#![cfg_attr(not(all(feature = "cli", unix)), allow(dead_code, unused_imports))]

mod common;
mod draw;
mod engine;
mod game;
mod generate;
mod judge;
mod problems;
mod suite;

/// The `twixt` command. It is public only so that `main.rs` can call it, and is not supported.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "records")]
mod records;
#[cfg(feature = "tools")]
mod tools;

pub use draw::Picture;
pub use engine::Engine;
pub use game::{
    BlockedLink, Board, BoardSizeError, Game, Hole, HoleSet, Holes, IllegalGame, IllegalMove, Link,
    Move, NotAContestGame, Outcome, OwnLinks, ParseBoardError, ParseHoleError, ParseMoveError,
    Player, SwapKind,
};
pub use generate::{Generator, ParseShapeError, Shape, SizeRangeError};
pub use judge::error::{SuiteError, SuiteErrorKind};
pub use judge::{Judge, Summary, Tally, UnknownProblem};
pub use problems::connect::text::ParseGameError;
#[cfg(feature = "records")]
pub use records::{
    GameRecord, RecordError, RecordFormat, RecordOptions, RecordResult, read_records,
};

/// For this package's own tests, benchmarks and fuzz targets. It may change at any time.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    open!(common, draw, engine, game, generate, problems, suite);
    #[cfg(feature = "tools")]
    open!(records, tools);
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;
