//! Smaller games that may keep what is interesting about a large one.

use crate::game::{Board, CONTEST_MOVES, CONTEST_SIZES, Game, Hole, PegSet, Player};

type Peg = (Hole, Player);

/// The game without some of its moves, or without a strip of the board. Not all are legal.
pub fn variations(game: &Game) -> Vec<Game> {
    let pegs = game.pegs();
    let without = |is_dropped: &dyn Fn(usize) -> bool| {
        let kept =
            pegs.iter().enumerate().filter(|&(index, _)| !is_dropped(index)).map(|(_, &peg)| peg);
        rebuild(game.size, &kept.collect::<Vec<_>>())
    };
    let mut games = Vec::new();

    for length in [128, 64, 32, 16, 8, 4, 2].into_iter().filter(|&length| length < pegs.len()) {
        let starts = (0..pegs.len()).step_by(if length == 2 { 1 } else { length });
        games.extend(
            starts.filter_map(|start| without(&|index| (start..start + length).contains(&index))),
        );
    }
    for width in [4, 2, 1].into_iter().filter(|width| game.size >= CONTEST_SIZES.start() + width) {
        games.extend(
            (0..=game.size + 1 - width).filter_map(|x| without_strips(game.size, &pegs, x, width)),
        );
    }
    if pegs.len() <= 31 {
        // One move of each player's, with the later moves of both closing up.
        for (black, white) in (0..=pegs.len() / 2)
            .flat_map(|black| (0..pegs.len() / 2).map(move |white| (black, white)))
        {
            let of = |owner: usize, dropped: usize| {
                game.moves
                    .iter()
                    .skip(owner)
                    .step_by(2)
                    .enumerate()
                    .filter(move |&(turn, _)| turn != dropped)
            };
            let mut moves: Vec<_> = of(0, black)
                .zip(of(1, white))
                .flat_map(|((_, &first), (_, &second))| [first, second])
                .collect();
            moves.extend(of(0, black).next_back().map(|(_, &hole)| hole));
            games.push(Game::new(game.size, moves));
        }
    }
    games
}

/// Cuts `width` lines out at `x`, and as many across it where that loses fewest pegs.
fn without_strips(size: u8, pegs: &[Peg], x: u8, width: u8) -> Option<Game> {
    let is_within = |value: u8, start: u8| (start..start + width).contains(&value);
    let cost = |y: u8| {
        let lost = pegs.iter().filter(|(hole, _)| is_within(hole.y, y)).count();
        let moved_apart = pegs
            .iter()
            .filter(|(hole, _)| hole.y < y)
            .count()
            .min(pegs.iter().filter(|(hole, _)| hole.y >= y).count());
        lost + moved_apart
    };
    let y = (0..=size + 1 - width).min_by_key(|&y| cost(y))?;
    let close_up = |value: u8, start: u8| if value < start { value } else { value - width };
    let kept = pegs.iter().filter(|(hole, _)| !is_within(hole.x, x) && !is_within(hole.y, y));
    let kept: Vec<Peg> = kept
        .map(|&(hole, owner)| (Hole::new(close_up(hole.x, x), close_up(hole.y, y)), owner))
        .collect();
    rebuild(size - width, &kept)
}

/// A game that plays `pegs` in order up to a win. A peg that is now illegal is dropped, and a
/// player with no peg to play gets one that links to nothing.
pub fn rebuild(size: u8, pegs: &[Peg]) -> Option<Game> {
    let mut board = Board::smallest();
    board.restart_contest(size);
    let mut planned: [PegSet; 2] = Default::default();
    pegs.iter().for_each(|&(hole, owner)| planned[owner as usize].insert(hole));
    let pass = |board: &mut Board| {
        let own = &planned[board.to_move() as usize];
        let is_idle = |&hole: &Hole| {
            own.around(hole).0 == 0
                && !planned.iter().any(|pegs| pegs.contains(hole))
                && board.is_legal(hole)
        };
        let hole = board.holes().find(is_idle)?;
        board.play(hole).ok()
    };
    for &(hole, owner) in pegs {
        if board.winner().is_none() && board.endzones_at(hole, owner.opponent()) == 0 {
            if board.to_move() != owner {
                pass(&mut board)?;
            }
            board.play(hole).ok()?;
        }
    }
    while board.to_move() == Player::Black || board.moves().len() < *CONTEST_MOVES.start() {
        pass(&mut board)?;
    }
    Some(Game::new(size, board.moves().iter().copied()))
}

/// What shrinking reduces.
pub fn weight(game: &Game) -> u128 {
    game.moves.len() as u128 + u128::from(game.size)
}
