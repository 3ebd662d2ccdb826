//! Games on the largest board that have as much of something as the limits allow.

use super::climb::{ClimbGoal, Climber};
use crate::engine::rng::StableRng;
use crate::game::{CONTEST_DATASETS, CONTEST_MOVES, CONTEST_SIZES, Game, Hole};

const N: u8 = *CONTEST_SIZES.end();
const MAX_BLACK_PEGS: usize = CONTEST_MOVES.end().div_ceil(2);

fn holes() -> impl Iterator<Item = Hole> + Clone {
    (0..=N).flat_map(|x| (0..=N).map(move |y| Hole::new(x, y)))
}

/// Black's pegs in order, with White's in between. A knight's move changes the parity of x + y, so
/// White, who keeps to one parity, never links.
fn with_idle_white(black: &[Hole]) -> Game {
    let white = holes()
        .filter(|hole| hole.x % N != 0 && (hole.x + hole.y) % 2 == 0 && !black.contains(hole));
    let mut moves =
        Vec::from_iter(black.iter().zip(white).flat_map(|(&black, white)| [black, white]));
    moves.pop();
    Game::new(N, moves)
}

/// The game in each of its four mirror images.
fn mirrored(game: &Game) -> [Game; 4] {
    let flip = |value: u8, is_flipped: bool| if is_flipped { N - value } else { value };
    [(false, false), (true, false), (false, true), (true, true)].map(|(in_x, in_y)| {
        Game::new(N, game.moves.iter().map(|hole| (flip(hole.x, in_x), flip(hole.y, in_y))))
    })
}

pub fn most_links_and_paths(rng: &mut StableRng) -> Vec<Game> {
    let halves = [most_links(rng), lattices(rng)];
    halves.into_iter().flat_map(|games| games.into_iter().take(CONTEST_DATASETS / 2)).collect()
}

/// The holes with x + 2y divisible by 5 link into a square lattice with no crossing. It has so many
/// paths that a search which tries each one never ends.
fn lattices(rng: &mut StableRng) -> Vec<Game> {
    let mut games = Vec::new();
    for shift in 0..5 {
        let lattice = holes().filter(|hole| (hole.x + 2 * hole.y) % 5 == shift && hole.y % N != 0);
        let mut black = Vec::from_iter(lattice.clone().filter(|hole| hole.x < N));
        rng.shuffle(&mut black);
        if shift >= 3 {
            black.extend(lattice.filter(|hole| hole.x == N).nth(rng.below(3)));
        }
        games.extend(mirrored(&with_idle_white(&black)));
    }
    rng.shuffle(&mut games);
    games
}

/// Games with the most links made, and with the most attempted.
fn most_links(rng: &mut StableRng) -> Vec<Game> {
    // Each player fills a block. Black starts with a chain from x = 2, and may end by joining it to x = 0.
    let chain = Vec::from_iter((1..=N / 2).map(|step| Hole::new(2 * step, 1 + step % 2)));
    let block =
        holes().filter(|hole| hole.x > 2 && (1..=7).contains(&hole.y) && !chain.contains(hole));
    let white = holes().filter(|hole| (5..=15).contains(&hole.x) && hole.y > 7);
    let turns = chain.iter().copied().chain(block).zip(white).take(MAX_BLACK_PEGS - 1);
    let moves = Vec::from_iter(turns.flat_map(|(black, white)| [black, white]));
    let [won, lost] = [1, 7].map(|y| Game::new(N, moves.iter().copied().chain([Hole::new(0, y)])));

    let mut games = Vec::from(mirrored(&won));
    for (start, is_won) in [(lost, false), (won, true)] {
        for goal in
            [ClimbGoal::Most(|peg| peg.made.count()), ClimbGoal::Most(|peg| peg.refused.count())]
        {
            games.extend(mirrored(&Climber::new(goal, is_won).climb_from(start.clone(), rng, 12)));
        }
    }
    rng.shuffle(&mut games);
    games
}

fn stored_games() -> [Game; 12] {
    let mut games = include_str!("capacities.in").split("\n\n").skip(1);
    std::array::from_fn(|_| {
        games.next().and_then(|text| text.parse().ok()).expect("a test reads them")
    })
}

/// The stored games, and other forms of those whose effect depends on the way that a solver goes.
pub fn capacities(rng: &mut StableRng) -> Vec<Game> {
    let stored = stored_games();
    let [.., waiting, chain, _, eighth_link, _, wrap_by_y, wrap_by_x, wrap_as_segment] = &stored;
    let mut black = Vec::from_iter(chain.moves.iter().copied().step_by(2));
    black.reverse();
    let mut games = vec![with_idle_white(&black)];
    rng.shuffle(&mut black);
    games.push(with_idle_white(&black));
    // A half turn keeps the neighbours that a flat array has, and runs each search backwards.
    for game in [waiting, chain, eighth_link, wrap_by_y, wrap_by_x, wrap_as_segment] {
        let [.., half_turn] = mirrored(game);
        games.push(half_turn);
    }
    games.extend(stored);
    rng.shuffle(&mut games);
    games
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, Player};

    #[test]
    fn the_stored_games_have_the_counts_that_their_comments_give() {
        let boards = stored_games().map(|game| Board::try_from(&game).unwrap());
        let links = |index: usize, owner: Option<Player>| {
            let board = &boards[index];
            board
                .links()
                .filter(|link| owner.is_none_or(|_| board.peg(link.ends()[0]) == owner))
                .count()
        };
        let counts = [
            links(0, None),
            links(1, Some(Player::White)),
            links(2, Some(Player::Black)),
            links(3, None),
        ];
        assert_eq!(counts, [304, 194, 201, 308]);
        assert_eq!(boards[5].winning_path().unwrap().len(), MAX_BLACK_PEGS);
        let wins = boards.map(|board| u8::from(board.winner().is_some()));
        assert_eq!(wins, [0, 0, 1, 1, 1, 1, 0, 1, 0, 0, 0, 1]);
    }
}
