//! The closed forms and their winning moves against a search of the game tree.

use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::problems::rows::{Puzzle, TOGETHER};
use twixt_judge::internals::problems::search;
use twixt_judge::internals::problems::shooting_range::{ShootingRange, reference};
use twixt_judge::internals::problems::three_battles::ThreeBattles;
use twixt_judge::internals::tools::problems::rows::PuzzleTools;

use super::Choices;

pub fn assert_battles_match(case: ThreeBattles) {
    assert_eq!(Some(case.first_player_wins()), case.search(), "{case:?}");
    let steps = [[case.a, case.a], [1, case.b], [case.c, case.d]];
    for ((game, pile), steps) in case.battles().into_iter().zip(steps) {
        let winning = game.step_to(pile, 0);
        assert_eq!(Some(winning.is_some()), search::race(pile + 1, &steps), "{case:?}");
        assert!(
            winning.is_none_or(|step| steps.contains(&step)
                && search::race(pile + 1 - step, &steps) == Some(false))
        );
    }
}

pub fn assert_range_matches(case: ShootingRange) {
    let ShootingRange { k, columns, seed, .. } = case;
    assert_eq!(Some(case.first_player_wins()), case.search(), "{case:?}");
    assert_eq!(case.winning_move().is_some(), case.first_player_wins(), "{case:?}");
    if let Some((row, column)) = case.winning_move() {
        let counters: Vec<u64> = reference::draws(k, seed).take(case.cost() as usize).collect();
        let after =
            reference::add_one(k, columns as usize, &counters, (row * columns + column) as usize)
                .expect("a legal move");
        assert!(column < columns && !reference::shoot(k, columns as usize, &after), "{case:?}");
    }
}

/// For values too large to search: the statement's formula, in wide arithmetic.
fn wide_grundy(pile: u128, low: u128, high: u128) -> u8 {
    let rest = pile % (low + high);
    if rest / low % 2 == 1 { 1 } else { 2 * u8::from(rest >= high) }
}

fn wide_row_values(case: ShootingRange) -> Vec<u8> {
    let base = u128::from(case.k) + 1;
    let mut draws = reference::draws(case.k, case.seed);
    let row = |_| {
        let counters: Vec<u64> = draws.by_ref().take(case.columns as usize).collect();
        let number = counters.iter().rev().fold(0, |number, &counter| {
            (number * base + u128::from(case.k - counter)) % (base + 1)
        });
        wide_grundy(number, 1, base)
    };
    (0..case.rows).map(row).collect()
}

pub fn any_case(data: &[u8]) {
    let choices = &mut Choices(data);
    let mut small = |most: u8| u64::from(1 + choices.byte() % most);
    assert_battles_match(ThreeBattles::from_values(&[
        small(200),
        small(200),
        small(200),
        small(30),
        small(30),
        small(30),
        small(30),
    ]));
    let [k, rows, columns] = [small(3), small(2), small(3)];
    assert_range_matches(ShootingRange {
        k,
        rows,
        columns,
        seed: [(); 3].map(|()| choices.word().max(1)),
    });

    let mut any = |most: u64| match choices.byte() {
        shift @ ..=191 => (choices.word() >> (shift % 64)).clamp(1, most),
        near_most => most - u64::from(near_most % 4),
    };
    let battles = ThreeBattles::from_values(&[(); 7].map(|()| any(u64::MAX)));
    let low = battles.c.min(battles.d);
    let high = battles.c.max(battles.d);
    let (game, pile) = battles.battles()[2];
    assert_eq!(game.grundy(pile), wide_grundy(pile.into(), low.into(), high.into()));
    assert_eq!(battles.explain().contains("winning"), battles.first_player_wins());

    let cases = [(); TOGETHER].map(|()| ShootingRange {
        k: any((1 << 63) - 2),
        rows: any(9),
        columns: any(12),
        seed: [(); 3].map(|()| any(u64::MAX)),
    });
    let wins = cases.map(|case| {
        let values = wide_row_values(case);
        assert_eq!(case.row_values().collect::<Vec<_>>(), values, "{case:?}");
        values.into_iter().fold(0, |total, value| total ^ value) != 0
    });
    for level in SimdLevel::available() {
        assert_eq!(ShootingRange::first_player_wins_each(cases, level), wins, "{cases:?}");
    }
}
