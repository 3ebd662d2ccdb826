//! `HoleSet`, `Holes`, and a board's equality and hash, swept against naive models.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use twixt_judge::internals::engine::rng::StableRng;
use twixt_judge::{Board, Hole, HoleSet, Holes, OwnLinks, Player};

fn every_hole() -> impl Iterator<Item = Hole> {
    (0..64).flat_map(|x| (0..64).map(move |y| Hole::new(x, y)))
}

fn shuffled(seed: u64) -> Vec<Hole> {
    let mut holes = Vec::from_iter(every_hole());
    StableRng::new(50, seed).shuffle(&mut holes);
    holes
}

#[test]
fn a_set_of_every_size_agrees_with_a_sorted_set() {
    let (mut set, mut model) = (HoleSet::new(), BTreeSet::new());
    let other_model = BTreeSet::from_iter(shuffled(0).into_iter().take(2000));
    let other = HoleSet::from_iter(other_model.iter().copied());
    let (hasher, mut hashes) = (RandomState::new(), HashSet::new());
    let changes = shuffled(1)
        .into_iter()
        .map(|it| (it, true))
        .chain(shuffled(2).into_iter().map(|it| (it, false)));
    for (hole, is_added) in changes {
        let before = set.clone();
        for _ in 0..2 {
            match is_added {
                true => assert_eq!(set.insert(hole), model.insert(hole)),
                false => assert_eq!(set.remove(hole), model.remove(&hole)),
            }
        }
        assert!(
            set != before && set.contains(hole) == is_added && hashes.insert(hasher.hash_one(&set))
        );
        assert_eq!([before.is_subset(&set), set.is_subset(&before)], [is_added, !is_added]);
        assert_eq!((set.len(), set.is_empty()), (model.len(), model.is_empty()));
        assert_eq!(set.is_disjoint(&other), model.is_disjoint(&other_model));
        assert!(set.iter().eq(model.iter().copied()) && (&set ^ &before).iter().eq([hole]));
        let count = |is_kept: fn(bool, bool) -> bool| {
            usize::from(is_kept(true, other_model.contains(&hole)))
                .abs_diff(usize::from(is_kept(false, other_model.contains(&hole))))
        };
        assert_eq!((&set & &other).len().abs_diff((&before & &other).len()), count(|a, b| a & b));
        assert_eq!((&set | &other).len().abs_diff((&before | &other).len()), count(|a, b| a | b));
        assert_eq!((&set - &other).len().abs_diff((&before - &other).len()), count(|a, b| a & !b));
    }
}

#[test]
fn each_hole_alone_differs_from_every_other() {
    let sets = Vec::from_iter(every_hole().map(|hole| HoleSet::from_iter([hole])));
    assert_eq!(HashSet::<&HoleSet>::from_iter(&sets).len(), 4096);
    let mut full = HoleSet::new();
    full.extend(every_hole());
    for (hole, set) in every_hole().zip(&sets) {
        assert!(every_hole().all(|other| set.contains(other) == (other == hole)));
        assert!(!set.is_empty() && !set.is_disjoint(&full) && set.is_disjoint(&(&full - set)));
        assert!(!full.is_subset(&(&full - set)) && *set != HoleSet::new());
        for off in [Hole::new(hole.x + 64, hole.y), Hole::new(hole.x, hole.y + 64)] {
            assert!(!set.contains(off) && !set.clone().remove(off));
        }
    }
}

#[test]
fn holes_skip_any_number_from_any_place() {
    for size in [1, 63, 64, 65, 700, 4095, 4096] {
        let mut model = shuffled(size as u64)[..size].to_vec();
        let holes: Holes = HoleSet::from_iter(model.iter().copied()).into_iter();
        model.sort();
        for skipped in 0..=size + 1 {
            let mut rest = holes.clone();
            assert_eq!(rest.nth(skipped), model.get(skipped).copied());
            assert_eq!(rest.len(), size.saturating_sub(skipped + 1));
            assert_eq!(rest.nth(skipped % 70), model.get(skipped + 1 + skipped % 70).copied());
        }
    }
}

#[test]
fn a_peg_or_a_link_anywhere_has_a_hash_of_its_own() {
    let empty = Board::new(64, 64, OwnLinks::Block).unwrap();
    let spare = [Hole::new(30, 30), Hole::new(40, 41)];
    let mut games = Vec::new();
    for hole in every_hole() {
        games.extend([vec![hole], vec![spare[0], hole]]);
        for (x, y) in [(1, 2), (2, 1), (2, -1), (1, -2)] {
            let other = Hole::new(hole.x + x, hole.y.wrapping_add_signed(y));
            games.extend([vec![hole, spare[0], other], vec![spare[0], hole, spare[1], other]]);
        }
    }
    let mut hashes = HashSet::new();
    let mut previous = empty.clone();
    for game in games {
        let mut board = empty.clone();
        if game.iter().all(|&hole| board.play(hole).is_ok()) {
            assert!(hashes.insert(board.position_hash()) && board != previous, "{board:?}");
            previous = board;
        }
    }
    assert!(hashes.len() > 35_000);
}

#[test]
fn a_board_agrees_with_its_list_of_moves_until_it_is_full() {
    // Each player keeps to one parity, so no link is made and nobody wins.
    let mut board = Board::new(64, 64, OwnLinks::Block).unwrap();
    let mut pegs = [BTreeSet::new(), BTreeSet::new()];
    let mut hashes = Vec::new();
    let holes = shuffled(3);
    loop {
        let mover = board.to_move();
        let across = |hole: &Hole| if mover == Player::Black { hole.y } else { hole.x };
        let is_open = |hole: &Hole| (1..63).contains(&across(hole)) && board.peg(*hole).is_none();
        assert!(board.legal_moves().eq(every_hole().filter(is_open)));
        assert_eq!(board.legal_holes().len(), board.legal_moves().len());
        let is_own =
            |hole: &&Hole| usize::from(hole.x + hole.y) % 2 == mover as usize && is_open(hole);
        let Some(&hole) = holes.iter().find(is_own) else { break };
        let before = board.clone();
        board.play(hole).unwrap();
        pegs[mover as usize].insert(hole);
        assert!(board.pegs(mover).iter().eq(pegs[mover as usize].iter().copied()));
        assert!(board != before && board.to_move() == !mover);
        hashes.push(before.position_hash());
    }
    assert!(
        hashes.len() == 2 * 64 * 31 && HashSet::<&u64>::from_iter(&hashes).len() == hashes.len()
    );
    assert_eq!(board.to_string().parse(), Ok(board.clone()));
    while board.undo().is_some() {
        assert_eq!(Some(board.position_hash()), hashes.pop());
    }
}
