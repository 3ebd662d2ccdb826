//! What the folder of a package's submission asks of its results on all the tests.

use crate::tools::running::marking::failure::FailureKind;

/// The two versions of the Kattis problem package format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormatVersion {
    Legacy,
    V2025,
}

/// The ways to fail that the format tells apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rejection {
    Wrong,
    Slow,
    Crash,
}

impl Rejection {
    fn of(kind: FailureKind) -> Option<Self> {
        match kind {
            FailureKind::Timeout => Some(Self::Slow),
            FailureKind::Crash | FailureKind::MemoryLimit => Some(Self::Crash),
            FailureKind::Flaky => None,
            _ => Some(Self::Wrong),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Expectation {
    pub folder: &'static str,
    /// Some test must fail in one of these ways, unless there are none.
    required: &'static [Rejection],
    /// No test may fail in another way.
    permitted: &'static [Rejection],
    version: FormatVersion,
}

impl Expectation {
    /// `None` if the folder is not named for a verdict. The last two are in the newer format only, and
    /// mean the same in an older package.
    pub fn of_folder(name: &str, version: FormatVersion) -> Option<Self> {
        use Rejection::*;
        let is_legacy = version == FormatVersion::Legacy;
        let row = |folder, required, permitted| Self { folder, required, permitted, version };
        let table = [
            row("accepted", &[], &[]),
            row("wrong_answer", &[Wrong], &[Wrong]),
            row("time_limit_exceeded", &[Slow], if is_legacy { &[Slow, Wrong] } else { &[Slow] }),
            row(
                "run_time_error",
                &[Crash],
                if is_legacy { &[Crash, Slow, Wrong] } else { &[Crash] },
            ),
            row("brute_force", &[Slow, Crash], &[Slow, Crash]),
            row("rejected", &[Wrong, Slow, Crash], &[Wrong, Slow, Crash]),
        ];
        table.into_iter().find(|row| row.folder == name)
    }

    pub fn is_acceptance(self) -> bool {
        self.required.is_empty()
    }

    /// Whether a derived time limit must leave room for its runs. The newer format counts every
    /// submission that may not time out.
    pub fn bounds_time_limit(self) -> bool {
        self.is_acceptance()
            || self.version == FormatVersion::V2025 && !self.permits(FailureKind::Timeout)
    }

    pub fn permits(self, kind: FailureKind) -> bool {
        Rejection::of(kind).is_some_and(|rejection| self.permitted.contains(&rejection))
    }

    pub fn is_satisfied_by(self, mut failures: impl Iterator<Item = FailureKind>) -> bool {
        let is_required = |kind| Rejection::of(kind).is_some_and(|it| self.required.contains(&it));
        self.is_acceptance() || failures.any(is_required)
    }
}
