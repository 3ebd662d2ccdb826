//! The procedure of `stress`, against a model of a solver that has no process and no clock.
//!
//! A case is a number, which shrinks towards 0. The case with index `i` is `FIRST + i`.

use std::cell::Cell;

use twixt_judge::internals::tools::running::marking::failure::{
    FailureKind, SolverFailure, Symptom,
};
use twixt_judge::internals::tools::stress::diagnosis::*;

const FIRST: u64 = 1000;
const LIMIT: f64 = 5.0;

/// The symptom of a run on some cases, if it has one, and the seconds that it needs.
type Behaviour<'a> = &'a dyn Fn(&[u64]) -> (Option<Symptom>, f64);

struct Model<'a> {
    behaviour: Behaviour<'a>,
    seconds: Cell<f64>,
    runs: Cell<u64>,
}

fn cases_of(file: &[Piece<u64>]) -> Vec<u64> {
    let cases = |piece: &Piece<u64>| match piece {
        Piece::Original(indices) => Vec::from_iter(indices.clone().map(|index| FIRST + index)),
        Piece::Copies(case, count) => vec![*case; *count as usize],
    };
    file.iter().flat_map(cases).collect()
}

impl Subject for Model<'_> {
    type Case = u64;

    fn case(&self, index: u64) -> Option<u64> {
        Some(FIRST + index)
    }

    fn run(&self, file: &[Piece<u64>], most_seconds: f64) -> Option<Observation> {
        let limit = LIMIT.min(most_seconds);
        let (symptom, needed) = (self.behaviour)(&cases_of(file));
        let symptom =
            if needed > limit { Some(Symptom::Limit(FailureKind::Timeout)) } else { symptom };
        let seconds = needed.min(limit);
        self.seconds.set(self.seconds.get() + seconds);
        self.runs.set(self.runs.get() + 1);
        let failure = symptom.map(|symptom| {
            let kind = match symptom {
                Symptom::Limit(kind) => kind,
                Symptom::Crash(_) => FailureKind::Crash,
                _ => FailureKind::WrongAnswer,
            };
            // The model prints only at its end, so its output says nothing of the place.
            SolverFailure {
                kind,
                symptom,
                details: String::new(),
                case: Some(1),
                errors: Default::default(),
                advice: None,
            }
        });
        Some(Observation { failure, seconds, limit })
    }

    fn shrink(&self, case: &u64, pick: Pick<'_, u64>) -> u64 {
        let mut smallest = *case;
        while let smaller =
            Vec::from_iter([0, smallest / 2].into_iter().filter(|&it| it < smallest))
            && let Some(index) = pick(&smaller)
        {
            smallest = smaller[index];
        }
        smallest
    }

    fn batch_length(&self, cases: &[u64]) -> usize {
        cases.len()
    }

    fn now(&self) -> f64 {
        self.seconds.get()
    }
}

/// The diagnosis, with the runs and the seconds that it took, the first run included.
fn diagnosed(
    cases: u64,
    shrink_seconds: f64,
    behaviour: Behaviour<'_>,
) -> (Diagnosis<u64>, u64, f64) {
    let model = Model { behaviour, seconds: Cell::new(0.0), runs: Cell::new(0) };
    let first = model.run(&[Piece::Original(0..cases)], LIMIT).unwrap();
    let diagnosis = diagnose(&model, 0..cases, first, shrink_seconds);
    let (runs, seconds) = (model.runs.get(), model.seconds.get());
    if diagnosis.conclusion != Conclusion::Flaky {
        let again = model.run(&diagnosis.file, LIMIT).unwrap().failure;
        assert_eq!(again.map(|failure| failure.symptom).as_ref(), Some(&diagnosis.failure.symptom));
    }
    (diagnosis, runs, seconds)
}

fn crash(name: &str, is_met: bool) -> Option<Symptom> {
    is_met.then(|| Symptom::Crash(name.into()))
}

#[test]
fn a_crash_or_a_hang_on_any_one_case_is_located() {
    let short = (1..=40).flat_map(|cases| (0..cases).map(move |index| (cases, index)));
    for (cases, index) in short.chain([0, 65_536, 165_197, 199_999].map(|index| (200_000, index))) {
        let is_met = |file: &[u64]| file.contains(&(FIRST + index));
        let time = |file: &[u64]| 0.002 + 2e-6 * file.len() as f64;
        let crashes: Behaviour<'_> = &|file| (crash("a", is_met(file)), time(file));
        let hangs: Behaviour<'_> = &|file| (None, if is_met(file) { 1e9 } else { time(file) });
        for behaviour in [crashes, hangs] {
            let (diagnosis, runs, _) = diagnosed(cases, 8.0, behaviour);
            assert_eq!(diagnosis.conclusion, Conclusion::Alone { case: index + 1 });
            assert!(cases_of(&diagnosis.file) == [FIRST + index] && runs < 60, "{runs}");
        }
    }
}

#[test]
fn a_slow_solver_is_called_slow_within_three_timeouts() {
    for cases in [20, 700, 20_000] {
        for (times_too_slow, start_up) in
            [1.05, 1.5, 3.0, cases as f64 / 4.0].into_iter().flat_map(|it| [(it, 0.002), (it, 0.3)])
        {
            let time =
                |file: &[u64]| start_up + times_too_slow * LIMIT * file.len() as f64 / cases as f64;
            let (diagnosis, runs, seconds) = diagnosed(cases, 8.0, &|file| (None, time(file)));
            assert!(
                matches!(diagnosis.conclusion, Conclusion::TooSlow { .. }),
                "{cases} {times_too_slow}"
            );
            assert!(
                seconds - start_up * runs as f64 <= 3.0 * LIMIT,
                "{cases} {times_too_slow}: {seconds}"
            );
        }
    }
    let (quadratic, ..) =
        diagnosed(20_000, 8.0, &|file| (None, 2e-8 * (file.len() as f64).powi(2)));
    assert!(matches!(quadratic.conclusion, Conclusion::TooSlow { .. }));
}

#[test]
fn where_only_the_count_matters_every_case_becomes_the_smallest() {
    for count in (2..70).chain([3000, 65_537]) {
        let crashes: Behaviour<'_> = &|file| (crash("a", file.len() as u64 >= count), 0.001);
        let hangs: Behaviour<'_> =
            &|file| (None, if file.len() as u64 >= count { 1e9 } else { 0.001 });
        for behaviour in [crashes, hangs] {
            let (diagnosis, ..) = diagnosed(100_000, 60.0, behaviour);
            let needed = Some(Vec::new());
            assert_eq!(
                diagnosis.conclusion,
                Conclusion::AfterOthers { case: count, passes_alone: true, needed }
            );
            assert_eq!(cases_of(&diagnosis.file), vec![0; count as usize]);
        }
    }
}

#[test]
fn the_two_cases_that_matter_are_named_and_keep_their_distance() {
    for (first, distance) in
        (0..12).flat_map(|first| (1..12).map(move |it| (first, it))).chain([(286, 255)])
    {
        let [one, other] = [FIRST + first, FIRST + first + distance];
        let is_met = |file: &[u64]| {
            file.windows(distance as usize + 1)
                .any(|run| (run[0], run[distance as usize]) == (one, other))
        };
        let (diagnosis, runs, _) =
            diagnosed(5000, 8.0, &|file| (is_met(file).then_some(Symptom::WrongAnswer), 0.001));
        let case = first + distance + 1;
        let needed = Some(vec![[first + 1, 1], [case, distance + 1]]);
        assert_eq!(
            diagnosis.conclusion,
            Conclusion::AfterOthers { case, passes_alone: true, needed }
        );
        assert!(runs < 90, "{runs}");
    }
}

#[test]
fn a_smaller_file_keeps_to_the_first_crash_but_an_earlier_wrong_answer_is_told_apart() {
    let two_crashes = |file: &[u64]| {
        file.iter().find_map(|&case| {
            crash("small", case < 100).or(crash("large", case < 500 || case == FIRST + 30))
        })
    };
    let (diagnosis, ..) = diagnosed(99, 8.0, &|file| (two_crashes(file), 0.001));
    assert_eq!(diagnosis.failure.symptom, Symptom::Crash("large".into()));

    let both = |file: &[u64]| {
        crash("a", file.len() >= 50_000)
            .or(file.contains(&(FIRST + 15)).then_some(Symptom::WrongAnswer))
    };
    let (diagnosis, ..) = diagnosed(100_000, 8.0, &|file| (both(file), 0.001));
    assert_eq!(
        (diagnosis.conclusion, diagnosis.failure.kind),
        (Conclusion::Alone { case: 16 }, FailureKind::WrongAnswer)
    );
    assert_eq!(diagnosis.later_failure.unwrap().kind, FailureKind::Crash);
}

#[test]
fn state_is_not_claimed_for_a_case_that_fails_otherwise_alone_nor_for_chance() {
    let behaviour =
        |file: &[u64]| crash("short", file.len() == 1).or(crash("long", file.len() > 9));
    let (diagnosis, ..) = diagnosed(99, 8.0, &|file| (behaviour(file), 0.001));
    assert!(matches!(diagnosis.conclusion, Conclusion::AfterOthers { passes_alone: false, .. }));
    for (symptom, seconds) in [(crash("a", true), 0.001), (None, 1e9)] {
        let is_first = Cell::new(true);
        let once = |_: &[u64]| {
            if is_first.replace(false) { (symptom.clone(), seconds) } else { (None, 0.001) }
        };
        assert_eq!(diagnosed(99, 8.0, &once).0.conclusion, Conclusion::Flaky);
    }
}

#[test]
fn whenever_time_runs_out_what_is_said_is_true_and_more_time_gets_further() {
    let mut lengths = Vec::new();
    for tenths in 0..60 {
        let (diagnosis, ..) = diagnosed(100_000, f64::from(tenths) / 10.0, &|file| {
            (crash("a", file.len() > 65_536), 0.1)
        });
        match diagnosis.conclusion {
            Conclusion::NotLocated { passes } => {
                assert!(passes <= 65_536 && diagnosis.is_cut_short)
            }
            Conclusion::AfterOthers { case, .. } => assert_eq!(case, 65_537),
            ref other => panic!("{other:?}"),
        }
        lengths.push(diagnosis.cases());
    }
    assert!(
        lengths.is_sorted_by(|one, next| one >= next)
            && (lengths[0], lengths[59]) == (100_000, 65_537)
    );
}
