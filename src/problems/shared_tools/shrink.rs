//! Makes a failing file small. A case that is within the contest's limits stays within them.
//!
//! Each step asks a closure whether the solver still fails. `None` from it means that time is up,
//! and the best so far is then the result.

use super::case::{Answered, AnyCase};
use crate::generate::shrink::fewer_items;

/// The lightest file found on which the solver still fails. `suspect` is the case to try first.
pub fn shrink(
    file: Vec<Answered>,
    suspect: usize,
    max_cases: usize,
    fails: &mut dyn FnMut(&[Answered]) -> Option<bool>,
) -> Vec<Answered> {
    let weight = |file: &Vec<Answered>| file.iter().map(|(case, _)| case.weight()).sum::<u128>();
    let alone = &file[suspect..=suspect];
    let is_enough = file.len() > 1 && fails(alone) == Some(true);
    let mut file = if is_enough { alone.to_vec() } else { fewer_items(file, &mut *fails) };

    // A ready-made small case is a long jump that local changes would not find.
    let mut probes: Vec<Answered> = file[file.len() - 1]
        .0
        .probes()
        .into_iter()
        .filter(|probe| probe.is_within_contest())
        .filter_map(answered)
        .collect();
    probes.retain(|(case, _)| case.weight() < weight(&file));
    probes.sort_by_key(|(case, _)| case.weight());
    let (lightest, others) = probes.split_at(probes.len().min(1));
    let mut probe_files = lightest.chunks(1).chain(others.chunks(max_cases));
    if let Some(probes) = probe_files.find(|probes| fails(probes) == Some(true)) {
        file = std::cmp::min_by_key(file, fewer_items(probes.to_vec(), &mut *fails), weight);
    }

    let mut is_time_up = false;
    for index in (0..file.len()).rev() {
        let case = file[index].0.clone();
        file[index] = lighten(&case, &mut |lighter| {
            file[index] = lighter;
            let still_fails = fails(&file);
            is_time_up = still_fails.is_none();
            still_fails
        });
        if is_time_up {
            break;
        }
    }
    file
}

fn answered(case: AnyCase) -> Option<Answered> {
    case.answer().map(|answer| (case, answer))
}

/// The lightest legal case found that is still wanted.
pub fn lighten(case: &AnyCase, is_wanted: &mut dyn FnMut(Answered) -> Option<bool>) -> Answered {
    let lightest = case.lightest(&mut |other| answered(other).map_or(Some(false), &mut *is_wanted));
    answered(lightest).expect("only a legal case is wanted")
}
