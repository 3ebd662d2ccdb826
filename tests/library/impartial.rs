use twixt_judge::internals::problems::rows::Puzzle;
use twixt_judge::internals::problems::shooting_range::{ShootingRange, reference};
use twixt_judge::internals::problems::subtraction::Subtraction;
use twixt_judge::internals::problems::three_battles::ThreeBattles;
use twixt_judge::internals::suite::input::tokens::{Kind, Tokens};
use twixt_judge::internals::tools::problems::Case;
use twixt_judge::internals::tools::problems::rows::PuzzleTools;

use crate::checks::impartial::{assert_battles_match, assert_range_matches};

#[test]
fn grundy_values_are_the_least_that_no_move_reaches() {
    for (c, d) in (1..=24).flat_map(|c| (1..=24).map(move |d| (c, d))) {
        let mut values: Vec<u8> = Vec::new();
        for pile in 0..200usize {
            let reached: Vec<u8> =
                [c, d].iter().filter_map(|&step| Some(values[pile.checked_sub(step)?])).collect();
            values.push((0..3).find(|value| !reached.contains(value)).unwrap());
            assert_eq!(
                Subtraction::new(c as u64, d as u64).grundy(pile as u64),
                values[pile],
                "{{{c}, {d}}} on {pile}"
            );
        }
    }
}

#[test]
fn every_small_battle_agrees_with_search() {
    for (cells, c, d) in
        (1..=40).flat_map(|cells| (1..=9).flat_map(move |c| (1..=9).map(move |d| (cells, c, d))))
    {
        assert_battles_match(ThreeBattles { cells: [cells; 3], a: c, b: d, c, d });
    }
}

#[test]
fn small_ranges_of_every_form_agree_with_search() {
    for (k, rows, columns) in (1..=6u64)
        .flat_map(|k| (1..=4).flat_map(move |rows| (1..=5).map(move |columns| (k, rows, columns))))
    {
        if (k + 1).pow((rows * columns) as u32) <= 2500 {
            (1..=25).for_each(|a| {
                assert_range_matches(ShootingRange { k, rows, columns, seed: [a, a * a, 3] })
            });
        }
    }
}

#[test]
fn the_draws_are_the_statements() {
    const E18: u64 = 1_000_000_000_000_000_000;
    assert_eq!(Vec::from_iter(reference::draws(9, [1, 2, 3]).take(3)), [3, 2, 3]);
    assert_eq!(
        Vec::from_iter(reference::draws(E18, [E18; 3]).take(3)),
        [216197592663982242, 355124709657712314, 681809345547879722]
    );
}

#[test]
fn one_contest_file_has_every_trap() {
    for seed in 0..20 {
        let battles: Vec<_> = (0..10).map(|index| ThreeBattles::draw(seed, index)).collect();
        let has = |trap: fn(&ThreeBattles) -> bool| battles.iter().any(trap);
        assert!(has(|case| case.b % 2 == 0) && has(|case| case.b % 2 == 1));
        assert!(
            has(|case| case.c == case.d)
                && has(|case| case.c > case.d)
                && has(|case| case.cells.contains(&1))
        );
        assert!(has(|case| case.first_player_wins()) && has(|case| !case.first_player_wins()));
        assert!(battles.iter().all(|case| case.is_within_contest()));

        let ranges: Vec<_> = (0..20).map(|index| ShootingRange::draw(seed, index)).collect();
        let has = |trap: fn(&ShootingRange) -> bool| ranges.iter().any(trap);
        assert!(
            has(|case| case.k % 2 == 0)
                && has(|case| case.k % 2 == 1)
                && has(|case| case.rows == 1)
        );
        assert!(has(|case| case.row_values().any(|value| value == 2)));
        assert!(
            has(|case| is_won_with_digits_reversed(case) != case.first_player_wins()),
            "seed {seed}"
        );
        assert!(ranges.iter().all(|case| case.is_within_contest()));
    }
}

fn is_won_with_digits_reversed(case: &ShootingRange) -> bool {
    let base = u128::from(case.k) + 1;
    let mut draws = reference::draws(case.k, case.seed);
    let row_value = |_| {
        let row = draws.by_ref().take(case.columns as usize);
        let number = row
            .fold(0, |number, counter| (number * base + u128::from(case.k - counter)) % (base + 1));
        Subtraction::new(1, case.k + 1).grundy(number as u64)
    };
    (0..case.rows).map(row_value).fold(0, |total, value| total ^ value) != 0
}

#[test]
fn numbers_of_every_length_are_read_exactly() {
    let values: Vec<u64> = (0..20)
        .map(|dropped| 12_345_678_909_876_543_210 / 10u64.pow(dropped))
        .chain([u64::MAX])
        .collect();
    let text: String = values.iter().map(|value| format!("{value} {value}\n")).collect();
    let expected = values.iter().flat_map(|&value| [Kind::Number(value); 2]);
    assert!(Tokens::new(text.as_bytes()).map(|token| token.kind).eq(expected));
}
