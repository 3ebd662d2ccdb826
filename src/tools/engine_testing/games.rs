//! Seeded games for engines. What a seed generates never changes, so nothing here may either.

use crate::engine::rng::StableRng;
use crate::game::crossing::{CROSSERS, CROSSERS_PER_LINK};
use crate::game::{Board, Direction, Directions, Hole, OwnLinks, Player, SwapKind};
use crate::generate::sketch::Sketch;

/// How many games an engine is given each time that it is started.
pub const GAMES_PER_ROUND: u64 = 20;
/// A new link in each direction, with each link that crosses it, for each pair of owners.
pub const CROSSINGS: u64 = 8 * CROSSERS_PER_LINK as u64 * 4;
/// How often something is tried at random before the board is taken to be too small for it.
const ATTEMPTS: usize = 40;
/// This keeps the random numbers for rows apart from those of the games.
const ROW_STREAMS: u64 = 1 << 61;
const PLAYERS: [Player; 2] = [Player::Black, Player::White];

/// The boards from `columns` by `rows` up to `growth` more columns.
#[derive(Clone, Copy)]
pub struct BoardSizes {
    pub columns: u8,
    pub rows: u8,
    pub growth: u8,
    /// How many more rows there may be, whatever the columns. Without it, rows grow with columns.
    pub row_growth: Option<u8>,
}

impl BoardSizes {
    pub const fn only(columns: u8, rows: u8) -> Self {
        Self { columns, rows, growth: 0, row_growth: None }
    }

    /// How many rows a board keeps if it loses as many rows as columns, down to these sizes.
    pub fn least_rows(self, board: &Board) -> u8 {
        self.rows.max(board.width().saturating_sub(board.height() - self.columns))
    }
}

#[derive(Clone, Copy)]
pub struct EngineTestGames {
    pub seed: u64,
    pub sizes: BoardSizes,
    pub own_links: OwnLinks,
    pub swap: Option<SwapKind>,
}

impl EngineTestGames {
    /// Every second game is just one crossing, so the first 576 have them all. The board is `growth`
    /// larger than the smallest, or else has the size that `gen` gives it.
    pub fn game(&self, index: u64, growth: Option<u8>) -> Board {
        let rng = &mut StableRng::new(self.seed, index);
        let own_growth = self.growth(index, rng);
        let mut board = self.empty_board(index, growth.unwrap_or(own_growth));
        if index % 2 == 1
            && let Some(game) =
                (0..ATTEMPTS).find_map(|_| crossing(&board, index / 2 % CROSSINGS, rng))
        {
            return game;
        }
        if let Some(kind) = self.swap.filter(|_| rng.percent(33)) {
            board = (0..ATTEMPTS).find_map(|_| swapped(&board, kind, rng)).unwrap_or(board);
        }
        let holes = board.holes().count();
        match rng.below(10) {
            0 => play_at_random(&mut board, rng.below(7), rng, |_, _| true),
            1 => play_at_random(&mut board, rng.below(holes), rng, |_, _| true),
            2 => play_at_random(&mut board, holes, rng, |_, _| true),
            3 => play_at_random(&mut board, holes, rng, |board, hole| !board.would_win(hole)),
            4..7 => crowd_a_small_area(&mut board, rng),
            _ => board = (0..ATTEMPTS).find_map(|_| race(&board, rng)).unwrap_or(board),
        }
        board
    }

    fn empty_board(&self, index: u64, growth: u8) -> Board {
        let BoardSizes { columns, rows, row_growth, .. } = self.sizes;
        let draw =
            |most: u8| StableRng::new(self.seed, ROW_STREAMS ^ index).between(0, most.into()) as u8;
        let rows = rows + row_growth.map_or(growth, draw);
        Board::new(rows, columns + growth, self.own_links).expect("the sizes were checked")
    }

    /// The first rounds go through the sizes upwards, since a failure on a small board is easier to
    /// read. One game of the first round is on the largest board, in case there are few rounds.
    fn growth(&self, index: u64, rng: &mut StableRng) -> u8 {
        let most = self.sizes.growth;
        match index / GAMES_PER_ROUND {
            _ if index == GAMES_PER_ROUND - 1 => most,
            round if round <= most.into() => round as u8,
            _ => rng.between(0, most.into()) as u8,
        }
    }
}

fn swapped(empty: &Board, kind: SwapKind, rng: &mut StableRng) -> Option<Board> {
    let mut board = empty.clone();
    let first = empty.hole_often_at_an_edge(rng);
    board.play(first).and_then(|()| board.swap_as(kind)).ok()?;
    is_offered(kind, first, empty).then_some(board)
}

/// The rotating swap is OpenSpiel's, which does not offer it for a peg on the border.
pub fn is_offered(kind: SwapKind, first: Hole, board: &Board) -> bool {
    kind == SwapKind::Mirror || board.endzones_at(first, Player::Black) == 0
}

/// A link, and then a peg whose link would cross it.
fn crossing(empty: &Board, number: u64, rng: &mut StableRng) -> Option<Board> {
    let number = number as usize;
    let direction = Direction::from_index(number / 4 % 8);
    let crosser = CROSSERS[direction.index()][number / 32];
    let mover = PLAYERS[number % 2];
    let blocker = PLAYERS[number / 2 % 2];
    let last = empty.hole_often_at_an_edge(rng);
    let mut pegs = vec![
        (last.shifted(crosser.start), blocker),
        (last.shifted(crosser.end()), blocker),
        (last.step(direction), mover),
    ];
    rng.shuffle(&mut pegs);
    pegs.push((last, mover));
    Sketch::new(empty, pegs).play()
}

/// Plays at most `moves` moves, of those that `is_wanted` lets through.
fn play_at_random(
    board: &mut Board,
    moves: usize,
    rng: &mut StableRng,
    is_wanted: impl Fn(&Board, Hole) -> bool,
) {
    let mut holes = Vec::from_iter(board.holes());
    rng.shuffle(&mut holes);
    // A hole that a player passes over is never wanted later, so each goes through them once.
    let mut unseen = [holes.iter().copied(), holes.iter().copied()];
    for _ in 0..moves {
        let is_chosen = |&hole: &Hole| board.is_legal(hole) && is_wanted(board, hole);
        let Some(hole) = unseen[board.to_move() as usize].find(is_chosen) else { return };
        board.play(hole).expect("it is legal");
    }
}

/// The area is round the swapped peg if there is one, and otherwise often at an edge or a corner.
fn crowd_a_small_area(board: &mut Board, rng: &mut StableRng) {
    let centre = board.moves().first().copied().unwrap_or_else(|| board.hole_often_at_an_edge(rng));
    let is_near =
        |_: &Board, hole: Hole| hole.x.abs_diff(centre.x).max(hole.y.abs_diff(centre.y)) <= 3;
    play_at_random(board, 8 + rng.below(32), rng, is_near);
}

/// One player builds a chain across, which may double back and may lack a peg.
fn race(start: &Board, rng: &mut StableRng) -> Option<Board> {
    let player = rng.pick(&PLAYERS);
    let progress = |hole: Hole| if player == Player::Black { hole.x } else { hole.y };
    let goal = progress(Hole::new(start.width(), start.height())) - 1;
    let is_free = |hole: Hole| {
        start.contains(hole) && start.is_playable(hole, player) && start.peg(hole).is_none()
    };
    let entries =
        Vec::from_iter(start.holes().filter(|&hole| progress(hole) == 0 && is_free(hole)));
    let mut chain = vec![*entries.get(rng.below(entries.len().max(1)))?];
    let backward_percent = rng.pick(&[0, 30]);
    while let Some(&last) = chain.last().filter(|&&last| progress(last) < goal) {
        let may_go_back = rng.percent(backward_percent);
        let steps = Directions::ALL.map(|direction| last.step(direction)).filter(|&next| {
            is_free(next)
                && !chain.contains(&next)
                && (may_go_back || progress(next) > progress(last))
        });
        let steps = Vec::from_iter(steps);
        chain.push(*steps.get(rng.below(steps.len().max(1)))?);
    }
    rng.shuffle(&mut chain);
    chain.truncate(chain.len() - usize::from(rng.percent(20)));
    let pegs = chain.into_iter().map(|hole| (hole, player)).collect();
    Sketch::new(start, pegs).play()
}
