//! A game as its pegs alone, for building and for shrinking.
//!
//! Dropping one move from a list would give all the later ones to the other player. So a game is
//! kept as a *sketch*: pegs in order, each with its owner. Where a player has no peg to play, the
//! sketch is filled in with an idle one, which links to nothing:
//!
//! ```text
//! the sketch     Black C3   Black D5   White B4
//! its game       C3   (A2)  D5   B4
//! ```
//!
//! Seeded games for engines depend on which holes the idle pegs take.

use std::rc::Rc;

use crate::game::{Board, Hole, Player, SwapKind};

#[derive(Clone)]
pub struct Sketch {
    /// The position that the game starts from, which is kept. Hundreds of variations share it.
    pub start: Rc<Board>,
    /// Black's first peg, if White swaps it, and how.
    pub swap: Option<(Hole, SwapKind)>,
    pub pegs: Vec<(Hole, Player)>,
    /// Idle pegs take holes in sorted order from this one, which is given in quarters of each side.
    pub idle_from: [u8; 2],
}

impl Sketch {
    /// A game of these pegs from `start`.
    pub fn new(start: &Board, pegs: Vec<(Hole, Player)>) -> Self {
        Self { start: start.clone().into(), swap: None, pegs, idle_from: [0, 0] }
    }

    /// The game on `board`, starting after its first `kept` moves.
    pub fn of(board: &Board, kept: usize) -> Self {
        let swap = board.swapped_peg().filter(|_| kept == 0);
        let mut start = board.clone();
        while start.moves().len() > kept {
            start.undo();
        }
        let later = board.moves().iter().skip(kept.max(swap.is_some().into()));
        Self {
            start: Rc::new(start),
            swap,
            pegs: later.filter_map(|&hole| Some((hole, board.peg(hole)?))).collect(),
            idle_from: [0, 0],
        }
    }

    /// The game, as far as its first win. There is none if a peg is illegal, or there is no room for
    /// an idle one.
    pub fn play(&self) -> Option<Board> {
        self.play_until(|_| true)
    }

    /// As [`Self::play`], and then idle moves until the game has a length at which it `may_end`.
    pub fn play_until(&self, may_end: impl Fn(usize) -> bool) -> Option<Board> {
        let mut board = Board::clone(&self.start);
        if let Some((first, kind)) = self.swap {
            board.play(first).and_then(|()| board.swap_as(kind)).ok()?;
        }
        let mut planned = [Player::Black, Player::White].map(|player| board.pegs(player).clone());
        for &(hole, owner) in &self.pegs {
            planned[owner as usize].put(hole);
        }
        let [x, y] = self.idle_from;
        let first = Hole::new(x * board.width() / 4, y * board.height() / 4);
        let from_first =
            || board.holes().skip_while(move |&hole| hole < first).chain(board.holes());
        let mut idle_holes = [from_first(), from_first()];
        let mut play_idly = |board: &mut Board| {
            let mover = board.to_move() as usize;
            let is_idle = |&hole: &Hole| {
                let is_planned = planned.iter().any(|pegs| pegs.contains(hole));
                board.is_legal(hole) && !is_planned && planned[mover].around(hole).0 == 0
            };
            let idle = idle_holes[mover].find(is_idle)?;
            planned[mover].put(idle);
            board.play(idle).ok()
        };
        for &(hole, owner) in &self.pegs {
            if board.winner().is_some() {
                break;
            } else if board.to_move() != owner {
                play_idly(&mut board)?;
            }
            board.play(hole).ok()?;
        }
        while !may_end(board.moves().len()) {
            play_idly(&mut board)?;
        }
        Some(board)
    }
}
