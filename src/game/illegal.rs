use thiserror::Error;

use super::{Hole, Player, SIZES};

/// Why a peg may not be placed. Where several causes apply, the first one here is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has been won.
    #[error("the game is over: {winner} won at move {won_at}")]
    GameOver {
        /// Who won.
        winner: Player,
        /// The number of the winning move, from 1.
        won_at: usize,
    },
    /// The board has no such hole.
    #[error("the hole is off the board")]
    OffBoard,
    /// A corner lies in both players' endzones.
    #[error("the hole is a corner, where nobody may play")]
    Corner,
    /// The hole is in one of the opponent's endzones.
    #[error("the hole is in the opponent's endzone")]
    OpponentsEndzone,
    /// The hole has a peg.
    #[error("the hole was taken by move {taken_at}")]
    Occupied {
        /// The number of the move that took it, from 1.
        taken_at: usize,
    },
    /// A swap is possible only in reply to the first move.
    #[error("a swap is legal only as move 2")]
    SwapOutOfTurn,
}

/// Why a [`Game`](super::Game) has no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum IllegalGame {
    /// The size is not between 3 and 63.
    #[error("N = {0}, but N must be from {min} to {max}", min = SIZES.start(), max = SIZES.end())]
    Size(u8),
    /// There is no last move to judge.
    #[error("the game has no moves")]
    NoMoves,
    /// The first move that breaks a rule.
    #[error("move {number} at {hole}: {cause}")]
    #[non_exhaustive]
    Move {
        /// The move's number, from 1.
        number: usize,
        /// Where it was played.
        hole: Hole,
        /// The rule it breaks.
        cause: IllegalMove,
    },
}
