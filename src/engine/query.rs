use crate::game::{OwnLinks, Player};

/// What is asked of games that may run on past a win, and under which rules.
#[derive(Clone, Copy)]
pub struct WinQuery {
    pub own_links: OwnLinks,
    /// For a rectangle: how far short of a game's N the board ends, along x and along y.
    pub shortfall: [usize; 2],
    /// Finding the winning move costs more than finding the winner.
    pub wants_times: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub winner: Player,
    /// The number of the winning move, if that was asked for.
    pub at: Option<u16>,
}
