//! The rule of `run --fail-if-slower`, on seeded times.

use twixt_judge::internals::engine::rng::StableRng;
use twixt_judge::internals::tools::running::marking::comparison::{Comparison, Estimate, Runs};
use twixt_judge::internals::tools::running::marking::gate::{MOST_ROUNDS, ROUNDS_PER_STEP};
use twixt_judge::internals::tools::running::marking::timing::{Metric, Timing};

use Comparison::*;

const TRIES: u64 = 200;

/// A machine whose other processes come and go. They take turns on its cores, and slow its memory.
struct Machine {
    rng: StableRng,
    most_others: u64,
    others: u64,
}

impl Machine {
    fn new(seed: u64, most_others: u64) -> Self {
        let mut rng = StableRng::new(48, seed);
        Self { others: rng.between(0, most_others), rng, most_others }
    }

    /// The clock and the CPU time of one run of 50 ms times `work`.
    fn run(&mut self, work: f64) -> [f64; 2] {
        if self.rng.percent(15) {
            self.others = self.rng.between(0, self.most_others);
        }
        let mut noise = |percent: u64| 1.0 + self.rng.between(0, 10 * percent) as f64 / 1000.0;
        let cpu = 0.05 * work * noise(4) * if self.others > 1 { 1.3 } else { 1.0 };
        let waiting = if self.others > 1 { self.others as f64 / 2.0 * noise(30) } else { 1.0 };
        [cpu * waiting, cpu]
    }

    fn runs(&mut self, work: f64, count: usize) -> Runs {
        let runs = Vec::from_iter((0..count).map(|_| self.run(work)));
        let [clock, cpu] =
            [0, 1].map(|it| Timing::of(&Vec::from_iter(runs.iter().map(|run| run[it]))));
        Runs { count, clock, cpu: cpu.median, instructions: 0.0 }
    }

    fn compare_in_pairs(&mut self, work: f64) -> Comparison {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        loop {
            for _ in 0..ROUNDS_PER_STEP {
                old.push(self.run(1.0)[0]);
                new.push(self.run(work)[0]);
            }
            match Estimate::of_pairs(Metric::Clock, &old, &new).comparison(0.1) {
                Inconclusive if old.len() < MOST_ROUNDS => {}
                comparison => return comparison,
            }
        }
    }
}

fn count(wanted: &[Comparison], compare: impl Fn(u64) -> Comparison) -> u64 {
    (0..TRIES).filter(|&seed| wanted.contains(&compare(seed))).count() as u64
}

#[test]
fn pairs_decide_rightly_under_load() {
    for (work, right) in [(1.0, &[Same][..]), (1.2, &[Slower]), (0.7, &[Same, Faster])] {
        assert!(count(right, |seed| Machine::new(seed, 4).compare_in_pairs(work)) >= TRIES - 2);
    }
}

#[test]
fn the_interval_of_pairs_is_the_widest_that_the_sign_test_needs() {
    for count in 1..=120usize {
        let ratios = Vec::from_iter((1..=count).map(|rank| rank as f64));
        let Estimate { low, high, .. } =
            Estimate::of_pairs(Metric::Cpu, &vec![1.0; count], &ratios);
        // Of all the ways for the samples to fall about the median, these leave fewer than `rank` below it.
        let binomials = (0..count as u128).scan(1u128, |ways, below| {
            Some(std::mem::replace(ways, *ways * (count as u128 - below) / (below + 1)))
        });
        let misses = |rank: f64| binomials.clone().take(rank as usize).sum::<u128>() as f64;
        let most_misses = 0.005 * 2f64.powi(count as i32);
        assert!(misses(low) <= most_misses && misses(low + 1.0) > most_misses, "{count}");
        assert_eq!(high, if count < 8 { f64::INFINITY } else { (count + 1) as f64 - low });
    }
}

#[test]
fn separate_runs_decide_on_a_quiet_machine_and_are_seldom_wrong_on_a_busy_one() {
    for metric in [Metric::Clock, Metric::Cpu] {
        let compare = |seed: u64, others: [u64; 2], work: f64| {
            let old = Machine::new(seed, others[0]).runs(1.0, 15);
            let new = Machine::new(TRIES + seed, others[1]).runs(work, 15);
            Estimate::of_separate_runs(metric, &[[old, new]]).comparison(0.1)
        };
        for (work, right) in [(1.0, Same), (1.3, Slower), (0.7, Faster)] {
            assert_eq!(count(&[right], |seed| compare(seed, [0, 0], work)), TRIES);
        }
        for others in [[0, 6], [6, 0], [6, 6]] {
            assert!(count(&[Slower, Faster], |seed| compare(seed, others, 1.0)) <= TRIES / 20);
            assert!(count(&[Same, Faster], |seed| compare(seed, others, 1.3)) <= TRIES / 20);
        }
    }
}

#[test]
fn sleep_is_not_load_and_too_few_runs_show_nothing() {
    let steady = |count, seconds, cpu| Runs {
        count,
        clock: Timing { median: seconds, spread: [seconds; 2] },
        cpu,
        instructions: 9.0,
    };
    let compare = |metric, runs| Estimate::of_separate_runs(metric, &[runs]).comparison(0.1);
    assert_eq!(compare(Metric::Clock, [steady(5, 0.1, 0.002), steady(5, 0.2, 0.002)]), Slower);
    assert_eq!(compare(Metric::Clock, [steady(5, 0.1, 0.1), steady(5, 0.2, 0.1)]), Inconclusive);
    assert_eq!(compare(Metric::Clock, [steady(5, 0.1, 0.4), steady(5, 0.2, 0.4)]), Inconclusive);
    assert_eq!(compare(Metric::Clock, [steady(2, 0.1, 0.1); 2]), Inconclusive);
    assert_eq!(compare(Metric::Instructions, [steady(1, 0.2, 0.1); 2]), Same);
}
