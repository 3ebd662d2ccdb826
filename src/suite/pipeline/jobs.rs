//! The ordered run for jobs that come from an iterator, as the tools have them.

use std::ops::ControlFlow;

use super::ordered::{JobOutput, Next, ScratchPool, run};
use crate::common::threads::Threads;

/// A `claim` for [`run`] that takes jobs from an iterator, and gives `None` if it has none at all.
pub fn claim_each<D, J>(
    jobs: impl Iterator<Item = J>,
) -> impl FnMut(&mut D, u64) -> Option<(J, Next)> {
    let mut jobs = jobs.peekable();
    move |_, _| Some((jobs.next()?, if jobs.peek().is_some() { Next::More } else { Next::Nothing }))
}

/// [`run`] for jobs that each have one result of a bounded size. It stops when `deliver` fails.
pub fn try_map<D: Send, J: Send, R: Send, E: Send>(
    threads: &Threads,
    scratch: impl Fn() -> D + Sync,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut D, J) -> R + Sync,
    deliver: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let work = |scratch: &mut D, job, output: &mut JobOutput<'_, '_, R>| {
        let _ = output.send(work(scratch, job), 0);
    };
    let scratches = ScratchPool::new(scratch);
    let mut outcome = Ok(());
    let _ =
        run(threads, &scratches, claim_each(jobs), work, &mut until_error(&mut outcome, deliver));
    outcome
}

/// Adapts a step that can fail to a sink. The first error breaks, and is kept in `outcome`.
pub fn until_error<R, E>(
    outcome: &mut Result<(), E>,
    mut step: impl FnMut(R) -> Result<(), E>,
) -> impl FnMut(R) -> ControlFlow<()> {
    move |result| {
        *outcome = step(result);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
