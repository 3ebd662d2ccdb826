//! Runs jobs on every thread and delivers their results in order, in bounded memory.
//!
//! Each thread claims a job and sees it through, so the data stays in that core's cache.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::common::lock::lock;
use crate::common::threads::Threads;

/// A job that has made about this many bytes of results waits for its turn to deliver them.
const MAX_HELD_BYTES: usize = 2 << 20;

/// What follows a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    More,
    /// The next claim may block, so all results must be delivered first.
    MoreAfterDelivery,
    Nothing,
}

/// Working memory that threads borrow for a run and leave for the next.
pub struct ScratchPool<'a, D> {
    spare: Mutex<Vec<D>>,
    make: Box<dyn Fn() -> D + Sync + 'a>,
}

impl<'a, D> ScratchPool<'a, D> {
    pub fn new(make: impl Fn() -> D + Sync + 'a) -> Self {
        Self { spare: Mutex::default(), make: Box::new(make) }
    }

    fn take(&self) -> D {
        let spare = lock(&self.spare).pop();
        spare.unwrap_or_else(&self.make)
    }
}

type Sink<'a, R> = &'a mut (dyn FnMut(R) -> ControlFlow<()> + Send);

struct Queue<'a, R> {
    /// The job whose results are due.
    head: u64,
    finished: BTreeMap<u64, Vec<R>>,
    sink: Sink<'a, R>,
}

struct Delivery<'a, R> {
    queue: Mutex<Queue<'a, R>>,
    advanced: Condvar,
    /// Set only under the queue's lock, but read without it, since the sink may be slow.
    stopped: AtomicBool,
}

impl<'a, R> Delivery<'a, R> {
    fn has_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    fn deliver(&self, queue: &mut Queue<'a, R>, results: impl IntoIterator<Item = R>) {
        for result in results {
            if !self.has_stopped() && (queue.sink)(result).is_break() {
                self.stopped.store(true, Ordering::Relaxed);
            }
        }
    }

    fn stop(&self) {
        let _queue = lock(&self.queue);
        self.stopped.store(true, Ordering::Relaxed);
        self.advanced.notify_all();
    }

    /// Waits until the results of all jobs before `job` are delivered, or the run has stopped.
    fn wait_for(&self, job: u64) -> MutexGuard<'_, Queue<'a, R>> {
        let is_early = |queue: &mut Queue<'a, R>| queue.head < job && !self.has_stopped();
        self.advanced
            .wait_while(lock(&self.queue), is_early)
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Where a job puts its results.
pub struct JobOutput<'a, 'b, R> {
    delivery: &'a Delivery<'b, R>,
    job: u64,
    held: Vec<R>,
    held_bytes: usize,
}

impl<'a, 'b, R> JobOutput<'a, 'b, R> {
    /// Tells, on any thread, whether nothing more is wanted.
    pub fn stop_signal(&self) -> impl Fn() -> bool + Sync + use<'a, 'b, R> {
        let stopped = &self.delivery.stopped;
        || stopped.load(Ordering::Relaxed)
    }

    /// Breaks if it learns that nothing more is wanted.
    pub fn send(&mut self, result: R, rough_bytes: usize) -> ControlFlow<()> {
        self.held.push(result);
        self.held_bytes += rough_bytes;
        if self.held_bytes > MAX_HELD_BYTES {
            let mut queue = self.delivery.wait_for(self.job);
            self.delivery.deliver(&mut queue, self.held.drain(..));
            if self.delivery.has_stopped() {
                return ControlFlow::Break(());
            }
            self.held_bytes = 0;
        }
        ControlFlow::Continue(())
    }

    fn finish(self) {
        let mut queue = lock(&self.delivery.queue);
        queue.finished.insert(self.job, self.held);
        while let head = queue.head
            && let Some(results) = queue.finished.remove(&head)
        {
            self.delivery.deliver(&mut queue, results);
            queue.head += 1;
        }
        drop(queue);
        self.delivery.advanced.notify_all();
    }
}

/// Runs its closure if this thread panics, to release the threads that wait for it.
pub struct OnPanic<F: Fn()>(pub F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0();
        }
    }
}

/// `claim` gets each job's number in turn, on one thread at a time, and `work` runs on all threads.
/// Every claimed job is worked. Breaks if `sink` did, after which `sink` is not called again.
pub fn run<D: Send, J: Send, R: Send>(
    threads: &Threads,
    scratches: &ScratchPool<'_, D>,
    mut claim: impl FnMut(&mut D, u64) -> Option<(J, Next)> + Send,
    work: impl Fn(&mut D, J, &mut JobOutput<'_, '_, R>) + Sync,
    sink: Sink<'_, R>,
) -> ControlFlow<()> {
    let queue = Mutex::new(Queue { head: 0, finished: BTreeMap::new(), sink });
    let delivery = Delivery { queue, advanced: Condvar::new(), stopped: AtomicBool::new(false) };

    // The first claim shows whether there is enough work to start threads for.
    let mut scratch = scratches.take();
    let Some((job, next)) = claim(&mut scratch, 0) else { return ControlFlow::Continue(()) };
    let pool = (next != Next::Nothing).then(|| threads.pool()).flatten();
    let most_in_flight = 2 * pool.map_or(1, rayon::ThreadPool::current_num_threads) as u64;
    let first = Mutex::new(Some((scratch, job)));
    let claims = Mutex::new((1u64, next, claim));

    let next_job = |scratch: &mut D| {
        let (number, next, claim) = &mut *claims.lock().ok()?;
        let due = match next {
            Next::More => (*number + 1).saturating_sub(most_in_flight),
            Next::MoreAfterDelivery => *number,
            Next::Nothing => return None,
        };
        drop(delivery.wait_for(due));
        if delivery.has_stopped() {
            return None;
        }
        let job;
        (job, *next) = claim(scratch, *number)?;
        *number += 1;
        Some((*number - 1, job))
    };
    let take_jobs = || {
        let _guard = OnPanic(|| delivery.stop());
        let first = lock(&first).take();
        let (mut scratch, mut in_hand) = first
            .map_or_else(|| (scratches.take(), None), |(scratch, job)| (scratch, Some((0, job))));
        while let Some((number, job)) = in_hand.take().or_else(|| next_job(&mut scratch)) {
            let mut output =
                JobOutput { delivery: &delivery, job: number, held: Vec::new(), held_bytes: 0 };
            work(&mut scratch, job, &mut output);
            output.finish();
        }
        lock(&scratches.spare).push(scratch);
    };
    if pool.is_some() {
        threads.run_on_each(&take_jobs);
    } else {
        take_jobs();
    }
    if delivery.has_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
