//! Games that are decided by the link or the move whose number is at the limit of a byte.

use crate::engine::rng::StableRng;
use crate::game::{Board, CONTEST_MOVES, CONTEST_SIZES, Game, Hole};
use crate::generate::Generator;
use crate::generate::shapes::dense;
use crate::tools::problems::connect::mistaken_solver::{Method, MistakenSolver};
use crate::tools::problems::connect::mistakes::BYTE_LIMITS;

/// A solver that counts from 0 meets the limits 128 and 256 one step later than one that counts from 1.
const ONE_PAST_LIMITS: [usize; 2] = [129, 257];
/// The moves that matter are those of a game on a board with this N, in a corner of the largest.
const SMALL_SIZE: u8 = 8;

pub fn games(rng: &mut StableRng) -> Vec<Game> {
    let mut games = Vec::new();
    for number in BYTE_LIMITS.into_iter().chain(ONE_PAST_LIMITS) {
        for is_won in [false, true] {
            games.push(dense::game_decided_by(&mut Board::smallest(), rng, number, is_won));
            games.extend(
                CONTEST_MOVES.contains(&number).then(|| decided_by_move(rng, number, is_won)),
            );
        }
    }
    // The last move decides too, as the 127th and as the 129th.
    for length in [127, 129] {
        let generator =
            Generator::new(rng.word()).with_lengths(length..=length).expect("a contest allows it");
        let mut found = (0..).flat_map(|index| generator.games(index..index + 1));
        games.extend(found.find(|&(_, is_won)| is_won).map(|(game, _)| game));
    }
    rng.shuffle(&mut games);
    games
}

/// A game whose answer would change without the peg of the move with this number, from 1.
///
/// It is found among short games, in which far more of the moves matter. Idle moves are then put
/// before it, until that move has its number.
fn decided_by_move(rng: &mut StableRng, number: usize, is_won: bool) -> Game {
    let decides = |game: &Game, number| {
        MistakenSolver::new(Method { lost_move: Some(number), ..Method::default() }).finds_win(game)
            != is_won
    };
    let generator = Generator::new(rng.word()).sizes(SMALL_SIZE..=SMALL_SIZE).expect("it is valid");
    let candidates = generator.games(0..u64::MAX).filter(|&(_, answer)| answer == is_won);
    let lengthened = |(short, _): (Game, bool)| {
        let own =
            (2 - number % 2..=short.moves.len()).step_by(2).find(|&own| decides(&short, own))?;
        Some(with_idle_moves(&short, number - own))
            .filter(|game| game.answer() == Some(is_won) && decides(game, number))
    };
    { candidates }.find_map(lengthened).expect("the games never end")
}

/// The game on the largest board, after `count` moves that are far from it.
///
/// Black's first moves carry each chain that could win on from the old far endzone to the new one.
/// The other pegs make no links, since a knight's move changes the parity of x + y.
fn with_idle_moves(short: &Game, count: usize) -> Game {
    let size = *CONTEST_SIZES.end();
    let ends = short.moves.iter().filter(|hole| hole.x == short.size);
    let onward = |end: &Hole| {
        let y = end.y;
        (1..=(size - short.size) / 2)
            .map(move |step| Hole::new(short.size + 2 * step, y + step % 2))
    };
    let mut black = Vec::from_iter(ends.flat_map(onward));
    let idle = |parity| {
        let holes =
            (1..size).flat_map(move |x| (SMALL_SIZE + 3..size).map(move |y| Hole::new(x, y)));
        holes.filter(move |hole| (hole.x + hole.y) % 2 == parity)
    };
    black.extend(idle(0));
    let opening =
        black.into_iter().zip(idle(1)).flat_map(|(black, white)| [black, white]).take(count);
    Game::new(size, opening.chain(short.moves.iter().copied()))
}
