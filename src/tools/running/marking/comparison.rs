//! Whether a solver has become slower, as far as some runs can show it.
//!
//! The evidence gives an interval for the ratio of the new cost to the old. A conclusion is drawn
//! only if all of that interval supports it. With a threshold of 10%:
//!
//! ```text
//!          0.9       1.0       1.1
//! [-----]   |                   |             faster
//!        [--|-------------]     |             same
//!           |              [----|----]        inconclusive
//!           |                   |  [------]   slower
//! ```

use serde::Serialize;

use super::timing::{Metric, Timing};

/// The share of paired comparisons whose interval misses the true ratio.
const MISS_CHANCE: f64 = 0.01;
/// With fewer runs than this, the quartiles say nothing.
pub const LEAST_RUNS: usize = 3;
/// A run has waited for a core if the clock is this far past its CPU time, as a factor and in seconds.
const WAIT_FACTOR: f64 = 1.1;
const WAIT_SECONDS: f64 = 0.001;
/// No likely load stretches a run by this factor, so a solver that waits longer sleeps by choice.
const SLEEP_FACTOR: f64 = 16.0;
/// A busy neighbour on the same core, or in the same cache, can stretch even CPU time by this factor.
const CONTENTION_FACTOR: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    Slower,
    Faster,
    /// A slowdown as large as the threshold was ruled out.
    Same,
    Inconclusive,
    /// The baseline has nothing to compare with.
    New,
}

/// A value, and an interval that the true one lies in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The median ratio of costs that were measured side by side, so that load fell on both alike.
    /// Its interval is the sign test's, which assumes nothing about the shape of the noise.
    pub fn of_pairs(metric: Metric, old: &[f64], new: &[f64]) -> Self {
        let mut ratios = Vec::from_iter(new.iter().zip(old).map(|(new, old)| new / old));
        ratios.sort_by(f64::total_cmp);
        let value = Timing::of(&ratios).median;
        let outliers = if metric.is_exact() { Some(0) } else { outliers_at_each_end(ratios.len()) };
        match outliers {
            Some(count) => {
                Self { value, low: ratios[count], high: ratios[ratios.len() - 1 - count] }
            }
            None => Self { value, low: 0.0, high: f64::INFINITY },
        }
    }

    /// The ratio of the total costs of some tests, each given as its old runs and its new ones. They
    /// share no noise, so the interval runs from the best case to the worst.
    pub fn of_separate_runs(metric: Metric, tests: &[[Runs; 2]]) -> Self {
        let [old, new] = [0, 1].map(|side| {
            let costs = tests.iter().map(|runs| runs[side].cost(metric, &runs[1 - side]));
            costs.fold(Self::default(), |sum, cost| Self {
                value: sum.value + cost.value,
                low: sum.low + cost.low,
                high: sum.high + cost.high,
            })
        });
        Self { value: new.value / old.value, low: new.low / old.high, high: new.high / old.low }
    }

    /// What a ratio shows, where a `threshold` of 0.1 is 10%.
    pub fn comparison(self, threshold: f64) -> Comparison {
        match self {
            Self { low, .. } if low > 1.0 + threshold => Comparison::Slower,
            Self { high, .. } if high < 1.0 - threshold => Comparison::Faster,
            Self { high, .. } if high <= 1.0 + threshold => Comparison::Same,
            _ => Comparison::Inconclusive,
        }
    }
}

/// How many of `count` sorted samples can be left out at each end, so that the rest still span the
/// true median. Each sample falls below it as a coin falls. Of 15, at most 2 do so in 0.4% of
/// tries and at most 3 in 1.8%, so the answer is 2. Under 8 samples are too few for any interval.
fn outliers_at_each_end(count: usize) -> Option<usize> {
    let mut log_chance = count as f64 * 0.5f64.ln();
    let mut tail = 0.0;
    let is_rare = |below: &usize| {
        tail += log_chance.exp();
        log_chance += ((count - below) as f64 / (below + 1) as f64).ln();
        tail <= MISS_CHANCE / 2.0
    };
    (0..count).take_while(is_rare).last()
}

/// What is kept of one solver's runs of one test.
#[derive(Clone, Copy)]
pub struct Runs {
    pub count: usize,
    pub clock: Timing,
    /// These two are medians.
    pub cpu: f64,
    pub instructions: f64,
}

impl Runs {
    pub fn median(&self, metric: Metric) -> f64 {
        match metric {
            Metric::Clock => self.clock.median,
            Metric::Cpu => self.cpu,
            Metric::Instructions => self.instructions,
        }
    }

    /// The CPU time, in terms of the clock. `other` may show that the solver uses several cores.
    fn working_seconds(&self, other: &Self) -> f64 {
        self.cpu * (other.clock.median / other.cpu).min(1.0)
    }

    /// Whether the clock ran on while other processes had the cores.
    pub fn show_load(&self, other: &Self) -> bool {
        let working = self.working_seconds(other);
        (WAIT_FACTOR * working + WAIT_SECONDS..SLEEP_FACTOR * working).contains(&self.clock.median)
    }

    /// The median cost, and the interval for what it would be on a quiet machine.
    fn cost(&self, metric: Metric, other: &Self) -> Estimate {
        let Timing { median, spread } = self.clock;
        let value = self.median(metric);
        if metric.is_exact() {
            return Estimate { value, low: value, high: value };
        } else if self.count < LEAST_RUNS {
            return Estimate { value, low: 0.0, high: f64::INFINITY };
        }
        let working = if metric == Metric::Cpu { self.cpu } else { self.working_seconds(other) };
        // As with the notch of a box plot, the quartiles of 16 runs bound their median at about 97%.
        let reach = 4.0 / (self.count as f64).sqrt();
        let [low, high] = spread.map(|quartile| value * (1.0 + reach * (quartile / median - 1.0)));
        let low = if self.show_load(other) { low.min(working / CONTENTION_FACTOR) } else { low };
        Estimate { value, low: low.max(0.0), high }
    }
}
