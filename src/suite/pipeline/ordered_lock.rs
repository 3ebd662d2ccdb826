use std::sync::{Condvar, Mutex, PoisonError};

use crate::common::lock::lock;

/// State that numbered blocks get to use one at a time, in order.
#[derive(Default)]
pub struct OrderedLock<T> {
    turns: Mutex<Turns<T>>,
    turn_ended: Condvar,
}

#[derive(Default)]
struct Turns<T> {
    next: u64,
    waiting: usize,
    is_abandoned: bool,
    state: T,
}

impl<T> OrderedLock<T> {
    /// Every number from 0 up must take its turn exactly once. `None` if the lock is abandoned.
    pub fn in_turn<R>(&self, number: u64, step: impl FnOnce(&mut T) -> R) -> Option<R> {
        let mut turns = lock(&self.turns);
        let must_wait = |turns: &mut Turns<T>| turns.next != number && !turns.is_abandoned;
        turns.waiting += 1;
        turns =
            self.turn_ended.wait_while(turns, must_wait).unwrap_or_else(PoisonError::into_inner);
        turns.waiting -= 1;
        let result = (!turns.is_abandoned).then(|| step(&mut turns.state));
        turns.next += 1;
        // Notifying is a system call, and a small file has nobody to notify.
        if turns.waiting > 0 {
            self.turn_ended.notify_all();
        }
        result
    }

    /// For a thread that has panicked, and so will never take its turn.
    pub fn abandon(&self) {
        lock(&self.turns).is_abandoned = true;
        self.turn_ended.notify_all();
    }
}
