//! How solvers compare in speed.

use std::time::Duration;

use super::contest::{Entry, Mark};

/// The times of some runs, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub median: f64,
    /// The lower and the upper quartile, which one disturbed run does not move.
    pub spread: [f64; 2],
}

impl Timing {
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut times = Vec::from_iter(times.into_iter().map(|time| time.as_secs_f64()));
        times.sort_by(f64::total_cmp);
        let Some(last) = times.len().checked_sub(1) else { return Self::default() };
        Self {
            median: times[last / 2].midpoint(times[last.div_ceil(2)]),
            spread: [times[last / 4], times[last - last / 4]],
        }
    }

    /// Half the distance between the quartiles, as a percentage of the median.
    pub fn percent_spread(self) -> f64 {
        50.0 * (self.spread[1] - self.spread[0]) / self.median
    }

    /// Over all the tests together, for the rounds that were completed.
    pub fn of_all(marks: &[Mark]) -> Self {
        let rounds = marks.iter().map(|mark| mark.times.len()).min().unwrap_or(0);
        Self::of((0..rounds).map(|round| marks.iter().map(|mark| mark.times[round]).sum()))
    }
}

impl std::iter::Sum for Timing {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            median: sum.median + part.median,
            spread: [0, 1].map(|end| sum.spread[end] + part.spread[end]),
        })
    }
}

/// An accepted solver's place in a benchmark.
pub struct Ranked<'a> {
    pub entry: &'a Entry,
    /// Over all the tests together.
    pub timing: Timing,
    /// Its median as a multiple of the fastest solver's.
    pub ratio: f64,
    /// The share of its time that is start-up, if that is half or more.
    pub dominant_start_up: Option<f64>,
    /// Whether its quartiles overlap those of the solver before it.
    pub overlaps_previous: bool,
}

/// The accepted solvers, fastest first.
pub fn ranking(entries: &[Entry]) -> Vec<Ranked<'_>> {
    let accepted = entries.iter().filter(|entry| entry.is_accepted());
    let mut timed = Vec::from_iter(accepted.map(|entry| (entry, Timing::of_all(&entry.marks))));
    timed.sort_by(|a, b| a.1.median.total_cmp(&b.1.median));
    let rank = |place: usize| {
        let (entry, timing) = timed[place];
        let start_up =
            Timing::of(entry.start_up.times.iter().copied()).median * entry.marks.len() as f64;
        Ranked {
            entry,
            timing,
            ratio: timing.median / timed[0].1.median,
            dominant_start_up: Some((start_up / timing.median).min(1.0))
                .filter(|&share| share >= 0.5),
            overlaps_previous: place > 0 && timing.spread[0] <= timed[place - 1].1.spread[1],
        }
    };
    (0..timed.len()).map(rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_run_moves_neither_the_median_nor_the_spread() {
        let Timing { median, spread } = Timing::of([4, 90, 2, 1, 5, 3].map(Duration::from_secs));
        assert_eq!((median, spread), (3.5, [2.0, 5.0]));
    }
}
