//! The rules of Twixt: holes, links, the crossing table and `Board`, with the names that they print as.
//! Nothing here uses files or threads.

pub(crate) mod board;
pub mod crossing;
mod direction;
#[expect(clippy::module_inception, reason = "a file is named after its type")]
mod game;
mod hole;
mod hole_set;
mod illegal;
mod limits;
mod link;
mod own_links;
mod player;
mod square;
mod swap;
#[cfg(test)]
mod tests;
pub mod text;

pub(crate) use board::Placement;
pub use board::equality::scramble;
pub use board::history::{Move, ParseMoveError};
pub use board::line::ParseBoardError;
pub use board::outcome::Outcome;
pub use board::{Board, BoardSizeError};
pub use direction::{Direction, Directions, Offset};
pub use game::{Game, NotAContestGame};
pub(crate) use hole::CELLS;
pub use hole::Hole;
pub use hole_set::HoleSet;
pub use hole_set::Holes;
pub(crate) use hole_set::{DIRECTIONS_OF_PATTERN, set_bits};
pub use illegal::{IllegalGame, IllegalMove};
pub use limits::{CONTEST_DATASETS, CONTEST_MOVES, CONTEST_SIZES, MAX_SIDE, SIZES, playable_holes};
pub use link::{BlockedLink, Link};
pub use own_links::OwnLinks;
pub use player::Player;
pub use square::{ParseHoleError, Square, column_name};
pub use swap::SwapKind;
