//! Which known mistakes a suite exposes.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};

use super::mistake::Mistake;
use super::problem::Problem;
use crate::input::diagnostic::Diagnostic;
use crate::input::source::Source;
use crate::pipeline::{Judged, Pipeline, Threads};

/// The first case to expose a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exposure {
    pub source: usize,
    /// From 1.
    pub case: u64,
}

pub struct Audit<P> {
    pub findings: Vec<(Mistake<P>, Option<Exposure>)>,
    pub cases: u64,
}

impl<P: Problem> Audit<P> {
    /// `None` if an input is at fault. Errors and warnings go to `report`.
    pub fn of(sources: &[Source], threads: &Threads, report: impl Fn(&Diagnostic)) -> Option<Self> {
        let findings = P::mistakes().into_iter().map(|mistake| (mistake, None)).collect();
        let (mut audit, mut is_faulty) = (Self { findings, cases: 0 }, false);
        // The solvers are the slow part and want every core, so reading has a thread of its own.
        let (sender, receiver) = mpsc::sync_channel(1);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                Pipeline::new(&Threads::new(NonZero::new(1))).run(
                    sources,
                    |judged: Judged<'_, P::Reader>| (judged.earlier, judged.answers()),
                    |read| sender.send(read).map_or(ControlFlow::Break(()), ControlFlow::Continue),
                );
            });
            for read in receiver {
                audit.examine(threads, read.source, read.output.0, &read.output.1);
                read.diagnostics.iter().for_each(&report);
                is_faulty |= read.diagnostics.iter().any(Diagnostic::is_error);
            }
        });
        (!is_faulty).then_some(audit)
    }

    /// Takes the next cases of an input, which has had `earlier` cases before them.
    fn examine(&mut self, threads: &Threads, source: usize, earlier: u64, cases: &[(P, bool)]) {
        self.cases += cases.len() as u64;
        let open = self.findings.iter_mut().filter(|(_, exposure)| exposure.is_none());
        threads.map(&open.map(Mutex::new).collect::<Vec<_>>(), |finding| {
            let (mistake, exposure) = &mut **finding.lock().expect("each is locked once");
            if earlier == 0 {
                mistake.solver.start_file();
            }
            let case = mistake.first_wrong(cases).map(|index| earlier + index as u64 + 1);
            *exposure = case.map(|case| Exposure { source, case });
        });
    }

    pub fn is_complete(&self) -> bool {
        self.findings.iter().all(|(_, exposure)| exposure.is_some())
    }
}
