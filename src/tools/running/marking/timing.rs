//! How solvers compare in speed.

use super::contest::{Entry, Mark};

/// What a benchmark ranks, compares and gates by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    Clock,
    Cpu,
    Instructions,
}

pub const METRICS: [(&str, Metric); 3] =
    [("clock", Metric::Clock), ("cpu", Metric::Cpu), ("instructions", Metric::Instructions)];

impl Metric {
    /// Whether other processes cannot disturb it, so that one run is enough.
    pub fn is_exact(self) -> bool {
        self == Self::Instructions
    }

    /// For each round that was completed, the cost of all the tests together.
    pub fn totals(self, marks: &[Mark]) -> Vec<f64> {
        let rounds = marks.iter().map(|mark| mark.costs.len()).min().unwrap_or(0);
        let total = |round: usize| marks.iter().map(|mark| mark.costs[round][self as usize]).sum();
        (0..rounds).map(total).collect()
    }
}

/// The cost of one run in each [`Metric`]: seconds, seconds, and instructions if they were counted.
pub type Cost = [f64; METRICS.len()];

/// The costs of some runs, in one metric.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub median: f64,
    /// The lower and the upper quartile, which one disturbed run does not move.
    pub spread: [f64; 2],
}

impl Timing {
    pub fn of(costs: &[f64]) -> Self {
        let mut times = costs.to_vec();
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
pub fn ranking(entries: &[Entry], metric: Metric) -> Vec<Ranked<'_>> {
    let accepted = entries.iter().filter(|entry| entry.is_accepted());
    let mut timed =
        Vec::from_iter(accepted.map(|entry| (entry, Timing::of(&metric.totals(&entry.marks)))));
    timed.sort_by(|a, b| a.1.median.total_cmp(&b.1.median));
    let rank = |place: usize| {
        let (entry, timing) = timed[place];
        let start_up = entry.start_up.timing(metric).median * entry.marks.len() as f64;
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
        let Timing { median, spread } = Timing::of(&[4.0, 90.0, 2.0, 1.0, 5.0, 3.0]);
        assert_eq!((median, spread), (3.5, [2.0, 5.0]));
    }
}
