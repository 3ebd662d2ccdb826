//! Makes a failing file small, keeping it within the contest's limits.

use super::problem::{Answers, Contest};

/// A solver that fails on some files.
pub trait Trial<P: Contest> {
    fn fails(&mut self, file: &Answers<P>) -> bool;
    /// Whether to settle for what has been found.
    fn is_out_of_time(&self) -> bool;
}

/// The lightest file found on which the solver still fails. `suspect` is the case to try first.
pub fn shrink<P: Contest>(
    file: Answers<P>,
    suspect: usize,
    trial: &mut impl Trial<P>,
) -> Answers<P> {
    let weight = |file: &Answers<P>| file.iter().map(|(case, _)| P::weight(case)).sum::<u128>();
    let alone = file[suspect..=suspect].to_vec();
    let mut file =
        if file.len() > 1 && trial.fails(&alone) { alone } else { fewer_cases(file, trial) };

    // A ready-made small case is a long jump that local changes would not find.
    let mut probes: Answers<P> =
        P::probes(&file[file.len() - 1].0).into_iter().filter_map(answered::<P>).collect();
    probes.retain(|(case, _)| P::weight(case) < weight(&file));
    probes.sort_by_key(|(case, _)| P::weight(case));
    let (lightest, others) = probes.split_at(probes.len().min(1));
    for probes in [lightest].into_iter().chain(others.chunks(P::MAX_CASES)) {
        if !probes.is_empty() && !trial.is_out_of_time() && trial.fails(&probes.to_vec()) {
            let smaller = fewer_cases(probes.to_vec(), trial);
            file = std::cmp::min_by_key(file, smaller, weight);
            break;
        }
    }

    for index in (0..file.len()).rev() {
        let trial = std::cell::RefCell::new(&mut *trial);
        let still_fails = |lighter: &(P::Case, bool)| {
            let mut changed = file.clone();
            changed[index] = lighter.clone();
            trial.borrow_mut().fails(&changed)
        };
        file[index] =
            lighten::<P>(file[index].0.clone(), still_fails, || trial.borrow().is_out_of_time());
    }
    file
}

fn answered<P: Contest>(case: P::Case) -> Option<(P::Case, bool)> {
    P::contest_answer(&case).map(|answer| (case, answer))
}

/// Drops ever shorter runs of cases, from the end.
fn fewer_cases<P: Contest>(mut file: Answers<P>, trial: &mut impl Trial<P>) -> Answers<P> {
    let mut run = file.len();
    while run > 1 {
        run = run.div_ceil(2);
        let mut end = file.len();
        while end > 0 && !trial.is_out_of_time() {
            let start = end.saturating_sub(run);
            let fewer = [&file[..start], &file[end..]].concat();
            if !fewer.is_empty() && trial.fails(&fewer) {
                file = fewer;
            }
            end = start;
        }
    }
    file
}

/// Takes lighter variations of a contest-legal case for as long as one is wanted.
pub fn lighten<P: Contest>(
    case: P::Case,
    mut is_wanted: impl FnMut(&(P::Case, bool)) -> bool,
    is_out_of_time: impl Fn() -> bool,
) -> (P::Case, bool) {
    let mut best = answered::<P>(case).expect("shrinking starts from a contest-legal case");
    let mut resume_at = 0;
    loop {
        let variations = P::simpler(&best.0);
        // Going on from the last success spares the variations that have just failed.
        let mut order = (resume_at.min(variations.len())..variations.len())
            .chain(0..resume_at.min(variations.len()));
        let found = order.find_map(|index| {
            let is_lighter =
                P::weight(&variations[index]) < P::weight(&best.0) && !is_out_of_time();
            let lighter = is_lighter.then(|| answered::<P>(variations[index].clone()))??;
            is_wanted(&lighter).then_some((index, lighter))
        });
        match found {
            Some(found) => (resume_at, best) = found,
            None => return best,
        }
    }
}
