use std::sync::{Condvar, Mutex};

const POISONED: &str = "another worker panicked";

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
    state: T,
}

impl<T> OrderedLock<T> {
    /// Every number from 0 up must take its turn exactly once.
    pub fn in_turn<R>(&self, number: u64, step: impl FnOnce(&mut T) -> R) -> R {
        let mut turns = self.turns.lock().expect(POISONED);
        turns.waiting += 1;
        turns = self.turn_ended.wait_while(turns, |turns| turns.next != number).expect(POISONED);
        turns.waiting -= 1;
        let result = step(&mut turns.state);
        turns.next += 1;
        // Notifying is a system call, and a small file has nobody to notify.
        if turns.waiting > 0 {
            self.turn_ended.notify_all();
        }
        result
    }
}
