//! The rules of Twixt. No text, files or threads.

mod board;
pub(crate) mod cells;
pub mod crossing;
mod direction;
#[cfg(feature = "records")]
pub mod editing;
mod equality;
#[expect(clippy::module_inception, reason = "a file is named after its type")]
mod game;
mod history;
mod hole;
mod hole_set;
mod illegal;
mod limits;
mod link;
mod outcome;
mod own_links;
mod player;
mod routes;
mod sets;
mod square;
mod swap;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use board::Placement;
pub use board::{Board, BoardSizeError};
pub use direction::{Direction, Directions, Offset};
pub use equality::scramble;
pub use game::{Game, NotAContestGame};
pub use history::{Move, ParseMoveError};
pub(crate) use hole::CELLS;
pub use hole::Hole;
pub use hole_set::HoleSet;
pub(crate) use hole_set::{DIRECTIONS_OF_PATTERN, set_bits};
pub use illegal::{IllegalGame, IllegalMove};
pub use limits::{CONTEST_DATASETS, CONTEST_MOVES, CONTEST_SIZES, MAX_SIDE, SIZES, playable_holes};
pub use link::{BlockedLink, Link};
pub use outcome::Outcome;
pub use own_links::OwnLinks;
pub use player::Player;
pub use square::{ParseHoleError, Square, column_name};
pub use swap::SwapKind;
