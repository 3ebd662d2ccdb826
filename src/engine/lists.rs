//! Move lists from a common starting position: their outcomes, and random ones.
//!
//! The engines know only games that start on an empty board with Black. So each list is put after
//! the start's own moves, and after a swap all is mirrored, which makes the first peg Black's again.
//!
//! Whether a hole is free does not depend on links. The legal part of a list, and whether it fills
//! the board, are therefore found here, and an engine has only to find the win.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{EngineRunner, PackedGames, Win, WinQuery};
use crate::game::{Board, Hole, IllegalGame, Outcome, Player};
use crate::rng::StableRng;

/// A position in which the game is still open.
pub struct Opening {
    board: Board,
    /// The moves so far, as the engines see them.
    opening: Vec<Hole>,
    size: u8,
    pub query: WinQuery,
    /// For each hole in sorted order, a bit for each player who may take it.
    takers: Vec<u8>,
    free: FreeHoles,
}

impl Opening {
    pub fn new(board: Board) -> Self {
        let mirror = |hole: Hole| if board.is_swapped() { hole.transposed() } else { hole };
        let far = mirror(Hole::new(board.width() - 1, board.height() - 1));
        let size = far.x.max(far.y);
        let shortfall = [far.x, far.y].map(|line| usize::from(size - line));
        let may_take = |hole, player| {
            u8::from(board.is_playable(hole, player) && board.peg(hole).is_none()) << player as u8
        };
        let takers = Vec::from_iter(
            board.holes().map(|hole| may_take(hole, Player::Black) | may_take(hole, Player::White)),
        );

        let mover = 1 << board.to_move() as u8;
        let with = |wanted: u8| {
            board
                .holes()
                .zip(&takers)
                .filter(move |&(_, &bits)| bits == wanted)
                .map(|(hole, _)| hole)
        };
        let holes = Vec::from_iter(with(mover).chain(with(0b11)).chain(with(mover ^ 0b11)));
        let free = FreeHoles {
            shared: with(mover).count()..holes.len() - with(mover ^ 0b11).count(),
            holes,
        };

        let query = WinQuery { own_links: board.own_links(), shortfall, wants_times: true };
        let opening = board.moves().iter().copied().map(mirror).collect();
        Self { board, opening, size, query, takers, free }
    }

    /// Adds a game of the opening and then `moves`, which must be legal but for running past a win.
    pub fn pack(&self, moves: &[Hole], packed: &mut PackedGames) {
        match self.board.is_swapped() {
            true => packed.push(
                self.size,
                &self.opening,
                &Vec::from_iter(moves.iter().map(|hole| hole.transposed())),
            ),
            false => packed.push(self.size, &self.opening, moves),
        }
    }

    fn winner(&self, win: Win) -> Player {
        if self.board.is_swapped() { win.winner.opponent() } else { win.winner }
    }

    pub fn outcomes(
        &self,
        runner: &mut EngineRunner,
        lists: &[impl AsRef<[Hole]>],
    ) -> Vec<Result<Outcome, IllegalGame>> {
        let (mut packed, mut takers) = (PackedGames::default(), self.takers.clone());
        let legal_parts = Vec::from_iter(lists.iter().map(|list| {
            let (legal, is_full) = self.legal_part(list.as_ref(), &mut takers);
            self.pack(&list.as_ref()[..legal], &mut packed);
            (legal, is_full)
        }));
        let wins = runner.find_wins(packed.batch(), self.query);
        let outcome = |((list, (legal, is_full)), win): ((&[Hole], _), Option<Win>)| match win {
            Some(win) => {
                Ok(Outcome::Won { winner: self.winner(win), at: win.at.unwrap_or(0).into() })
            }
            None if is_full => Ok(Outcome::Drawn { at: self.opening.len() + legal }),
            None if legal == list.len() => Ok(Outcome::Open),
            None => Err(self.fault(list)),
        };
        lists.iter().map(AsRef::as_ref).zip(legal_parts).zip(wins).map(outcome).collect()
    }

    /// How many moves take a hole that is open to their player, and whether the next player then has none.
    fn legal_part(&self, list: &[Hole], takers: &mut [u8]) -> (usize, bool) {
        takers.copy_from_slice(&self.takers);
        let (height, mut mover) = (self.board.height(), 1 << self.board.to_move() as u8);
        let mut take = |hole: &&Hole| {
            let index = usize::from(hole.x) * usize::from(height) + usize::from(hole.y);
            let bits = takers.get_mut(index).filter(|bits| hole.y < height && **bits & mover != 0);
            bits.map(|bits| (*bits, mover) = (0, mover ^ 0b11)).is_some()
        };
        let legal = list.iter().take_while(&mut take).count();
        (legal, legal >= self.free.shared.len() && takers.iter().all(|bits| bits & mover == 0))
    }

    #[cold]
    fn fault(&self, list: &[Hole]) -> IllegalGame {
        let mut board = self.board.clone();
        let play = |&hole: &Hole| {
            Some(IllegalGame::Move {
                cause: board.play(hole).err()?,
                number: board.moves().len() + 1,
                hole,
            })
        };
        list.iter().find_map(play).expect("internal error: a legal list was refused")
    }

    /// Replaces `moves` with uniformly random ones, up to a player having no hole. Seeded suites
    /// depend on every step of it.
    pub fn fill_at_random(
        &self,
        rng: &mut StableRng,
        scratch: &mut Vec<Hole>,
        moves: &mut Vec<Hole>,
    ) {
        scratch.clone_from(&self.free.holes);
        let (holes, mut open, mut shared) =
            (&mut scratch[..], 0..self.free.holes.len(), self.free.shared.clone());
        let scaled = |draw: u32, bound: usize| ((u64::from(draw) * bound as u64) >> 32) as usize;
        moves.clear();
        moves.reserve(holes.len());
        while open.start < shared.end {
            let draws = rng.word();
            // The hole at the edge of the range fills the gap, through the edge of the shared part.
            let picked = open.start + scaled(draws as u32, shared.end - open.start);
            let is_shared = picked >= shared.start;
            let via = select_unpredictable(is_shared, shared.start, picked);
            moves.push(holes[picked]);
            holes[picked] = holes[via];
            holes[via] = holes[open.start];
            (open.start, shared.start) = (open.start + 1, shared.start + usize::from(is_shared));

            if shared.start == open.end {
                return;
            }
            let picked = shared.start + scaled((draws >> 32) as u32, open.end - shared.start);
            let is_shared = picked < shared.end;
            let via = select_unpredictable(is_shared, shared.end.wrapping_sub(1), picked);
            moves.push(holes[picked]);
            holes[picked] = holes[via];
            holes[via] = holes[open.end - 1];
            (open.end, shared.end) = (open.end - 1, shared.end - usize::from(is_shared));
        }
    }

    /// The winners of the random games with these indices.
    pub fn playouts(
        &self,
        runner: &mut EngineRunner,
        seed: u64,
        indices: Range<u64>,
    ) -> impl Iterator<Item = Option<Player>> {
        let (mut packed, mut scratch, mut moves) = (PackedGames::default(), Vec::new(), Vec::new());
        for index in indices {
            self.fill_at_random(&mut StableRng::new(seed, index), &mut scratch, &mut moves);
            self.pack(&moves, &mut packed);
        }
        let wins = runner.find_wins(packed.batch(), WinQuery { wants_times: false, ..self.query });
        wins.into_iter().map(|win| win.map(|win| self.winner(win)))
    }
}

/// The empty holes, in an order that makes each player's a range:
///
/// ```text
/// [ the mover's endzones | shared | the other's endzones ]
///  \______ the mover picks ______/
///                         \______ the other picks _______/
/// ```
struct FreeHoles {
    holes: Vec<Hole>,
    shared: Range<usize>,
}
