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

use crate::game::{Board, Hole, PegSet, Player, SwapKind};

#[derive(Clone)]
pub struct Sketch {
    /// The position that the game starts from, which is kept.
    pub start: Board,
    /// Black's first peg, if White swaps it, and how.
    pub swap: Option<(Hole, SwapKind)>,
    pub pegs: Vec<(Hole, Player)>,
}

impl Sketch {
    /// The game on `board`, starting after its first `kept` moves.
    pub fn of(board: &Board, kept: usize) -> Self {
        let swap = board.swapped_peg().filter(|_| kept == 0);
        let mut start = board.clone();
        while start.moves().len() > kept {
            start.undo();
        }
        let later = board.moves().iter().skip(kept.max(swap.is_some().into()));
        Self {
            start,
            swap,
            pegs: later.filter_map(|&hole| Some((hole, board.peg(hole)?))).collect(),
        }
    }

    /// The game, as far as its first win. There is none if a peg is illegal, or there is no room for
    /// an idle one.
    pub fn play(&self) -> Option<Board> {
        let mut board = self.start.clone();
        if let Some((first, kind)) = self.swap {
            board.play(first).and_then(|()| board.swap_as(kind)).ok()?;
        }
        let mut planned: [PegSet; 2] = Default::default();
        let played = board.moves().iter().filter_map(|&hole| Some((hole, board.peg(hole)?)));
        for (hole, owner) in played.chain(self.pegs.iter().copied()) {
            planned[owner as usize].insert(hole);
        }
        let mut idle_holes = [board.holes(), board.holes()];
        for &(hole, owner) in &self.pegs {
            let mover = board.to_move();
            if board.winner().is_some() {
                break;
            } else if mover != owner {
                let is_idle = |&hole: &Hole| {
                    let is_planned = planned.iter().any(|pegs| pegs.contains(hole));
                    board.is_legal(hole)
                        && !is_planned
                        && planned[mover as usize].around(hole).0 == 0
                };
                let idle = idle_holes[mover as usize].find(is_idle)?;
                planned[mover as usize].insert(idle);
                board.play(idle).ok()?;
            }
            board.play(hole).ok()?;
        }
        Some(board)
    }
}
