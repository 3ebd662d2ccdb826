//! What the contest tools need of a [`Puzzle`], and what they then work out for themselves.

pub mod generate;

use std::ops::Range;
use std::sync::Arc;

use crate::common::diagnostic::Label;
use crate::common::threads::Threads;
use crate::generate::shrink::descend;
use crate::problems::rows::CASE;
use crate::problems::rows::{BadField, Field, FieldFault, Puzzle};
use crate::suite::pipeline::Judged;
use crate::tools::problems::mistake::Mistake;
use crate::tools::problems::validate::{Gap, StrictReader};
use crate::tools::problems::{
    Answered, AnyCase, Case, ContestFile, Fault, FileRules, PackageTexts, ProblemTools, TestMaker,
    TestSet, Words,
};

pub trait PuzzleTools: Puzzle {
    /// The contest's limit on T.
    const CONTEST_CASES: usize;
    /// What [`Puzzle::cost`] counts.
    const UNIT: &str;
    const MISTAKES: fn() -> Vec<Mistake>;
    const PACKAGE: PackageTexts;

    /// A value for each field.
    fn values(&self) -> Vec<u64>;

    /// A contest-legal case that depends only on `seed` and `index`.
    fn draw(seed: u64, index: u64) -> Self;

    /// Why the case has its answer, on one line.
    fn explain(&self) -> String;

    /// As [`TestMaker::test_set`], without the answers.
    fn test_set(seed: u64) -> impl Iterator<Item = ContestFile<Self>> + Send;
}

pub const fn tools_for<G: PuzzleTools>() -> ProblemTools {
    ProblemTools {
        words: Words { no: "NO", yes: "YES", case: CASE, unit: G::UNIT },
        file: FileRules {
            max_cases: G::CONTEST_CASES,
            opening_and_closing: |count| [format!("{count}\n"), String::new()],
            validator: validate::<G>,
            case: case::<G>,
            case_as_written: case::<G>,
        },
        tests: TestMaker {
            generate: generate::<G>,
            stress_file: |seed, round| {
                let cases = G::CONTEST_CASES as u64;
                generate::<G>(seed, round * cases..(round + 1) * cases)
            },
            test_set: test_set::<G>,
        },
        package: G::PACKAGE,
        mistakes: G::MISTAKES,
    }
}

fn generate<G: PuzzleTools>(seed: u64, indices: Range<u64>) -> Vec<Answered> {
    indices.map(|index| answered(&G::draw(seed, index))).collect()
}

fn answered<G: PuzzleTools>(case: &G) -> Answered {
    (Arc::new(*case), case.first_player_wins())
}

fn case<G: PuzzleTools>(judged: &Judged<'_>, index: usize) -> AnyCase {
    Arc::new(G::from_values(&judged.numbers(index)))
}

fn test_set<G: PuzzleTools>(seed: u64, threads: &Threads) -> TestSet<'_> {
    Box::new(G::test_set(seed).map(|ContestFile { name, purpose, cases }| ContestFile {
        name,
        purpose,
        cases: threads.map(&cases, answered),
    }))
}

fn validate<G: PuzzleTools>(file: &mut StrictReader<'_>) -> Option<()> {
    let (count, count_at) = file.number(Gap::LineEnd, "T")?;
    if !(1..=G::CONTEST_CASES as u64).contains(&count) {
        let message = format!("T = {count}, but T must be from 1 to {}", G::CONTEST_CASES);
        file.complain("case-count", count_at, &message);
    }
    for case in 1..=count {
        file.label = Some(Label::Case(CASE, case));
        let gaps = [Gap::LineEnd].into_iter().chain(std::iter::repeat(Gap::Space));
        let numbers = G::FIELDS.iter().zip(gaps).map(|(field, gap)| file.number(gap, field.name));
        let (values, places): (Vec<_>, Vec<_>) = numbers.collect::<Option<_>>()?;
        for BadField { index, fault } in BadField::outside_contest::<G>(&values) {
            file.complain("value-range", places[index].clone(), &fault.to_string());
        }
    }
    Some(())
}

impl BadField {
    /// Everything about a case that is outside the contest's limits.
    pub fn outside_contest<G: Puzzle>(values: &[u64]) -> impl Iterator<Item = Self> {
        let outside = |(index, (&value, Field { name, contest, .. })): (usize, (&u64, &Field))| {
            let fault = FieldFault::OutsideContest { name, value, limits: contest.clone() };
            (!contest.contains(&value)).then_some(Self { index, fault })
        };
        values
            .iter()
            .zip(G::FIELDS)
            .enumerate()
            .filter_map(outside)
            .chain(G::joint_limit(values, true))
    }
}

impl<G: PuzzleTools> Case for G {
    fn write(&self, text: &mut Vec<u8>) {
        let values: Vec<String> = self.values().iter().map(u64::to_string).collect();
        text.extend(values.join(" ").bytes().chain([b'\n']));
    }

    fn answer(&self) -> Option<bool> {
        BadField::first::<G>(&self.values()).is_none().then(|| self.first_player_wins())
    }

    fn is_within_contest(&self) -> bool {
        BadField::outside_contest::<G>(&self.values()).next().is_none()
    }

    fn fault(&self) -> Fault {
        let bad = BadField::first::<G>(&self.values());
        let error = bad.map_or(FieldFault::TooLargeToSearch, |bad| bad.fault).to_string();
        Fault { number: None, error }
    }

    fn explanation(&self, name: Option<Label>) -> String {
        name.map_or_else(|| self.explain(), |name| format!("{name}: {}\n", self.explain()))
    }

    fn shrink(&self, pick: &mut dyn FnMut(&[AnyCase]) -> Option<usize>) {
        let pick =
            |cases: &[Self]| pick(&Vec::from_iter(cases.iter().map(|&case| Arc::new(case) as _)));
        descend(*self, with_a_smaller_value, pick);
    }
}

/// Variations of a case, which are within the contest's limits if it is.
fn with_a_smaller_value<G: PuzzleTools>(case: &G) -> Vec<G> {
    let mut cases = Vec::new();
    for (field, old) in case.values().into_iter().enumerate() {
        let fractions = [old >> 16, old >> 4, old / 2, old / 2 + 1];
        let others = (1..=4).chain(fractions).chain([old.saturating_sub(2), old - 1]);
        for new in others.filter(|&new| new < old) {
            let mut values = case.values();
            values[field] = new;
            cases.push(G::from_values(&values));
        }
    }
    cases.retain(|other| other.is_within_contest() || !case.is_within_contest());
    cases
}
