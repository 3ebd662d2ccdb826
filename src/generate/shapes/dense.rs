//! Games with nearly as many links as their size allows, of which one decides.
//!
//! Black's only peg at x = 0 is `A`, and its only neighbour is `B`, which the last move joins to x = N.
//! White's pegs `V` and `W` cross the link between them. No other peg comes near enough to link to
//! `A`, `V` or `W`, or to cross their links:
//!
//! ```text
//! 2   . V B      B and V are the first two moves. A and W are played one after the other, at any turn.
//! 1   A . .      If A comes first, its link joins and the game is won.
//! 0     . W      If W comes first, its link blocks and the game is lost.
//!     0 1 2
//! ```
//!
//! Moving that pair of moves changes no other link, so the deciding link can have any number in the
//! order of play.

use std::sync::LazyLock;

use super::route::Route;
use super::schedule::most_moves;
use crate::engine::rng::StableRng;
use crate::game::{Board, CONTEST_SIZES, Direction, Game, Hole, Link, Offset, Player};

const A: Hole = Hole::new(0, 1);
const B: Hole = Hole::new(2, 2);
const V: Hole = Hole::new(1, 2);
const W: Hole = Hole::new(2, 0);
/// A [`DenseGame`] starts with these.
const OPENING: [Hole; 4] = [B, V, A, W];
/// How many random changes are tried on each game, and what share of its links they may cost in all.
const CHANGES: usize = 24;
const PERCENT_OF_LINKS_LOST: usize = 5;

/// The game that was annealed for a board with this N, if the contest allows that size. Parallel lines
/// would make fewer links, and at N = 20 too few to pass a byte's limit.
fn annealed_moves(size: u8) -> Option<Vec<Hole>> {
    static GAMES: LazyLock<Vec<Vec<Hole>>> = LazyLock::new(|| {
        let moves = |dataset: &str| {
            let numbers =
                dataset.split_whitespace().map(|word| word.parse::<u8>().expect("it is a byte"));
            Vec::from_iter(numbers.skip(2))
                .chunks(2)
                .map(|pair| Hole::new(pair[0], pair[1]))
                .collect()
        };
        include_str!("dense.in").split("\n\n").skip(1).map(moves).collect()
    });
    GAMES.get(usize::from(size - CONTEST_SIZES.start())).cloned()
}

/// A game in which a link with a random number decides. `size` is at least 4.
pub fn game(board: &mut Board, rng: &mut StableRng, size: u8, is_won: bool) -> Game {
    let draft = DenseGame::new(board, rng, size);
    let turns = Vec::from_iter(draft.turns(is_won));
    let wanted = 1 + rng.below(turns[turns.len() - 1].1);
    let (turn, _) = turns[turns.partition_point(|&(_, number)| number < wanted)];
    draft.finish(turn, rng)
}

/// A game at N = 20 that the link with this number decides, counting from 1 up to about 280.
pub fn game_decided_by(
    board: &mut Board,
    rng: &mut StableRng,
    number: usize,
    is_won: bool,
) -> Game {
    loop {
        let draft = DenseGame::new(board, rng, *CONTEST_SIZES.end());
        if let Some((turn, _)) = { draft.turns(is_won).find(|&(_, found)| found == number) } {
            return draft.finish(turn, rng);
        }
    }
}

/// A game that starts with the [`OPENING`], and which Black wins with its last move.
struct DenseGame {
    size: u8,
    moves: Vec<Hole>,
    /// For each move, how many links there are before it.
    links_before: Vec<usize>,
}

impl DenseGame {
    fn new(board: &mut Board, rng: &mut StableRng, size: u8) -> Self {
        let moves = annealed_moves(size).unwrap_or_else(|| parallel_lines(board, size));
        let mut draft =
            Self::play(board, size, moves).expect("the first draft is won by its last move");
        let least_links = draft.links() - draft.links() * PERCENT_OF_LINKS_LOST / 100;
        for _ in 0..CHANGES {
            let changed = draft.change(rng).and_then(|moves| Self::play(board, size, moves));
            draft = changed.filter(|changed| changed.links() >= least_links).unwrap_or(draft);
        }
        draft
    }

    /// `None` unless the moves are legal and the last one wins.
    fn play(board: &mut Board, size: u8, moves: Vec<Hole>) -> Option<Self> {
        board.restart_contest(size);
        let mut links_before = Vec::with_capacity(moves.len());
        let mut links = 0;
        for &hole in &moves {
            let placement = board.preview(hole).ok()?;
            board.commit(placement);
            links_before.push(links);
            links += placement.linked.count();
        }
        board.winner().map(|_| Self { size, moves, links_before })
    }

    fn links(&self) -> usize {
        self.links_before[self.moves.len() - 1]
    }

    /// The moves with two of one player's exchanged, or with one of them in another hole.
    fn change(&self, rng: &mut StableRng) -> Option<Vec<Hole>> {
        let pairs = Some((self.moves.len() - OPENING.len()) / 2).filter(|&pairs| pairs > 0)?;
        let player = rng.pick(&[Player::Black, Player::White]);
        let [one, other] = [(); 2].map(|()| OPENING.len() + 2 * rng.below(pairs) + player as usize);
        let mut moves = self.moves.clone();
        if rng.percent(75) {
            moves.swap(one, other);
        } else {
            let [x, y] = [(); 2].map(|()| rng.between(0, self.size.into()) as u8);
            moves[one] = Some(Hole::new(x, y)).filter(|&hole| keeps_clear(hole, player))?;
        }
        Some(moves)
    }

    /// The moves that `A` and `W` may be put before for this answer, each with the number that the
    /// deciding link then has. That link is among those before the move already, from the opening.
    fn turns(&self, is_won: bool) -> impl Iterator<Item = (usize, usize)> {
        let turns = (OPENING.len() + usize::from(!is_won)..self.moves.len()).step_by(2);
        turns.map(|turn| (turn, self.links_before[turn]))
    }

    /// Puts `A` and `W` just before a move, and mirrors the game at random.
    fn finish(mut self, turn: usize, rng: &mut StableRng) -> Game {
        self.moves[2..turn].rotate_left(2);
        if turn % 2 == 1 {
            self.moves.swap(turn - 2, turn - 1);
        }
        let [in_x, in_y] = [(); 2].map(|()| rng.percent(50));
        let flip = |value: u8, is_flipped: bool| if is_flipped { self.size - value } else { value };
        Game::new(self.size, self.moves.iter().map(|hole| (flip(hole.x, in_x), flip(hole.y, in_y))))
    }
}

/// Whether a peg here leaves the deciding links alone, and gives Black no other way to x = 0.
fn keeps_clear(hole: Hole, player: Player) -> bool {
    let is_in_corner = hole.x <= 2 && hole.y <= 3;
    !is_in_corner
        && match player {
            Player::Black => hole.x > 0,
            Player::White => [V, W].into_iter().all(|peg| Link::new(peg, hole).is_none()),
        }
}

/// Black lays a chain from `B` that lacks only its last peg. The players then fill the board from
/// opposite corners, along parallel lines of knight's moves. No line crosses another, so nearly every
/// peg makes a link.
fn parallel_lines(board: &mut Board, size: u8) -> Vec<Hole> {
    let mut route = Route::default();
    let mut last = B;
    while last.x < size {
        let sideways = if last.y == 2 { 1 } else { -1 };
        let step = if last.x + 1 == size {
            Offset::new(1, 2 * sideways)
        } else {
            Offset::new(2, sideways)
        };
        route.links.insert(last, Direction::of(step));
        last = last.shifted(step);
        route.reserve(last);
    }
    board.restart_contest(size);
    OPENING.into_iter().for_each(|hole| board.play(hole).expect("the board is large enough"));
    let mut holes = Vec::from_iter(board.holes().filter(|&hole| !route.reserved.contains(hole)));
    holes.sort_by_key(|hole| 2 * i32::from(hole.y) - i32::from(hole.x));
    let mut unseen = [holes.iter().copied().rev().collect(), holes];

    let mut chain = route.holes[..route.holes.len() - 1].iter();
    while board.moves().len() + 1 < most_moves(size) {
        let mover = board.to_move();
        let is_harmless = |&hole: &Hole| {
            let placement = board.preview(hole).ok().filter(|_| keeps_clear(hole, mover));
            placement.is_some_and(|placement| !placement.wins() && !route.is_cut_by(placement))
        };
        let of_chain = if mover == Player::Black { chain.next().copied() } else { None };
        let of_lines = || std::iter::from_fn(|| unseen[mover as usize].pop()).find(is_harmless);
        let Some(hole) = of_chain.or_else(of_lines) else { break };
        board.play(hole).expect("the hole is free");
    }
    [&board.moves()[..board.moves().len() & !1], &[last]].concat()
}
