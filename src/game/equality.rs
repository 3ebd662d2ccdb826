//! When two boards hold the same position, and a hash to match.

use std::hash::{Hash, Hasher};

use super::Board;

/// A bijection in which every input bit affects every output bit. Seeded games depend on it.
pub const fn scramble(value: u64) -> u64 {
    let value = (value ^ value >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    let value = (value ^ value >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    value ^ value >> 32
}

impl Board {
    /// A hash of all that `==` compares, links included, for tables of positions. It costs about a
    /// nanosecond a peg. Its value may change between releases, so do not store it.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let one = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2)]))?;
    /// let other = Board::try_from(&Game::new(4, [(4, 2), (2, 4), (0, 2)]))?;
    /// assert_eq!(one.position_hash(), other.position_hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn position_hash(&self) -> u64 {
        let key =
            |bytes: [u8; 4], part: u64| scramble(u64::from(u32::from_le_bytes(bytes)) | part << 32);
        let first_owner = usize::from(self.is_swapped());
        let pegs =
            self.moves().iter().zip(first_owner..).map(|(&hole, turn)| {
                key([hole.x, hole.y, self.links_at(hole).0, turn as u8 % 2], 1)
            });
        pegs.fold(
            key([self.width(), self.height(), self.own_links() as u8, self.to_move() as u8], 2),
            |hash, peg| hash ^ peg,
        )
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        let setting = |board: &Self| {
            (board.width(), board.height(), board.own_links(), board.to_move(), board.moves().len())
        };
        let contents = |board: &Self, hole| (board.peg(hole), board.links_at(hole));
        setting(self) == setting(other)
            && self.moves().iter().all(|&hole| contents(self, hole) == contents(other, hole))
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.position_hash());
    }
}
