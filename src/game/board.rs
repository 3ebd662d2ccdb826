use std::fmt;

use thiserror::Error;

use super::union_find::{BOTH_ENDZONES, Endzones, UnionFind};
use super::{Directions, Hole, IllegalMove, Link, LinkSet, PegSet, Player};

/// The most holes along a side.
pub const MAX_SIDE: u8 = 64;
const MIN_SIDE: u8 = 3;

/// Whether a player's own links stand in the way of new ones. The opponent's always do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OwnLinks {
    /// No two links cross: the contest's rule.
    #[default]
    Block,
    /// A player's links may cross each other, without joining: the "paper and pencil" rule.
    Cross,
}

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
#[derive(Clone)]
pub struct Board {
    far_corner: Hole,
    own_links: OwnLinks,
    to_move: Player,
    winner: Option<Player>,
    moves: Vec<Hole>,
    pegs: [PegSet; 2],
    links: LinkSet,
    groups: UnionFind,
}

/// What a legal move would do.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub hole: Hole,
    pub linked: Directions,
    pub blocked: Directions,
    endzones: Endzones,
}

impl Placement {
    pub const fn attempted(self) -> Directions {
        Directions(self.linked.0 | self.blocked.0)
    }

    pub const fn wins(self) -> bool {
        self.endzones == BOTH_ENDZONES
    }
}

impl Board {
    /// An empty board, measured in holes: the contest's N is `width - 1`.
    ///
    /// # Errors
    ///
    /// If a side is shorter than 3 holes or longer than 64.
    pub fn new(width: u8, height: u8, own_links: OwnLinks) -> Result<Self, BoardSizeError> {
        let mut board = Self::smallest();
        board.restart(width, height, own_links, Player::Black)?;
        Ok(board)
    }

    /// A board to be given its size by `restart`.
    pub(crate) fn smallest() -> Self {
        Self {
            far_corner: Hole::new(MIN_SIDE - 1, MIN_SIDE - 1),
            own_links: OwnLinks::Block,
            to_move: Player::Black,
            winner: None,
            moves: Vec::new(),
            pegs: Default::default(),
            links: LinkSet::default(),
            groups: UnionFind::new(),
        }
    }

    /// Starts another game, at a cost that depends on the moves played and not on the size.
    pub(crate) fn restart(
        &mut self,
        width: u8,
        height: u8,
        own_links: OwnLinks,
        opener: Player,
    ) -> Result<(), BoardSizeError> {
        if ![width, height].iter().all(|side| (MIN_SIDE..=MAX_SIDE).contains(side)) {
            return Err(BoardSizeError);
        }
        for hole in self.moves.drain(..) {
            self.links.clear_hole(hole);
        }
        self.pegs = Default::default();
        self.far_corner = Hole::new(width - 1, height - 1);
        (self.own_links, self.to_move, self.winner) = (own_links, opener, None);
        Ok(())
    }

    /// Starts a game under the contest's rules, for an N within [`SIZES`](super::SIZES).
    pub(crate) fn restart_contest(&mut self, size: u8) {
        self.restart(size + 1, size + 1, OwnLinks::Block, Player::Black).expect("N was checked");
    }

    /// Places a peg for the player to move, and makes its links.
    ///
    /// # Errors
    ///
    /// If the move breaks a rule. The board is then unchanged.
    #[inline]
    pub fn play(&mut self, hole: Hole) -> Result<(), IllegalMove> {
        self.preview(hole).map(|placement| self.commit(placement))
    }

    #[inline(always)]
    pub(crate) fn preview(&self, hole: Hole) -> Result<Placement, IllegalMove> {
        if !self.is_legal(hole) {
            return Err(self.why_illegal(hole));
        }
        let neighbours = self.pegs[self.to_move as usize].around(hole);
        let mut linked = Directions::default();
        let mut endzones = self.endzones_at(hole, self.to_move);
        for direction in neighbours {
            let open = !self.links.blocks(hole, direction, self.to_move, self.own_links);
            let if_open = u8::from(open).wrapping_neg();
            linked.0 |= direction.bit() & if_open;
            endzones |= self.groups.endzones(hole.step(direction)) & if_open;
        }
        Ok(Placement { hole, linked, blocked: neighbours.without(linked), endzones })
    }

    /// Plays a move previewed in this position.
    #[inline(always)]
    pub(crate) fn commit(&mut self, placement: Placement) {
        let (hole, mover) = (placement.hole, self.to_move);
        self.pegs[mover as usize].insert(hole);
        let neighbours = placement.linked.map(|direction| {
            self.links.insert(hole, direction, mover);
            hole.step(direction)
        });
        self.groups.add(hole, neighbours, placement.endzones);
        self.moves.push(hole);
        self.winner = placement.wins().then_some(mover);
        self.to_move = mover.opponent();
    }

    #[inline]
    pub(crate) fn is_legal(&self, hole: Hole) -> bool {
        self.winner.is_none()
            & self.contains(hole)
            & (self.endzones_at(hole, self.to_move.opponent()) == 0)
            & !self.pegs[0].contains(hole)
            & !self.pegs[1].contains(hole)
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
        (hole.x <= self.far_corner.x) & (hole.y <= self.far_corner.y)
    }

    #[inline]
    pub(crate) fn endzones_at(&self, hole: Hole, owner: Player) -> Endzones {
        let (along, far) = match owner {
            Player::Black => (hole.x, self.far_corner.x),
            Player::White => (hole.y, self.far_corner.y),
        };
        u8::from(along == 0) | u8::from(along == far) << 1
    }

    /// Every hole, corners included, in sorted order.
    pub(crate) fn holes(&self) -> impl Iterator<Item = Hole> + use<> {
        let far = self.far_corner;
        (0..=far.x).flat_map(move |x| (0..=far.y).map(move |y| Hole::new(x, y)))
    }

    /// The number of holes along x.
    pub const fn width(&self) -> u8 {
        self.far_corner.x + 1
    }

    /// The number of holes along y.
    pub const fn height(&self) -> u8 {
        self.far_corner.y + 1
    }

    /// The rule in force.
    pub const fn own_links(&self) -> OwnLinks {
        self.own_links
    }

    /// Whose turn it is, or would be had the game not been won.
    pub const fn to_move(&self) -> Player {
        self.to_move
    }

    /// The player whose links join their two endzones.
    pub const fn winner(&self) -> Option<Player> {
        self.winner
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Hole] {
        &self.moves
    }

    /// The owner of the peg in `hole`, if it has one.
    pub fn peg(&self, hole: Hole) -> Option<Player> {
        [Player::Black, Player::White]
            .into_iter()
            .find(|&owner| self.contains(hole) && self.pegs[owner as usize].contains(hole))
    }

    /// Both players' links.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.pegs.iter().flat_map(PegSet::holes).flat_map(|hole| {
            let forward = Directions(self.links.at(hole).0 & Directions::FORWARD.0);
            forward.map(move |direction| Link::leaving(hole, direction))
        })
    }

    pub(crate) fn links_at(&self, hole: Hole) -> Directions {
        self.links.at(hole)
    }

    pub(crate) fn link_count(&self) -> usize {
        self.moves.iter().map(|&hole| self.links.at(hole).0.count_ones() as usize).sum::<usize>()
            / 2
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board")
            .field("width", &self.width())
            .field("height", &self.height())
            .field("own_links", &self.own_links)
            .field("moves", &self.moves)
            .finish_non_exhaustive()
    }
}
