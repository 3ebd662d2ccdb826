//! Every [`Puzzle`] is a [`Problem`].

pub mod generate;

use std::ops::Range;

use super::reader::CASE;
use super::{BadField, FieldFault, Puzzle, RowReader};
use crate::diagnostic::Label;
use crate::pipeline::Threads;
use crate::problems::kit::mistake::Mistake;
use crate::problems::kit::problem::{Answers, Fault, Problem, TestSet};
use crate::problems::kit::validate::{Gap, StrictReader};
use crate::rng::StableRng;

impl<G: Puzzle> Problem for G {
    type Reader = RowReader<G>;
    const MAX_CASES: usize = G::CONTEST_CASES;

    fn opening_and_closing(count: u64) -> [String; 2] {
        [format!("{count}\n"), String::new()]
    }

    fn write(&self, text: &mut Vec<u8>) {
        let values: Vec<String> = self.values().iter().map(u64::to_string).collect();
        text.extend(values.join(" ").bytes().chain([b'\n']));
    }

    fn validate(file: &mut StrictReader<'_>) -> Option<()> {
        let (count, count_at) = file.number(Gap::LineEnd, "T")?;
        if !(1..=G::CONTEST_CASES as u64).contains(&count) {
            let message = format!("T = {count}, but T must be from 1 to {}", G::CONTEST_CASES);
            file.complain("case-count", count_at, &message);
        }
        for case in 1..=count {
            file.label = Some(Label::Case(CASE, case));
            let gaps = [Gap::LineEnd].into_iter().chain(std::iter::repeat(Gap::Space));
            let numbers =
                G::FIELDS.iter().zip(gaps).map(|(field, gap)| file.number(gap, field.name));
            let (values, places): (Vec<_>, Vec<_>) = numbers.collect::<Option<_>>()?;
            for BadField { index, fault } in BadField::outside_contest::<G>(&values) {
                file.complain("value-range", places[index].clone(), &fault.to_string());
            }
        }
        Some(())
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

    fn generate(seed: u64, indices: Range<u64>) -> Answers<G> {
        let cases = indices.map(|index| G::draw(seed, index));
        cases.map(|case| (case, case.first_player_wins())).collect()
    }

    fn test_set(seed: u64, threads: &Threads) -> TestSet<'_, G> {
        let answer = |cases: Vec<G>| threads.map(&cases, |case| (*case, case.first_player_wins()));
        Box::new(
            <G as Puzzle>::test_set(seed).map(move |(name, cases)| (name.into(), answer(cases))),
        )
    }

    fn mistakes(catalogue: u8) -> Vec<Mistake<G>> {
        <G as Puzzle>::mistakes(catalogue)
    }

    fn weight(&self) -> u128 {
        self.values().into_iter().map(u128::from).sum()
    }

    fn simpler(&self) -> Vec<G> {
        let mut cases = Vec::new();
        for (field, old) in self.values().into_iter().enumerate() {
            let fractions = [old >> 16, old >> 4, old / 2, old / 2 + 1];
            for new in (1..=4).chain(fractions).chain([old.saturating_sub(2), old - 1]) {
                let mut values = self.values();
                values[field] = new;
                cases.push(G::from_values(&values));
            }
        }
        cases
    }

    fn probes(&self) -> Vec<G> {
        let small = |index: u64| {
            let (rng, spread) = (&mut StableRng::new(0, index), index.min(40) / 4);
            let values =
                G::FIELDS.iter().map(|field| field.contest.start() + rng.between(0, spread));
            G::from_values(&values.collect::<Vec<_>>())
        };
        (0..200).map(small).collect()
    }

    fn explanation(&self, name: Option<Label>) -> String {
        name.map_or_else(|| self.explain(), |name| format!("{name}: {}\n", self.explain()))
    }
}
