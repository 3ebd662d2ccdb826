//! The tests for a contest. Changing anything here changes them, and so needs a new catalogue.
//!
//! A slip in one battle is hidden when another is lost anyway. So a case has either all three won,
//! which tests them all, or exactly one lost, which tests that one.

use crate::engine::rng::StableRng;
use crate::problems::rows::Puzzle;
use crate::problems::subtraction::Subtraction;
use crate::problems::three_battles::ThreeBattles;
use crate::tools::problems::ContestFile;
use crate::tools::problems::coverage::{Coverage, FactKind, Facts};
use crate::tools::problems::rows::PuzzleTools;

const BILLION: u64 = 1_000_000_000;
const SAMPLE: [[u64; 7]; 3] =
    [[7, 11, 15, 2, 6, 3, 5], [7, 10, 15, 2, 6, 3, 5], [6, 11, 18, 2, 6, 3, 5]];
const CANDIDATES: usize = 400;

/// Where the pile lies in its period, in the first period or a later one.
const BOUNDARY: FactKind = FactKind(0, 16);
/// The same, for each way in which the two steps can be related.
const BOUNDARY_BY_STEPS: FactKind = FactKind(1, 8);
/// The same, for steps and piles of each size.
const BOUNDARY_BY_SCALE: FactKind = FactKind(2, 4);
/// A value at or beside one of its limits.
const LIMIT: FactKind = FactKind(3, 12);

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Small,
    Any,
    /// The most cells and the shortest steps, against solvers that play the game out.
    Longest,
    /// The most cells and long steps, against solvers that tabulate a period.
    LongPeriods,
}

/// The name, the number of files, the scale, the battle that half the cases lose, and the purpose.
/// Where no battle is given, they take turns.
type BattleFile = (&'static str, usize, Scale, Option<usize>, &'static str);

const FILES: [BattleFile; 6] = [
    ("small", 3, Scale::Small, None, "Cases small enough to work out by hand."),
    ("battle-1-boundaries", 4, Scale::Any, Some(0), "Battle 1 is beside a boundary of its period."),
    ("battle-2-boundaries", 6, Scale::Any, Some(1), "Battle 2 is beside a boundary of its period."),
    ("battle-3-boundaries", 9, Scale::Any, Some(2), "Battle 3 is beside a boundary of its period."),
    ("longest-battles", 1, Scale::Longest, None, "Many cells and short steps."),
    ("longest-periods", 1, Scale::LongPeriods, None, "Many cells and long steps, against tables."),
];

pub fn files(seed: u64) -> impl Iterator<Item = ContestFile<ThreeBattles>> {
    let mut rng = StableRng::new(seed, 0);
    let mut coverage = Coverage::default();
    let files = FILES.into_iter().flat_map(|file| std::iter::repeat_n(file, file.1));
    let chosen = files.map(move |(name, _, scale, loser, purpose)| {
        let mut cases = Vec::from_iter((0..ThreeBattles::CONTEST_CASES).filter_map(|index| {
            let mut lost = [false; 3];
            lost[loser.unwrap_or(index % 3)] = index < 6;
            // A few small cases lose more than one battle.
            lost[(index + 1) % 3] |= scale == Scale::Small && index < 2;
            lost[(index + 2) % 3] |= scale == Scale::Small && index < 1;
            coverage.choose((0..CANDIDATES).map(|_| candidate(&mut rng, scale, lost)), find_facts)
        }));
        rng.shuffle(&mut cases);
        if scale == Scale::Longest {
            let rng = &mut StableRng::new(seed, 1);
            cases.iter_mut().for_each(|case| lengthen(case, rng));
        }
        ContestFile { name: name.into(), purpose, cases }
    });
    let cases = SAMPLE.iter().map(|values| ThreeBattles::from_values(values)).collect();
    let sample = ContestFile { name: "sample".into(), purpose: "The statement's sample.", cases };
    [sample].into_iter().chain(chosen)
}

/// Gives the first two battles the most steps that the limits allow. Each keeps its outcome, except
/// that the first is always won: a solver may stop at the first battle that is lost.
fn lengthen(case: &mut ThreeBattles, rng: &mut StableRng) {
    let (second, pile) = case.battles()[1];
    let is_second_won = second.grundy(pile) != 0;
    case.a = 2;
    case.b = 2;
    // With steps of 2, piles of 2 and 3 modulo 4 are won. With 1 and 2, multiples of 3 are lost.
    case.cells[0] = BILLION - 4 * rng.between(0, 3) - rng.between(0, 1);
    case.cells[1] =
        BILLION - 3 * rng.between(0, 3) - if is_second_won { rng.between(1, 2) } else { 0 };
}

fn candidate(rng: &mut StableRng, scale: Scale, lost: [bool; 3]) -> ThreeBattles {
    let [(n1, [a, _]), (n2, [_, b]), (n3, [c, d])] = [0, 1, 2].map(|battle| {
        loop {
            let (pile, steps) = draw_battle(rng, scale, battle);
            if (Subtraction::new(steps[0], steps[1]).grundy(pile) == 0) == lost[battle] {
                return (pile + 1, steps);
            }
        }
    });
    ThreeBattles { cells: [n1, n2, n3], a, b, c, d }
}

/// A pile at or beside a boundary of its period, and the two steps.
fn draw_battle(rng: &mut StableRng, scale: Scale, battle: usize) -> (u64, [u64; 2]) {
    let (least, limit) = if battle == 2 { (1, 1000) } else { (2, BILLION) };
    let most = if scale == Scale::Small { 24 } else { limit };
    let mut step = || {
        let cap = rng.pick(&[4, 9, 40, 400, 100_000, most / 2, most]).min(most);
        match scale {
            Scale::Longest => rng.between(least, 4),
            Scale::LongPeriods => rng.between(most / 4, most),
            _ if rng.percent(12) => rng.pick(&[most, most - 1, most / 2]),
            _ => rng.between(least, cap),
        }
    };
    let first = step();
    let second = step();
    let multiple = (first * rng.between(1, 4) + rng.between(0, 2)).clamp(2, most + 1) - 1;
    let steps = match battle {
        0 => [first, first],
        1 => [1, first],
        _ => rng.pick(&[[first, second], [first, second], [first, multiple], [multiple, first]]),
    };
    let low = steps[0].min(steps[1]);
    let high = steps[0].max(steps[1]);
    let period = low + high;
    let any_rest = rng.between(0, low + high);
    let last = (most - 1) / period;
    let any_period = rng.between(0, (most - 1) / period);
    let is_long = matches!(scale, Scale::Longest | Scale::LongPeriods);
    let periods = if is_long { last } else { rng.pick(&[0, 0, 1, 2, any_period, last]).min(last) };
    let boundary = rng.pick(&[0, low, 2 * low, high, high / low * low, period, any_rest]);
    let pile = (periods * period + boundary + rng.between(0, 3)).saturating_sub(2);
    (if rng.percent(4) { most - 1 } else { pile.min(most - 1) }, steps)
}

fn find_facts(case: &ThreeBattles, facts: &mut Facts) {
    let won = case.battles().map(|(game, pile)| game.grundy(pile) != 0);
    for (battle, steps) in [[case.a, case.a], [1, case.b], [case.c, case.d]].into_iter().enumerate()
    {
        if (0..3).any(|other| other != battle && !won[other]) {
            continue;
        }
        let pile = case.cells[battle] - 1;
        let low = steps[0].min(steps[1]);
        let high = steps[0].max(steps[1]);
        let rest = pile % (low + high);
        let run = high / low * low;
        let places = [
            0,
            1,
            2,
            low - 1,
            low,
            low + 1,
            2 * low - 1,
            2 * low,
            run - 1,
            run,
            high - 1,
            high,
            high + 1,
            low + high - 2,
            low + high - 1,
        ];
        let outcome = (2 * battle + usize::from(won[battle]), 6);
        let periods = ((pile / (low + high)).min(3) as usize, 4);
        let ratio = if high / low < 4 { high / low } else { 4 + high / low % 2 };
        let relation = (
            4 * ratio as usize + 2 * usize::from(high == run) + usize::from(steps[0] > steps[1]),
            24,
        );
        let size = |value: u64| {
            ([2, 3, 10, 400, 1 << 16, 1 << 24].partition_point(|&bound| bound < value), 7)
        };
        let matching = (0..places.len()).filter(|&place| places[place] == rest);
        for place in matching
            .chain((!places.contains(&rest)).then_some(places.len()))
            .map(|place| (place, 16))
        {
            facts.add(BOUNDARY, [outcome, place, periods, ((high % 2) as usize, 2)]);
            facts.add(BOUNDARY_BY_STEPS, [outcome, place, relation, (usize::from(low > 2), 2)]);
            facts.add(BOUNDARY_BY_SCALE, [outcome, place, size(high), size(pile)]);
        }
        let limit = if battle == 2 { 1000 } else { BILLION };
        for (field, value) in [pile + 1, steps[0], steps[1]].into_iter().enumerate() {
            if let Some(which) = [1, 2, 3, limit - 1, limit].iter().position(|&near| near == value)
            {
                facts.add(LIMIT, [outcome, (field, 3), (which, 5)]);
            }
        }
    }
}
