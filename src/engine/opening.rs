//! A starting position, in the form that the engines take.
//!
//! The engines know only games that start on an empty board with Black. So each list of moves is
//! put after the position's own moves. After a swap the first peg is White's, and the whole game is
//! then mirrored in the main diagonal, which makes that peg Black's again.

use super::{PackedGames, Win, WinQuery};
use crate::game::{Board, Hole, Player};

/// A position in which the game is still open.
pub struct Opening {
    pub(super) board: Board,
    /// The moves so far, as the engines see them.
    pub(super) moves: Vec<Hole>,
    pub(super) size: u8,
    pub query: WinQuery,
}

impl Opening {
    pub fn new(board: Board) -> Self {
        let mirror = |hole: Hole| if board.is_swapped() { hole.transposed() } else { hole };
        let far = mirror(Hole::new(board.width() - 1, board.height() - 1));
        let size = far.x.max(far.y);
        let shortfall = [far.x, far.y].map(|line| usize::from(size - line));
        let query = WinQuery { own_links: board.own_links(), shortfall, wants_times: true };
        let moves = board.moves().iter().copied().map(mirror).collect();
        Self { board, moves, size, query }
    }

    /// Adds a game of the opening and then `moves`, which must be legal but for running past a win.
    pub fn pack(&self, moves: &[Hole], packed: &mut PackedGames) {
        let pairs = packed.push_blank(self.size, &self.moves, moves.len());
        for (pair, &hole) in pairs.iter_mut().zip(moves) {
            let Hole { x, y } = self.mirror(hole);
            *pair = [x, y];
        }
    }

    /// A hole as the engines see it, or the reverse.
    pub fn mirror(&self, hole: Hole) -> Hole {
        if self.board.is_swapped() { hole.transposed() } else { hole }
    }

    /// The real winner, of a win in a game that may have been mirrored.
    pub(super) fn winner(&self, win: Win) -> Player {
        if self.board.is_swapped() { win.winner.opponent() } else { win.winner }
    }
}
