//! `Board`: a position, and playing and undoing moves on it. Each file beside this one adds one thing that
//! a board can be asked.

pub mod cells;
#[cfg(feature = "records")]
pub mod editing;
pub mod equality;
pub mod history;
pub mod line;
pub mod outcome;
pub mod routes;
pub mod sets;
pub mod trace;

use thiserror::Error;

use self::cells::{Cells, Endzones, FAR, NEAR, Surroundings, endzones_if};
use self::equality::key;
use super::limits::{MAX_SIDE, MIN_SIDE};
use super::{Directions, Hole, HoleSet, IllegalMove, Link, OwnLinks, Player, SwapKind};

/// A width or height outside 3 to 64 holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("a board has {MIN_SIDE} to {MAX_SIDE} holes a side")]
#[non_exhaustive]
pub struct BoardSizeError;

/// A game in progress.
///
/// Black moves first and joins `x = 0` to `x = width - 1`; White joins `y = 0` to
/// `y = height - 1`. A new peg links to each peg of its colour a knight's move away, unless
/// another link is in the way.
///
/// A move is checked without any geometry. Each hole has a byte with a bit for each of its eight
/// links, and only nine links can cross a new one. So the test for a crossing is four of those
/// bytes against four precomputed masks: that is [`is_blocked`](Self::is_blocked).
/// [`play`](Self::play) makes the same test for all eight links of a new peg at once.
///
/// ```
/// use twixt_judge::{Board, Hole, IllegalMove, OwnLinks, Player};
///
/// let mut board = Board::new(5, 5, OwnLinks::Block)?;
/// for (x, y) in [(0, 2), (2, 4), (4, 2), (3, 2)] {
///     board.play(Hole::new(x, y))?;
/// }
/// assert_eq!(board.play(Hole::new(3, 2)), Err(IllegalMove::Occupied { taken_at: 4 }));
///
/// board.play(Hole::new(2, 1))?;
/// assert_eq!(board.winner(), Some(Player::Black));
/// assert_eq!(board.winning_path().unwrap(), [(0, 2), (2, 1), (4, 2)].map(Hole::from));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Boards are equal when their positions are: the same size, rule, pegs, links and player to move.
/// The order of the moves matters only through the links that it made.
#[derive(Clone)]
pub struct Board {
    /// The last x and the last y. They are words of their own, since reading them together with a
    /// byte that the last move has just stored would stall.
    far_lines: [u32; 2],
    own_links: OwnLinks,
    pub(super) to_move: Player,
    pub(super) winner: Option<Player>,
    pub(super) moves: Vec<Hole>,
    /// Each player's bitboard. `cells` has the same pegs, in the form that a move reads fastest.
    pub(super) pegs: [HoleSet; 2],
    pub(super) cells: Cells,
    /// The sum of the [`key`]s of all pegs and links.
    pub(super) key_sum: u64,
    /// Each peg that became linked to an endzone after it was played, with the number of pegs then.
    /// A peg gains an endzone only once, so spreading the news costs little over a whole game.
    trail: Vec<(Hole, u16)>,
    /// Where Black's first peg stood and how it was moved, if White took it over.
    swapped_from: Option<(Hole, SwapKind)>,
}

/// What a legal move would do.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub hole: Hole,
    pub linked: Directions,
    pub blocked: Directions,
    endzones: Endzones,
    /// The links to pegs that are linked to no endzone yet.
    to_unconnected: u8,
}

impl Placement {
    pub const fn attempted(self) -> Directions {
        Directions(self.linked.0 | self.blocked.0)
    }

    pub const fn wins(self) -> bool {
        self.endzones == NEAR | FAR
    }
}

impl Board {
    /// An empty board, measured in holes: the contest's N is `width - 1`.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let standard = Board::new(24, 24, OwnLinks::Block)?;
    /// assert!(standard.moves().is_empty());
    /// assert!(Board::new(24, 65, OwnLinks::Block).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a side is shorter than 3 holes or longer than 64.
    pub fn new(width: u8, height: u8, own_links: OwnLinks) -> Result<Self, BoardSizeError> {
        let mut board = Self::smallest();
        board.restart(width, height, own_links)?;
        Ok(board)
    }

    /// A board that must be given its size by `restart` before anything else.
    pub(crate) fn smallest() -> Self {
        Self {
            far_lines: [u32::from(MIN_SIDE - 1); 2],
            own_links: OwnLinks::Block,
            to_move: Player::Black,
            winner: None,
            moves: Vec::new(),
            pegs: Default::default(),
            cells: Cells::default(),
            key_sum: 0,
            trail: Vec::new(),
            swapped_from: None,
        }
    }

    /// Starts another game, in the same memory.
    pub(crate) fn restart(
        &mut self,
        width: u8,
        height: u8,
        own_links: OwnLinks,
    ) -> Result<(), BoardSizeError> {
        if ![width, height].iter().all(|side| (MIN_SIDE..=MAX_SIDE).contains(side)) {
            return Err(BoardSizeError);
        }
        self.clear_bitboards();
        self.far_lines = [width - 1, height - 1].map(u32::from);
        self.own_links = own_links;
        self.reset();
        Ok(())
    }

    /// Empties the board, and keeps its size and its rule.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// board.reset();
    /// assert_eq!(board, Board::new(5, 5, OwnLinks::Block)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reset(&mut self) {
        self.cells.restart(&self.moves, [self.width(), self.height()], self.own_links);
        self.clear_bitboards();
        self.key_sum = 0;
        self.moves.clear();
        self.trail.clear();
        self.to_move = Player::Black;
        self.winner = None;
        self.swapped_from = None;
    }

    fn clear_bitboards(&mut self) {
        let width = usize::from(self.width());
        self.pegs.iter_mut().for_each(|pegs| pegs.rows_mut()[..width].fill(0));
    }

    /// Starts a game under the contest's rules, for an N within [`SIZES`](super::SIZES).
    pub(crate) fn restart_contest(&mut self, size: u8) {
        self.restart(size + 1, size + 1, OwnLinks::Block).expect("N was checked");
    }

    /// Places a peg for the player to move, and makes its links.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// assert_eq!(board.play(Hole::new(0, 1)), Err(IllegalMove::OpponentsEndzone));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the move breaks a rule. The board is then unchanged.
    #[inline(always)]
    pub fn play(&mut self, hole: Hole) -> Result<(), IllegalMove> {
        let placement = self.preview(hole)?;
        self.commit(placement);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn preview(&self, hole: Hole) -> Result<Placement, IllegalMove> {
        if !self.is_legal(hole) {
            return Err(self.why_illegal(hole));
        }
        let Surroundings { pegs, connected: [near, far], blocked } =
            self.surroundings(hole, self.to_move);
        let own = pegs[self.to_move as usize];
        let linked = own & !blocked;
        let endzones =
            self.cells.endzones(hole) | endzones_if(linked & near != 0, linked & far != 0);
        Ok(Placement {
            hole,
            linked: Directions(linked),
            blocked: Directions(own & blocked),
            endzones,
            to_unconnected: linked & !(near | far),
        })
    }

    /// Plays a move previewed in this position.
    #[inline(always)]
    pub(crate) fn commit(&mut self, placement: Placement) {
        let Placement { hole, linked, endzones, .. } = placement;
        let mover = self.to_move;
        self.put_peg(hole, mover, endzones, linked);
        if self.moves.len() == self.moves.capacity() {
            self.make_room();
        }
        self.moves.push(hole);
        self.to_move = mover.opponent();
        if placement.wins() {
            self.winner = Some(mover);
        }
        // This product is not 0 if a peg gains an endzone, and costs one branch in place of two.
        if u32::from(endzones) * u32::from(placement.to_unconnected) != 0 {
            self.spread(hole, Directions(placement.to_unconnected));
        }
    }

    /// Puts a peg and its links in every structure that records them.
    #[inline(always)]
    pub(super) fn put_peg(
        &mut self,
        hole: Hole,
        owner: Player,
        endzones: Endzones,
        links: Directions,
    ) {
        self.cells.put_peg(hole, owner, endzones, links);
        self.pegs[owner as usize].put(hole);
        self.key_sum = self.key_sum.wrapping_add(key(hole, Some(owner), links));
    }

    /// The reverse of [`Self::put_peg`].
    #[inline(always)]
    fn remove_peg(&mut self, hole: Hole, owner: Player) {
        let links = self.cells.links(hole);
        self.cells.toggle_links(hole, links, owner);
        self.cells.clear(hole);
        self.pegs[owner as usize].take_out(hole);
        self.key_sum = self.key_sum.wrapping_sub(key(hole, Some(owner), links));
    }

    /// A clone has no room to spare, and a game would otherwise outgrow its lists a dozen times.
    #[cold]
    fn make_room(&mut self) {
        self.moves.reserve(256);
        self.trail.reserve(128);
    }

    /// Marks every peg that the new one has just joined to an endzone. This is a breadth-first
    /// search. It uses `trail` as its queue, so that `undo` can remove the marks.
    #[inline(never)]
    pub(super) fn spread(&mut self, mut hole: Hole, mut onward: Directions) {
        let endzones = self.cells.endzones(hole);
        let pegs = self.moves.len() as u16;
        for next in self.trail.len().. {
            for direction in onward {
                let other = hole.step(direction);
                self.cells.set_endzones(other, endzones);
                self.trail.push((other, pegs));
            }
            let Some(&(queued, _)) = self.trail.get(next) else { return };
            hole = queued;
            onward = self.links_to_unconnected(hole);
        }
    }

    #[inline(always)]
    pub(super) fn links_to_unconnected(&self, hole: Hole) -> Directions {
        let [near, far] = self.surroundings(hole, Player::Black).connected;
        Directions(self.cells.links(hole).0 & !(near | far))
    }

    /// Takes back the last move, and returns its hole. After a swap, that is the mirrored hole, and
    /// Black's first peg comes back. It costs about what the move did.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// assert_eq!(board.undo(), Some(Hole::new(0, 2)));
    /// assert_eq!(board.undo(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<Hole> {
        let pegs = self.moves.len() as u16;
        let hole = self.moves.pop()?;
        let mover = self.to_move.opponent();
        while let Some((other, _)) = self.trail.pop_if(|&mut (_, since)| since == pegs) {
            self.cells.set_endzones(other, 0);
        }
        self.remove_peg(hole, mover);
        self.to_move = mover;
        self.winner = None;
        if let Some((first, _)) = self.swapped_from.take_if(|_| pegs == 1) {
            self.to_move = Player::Black;
            self.play(first).expect("it was played before");
        }
        Some(hole)
    }

    /// White's other choice as move 2: Black's peg is mirrored in the main diagonal and becomes
    /// White's, and it is Black's turn again. The swap replaces the first of [`moves`](Self::moves).
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// board.swap()?;
    /// assert_eq!(board.peg(Hole::new(2, 0)), Some(Player::White));
    /// assert_eq!(board.to_move(), Player::Black);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At any other time, or if on a rectangle White may not play the mirrored hole.
    pub fn swap(&mut self) -> Result<(), IllegalMove> {
        self.swap_as(SwapKind::Mirror)
    }

    /// As [`swap`](Self::swap), with a choice of where the peg goes.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(1, 2))?;
    /// board.swap_as(SwapKind::Rotate)?;
    /// assert_eq!(board.moves(), [Hole::new(2, 3)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `swap`.
    pub fn swap_as(&mut self, kind: SwapKind) -> Result<(), IllegalMove> {
        let (&[first], None) = (&self.moves[..], self.swapped_from) else {
            return Err(IllegalMove::SwapOutOfTurn);
        };
        let hole = kind.destination(first, self.width());
        if hole != first || self.endzones_at(hole, Player::Black) != 0 {
            self.preview(hole)?;
        }
        self.reset();
        self.to_move = Player::White;
        self.swapped_from = Some((first, kind));
        self.play(hole)
    }

    /// Whether the game began with a [`swap`](Self::swap).
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// board.swap()?;
    /// assert!(board.is_swapped());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn is_swapped(&self) -> bool {
        self.swapped_from.is_some()
    }

    /// Where Black's first peg was played and how it was moved, if White swapped it.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// board.swap()?;
    /// assert_eq!(board.swapped_peg(), Some((Hole::new(0, 2), SwapKind::Mirror)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn swapped_peg(&self) -> Option<(Hole, SwapKind)> {
        self.swapped_from
    }

    /// Whether [`play`](Self::play) would accept this move.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::new(5, 5, OwnLinks::Block)?;
    /// assert!(board.is_legal(Hole::new(0, 2)));
    /// assert!(!board.is_legal(Hole::new(0, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn is_legal(&self, hole: Hole) -> bool {
        self.winner.is_none() && self.cells.is_open(hole, self.to_move)
    }

    /// Whether this move is legal and wins.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2)]))?;
    /// assert!(board.would_win(Hole::new(2, 1)));
    /// // From here, White's link is in the way.
    /// assert!(!board.would_win(Hole::new(2, 3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn would_win(&self, hole: Hole) -> bool {
        self.is_legal(hole) && self.preview(hole).is_ok_and(Placement::wins)
    }

    /// Whether another link lies across this one's way, or one of its ends is off the board.
    ///
    /// This is the mask test: four bytes of the board against four masks. Where a player's own links
    /// may cross, the link belongs to the owner of a peg at its ends, or else to the player to move.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// // White has linked (2, 4) to (3, 2).
    /// let board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2)]))?;
    /// let from_the_edge = |x, y| Link::new(Hole::new(4, 2), Hole::new(x, y)).unwrap();
    /// assert!(board.is_blocked(from_the_edge(2, 3)));
    /// assert!(!board.is_blocked(from_the_edge(2, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn is_blocked(&self, link: Link) -> bool {
        let [from, to] = link.ends();
        if !self.contains(from) || !self.contains(to) {
            return true;
        }
        let owner = match self.own_links {
            OwnLinks::Block => self.to_move,
            OwnLinks::Cross => self.peg(from).or(self.peg(to)).unwrap_or(self.to_move),
        };
        self.cells.is_blocked(from, link.direction(), owner)
    }

    /// Whether `player` could ever have a peg in `hole`.
    #[inline]
    pub(crate) fn is_playable(&self, hole: Hole, player: Player) -> bool {
        self.contains(hole) & (self.endzones_at(hole, player.opponent()) == 0)
    }

    #[inline(always)]
    pub(crate) fn surroundings(&self, hole: Hole, player: Player) -> Surroundings {
        self.cells.surroundings(hole, player)
    }

    #[cold]
    fn why_illegal(&self, hole: Hole) -> IllegalMove {
        if let Some(winner) = self.winner {
            IllegalMove::GameOver { winner, won_at: self.moves.len() }
        } else if !self.contains(hole) {
            IllegalMove::OffBoard
        } else if self.endzones_at(hole, self.to_move.opponent()) == 0 {
            let earlier = self.moves.iter().take_while(|&&taken| taken != hole).count();
            IllegalMove::Occupied { taken_at: earlier + 1 }
        } else if self.endzones_at(hole, self.to_move) == 0 {
            IllegalMove::OpponentsEndzone
        } else {
            IllegalMove::Corner
        }
    }

    #[inline]
    pub(crate) fn contains(&self, hole: Hole) -> bool {
        (u32::from(hole.x) <= self.far_lines[0]) & (u32::from(hole.y) <= self.far_lines[1])
    }

    #[inline]
    pub(crate) fn endzones_at(&self, hole: Hole, owner: Player) -> Endzones {
        let along = if owner == Player::Black { hole.x } else { hole.y };
        endzones_if(along == 0, u32::from(along) == self.far_lines[owner as usize])
    }

    /// Every hole, corners included, in sorted order.
    pub(crate) fn holes(&self) -> impl Iterator<Item = Hole> + use<> {
        let far = Hole::new(self.width() - 1, self.height() - 1);
        (0..=far.x).flat_map(move |x| (0..=far.y).map(move |y| Hole::new(x, y)))
    }

    /// The number of holes along x.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::new(24, 30, OwnLinks::Cross)?;
    /// assert_eq!(board.width(), 24);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn width(&self) -> u8 {
        self.far_lines[0] as u8 + 1
    }

    /// The number of holes along y.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::new(24, 30, OwnLinks::Cross)?;
    /// assert_eq!(board.height(), 30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn height(&self) -> u8 {
        self.far_lines[1] as u8 + 1
    }

    /// The rule in force.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::new(24, 30, OwnLinks::Cross)?;
    /// assert_eq!(board.own_links(), OwnLinks::Cross);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn own_links(&self) -> OwnLinks {
        self.own_links
    }

    /// Whose turn it is, or would be had the game not been won.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// assert_eq!(board.to_move(), Player::White);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn to_move(&self) -> Player {
        self.to_move
    }

    /// The player whose links join their two endzones.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2)]))?;
    /// assert_eq!(board.winner(), None);
    /// board.play(Hole::new(2, 1))?;
    /// assert_eq!(board.winner(), Some(Player::Black));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn winner(&self) -> Option<Player> {
        self.winner
    }

    /// The pegs in the order that they were played. Errors, outcomes and pictures number a move by
    /// its place in this list, from 1. A swap replaces the first entry, and so is move 1.
    /// [`history`](Self::history) keeps the swap.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// assert_eq!(board.moves(), [Hole::new(0, 2)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn moves(&self) -> &[Hole] {
        &self.moves
    }

    /// The owner of the peg in `hole`, if it has one.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// board.play(Hole::new(0, 2))?;
    /// assert_eq!(board.peg(Hole::new(0, 2)), Some(Player::Black));
    /// assert_eq!(board.peg(Hole::new(1, 1)), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn peg(&self, hole: Hole) -> Option<Player> {
        self.contains(hole).then(|| self.cells.peg(hole))?
    }

    /// The hole must be on the board.
    #[inline]
    pub(crate) fn links_at(&self, hole: Hole) -> Directions {
        self.cells.links(hole)
    }
}
