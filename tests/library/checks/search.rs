//! Searching with a `Board`, and outcomes in bulk, against the reference and against replaying.

use std::collections::BTreeSet;

use twixt_judge::internals::engine::reference::Reference;
use twixt_judge::internals::engine::rng::StableRng;
use twixt_judge::internals::engine::{PackedGames, Win, WinQuery};
use twixt_judge::{
    Board, Engine, Game, Hole, HoleSet, IllegalGame, IllegalMove, Judge, Outcome, OwnLinks, Player,
    SwapKind,
};

use super::games::{JUDGES, KERNELS, empty_board, runs};
use super::{Choices, parts};

const HOLES_SAMPLED: usize = 32;
/// On a board with more holes, the reference engine would take most of a fuzzer's time in playouts.
const MOST_HOLES_FOR_REFERENCE: usize = 36;

thread_local! {
    static REFERENCE_JUDGE: Judge = Judge::new().engine(Engine::Reference).threads(1);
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

/// `links` are the reference's, and `mirror` gives a hole as the reference has it.
fn assert_sets_match(
    board: &Board,
    links: &BTreeSet<BTreeSet<Hole>>,
    mirror: impl Fn(Hole) -> Hole,
) {
    for player in [Player::Black, Player::White] {
        // After a swap, the first peg is White's.
        let first = (player as usize + usize::from(board.is_swapped())) % 2;
        let own = BTreeSet::from_iter(board.moves().iter().copied().skip(first).step_by(2));
        assert!(board.pegs(player).iter().eq(own), "{board:?}");
    }
    let ends =
        board.moves().iter().flat_map(|&hole| board.linked_to(hole).map(move |end| [hole, end]));
    assert!(ends.clone().all(|ends| links.contains(&ends.map(&mirror).into())), "{board:?}");
    assert_eq!(ends.count(), 2 * links.len(), "{board:?}");
    assert!(board.links().is_sorted_by_key(|link| (board.peg(link.ends()[0]), link.ends()[0])));
}

/// The history replays through its text, with a new hash at every move. The same pegs in another
/// order have the same hash exactly if they make the same links.
fn assert_history_replays(board: &Board) {
    let mut again = Board::new(board.width(), board.height(), board.own_links()).unwrap();
    let mut hashes = BTreeSet::from([again.position_hash()]);
    for played in board.history() {
        again.play_move(played.to_string().parse().unwrap()).unwrap();
        assert!(hashes.insert(again.position_hash()), "{again:?}");
    }
    assert!(again == *board && again.position_hash() == board.position_hash(), "{board:?}");
    assert!(again.history().eq(board.history()));

    let pairs = board.moves().rchunks_exact(2).take(board.moves().len().saturating_sub(1) / 2);
    pairs.clone().flatten().for_each(|_| _ = again.undo());
    if pairs.flatten().all(|&hole| again.play(hole).is_ok()) {
        let has_same_links = again.links().eq(board.links());
        assert_eq!(
            [again == *board, again.position_hash() == board.position_hash()],
            [has_same_links; 2]
        );
    }
}

/// Plays, swaps and undoes, two bytes a step, and then asks the board everything.
pub fn any_search(data: &[u8]) {
    let choices = &mut Choices(data);
    let empty = empty_board(choices);
    let mut board = empty.clone();
    let mut earlier = Vec::new();
    for step in choices.0.as_chunks::<2>().0.iter().take(200) {
        if step[0] >= 216 || board.outcome() != Outcome::Open {
            let last = board.moves().last().copied();
            assert_eq!(board.undo(), last);
            let was: Board = earlier.pop().unwrap_or_else(|| empty.clone());
            assert!(board == was && board.position_hash() == was.position_hash());
            assert!(board.history().eq(was.history()));
            continue;
        }
        let kind = [SwapKind::Mirror, SwapKind::Rotate][usize::from(step[1] % 2)];
        let swapped = (step[0] >= 128 && board.moves().len() == 1).then(|| board.clone());
        let swapped = swapped.and_then(|mut next| next.swap_as(kind).ok().map(|()| next));
        let next = swapped.unwrap_or_else(|| Board::from_bytes(&board, None, step));
        earlier.push(std::mem::replace(&mut board, next));
    }

    let (reference, mirror) = on_reference(&board);
    let mirrored = |ends: [Hole; 2]| BTreeSet::from(ends.map(&mirror));
    let links = BTreeSet::from_iter(board.links().map(|link| mirrored(link.ends())));
    assert_eq!(links, BTreeSet::from_iter(reference.links().iter().map(|link| link.ends().into())));
    assert_sets_match(&board, &links, &mirror);
    assert_history_replays(&board);
    let legal = Vec::from_iter(holes(&board).filter(|&hole| board.is_legal(hole)));
    // The reference is asked about each win, and about a sample of the other holes.
    let stride = holes(&board).count().div_ceil(HOLES_SAMPLED);
    let sample = holes(&board).skip(board.position_hash() as usize % stride).step_by(stride);
    for hole in sample.chain(legal.iter().copied().filter(|&hole| board.would_win(hole))) {
        let mut next = reference.clone();
        let is_legal = next.play(mirror(hole)).is_ok();
        assert_eq!(
            (board.is_legal(hole), board.would_win(hole)),
            (is_legal, is_legal && next.winner().is_some()),
            "{hole} {board:?}"
        );
    }
    assert!(board.legal_moves().eq(legal.iter().copied()), "{board:?}");
    assert_eq!(board.outcome() == Outcome::Open, !legal.is_empty());
    assert_eq!(board.legal_holes(), HoleSet::from_iter(legal));

    let can_connect = [Player::Black, Player::White].map(|player| board.can_connect(player));
    let rng = &mut StableRng::new(board.position_hash(), 0);
    while can_connect.contains(&false)
        && let Some(hole) = random_move(&board, rng)
    {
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

/// Two bytes a move, which may run on past a win. A move onto a peg takes the next free hole.
fn list_from(start: &Board, mut part: Choices<'_>) -> Vec<Hole> {
    let [damage, at, x, y] = [(); 4].map(|()| part.byte());
    let mut free = Vec::from_iter(holes(start).filter(|&hole| start.peg(hole).is_none()));
    let mut list = Vec::new();
    // Some lists go on to fill the board, from the hole that their last two bytes name.
    let pairs = part.0.as_chunks::<2>().0;
    let filling = pairs.last().filter(|_| damage % 2 == 1).into_iter().cycle();
    for (&[a, b], turn) in pairs.iter().chain(filling).take(700).zip(start.to_move() as usize..) {
        let wanted = Hole::new(a % start.width(), b % start.height());
        let is_allowed = |&index: &usize| {
            let Hole { x, y } = free[index];
            [y % (start.height() - 1), x % (start.width() - 1)][turn % 2] != 0
        };
        let first = free.partition_point(|&hole| hole < wanted);
        let Some(index) = (first..free.len()).chain(0..first).find(is_allowed) else { break };
        list.push(free.remove(index));
    }
    match damage {
        200..230 => list.insert(usize::from(at) % (list.len() + 1), Hole::new(x % 12, y % 12)),
        230.. => list.extend_from_within(..),
        _ => {}
    }
    list
}

/// The first part is a position that may be swapped. The others are lists that fill the board, stop
/// short or go wrong.
pub fn any_lists(data: &[u8]) {
    let mut parts = parts(data);
    let mut first = parts.next().unwrap();
    let empty = empty_board(&mut first);
    let start = Board::from_bytes(&empty, Some(SwapKind::Mirror), first.0);
    let lists = Vec::from_iter(parts.map(|part| list_from(&start, part)));
    let game = JUDGES.with(|judges| judges[0].random_games(&start, 0..1, 1).remove(0));
    let mut end = start.clone();
    game.iter().for_each(|&hole| end.play(hole).unwrap());
    assert_ne!(end.outcome(), Outcome::Open, "{start:?}");

    let expected = Vec::from_iter(lists.iter().map(|list| outcome_by_replaying(&start, list)));
    let fields = |fault| match fault {
        IllegalGame::Move { number, hole, cause, .. } => (number, hole, cause),
        _ => panic!("{fault}"),
    };
    let playouts = |judge: &Judge| {
        let found =
            judge.outcomes(&start, &lists).into_iter().map(|outcome| outcome.map_err(fields));
        assert_eq!(Vec::from_iter(found), expected, "{judge:?} {start:?}");
        judge.playouts(&start, 2, 1)
    };
    let tally = JUDGES.with(|[lanes, _, _]| playouts(lanes));
    assert_eq!(JUDGES.with(|[_, bitboard, _]| playouts(bitboard)), tally);
    if holes(&start).count() <= MOST_HOLES_FOR_REFERENCE {
        assert_eq!(REFERENCE_JUDGE.with(playouts), tally);
    }
}

/// Games of mixed sizes from a fuzzer's bytes, on every kernel. The length of the input chooses
/// the rule, so that each game goes through the reference once.
pub fn first_wins(data: &[u8]) {
    let games = &Vec::from_iter(parts(data).map(|part| Game::from_bytes(part.0)));
    let packed = PackedGames::new(games);
    let own_links = [OwnLinks::Block, OwnLinks::Cross][data.len() % 2];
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
