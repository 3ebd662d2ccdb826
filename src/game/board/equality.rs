//! When two boards hold the same position, and a hash to match.
//!
//! This is Zobrist-style hashing: each peg and each link has a key, and a position has the sum of its
//! keys, which `play` and `undo` keep up to date. A move makes up to eight links, and a loop over
//! them could not be predicted. So a key is a product, of a factor for the kind of piece and one for
//! its place, with odd constants A and B and wrapping arithmetic:
//!
//! ```text
//! a peg at (x, y)               A^x * B^y * PEG[owner]
//! a link forward from (x, y)    A^x * B^y * LINK[direction]
//! ```
//!
//! Seen from its other end, the link from (0, 0) to (1, 2) is `A * B^2 * (LINK[0] / (A * B^2))`. So
//! all the links of a new peg share that peg's `A^x * B^y`, and the sum of their other factors is one
//! lookup by their directions. The tables multiply every link's factor by `A^2 * B^2`, which clears
//! those divisions.

use std::hash::{Hash, Hasher};

use crate::game::{Board, Direction, Directions, Hole, MAX_SIDE, Offset, Player};

/// A bijection in which every input bit affects every output bit. Seeded games depend on it.
pub const fn scramble(value: u64) -> u64 {
    let value = (value ^ value >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    let value = (value ^ value >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    value ^ value >> 32
}

/// These are 3 and 5 modulo 8, which gives their powers the longest cycle that there is.
const A: u64 = scramble(1) << 3 | 3;
const B: u64 = scramble(2) << 3 | 5;
const PEG_FACTORS: [u64; 2] = [scramble(3) | 1, scramble(4) | 1];

/// The powers of A, and those of B.
static POWERS: [[u64; MAX_SIDE as usize]; 2] = {
    let mut table = [[0; _]; 2];
    let mut line = 0;
    while line < MAX_SIDE as usize {
        table[0][line] = A.wrapping_pow(line as u32);
        table[1][line] = B.wrapping_pow(line as u32);
        line += 1;
    }
    table
};

/// For each set of directions, the sum of its links' factors.
static LINK_FACTORS: [u64; 256] = {
    let mut table = [0u64; 256];
    let mut links = 1usize;
    while links < 256 {
        let direction = Direction::from_index(links.trailing_zeros() as usize);
        let start = if direction.offset().is_forward() { Offset::ZERO } else { direction.offset() };
        let place =
            A.wrapping_pow((start.x + 2) as u32).wrapping_mul(B.wrapping_pow((start.y + 2) as u32));
        let kind = scramble(5 + direction.index() as u64 % 4) | 1;
        table[links] = table[links & (links - 1)].wrapping_add(place.wrapping_mul(kind));
        links += 1;
    }
    table
};

/// The sum of the keys of some links that leave `hole`, and of a peg there if `peg` names its owner.
#[inline(always)]
pub(super) fn key(hole: Hole, peg: Option<Player>, links: Directions) -> u64 {
    let [x, y] = [hole.x, hole.y].map(|line| usize::from(line % MAX_SIDE));
    let pieces = LINK_FACTORS[usize::from(links.0)]
        .wrapping_add(peg.map_or(0, |owner| PEG_FACTORS[owner as usize]));
    POWERS[0][x].wrapping_mul(POWERS[1][y]).wrapping_mul(pieces)
}

impl Board {
    /// A hash of all that `==` compares, links included, for tables of positions. Each move keeps it
    /// up to date, so it costs the same in any position. Its value may change between releases, so do not store it.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let one = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2)]))?;
    /// let other = Board::try_from(&Game::new(4, [(4, 2), (2, 4), (0, 2)]))?;
    /// assert_eq!(one.position_hash(), other.position_hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn position_hash(&self) -> u64 {
        let setting = [self.width(), self.height(), self.own_links() as u8, self.to_move() as u8];
        scramble(self.key_sum ^ scramble(u32::from_le_bytes(setting).into()))
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        let setting =
            |board: &Self| (board.width(), board.height(), board.own_links(), board.to_move());
        setting(self) == setting(other)
            && self.pegs == other.pegs
            && self.moves().iter().all(|&hole| self.links_at(hole) == other.links_at(hole))
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.position_hash());
    }
}
