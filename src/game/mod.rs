//! The rules of Twixt. No text, files or threads.

mod board;
mod cells;
pub mod crossing;
mod direction;
#[cfg(feature = "records")]
pub mod edit;
mod from_bytes;
#[expect(clippy::module_inception, reason = "a file is named after its type")]
mod game;
mod hole;
mod illegal;
mod link;
mod peg_set;
mod planned_links;
mod player;
mod search;
pub mod simplify;
mod square;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use board::Placement;
pub use board::{Board, BoardSizeError, MAX_SIDE, OwnLinks};
pub use direction::{Direction, Directions, Offset};
#[cfg(feature = "tools")]
pub use game::CONTEST_DATASETS;
pub use game::{CONTEST_MOVES, CONTEST_SIZES, Game, NotAContestGame, SIZES, playable_holes};
pub use hole::Hole;
pub use illegal::{IllegalGame, IllegalMove};
pub use link::{BlockedLink, Link};
pub use peg_set::PegSet;
pub use planned_links::PlannedLinks;
pub use player::Player;
pub use search::Outcome;
pub use square::{Square, column_name};
