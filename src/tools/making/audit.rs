//! Which known mistakes each file of a suite exposes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;

use super::cases::{Chunk, with_chunks};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::common::lock::lock;
use crate::common::threads::Threads;
use crate::suite::pipeline::Pipeline;
use crate::tools::files::source::Source;
use crate::tools::problems::ProblemTools;
use crate::tools::problems::mistake::{Mistake, MistakeKind};

/// After this many files have exposed a mistake, the rest are not tried on it.
const MAX_EXPOSURES: usize = 32;
/// Counting a slow solver's steps up to the limit is itself slow.
const MAX_SLOW_EXPOSURES: usize = 4;
/// Small files are examined together, since waking the threads costs more than a file does.
const CASES_PER_BATCH: usize = 2048;

/// The first case of a file to expose a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exposure {
    pub source: usize,
    /// From 1.
    pub case: u64,
}

pub struct Finding {
    pub mistake: Mistake,
    /// In the order of the files.
    pub exposures: Vec<Exposure>,
}

pub struct Audit {
    pub findings: Vec<Finding>,
    pub cases: u64,
}

impl Audit {
    pub fn of(
        problem: &ProblemTools,
        mistakes: Vec<Mistake>,
        sources: &[Source],
        pipeline: &Pipeline<'_>,
        warn: impl Fn(&Diagnostic),
    ) -> Fallible<Self> {
        let findings =
            mistakes.into_iter().map(|mistake| Finding { mistake, exposures: Vec::new() });
        let mut audit = Self { findings: findings.collect(), cases: 0 };
        with_chunks(problem, sources, pipeline, |chunks| {
            let mut batch = Vec::new();
            let mut cases = 0;
            for chunk in chunks {
                let chunk = chunk?;
                chunk.warnings.iter().for_each(&warn);
                cases += chunk.cases.len().max(1);
                batch.push(chunk);
                if cases >= CASES_PER_BATCH {
                    audit.examine(pipeline.threads, &std::mem::take(&mut batch));
                    cases = 0;
                }
            }
            audit.examine(pipeline.threads, &batch);
            Ok(audit)
        })
    }

    fn examine(&mut self, threads: &Threads, batch: &[Chunk]) {
        self.cases += batch.iter().map(|chunk| chunk.cases.len() as u64).sum::<u64>();
        threads.map(&Vec::from_iter(self.findings.iter_mut().map(Mutex::new)), |finding| {
            let Finding { mistake, exposures } = &mut **lock(finding);
            let most =
                if mistake.kind == MistakeKind::Slow { MAX_SLOW_EXPOSURES } else { MAX_EXPOSURES };
            for &Chunk { source, earlier, ref cases, .. } in batch {
                if exposures.len() == most
                    || exposures.last().is_some_and(|last| last.source == source)
                {
                    continue;
                } else if earlier == 0 {
                    mistake.solver.start_file();
                }
                let exposure = |index| Exposure { source, case: earlier + index as u64 + 1 };
                exposures.extend(mistake.first_wrong(cases).map(exposure));
            }
        });
    }

    pub fn is_complete(&self) -> bool {
        self.findings.iter().all(|finding| !finding.exposures.is_empty())
    }

    /// Files that together expose all that the suite does, in order. The others can all be dropped
    /// at once, which is more than saying that none of them exposes anything alone.
    pub fn needed_sources(&self) -> Vec<usize> {
        let mut open: Vec<_> = self.findings.iter().map(|finding| &finding.exposures[..]).collect();
        let mut needed = Vec::new();
        loop {
            // For each file: whether it alone exposes something, and how much it would add.
            let mut gains = BTreeMap::<usize, (bool, usize)>::new();
            for exposures in &open {
                for exposure in *exposures {
                    let (is_alone, count) = gains.entry(exposure.source).or_default();
                    *is_alone = *is_alone || exposures.len() == 1;
                    *count += 1;
                }
            }
            let Some((best, _)) = gains.into_iter().min_by_key(|&(_, gain)| Reverse(gain)) else {
                break;
            };
            open.retain(|exposures| exposures.iter().all(|exposure| exposure.source != best));
            needed.push(best);
        }
        needed.sort_unstable();
        needed
    }
}
