//! Small dimensions, swept whole. A fault that needs one exact number, such as a game of 255 moves,
//! is too rare for random games to find.
//!
//! `Board` gives the verdicts to expect, since other tests hold it to the reference.

use std::ops::RangeInclusive;

use twixt_judge::internals::engine::lanes::{IndexedGame, Kernel};
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::engine::{Batch, PackedGames, Span, Win, WinQuery};
use twixt_judge::internals::game::playable_holes;
use twixt_judge::{Board, Hole, OwnLinks, Player};

use crate::checks::games::KERNELS;

const LARGEST: u8 = 63;
const PLAYERS: [Player; 2] = [Player::Black, Player::White];

fn empty_board(size: u8) -> Board {
    Board::new(size + 1, size + 1, OwnLinks::Block).unwrap()
}

/// The verdict on the board's game followed by `moves`. The board is left as it was.
fn verdict_after(board: &mut Board, moves: &[Hole]) -> Verdict {
    let played = moves.iter().take_while(|&&hole| board.play(hole).is_ok()).count();
    let verdict =
        if played < moves.len() { Verdict::Invalid } else { board.winner().is_some().into() };
    (0..played).for_each(|_| _ = board.undo());
    verdict
}

/// The moves of a game that nobody wins, and a hole that is left free in the middle of a chain of
/// `winner`'s. The chain's other pegs come first, so from then on that hole wins at any turn.
///
/// A knight's move changes the parity of x + y. Each player keeps to one parity wherever they can,
/// so the other pegs make few links, and can fill the board without getting in the chain's way.
fn one_peg_from_winning(size: u8, winner: Player) -> (Vec<Hole>, Hole) {
    let mut chain =
        Vec::from_iter((0..=size / 2).map(|step| Hole::new(2 * step, size / 2 - step % 2)));
    let last = chain[chain.len() - 1];
    chain.extend((last.x < size).then(|| Hole::new(size, last.y + 2)));
    let parity = |hole: &Hole| (hole.x + hole.y) % 2;
    let own_parity = parity(&chain[0]);
    let gap = chain.remove((chain.len() / 2 - 1) | 1);

    let grid = |xs: Vec<u8>, ys: Vec<u8>| {
        let holes = xs.iter().flat_map(|&x| ys.iter().map(move |&y| Hole::new(x, y)));
        Vec::from_iter(holes.filter(|hole| *hole != gap && !chain.contains(hole)))
    };
    let (edges, inner) = (vec![0, size], Vec::from_iter(1..size));
    let (own_inner, other_inner): (Vec<_>, Vec<_>) =
        grid(inner.clone(), inner.clone()).into_iter().partition(|hole| parity(hole) == own_parity);
    let mut own = [chain.clone(), grid(edges.clone(), inner.clone()), own_inner].concat();
    let mut other = [grid(inner, edges), other_inner].concat();
    // The chain took holes of both parities, and the other player gets as many back.
    let own_share = (own.len() + other.len() + usize::from(winner == Player::Black)) / 2;
    other.extend(own.drain(own_share..));

    let (turns, orient): (_, fn(Hole) -> Hole) = match winner {
        Player::Black => ([own, other], |hole| hole),
        Player::White => ([other, own], |hole| Hole::new(hole.y, hole.x)),
    };
    let moves = (0..).map_while(|turn: usize| turns[turn % 2].get(turn / 2).copied());
    (moves.map(orient).collect(), orient(gap))
}

/// Judges the games in order, with as many in each run as the kernel has lanes for.
fn judge(kernel: &mut dyn Kernel, coordinates: &[u8], games: &[Span]) -> Vec<Verdict> {
    let mut verdicts = vec![Verdict::No; games.len()];
    for run in indexed(games).chunks(kernel.lanes(games[0].size)) {
        kernel.judge(coordinates, run, &mut verdicts);
    }
    verdicts
}

fn indexed(games: &[Span]) -> Vec<IndexedGame> {
    games.iter().zip(0..).map(|(&game, index)| IndexedGame { game, index }).collect()
}

/// Tries each of `lengths` with a win at the last move, with no win, and with moves after a win of
/// either player's. A run has games of only one length, since its longest decides the width of times.
fn sweep_lengths(size: u8, lengths: RangeInclusive<usize>) {
    let mut setups =
        PLAYERS.map(|winner| (winner, one_peg_from_winning(size, winner), empty_board(size)));
    for length in lengths {
        let mut packed = PackedGames::default();
        let mut expected = Vec::new();
        for moves_after_gap in 0..length.min(3) {
            for (winner, (moves, gap), board) in &mut setups {
                let gap_index = length - 1 - moves_after_gap;
                if moves_after_gap > 0 && PLAYERS[gap_index % 2] != *winner {
                    continue;
                }
                // The last holes are in nobody's endzone, so only the win makes these moves illegal.
                let after = &moves[moves.len() - moves_after_gap..];
                assert!(after.iter().all(|hole| hole.x % size != 0 && hole.y % size != 0));
                let game = [&moves[..gap_index], &[*gap], after].concat();
                let shared = length.saturating_sub(3);
                game[board.moves().len()..shared]
                    .iter()
                    .for_each(|&hole| board.play(hole).unwrap());
                expected.push(verdict_after(board, &game[shared..]));
                packed.push(size, &game);
            }
        }
        let last_mover = (length - 1) % 2;
        if length >= 7 {
            assert_eq!(
                [expected[last_mover], expected[1 - last_mover]],
                [Verdict::Yes, Verdict::No]
            );
            assert_eq!(expected[2..], [Verdict::Invalid; 2]);
        }
        let win = Win { winner: PLAYERS[last_mover], at: Some(length as u16) };
        let wins = [0, 1].map(|game| (expected[game] == Verdict::Yes).then_some(win));

        let Batch { coordinates, games } = packed.batch();
        KERNELS.with_borrow_mut(|kernels| {
            for kernel in kernels {
                assert_eq!(judge(&mut **kernel, coordinates, games), expected, "{length} moves");
                let query =
                    WinQuery { own_links: OwnLinks::Block, shortfall: [0, 0], wants_times: true };
                let mut found = [None; 2];
                kernel.find_wins(coordinates, &indexed(&games[..2]), query, &mut found);
                assert_eq!(found, wins, "{length} moves");
            }
        });
    }
}

#[test]
fn every_length_of_game_is_judged_rightly_on_every_kernel() {
    // A short game can be won only on a small board.
    for length in 1..=66 {
        sweep_lengths((length.max(7) as u8 - 3) & !1, length..=length);
    }
    sweep_lengths(LARGEST, 67..=playable_holes(LARGEST));
}

/// Puts each pair of bytes at `index` in a game of `length` moves, and that game in the first lane
/// of one run and the last lane of another. The other lanes have a legal game, which must stay so.
fn sweep_pairs(size: u8, length: usize, index: usize) {
    let (moves, gap) = one_peg_from_winning(size, Player::Black);
    let mut game = [&moves[..length - 1], &[gap]].concat();
    let mut board = empty_board(size);
    game[..index].iter().for_each(|&hole| board.play(hole).unwrap());
    let mut packed = PackedGames::default();
    packed.push(size, &game);
    packed.push(size, &moves[..1]);
    let mut coordinates = packed.batch().coordinates.to_vec();
    let &[swept, neighbour] = packed.batch().games else { unreachable!() };

    KERNELS.with_borrow_mut(|kernels| {
        for [x, y] in (0..=u16::MAX).map(u16::to_be_bytes) {
            game[index] = Hole::new(x, y);
            coordinates[2 * index..][..2].copy_from_slice(&[x, y]);
            let verdict = verdict_after(&mut board, &game[index..]);
            // The kernels share this code, so they take turns. Each gets every x and every y.
            let turn = (usize::from(x) + usize::from(y) + index) % kernels.len();
            let kernel = &mut *kernels[turn];
            for (lane, lanes) in [(0, 2), (kernel.lanes(size) - 1, kernel.lanes(size))] {
                let (mut run, mut expected) = (vec![neighbour; lanes], vec![Verdict::No; lanes]);
                (run[lane], expected[lane]) = (swept, verdict);
                assert_eq!(judge(kernel, &coordinates, &run), expected, "{:?} in {game:?}", (x, y));
            }
        }
    });
}

#[test]
fn every_pair_of_bytes_is_judged_rightly_as_a_move() {
    // Scatter has one way for fewer than 8 moves, one for fewer than 255, and one for the rest.
    for (size, length) in [(6, 7), (6, 11), (16, 257)] {
        sweep_pairs(size, length, 0);
        sweep_pairs(size, length, length - 1);
    }
}
