use std::num::NonZero;
use std::sync::{Barrier, Mutex, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::lock::lock;
use super::memory::memory_limit;

/// Under a cap on address space, each thread needs this much of it. Most is not memory, but the
/// 64 MiB that the C library reserves for a thread's heap.
const BYTES_PER_THREAD: u64 = 100 << 20;

/// A rayon pool that starts only when it is needed, so that a small input pays for no threads.
#[derive(Debug)]
pub struct Threads {
    wanted: Option<NonZero<usize>>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    /// `None` means one for each core.
    pub const fn new(wanted: Option<NonZero<usize>>) -> Self {
        Self { wanted, pool: OnceLock::new() }
    }

    /// As many threads again, which do not wait for these.
    pub const fn separate(&self) -> Self {
        Self::new(self.wanted)
    }

    /// `None` when the calling thread is to do the work: only one was wanted, or none would start.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let count = self.wanted.or_else(|| std::thread::available_parallelism().ok())?.get();
            // One share is for the calling thread.
            let room = memory_limit().map(|limit| (limit / BYTES_PER_THREAD).saturating_sub(1));
            let count = room.map_or(count, |room| (count as u64).min(room) as usize);
            (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok())?
        };
        self.pool.get_or_init(start).as_ref()
    }

    pub fn count(&self) -> usize {
        self.pool().map_or(1, ThreadPool::current_num_threads)
    }

    /// Maps `items` in parallel, in order.
    pub fn map<T: Sync, U: Send>(&self, items: &[T], map: impl Fn(&T) -> U + Sync) -> Vec<U> {
        let results = Vec::from_iter(items.iter().map(|_| Mutex::new(None)));
        self.for_each_index(items.len(), &|index| {
            let result = map(&items[index]);
            *lock(&results[index]) = Some(result);
        });
        results.iter().filter_map(|result| lock(result).take()).collect()
    }

    /// This function is not generic, so that rayon's scheduling is compiled only once.
    fn for_each_index(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        match (count > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| (0..count).into_par_iter().for_each(work)),
            None => (0..count).for_each(work),
        }
    }

    /// Runs `work` once on every thread, and starts it on none until all are ready.
    ///
    /// The work may use the pool itself. A thread that began its own work while helping with that
    /// could wait for the very job that it was helping.
    pub fn run_on_each(&self, work: &(dyn Fn() + Sync)) {
        let Some(pool) = self.pool() else { return work() };
        let all_started = Barrier::new(pool.current_num_threads());
        pool.broadcast(|_| {
            all_started.wait();
            work();
        });
    }
}
