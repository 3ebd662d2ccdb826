//! Searching with a `Board`, and outcomes in bulk, against the reference and against replaying.

use std::collections::BTreeSet;

use twixt_judge::internals::engine::reference::Reference;
use twixt_judge::internals::engine::{PackedGames, Win, WinQuery};
use twixt_judge::internals::rng::StableRng;
use twixt_judge::{
    Board, Engine, Game, Hole, IllegalGame, IllegalMove, Judge, Outcome, OwnLinks, Player,
};

use super::Choices;
use super::games::{KERNELS, lengthened, runs, side};

thread_local! {
    static JUDGES: [Judge; 3] = [Engine::Lanes, Engine::Bitboard, Engine::Reference].map(|engine| Judge::new().engine(engine).threads(1));
}

fn empty_board(choices: &mut Choices<'_>) -> Board {
    let width = side(choices).min(33);
    let style = choices.byte();
    let height = if style < 128 { width } else { side(choices) };
    Board::new(width, height, [OwnLinks::Block, OwnLinks::Cross][usize::from(style % 2)]).unwrap()
}

fn holes(board: &Board) -> impl Iterator<Item = Hole> + Clone + use<> {
    let width = board.width();
    let height = board.height();
    (0..width).flat_map(move |x| (0..height).map(move |y| Hole::new(x, y)))
}

/// The same position on the reference, which knows no swap. After one, everything is mirrored.
fn on_reference(board: &Board) -> (Reference, impl Fn(Hole) -> Hole + use<>) {
    let is_swapped = board.is_swapped();
    let mirror = move |hole: Hole| if is_swapped { Hole::new(hole.y, hole.x) } else { hole };
    let sides = mirror(Hole::new(board.width(), board.height()));
    let mut reference = Reference::new(sides.x, sides.y, board.own_links());
    board.moves().iter().for_each(|&hole| reference.play(mirror(hole)).unwrap());
    (reference, mirror)
}

fn random_move(board: &Board, rng: &mut StableRng) -> Option<Hole> {
    let mut moves = board.legal_moves();
    moves.nth(rng.below(moves.len()))
}

/// Plays, swaps and undoes at random, and then asks the board everything.
pub fn any_search(data: &[u8]) {
    let data = lengthened(data);
    let choices = &mut Choices(&data);
    let mut board = empty_board(choices);
    let mut earlier = Vec::new();
    for _ in 0..choices.byte() {
        let before = board.clone();
        match (choices.byte(), board.legal_moves().len()) {
            (..=60, _) | (_, 0) => {
                assert_eq!(board.undo(), before.moves().last().copied());
                let was: Board = earlier.pop().unwrap_or(before);
                assert!(
                    board == was
                        && board.position_hash() == was.position_hash()
                        && board.moves() == was.moves()
                );
            }
            (61..=150, _) if board.swap().is_ok() => earlier.push(before),
            (pick, count) => {
                board
                    .play(board.legal_moves().nth(usize::from(pick) * 7 % count).unwrap())
                    .unwrap();
                earlier.push(before);
            }
        }
    }

    let (reference, mirror) = on_reference(&board);
    let mirrored = |ends: [Hole; 2]| BTreeSet::from(ends.map(&mirror));
    let links = BTreeSet::from_iter(board.links().map(|link| mirrored(link.ends())));
    assert_eq!(links, BTreeSet::from_iter(reference.links().iter().map(|link| link.ends().into())));
    let mut legal = Vec::new();
    for hole in holes(&board) {
        let mut next = reference.clone();
        let is_legal = next.play(mirror(hole)).is_ok();
        assert_eq!(
            (board.is_legal(hole), board.would_win(hole)),
            (is_legal, is_legal && next.winner().is_some()),
            "{hole} {board:?}"
        );
        legal.extend(is_legal.then_some(hole));
    }
    assert_eq!(
        (Vec::from_iter(board.legal_moves()), board.outcome() == Outcome::Open),
        (legal.clone(), !legal.is_empty())
    );

    let can_connect = [Player::Black, Player::White].map(|player| board.can_connect(player));
    let rng = &mut StableRng::new(choices.word(), 0);
    while let Some(hole) = random_move(&board, rng) {
        board.play(hole).unwrap();
    }
    assert!(board.winner().is_none_or(|winner| can_connect[winner as usize]), "{board:?}");
}

/// The outcome, or the number of the first illegal move with the rule that it breaks.
fn outcome_by_replaying(
    start: &Board,
    list: &[Hole],
) -> Result<Outcome, (usize, Hole, IllegalMove)> {
    let mut board = start.clone();
    for &hole in list {
        if board.outcome() == Outcome::Open {
            board.play(hole).map_err(|cause| (board.moves().len() + 1, hole, cause))?;
        }
    }
    Ok(board.outcome())
}

/// Lists that fill the board, stop short or go wrong, from a position that may be swapped.
pub fn any_lists(data: &[u8]) {
    let data = lengthened(data);
    let choices = &mut Choices(&data);
    let mut start = empty_board(choices);
    let rng = &mut StableRng::new(choices.word(), 0);
    for turn in 0..choices.byte() % 12 {
        let _ = random_move(&start, rng).map(|hole| start.play(hole));
        let _ = (turn == 0 && rng.percent(40)).then(|| start.swap());
    }
    let list = |_| {
        let mut free = Vec::from_iter(holes(&start).filter(|&hole| start.peg(hole).is_none()));
        let mut list = Vec::new();
        rng.shuffle(&mut free);
        for turn in start.to_move() as usize.. {
            let is_allowed = |hole: &Hole| {
                [hole.y % (start.height() - 1), hole.x % (start.width() - 1)][turn % 2] != 0
            };
            let Some(index) = free.iter().position(is_allowed).filter(|_| turn < 700) else {
                break;
            };
            list.push(free.remove(index));
        }
        let damage = choices.byte();
        let at = rng.below(list.len() + 1);
        match damage {
            ..=30 => list.truncate(at),
            31..=60 => list.insert(at, Hole::new(choices.byte() % 12, choices.byte() % 12)),
            61..=90 => list.extend_from_within(..),
            _ => {}
        }
        list
    };
    let lists = Vec::from_iter((0..if holes(&start).count() > 200 { 1 } else { 6 }).map(list));

    let expected = Vec::from_iter(lists.iter().map(|list| outcome_by_replaying(&start, list)));
    let parts = |fault| match fault {
        IllegalGame::Move { number, hole, cause, .. } => (number, hole, cause),
        _ => panic!("{fault}"),
    };
    JUDGES.with(|judges| {
        let tally = judges[0].playouts(&start, 2, 1);
        for judge in &judges[..if holes(&start).count() > 300 { 2 } else { 3 }] {
            let found =
                judge.outcomes(&start, &lists).into_iter().map(|outcome| outcome.map_err(parts));
            assert_eq!(Vec::from_iter(found), expected, "{judge:?} {start:?}");
            assert_eq!(judge.playouts(&start, 2, 1), tally);
        }
    });
}

/// Games of mixed sizes from the fuzzing kit, under both rules, on every kernel.
pub fn kit_games(games: &[Game]) {
    let games = &games[..games.len().min(8)];
    let packed = PackedGames::new(games);
    for own_links in [OwnLinks::Block, OwnLinks::Cross].into_iter().filter(|_| !games.is_empty()) {
        let first_win = |game: &Game| {
            let mut reference = Reference::new(game.size + 1, game.size + 1, own_links);
            game.moves.iter().zip(1..).find_map(|(&hole, at)| {
                reference.play(hole).unwrap();
                Some(Win { winner: reference.winner()?, at: Some(at) })
            })
        };
        let expected = Vec::from_iter(games.iter().map(first_win));
        KERNELS.with_borrow_mut(|kernels| {
            for kernel in kernels {
                let query = WinQuery { own_links, shortfall: [0, 0], wants_times: true };
                for run in runs(&**kernel, packed.batch().games, games[0].moves.len()) {
                    let (numbers, picks): (Vec<_>, Vec<_>) = run.into_iter().unzip();
                    let mut wins = vec![None; picks.len()];
                    kernel.find_wins(packed.batch().coordinates, &picks, query, &mut wins);
                    let expected = Vec::from_iter(numbers.iter().map(|&number| expected[number]));
                    assert_eq!(wins, expected, "{own_links:?} {games:?}");
                }
            }
        });
    }
}
