//! The mistakes that solvers of three battles make. Most get one battle wrong and the others right.

use crate::problems::subtraction::Subtraction;
use crate::problems::three_battles::ThreeBattles;
use crate::tools::problems::mistake::Mistake;

/// A name, a description, and whether it thinks that a battle on `n` cells is won.
type BattleMistake = (&'static str, &'static str, fn(n: u64, &ThreeBattles) -> bool);

fn wins(pile: u64, step: u64, other_step: u64) -> bool {
    Subtraction::new(step, other_step).grundy(pile) != 0
}

/// The pile within its period, the shorter step and the longer one.
fn third(n: u64, case: &ThreeBattles) -> [u64; 3] {
    [(n - 1) % case.c.saturating_add(case.d), case.c.min(case.d), case.c.max(case.d)]
}

const FIRST: [BattleMistake; 5] = [
    ("pile-is-n", "the pile is n, not n - 1", |n, case| n / case.a % 2 == 1),
    ("pile-is-n-2", "the token may not land on the last cell", |n, case| {
        n.saturating_sub(2) / case.a % 2 == 1
    }),
    ("any-move-wins", "having a move counts as a win", |n, case| n > case.a),
    ("float", "the division is done in 32-bit floats", |n, case| {
        ((n - 1) as f32 / case.a as f32) as u64 % 2 == 1
    }),
    ("ignored", "it is always won", |_, _| true),
];

const SECOND: [BattleMistake; 8] = [
    ("pile-is-n", "the pile is n, not n - 1", |n, case| wins(n, 1, case.b)),
    ("parity-only", "only the pile's parity counts, even for an even b", |n, _| n % 2 == 0),
    ("no-value-2", "a remainder of b is lost", |n, case| {
        (n - 1) % case.b.saturating_add(1) % 2 == 1
    }),
    ("period-b", "the period is b, not b + 1", |n, case| wins((n - 1) % case.b, 1, case.b)),
    ("first-period-only", "a remainder of b wins only in the first period", |n, case| {
        (n - 1) % case.b.saturating_add(1) % 2 == 1 || n - 1 == case.b
    }),
    ("any-step-up-to-b", "every step from 1 to b is allowed", |n, case| {
        (n - 1) % case.b.saturating_add(1) != 0
    }),
    ("one-cell-wins", "a single cell counts as a win", |n, case| n == 1 || wins(n - 1, 1, case.b)),
    ("ignored", "it is always won", |_, _| true),
];

const THIRD: [BattleMistake; 10] = [
    ("pile-is-n", "the pile is n, not n - 1", |n, case| wins(n, case.c, case.d)),
    ("steps-in-order", "c is taken to be the shorter step", |n, case| {
        let [rest, ..] = third(n, case);
        rest / case.c % 2 == 1 || rest >= case.d
    }),
    ("no-value-2", "the piles of value 2 are lost", |n, case| {
        let [rest, low, _] = third(n, case);
        rest / low % 2 == 1
    }),
    ("value-2-starts-late", "the longer step needs a pile greater than itself", |n, case| {
        let [rest, low, high] = third(n, case);
        rest / low % 2 == 1 || rest > high
    }),
    ("value-2-starts-early", "the longer step is allowed from a pile one too small", |n, case| {
        let [rest, low, high] = third(n, case);
        rest / low % 2 == 1 || rest + 1 >= high
    }),
    ("only-first-run-loses", "every remainder from the shorter step up wins", |n, case| {
        let [rest, low, _] = third(n, case);
        rest >= low
    }),
    ("equal-steps-lose", "c = d is not handled", |n, case| {
        case.c != case.d && wins(n - 1, case.c, case.d)
    }),
    ("table-too-small", "the table has room for 999 cells", |n, case| {
        n < 1000 && wins(n - 1, case.c, case.d)
    }),
    ("uses-c-only", "the step d is forgotten", |n, case| wins(n - 1, case.c, case.c)),
    ("ignored", "it is always won", |_, _| true),
];

pub fn catalogue() -> Vec<Mistake> {
    let values = |case: &ThreeBattles| case.battles().map(|(game, pile)| game.grundy(pile));
    let mut mistakes = Vec::new();
    for (battle, rows) in [&FIRST[..], &SECOND, &THIRD].into_iter().enumerate() {
        for &(name, description, thinks_won) in rows {
            let solver = move |case: &ThreeBattles| {
                let mut won = values(case).map(|value| value != 0);
                won[battle] = thinks_won(case.cells[battle], case);
                won == [true; 3]
            };
            let number = battle + 1;
            mistakes.push(Mistake::new(
                &format!("battle-{number}/{name}"),
                &format!("in battle {number}, {description}"),
                solver,
            ));
        }
    }
    mistakes.extend([
        Mistake::new(
            "values-xored",
            "the battles are played as one sum of games",
            move |case: &_| values(case).into_iter().fold(0, |total, value| total ^ value) != 0,
        ),
        Mistake::new("two-of-three", "winning two battles is enough", move |case: &_| {
            values(case).into_iter().filter(|&value| value != 0).count() >= 2
        }),
        Mistake::slow(
            "battle-1/simulated",
            "battle 1 is played out move by move",
            |case: &ThreeBattles| case.cells[0] / case.a,
        ),
        Mistake::slow(
            "battle-2/table",
            "battle 2 is tabulated cell by cell",
            |case: &ThreeBattles| case.cells[1],
        ),
        Mistake::slow(
            "battle-2/table-of-period",
            "one period of battle 2 is tabulated",
            |case: &ThreeBattles| case.cells[1].min(case.b),
        ),
        Mistake::slow(
            "battle-2/subtracting",
            "battle 2's remainder is found by subtracting",
            |case: &ThreeBattles| case.cells[1] / case.b,
        ),
        Mistake::slow(
            "simulated-quickly",
            "battles 1 and 2 are played out, 95 moves in the time of a step",
            |case: &ThreeBattles| case.cells[0] / case.a / 95 + case.cells[1] / case.b / 95,
        ),
    ]);
    mistakes
}
