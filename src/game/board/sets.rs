//! A position as sets: its pegs, its legal moves and its links. All are read from the bitboards.

use std::ops::Range;

use crate::game::hole_set::{Holes, set_bits};
use crate::game::{Board, Direction, Directions, Hole, HoleSet, Link, Player};

/// For each set of forward directions, the step of each member, and how many members it has.
///
/// A link is packed as the bytes `[x, y, end_x, end_y]` of a word. Adding the step `[0, 0, 2, -1]` to
/// `[5, 7, 5, 7]` gives `[5, 7, 7, 6]`, the link from (5, 7) to (7, 6). Only the last byte can carry,
/// and its carry leaves the word.
static FORWARD_STEPS: [([u32; 4], usize); 16] = {
    let mut table = [([0; 4], 0); 16];
    let mut entry = 0;
    while entry < 16 * 4 {
        let (set, direction) = (entry / 4, Direction::from_index(entry % 4));
        if Directions(set as u8).contains(direction) {
            let (steps, length) = &mut table[set];
            let offset = direction.offset();
            steps[*length] = u32::from_le_bytes([0, 0, offset.x as u8, offset.y as u8]);
            *length += 1;
        }
        entry += 1;
    }
    table
};

impl Board {
    /// The holes that have `player`'s pegs.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::try_from(&Game::new(4, [(4, 2), (2, 4), (0, 2)]))?;
    /// assert!(board.pegs(Player::Black).iter().eq([Hole::new(0, 2), Hole::new(4, 2)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn pegs(&self, player: Player) -> &HoleSet {
        &self.pegs[player as usize]
    }

    /// The holes that the player to move may take. There are none once the game is over.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::try_from(&Game::new(4, [(2, 2)]))?;
    /// assert_eq!(board.legal_holes().len(), 14);
    /// assert!(!board.legal_holes().contains(Hole::new(2, 2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn legal_holes(&self) -> HoleSet {
        if self.winner().is_some() {
            HoleSet::default()
        } else {
            self.holes_open_to(self.to_move())
        }
    }

    /// The rows in which `player` may ever play, and the holes of each.
    #[inline(always)]
    fn playable_rows(&self, player: Player) -> (Range<usize>, u64) {
        let width = usize::from(self.width());
        let whole_row = u64::MAX >> (64 - self.height());
        match player {
            Player::Black => (0..width, whole_row >> 1 & !1),
            Player::White => (1..width - 1, whole_row),
        }
    }

    /// The first empty hole for the player to move, going on in sorted order from one that they may
    /// ever play, and then round from the start.
    #[inline]
    pub(crate) fn legal_move_from(&self, wanted: Hole) -> Option<Hole> {
        let (rows, playable) = self.playable_rows(self.to_move());
        let [black, white] = self.pegs.each_ref().map(HoleSet::rows);
        let first_in = |x: usize, holes: u64| {
            Some(Hole::new(x as u8, set_bits(holes & !(black[x] | white[x])).next()?))
        };
        let x = usize::from(wanted.x);
        first_in(x, playable & u64::MAX << wanted.y)
            .or_else(|| (x + 1..rows.end).chain(rows).find_map(|x| first_in(x, playable)))
    }

    /// The empty holes outside the endzones of `player`'s opponent.
    #[inline(always)]
    pub(crate) fn holes_open_to(&self, player: Player) -> HoleSet {
        let (rows, playable) = self.playable_rows(player);
        let [black, white] = self.pegs.each_ref().map(|pegs| &pegs.rows()[rows.clone()]);
        let mut open = HoleSet::default();
        for (row, (black, white)) in open.rows_mut()[rows].iter_mut().zip(black.iter().zip(white)) {
            *row = playable & !(black | white);
        }
        open
    }

    /// The holes that the player to move may take, in sorted order. There are none once the game is
    /// over. The iterator does not borrow the board, so moves can be played and undone meanwhile.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks};
    ///
    /// let mut board = Board::new(4, 4, OwnLinks::Block)?;
    /// let mut two_move_games = 0;
    /// for hole in board.legal_moves() {
    ///     board.play(hole)?;
    ///     two_move_games += board.legal_moves().len();
    ///     board.undo();
    /// }
    /// assert_eq!(two_move_games, 60);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn legal_moves(&self) -> impl ExactSizeIterator<Item = Hole> + Clone + use<> {
        Holes::of_first_rows(self.legal_holes(), self.width())
    }

    /// The holes that the peg in `hole` is linked to. There are none if it has no peg.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2)]))?;
    /// assert!(board.linked_to(Hole::new(3, 2)).eq([Hole::new(2, 4)]));
    /// assert_eq!(board.linked_to(Hole::new(0, 2)).count(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn linked_to(&self, hole: Hole) -> impl Iterator<Item = Hole> + Clone + use<> {
        let links = if self.contains(hole) { self.links_at(hole) } else { Directions(0) };
        links.map(move |direction| hole.step(direction))
    }

    /// Both players' links: Black's and then White's, each in the order of their first ends.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2)]))?;
    /// let links: Vec<String> = board.links().map(|link| link.to_string()).collect();
    /// assert_eq!(links, ["(2, 4)-(3, 2)"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn links(&self) -> impl Iterator<Item = Link> {
        // How many links leave a peg cannot be predicted. So four are always written, in one vector,
        // and the count moves past only those that exist.
        let mut links = vec![0; 4 * self.moves().len()];
        let mut count = 0;
        for pegs in &self.pegs {
            for (x, &row) in (0..self.width()).zip(pegs.rows()) {
                for y in set_bits(row) {
                    let made = self.links_at(Hole::new(x, y)).0 & Directions::FORWARD.0;
                    let (steps, length) = &FORWARD_STEPS[usize::from(made)];
                    let start = u32::from_le_bytes([x, y, x, y]);
                    let ends = steps.map(|step| start.wrapping_add(step));
                    links[count..][..4].copy_from_slice(&ends);
                    count += length;
                }
            }
        }
        links.truncate(count);
        links.into_iter().map(|link| {
            let [x, y, end_x, end_y] = link.to_le_bytes();
            Link::forward(Hole::new(x, y), Hole::new(end_x, end_y))
        })
    }
}
