//! Tells a hang from slowness, by running a file a part at a time.
//!
//! Each part gets its share of the time. Parts grow while they are quick, and one that times out is
//! halved. So a hang costs a few short waits, and a slow program about one more limit:
//!
//! ```text
//! a hang at case 9    [1 2]  [3 ... 10] times out  [3 ... 6]  [7 8]  [9] times out
//! a slow program      [1 2]  [3 ... 10]  [11 ... 18]  [19 ... 26]  and the limit is used up
//! ```

use super::diagnosis::{Observation, Piece, Subject, smallest_case};
use crate::tools::running::marking::failure::FailureKind;

/// A part may take this many seconds, and this many times what its length predicts.
const SHARE_SECONDS: f64 = 0.5;
pub const SHARE_FACTOR: f64 = 8.0;

pub enum Parts {
    /// The case with this index times out alone.
    Hang(u64, Box<Observation>),
    /// So many cases passed in so long, and at that pace the file needs about its limit or more.
    TooSlow { cases: u64, seconds: f64 },
    /// The cause needs a longer stretch of the file.
    Unexplained { start_up: f64 },
}

/// How long a program takes over the files that it passes.
#[derive(Default)]
struct Pace {
    /// The time for a file of one smallest case.
    start_up: f64,
    seconds: f64,
    /// The cases after the first of each file, and the time that they added.
    later_cases: u64,
    later_seconds: f64,
}

impl Pace {
    /// The time beyond start-up. Until a longer file has passed, all of the start-up may be the
    /// work of its one case.
    fn predict(&self, cases: u64) -> f64 {
        let each = if self.later_cases == 0 {
            self.start_up
        } else {
            self.later_seconds / self.later_cases as f64
        };
        each * (cases - 1) as f64
    }
}

type RunPart<'a, C> = &'a mut dyn FnMut(&[Piece<C>], f64) -> Option<Observation>;

/// `limit` is the time for all of the file's `cases`. There is no result if `run` gives none.
pub fn time_parts<S: Subject>(
    subject: &S,
    cases: u64,
    limit: f64,
    run: RunPart<'_, S::Case>,
) -> Option<Parts> {
    let seen = run(&[Piece::Copies(smallest_case(subject, 0)?, 1)], limit)?;
    let start_up = if seen.failure.is_none() { seen.seconds } else { 0.0 };
    let mut pace = Pace { start_up, ..Pace::default() };
    let (mut start, mut length) = (0, 2);
    // The end of the latest part that timed out.
    let mut suspect_end = None;
    while start < cases && pace.seconds.min(start_up + pace.predict(cases)) < limit {
        let end = match suspect_end {
            Some(end) if start == end => return Some(Parts::Unexplained { start_up }),
            Some(end) => u64::div_ceil(start + end, 2),
            None => cases.min(start + length),
        };
        let share = SHARE_SECONDS + 2.0 * start_up + SHARE_FACTOR * pace.predict(end - start);
        let seen = run(
            &[Piece::Original(start..end)],
            if end - start == 1 { limit } else { share.min(limit) },
        )?;
        match seen.failure.as_ref().map(|failure| failure.kind) {
            Some(FailureKind::Timeout) if end - start == 1 => {
                return Some(Parts::Hang(start, seen.into()));
            }
            Some(FailureKind::Timeout) => suspect_end = Some(end),
            Some(_) => return Some(Parts::Unexplained { start_up }),
            None => {
                let added = (seen.seconds - start_up).max(0.0);
                pace.seconds += seen.seconds;
                pace.later_cases += end - start - 1;
                pace.later_seconds += added;
                length *= if added * SHARE_FACTOR < limit { 4 } else { 1 };
                start = end;
            }
        }
    }
    let is_slow = 2.0 * (start_up + pace.predict(cases)) >= limit && 2.0 * pace.seconds >= limit;
    Some(if is_slow {
        Parts::TooSlow { cases: start, seconds: pace.seconds }
    } else {
        Parts::Unexplained { start_up }
    })
}
