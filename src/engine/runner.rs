use super::lanes::{self, IndexedGame, Kernel};
use super::reference::Reference;
use super::{Batch, Engine, Span, Win, WinQuery};
use crate::engine::simd::SimdLevel;
use crate::engine::verdict::Verdict;
use crate::game::{Board, Hole, IllegalGame, IllegalMove, OwnLinks, SIZES};

/// A run of the lane kernel costs about as much per row as this many moves cost on a `Board`.
const MOVES_PER_ROW_OF_LANES: usize = 6;
/// Setting the kernel up, mostly page faults, costs about as much as this many moves.
const MOVES_PER_KERNEL_START: usize = 4_000;

/// An engine together with its working memory. Each thread has its own.
pub struct EngineRunner {
    engine: Engine,
    simd: SimdLevel,
    board: Board,
    /// It is made when it is first wanted.
    kernel: Option<Box<dyn Kernel>>,
    /// The games in hand, like games together.
    order: Vec<IndexedGame>,
    moves_seen: usize,
}

impl EngineRunner {
    pub fn new(engine: Engine, simd: SimdLevel) -> Self {
        Self {
            engine,
            simd,
            board: Board::smallest(),
            kernel: None,
            order: Vec::new(),
            moves_seen: 0,
        }
    }

    /// Judges one game move by move, which also tells what is wrong with an illegal one.
    pub fn judge_one(
        &mut self,
        size: u8,
        moves: impl IntoIterator<Item = Hole>,
    ) -> Result<bool, IllegalGame> {
        if !SIZES.contains(&size) {
            return Err(IllegalGame::Size(size));
        }
        if self.engine == Engine::Reference {
            let mut reference = Reference::new(size + 1, size + 1, OwnLinks::Block);
            play_all(moves, |hole| reference.play(hole))?;
            return Ok(reference.winner().is_some());
        }
        self.board.restart_contest(size);
        play_all(moves, |hole| self.board.play(hole))?;
        Ok(self.board.winner().is_some())
    }

    /// Replaces `verdicts` with one for each game.
    pub fn judge(&mut self, batch: Batch<'_>, verdicts: &mut Vec<Verdict>) {
        verdicts.clear();
        verdicts.resize(batch.games.len(), Verdict::Invalid);
        self.share_out(batch, |runner, kernel, picks| match kernel {
            Some(kernel) => {
                if kernel.judge(batch.coordinates, picks, verdicts) {
                    runner.confirm_invalid(batch, picks, verdicts);
                }
            }
            None => picks
                .iter()
                .for_each(|pick| verdicts[pick.index as usize] = runner.verdict(batch, pick.game)),
        });
    }

    /// The first win of each game. The moves must be legal, except that they may run on past a win.
    pub fn find_wins(&mut self, batch: Batch<'_>, query: WinQuery) -> Vec<Option<Win>> {
        let mut wins = vec![None; batch.games.len()];
        self.share_out(batch, |runner, kernel, picks| match kernel {
            Some(kernel) => kernel.find_wins(batch.coordinates, picks, query, &mut wins),
            None => picks.iter().for_each(|pick| {
                wins[pick.index as usize] = runner.find_win(batch, pick.game, query)
            }),
        });
        wins
    }

    fn find_win(&mut self, batch: Batch<'_>, game: Span, query: WinQuery) -> Option<Win> {
        let [width, height] = query.shortfall.map(|shortfall| game.size + 1 - shortfall as u8);
        let mut moves = batch.moves(game).zip(1..);
        let (winner, at) = if self.engine == Engine::Reference {
            let mut reference = Reference::new(width, height, query.own_links);
            moves.find_map(|(hole, at)| {
                Some((reference.play(hole).ok().and(reference.winner())?, at))
            })?
        } else {
            self.board.restart(width, height, query.own_links).ok()?;
            moves.find_map(|(hole, at)| {
                Some((self.board.play(hole).ok().and(self.board.winner())?, at))
            })?
        };
        Some(Win { winner, at: query.wants_times.then_some(at) })
    }

    /// Splits the games into runs, and gives each to `run` with the kernel if that would pay.
    fn share_out(
        &mut self,
        batch: Batch<'_>,
        mut run: impl FnMut(&mut Self, Option<&mut dyn Kernel>, &[IndexedGame]),
    ) {
        let mut order = std::mem::take(&mut self.order);
        sort_by_shape(batch.games, &mut order);
        if self.wants_lanes(batch) {
            let mut kernel = self.kernel.take().unwrap_or_else(|| lanes::kernel(self.simd));
            // From the large end, so that the run with lanes to spare is the one on the smallest board.
            let mut waiting = &order[..];
            while let Some(largest) = waiting.last() {
                let left_over = waiting.len().saturating_sub(kernel.lanes(largest.game.size));
                let picks;
                (waiting, picks) = waiting.split_at(left_over);
                let pays = self.engine == Engine::Lanes || repays_lanes(picks);
                run(self, pays.then_some(&mut *kernel), picks);
            }
            self.kernel = Some(kernel);
        } else {
            run(self, None, &order);
        }
        self.order = order;
    }

    /// Callers ask a `Board` what is wrong with an invalid game. If it found nothing, they would
    /// quietly use its verdict or stop early, and a fault in the kernel would stay hidden.
    fn confirm_invalid(&mut self, batch: Batch<'_>, picks: &[IndexedGame], verdicts: &[Verdict]) {
        for pick in picks.iter().filter(|pick| verdicts[pick.index as usize] == Verdict::Invalid) {
            assert!(
                self.verdict(batch, pick.game) == Verdict::Invalid,
                "internal error: the lane engine refused a legal game:\n{}",
                batch.to_game(pick.game)
            );
        }
    }

    fn wants_lanes(&mut self, batch: Batch<'_>) -> bool {
        match self.engine {
            Engine::Reference | Engine::Bitboard => false,
            Engine::Lanes => true,
            // Many small batches repay starting the kernel as one large batch does.
            Engine::Auto => {
                let moves = batch
                    .games
                    .iter()
                    .take(MOVES_PER_KERNEL_START)
                    .map(|game| usize::from(game.moves));
                if self.moves_seen < MOVES_PER_KERNEL_START {
                    self.moves_seen += moves.sum::<usize>();
                }
                self.moves_seen >= MOVES_PER_KERNEL_START
            }
        }
    }

    fn verdict(&mut self, batch: Batch<'_>, game: Span) -> Verdict {
        self.judge_one(game.size, batch.moves(game)).map_or(Verdict::Invalid, Verdict::from)
    }
}

#[inline]
fn play_all(
    moves: impl IntoIterator<Item = Hole>,
    mut play: impl FnMut(Hole) -> Result<(), IllegalMove>,
) -> Result<(), IllegalGame> {
    let mut number = 0;
    for hole in moves {
        number += 1;
        play(hole).map_err(|cause| IllegalGame::Move { number, hole, cause })?;
    }
    if number == 0 { Err(IllegalGame::NoMoves) } else { Ok(()) }
}

fn has_moves<'a>(mut games: impl Iterator<Item = &'a Span>, wanted: usize) -> bool {
    let mut moves = 0;
    games.any(|game| {
        moves += usize::from(game.moves);
        moves >= wanted
    })
}

/// The kernel pays by the row, however few of its lanes are used and however short the games.
fn repays_lanes(sorted_picks: &[IndexedGame]) -> bool {
    let picked = sorted_picks.iter().rev().map(|pick| &pick.game);
    let side = picked.clone().next().map_or(0, |largest| usize::from(largest.size) + 1);
    has_moves(picked, side * MOVES_PER_ROW_OF_LANES)
}

/// A counting sort by size, so that a run wastes few columns and rows, then roughly by length, so that the
/// loop over a game's moves is predictable.
fn sort_by_shape(games: &[Span], order: &mut Vec<IndexedGame>) {
    const LENGTHS: usize = 32;
    const SHAPES: usize = 64 * LENGTHS;
    let shape = |game: &Span| {
        let length = usize::from(game.moves.wrapping_sub(1)) / lanes::MOVES_PER_STEP;
        (usize::from(game.size) * LENGTHS + length.min(LENGTHS - 1)) % SHAPES
    };
    // The table of counts costs more than comparing a few games, and a tree search asks for few.
    if games.len() < SHAPES / 32 {
        order.clear();
        order.extend((0..).zip(games).map(|(index, &game)| IndexedGame { game, index }));
        return order.sort_by_key(|pick| shape(&pick.game));
    }
    let mut next = [0; SHAPES];
    for game in games {
        next[shape(game)] += 1;
    }
    let mut total = 0;
    for slot in &mut next {
        total += std::mem::replace(slot, total);
    }
    order.resize(games.len(), IndexedGame::default());
    for (index, game) in (0..).zip(games) {
        let slot: &mut u32 = &mut next[shape(game)];
        order[*slot as usize] = IndexedGame { game: *game, index };
        *slot += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::PackedGames;
    use crate::game::Game;

    /// A kernel that leaves every verdict `Invalid`.
    struct RefusesAll;

    impl Kernel for RefusesAll {
        fn lanes(&self, _: u8) -> usize {
            8
        }

        fn judge(&mut self, _: &[u8], _: &[IndexedGame], _: &mut [Verdict]) -> bool {
            true
        }

        fn find_wins(&mut self, _: &[u8], _: &[IndexedGame], _: WinQuery, _: &mut [Option<Win>]) {}

        #[cfg(feature = "internals")]
        fn links(&self, _: usize) -> Vec<crate::game::Link> {
            Vec::new()
        }
    }

    /// Every engine gives the same verdicts, so only the choice itself shows a slow one.
    #[test]
    fn auto_gives_the_kernel_only_what_repays_it() {
        let mut runner = EngineRunner::new(Engine::Auto, SimdLevel::default());
        let mut uses_kernel = |size, games, moves| {
            let packed = PackedGames::new(&vec![Game::new(size, vec![(1, 1); moves]); games]);
            let mut is_used = false;
            runner.share_out(packed.batch(), |_, kernel, _| is_used |= kernel.is_some());
            is_used
        };
        assert!(!uses_kernel(20, 15, 200), "too few moves to start it");
        assert!(uses_kernel(20, 15, 200), "enough with those before");
        assert!(!uses_kernel(20, 2, 20), "too few moves for so large a board");
        assert!(uses_kernel(4, 2, 19));
    }

    #[test]
    fn the_reference_engine_does_not_use_the_board() {
        for (engine, played) in [(Engine::Reference, 0), (Engine::Bitboard, 1)] {
            let mut runner = EngineRunner::new(engine, SimdLevel::default());
            assert_eq!(runner.judge_one(4, [Hole::new(1, 1)]), Ok(false));
            assert_eq!(runner.board.moves().len(), played);
        }
    }

    #[test]
    #[should_panic = "internal error: the lane engine refused a legal game"]
    fn a_kernel_that_refuses_a_legal_game_is_not_covered_up() {
        let mut runner = EngineRunner::new(Engine::Lanes, SimdLevel::default());
        runner.kernel = Some(Box::new(RefusesAll));
        runner.judge(PackedGames::new(&[Game::new(4, [(1, 1)])]).batch(), &mut Vec::new());
    }
}
