//! Differential fuzzing in one call: random games until a check fails, and then shrinking.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::engine::rng::StableRng;
use crate::game::{Board, Hole, Link, Player, SwapKind};

impl Board {
    /// A position with few moves for which `fails` is true, or `None` if `games` random games from
    /// this one show none.
    ///
    /// Half of the games are played to their end, and half stop earlier. In some, one player builds a
    /// chain across, so that both win even on the largest board. Some crowd a small area, so that
    /// a move makes up to eight links. With a kind of `swap`, some begin with it. This board's own
    /// moves are kept. The result depends only on the arguments and on the answers of `fails`.
    ///
    /// # Panics
    ///
    /// If `fails` does. The game is first shrunk for as long as it panics, and only the smallest one's
    /// panic is shown, with the line of that game.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks, Player};
    ///
    /// // In the engine under test, Black never wins.
    /// let my_winner = |board: &Board| board.winner().filter(|&player| player == Player::White);
    /// let start = Board::new(24, 24, OwnLinks::Block)?;
    /// let failure = start.find_failure(None, 1000, 1, |board| my_winner(board) != board.winner());
    /// assert_eq!(failure.unwrap().winner(), Some(Player::Black));
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    pub fn find_failure(
        &self,
        swap: Option<SwapKind>,
        games: u64,
        seed: u64,
        mut fails: impl FnMut(&Self) -> bool,
    ) -> Option<Self> {
        let game = |index| self.random_game(swap, index, &mut StableRng::new(seed, index));
        let mut answer = |board: &Self| silently(|| fails(board));
        let answered = (0..games).map(game).map(|board| (answer(&board), board));
        let (first_answer, failure) = { answered }.find(|(answer, _)| *answer != Some(false))?;
        let smallest = failure.shrink(self.moves().len(), |board| answer(board) == first_answer);
        if first_answer.is_some() {
            return Some(smallest);
        }
        let note = format!("the smallest game that panics: {smallest}");
        let Err(cause) = panic::catch_unwind(AssertUnwindSafe(|| fails(&smallest))) else {
            panic!("{note}, though not every time");
        };
        eprintln!("{note}");
        let text =
            cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied());
        panic::resume_unwind(
            text.map(|text| Box::new(format!("{text}\n{note}")) as _).unwrap_or(cause),
        )
    }

    fn random_game(&self, swap: Option<SwapKind>, index: u64, rng: &mut StableRng) -> Self {
        let holes = self.holes().count();
        // A product of three fractions makes short games common, and they show bugs in the opening.
        let moves = match index % 2 {
            0 => (0..3).fold(holes, |most, _| rng.below(most + 1)),
            _ => holes,
        };
        let bytes = Vec::from_iter((0..=2 * moves).map(|_| rng.word() as u8));
        let mut board = Self::from_bytes(self, swap, &bytes[..bytes.len().min(3)]);
        // Uniformly random moves seldom win on a large board, so every fourth game heads for a win.
        match index % 8 {
            3 | 7 => board.play_towards_a_win(rng),
            4 | 5 => board.crowd_a_small_area(rng),
            _ => {}
        }
        if index % 8 == 4 {
            return board;
        }
        Self::from_bytes(&board, None, bytes.get(3..).unwrap_or_default())
    }

    /// One player fills part of the 7 by 7 holes round a centre, which is often at an edge. Holes of the
    /// other parity come first, since they never link to each other and so leave the centre's links
    /// open. The opponent plays anywhere, or in half of the games in the same area.
    fn crowd_a_small_area(&mut self, rng: &mut StableRng) {
        let (centre, player, is_contested) = (
            self.hole_often_at_an_edge(rng),
            rng.pick(&[Player::Black, Player::White]),
            rng.percent(50),
        );
        let steps = |hole: Hole| [hole.x.abs_diff(centre.x), hole.y.abs_diff(centre.y)];
        let mut holes = Vec::from_iter(self.holes());
        rng.shuffle(&mut holes);
        let mut area = Vec::from_iter(
            holes.iter().copied().filter(|&hole| steps(hole).iter().all(|&it| it <= 3)),
        );
        let others = if is_contested { area.clone() } else { holes };
        area.sort_by_key(|&hole| (steps(hole).iter().sum::<u8>() % 2 == 0, hole != centre));
        let before_centre = area.iter().take_while(|&&hole| hole != centre).count();
        area.truncate(before_centre + 1 + if rng.percent(50) { 0 } else { rng.below(25) });
        let mut others = others.into_iter().rev();
        for hole in area {
            if self.to_move() != player {
                let Some(other) = others.find(|&other| self.is_legal(other)) else { return };
                self.play(other).expect("it is legal");
            }
            // A hole that is taken, or is not this player's, is passed over.
            let _ = self.play(hole);
        }
    }

    /// Seeded games for engines depend on this.
    pub(crate) fn hole_often_at_an_edge(&self, rng: &mut StableRng) -> Hole {
        let [x, y] = [self.width(), self.height()].map(|lines| match rng.below(4) {
            0 => rng.below(3) as u8,
            1 => lines - 1 - rng.below(3) as u8,
            _ => rng.below(lines.into()) as u8,
        });
        Hole::new(x, y)
    }

    /// One player lays a chain across for as long as it can go forward. The other moves at random.
    fn play_towards_a_win(&mut self, rng: &mut StableRng) {
        let player = rng.pick(&[Player::Black, Player::White]);
        let progress = |hole: Hole| if player == Player::Black { hole.x } else { hole.y };
        let mut tip = None;
        loop {
            let is_chained = self.to_move() == player;
            let is_wanted = |&hole: &Hole| match tip {
                _ if !is_chained => true,
                None => progress(hole) == 0,
                Some(tip) => {
                    progress(hole) > progress(tip)
                        && Link::new(tip, hole).is_some_and(|link| !self.is_blocked(link))
                }
            };
            let choices = Vec::from_iter(self.legal_moves().filter(is_wanted));
            if choices.is_empty() {
                return;
            }
            let hole = rng.pick(&choices);
            self.play(hole).expect("it is legal");
            tip = if is_chained { Some(hole) } else { tip };
        }
    }
}

/// The result of `call`, or `None` if it panics. That panic's message is not shown, though those of
/// other threads are, and all are where a panic aborts.
fn silently<T>(call: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_SILENT: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    // The hook cannot be changed during a panic.
    if !std::thread::panicking() {
        HOOK.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !IS_SILENT.get() {
                    usual(panic)
                }
            }));
        });
    }
    let was_silent = IS_SILENT.replace(cfg!(panic = "unwind"));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    IS_SILENT.set(was_silent);
    result.ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Outcome, OwnLinks};

    #[test]
    fn every_ending_is_reached_on_small_boards_and_large() {
        for (side, seed) in
            [6, 24, 64].into_iter().flat_map(|side| (0..3).map(move |seed| (side, seed)))
        {
            let start = Board::new(side, side, OwnLinks::Block).unwrap();
            let mut endings = std::collections::HashSet::new();
            let none = start.find_failure(Some(SwapKind::Mirror), 60, seed, |board| {
                endings.insert((board.winner(), board.outcome() == Outcome::Open));
                false
            });
            assert!(none.is_none() && endings.len() == 4, "{side}, seed {seed}: {endings:?}");
        }
    }

    #[test]
    fn a_failure_is_shrunk_keeps_the_start_and_may_need_the_swap() {
        let mut start = Board::new(8, 8, OwnLinks::Block).unwrap();
        assert_eq!(start.find_failure(None, 200, 1, Board::is_swapped), None);
        let swapped = start.find_failure(Some(SwapKind::Rotate), 200, 1, Board::is_swapped);
        assert_eq!(swapped.unwrap().history().count(), 2);
        start.play(Hole::new(3, 3)).unwrap();
        let linked = start.find_failure(None, 200, 1, |board| board.links().count() > 0).unwrap();
        assert!(linked.moves()[0] == Hole::new(3, 3) && linked.moves().len() <= 4);
    }
}
