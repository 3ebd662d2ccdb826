use std::sync::{Condvar, Mutex};

const POISONED: &str = "another worker panicked";

/// State that numbered blocks get to use one at a time, in order.
#[derive(Default)]
pub struct Turnstile<T> {
    gate: Mutex<Gate<T>>,
    turned: Condvar,
}

#[derive(Default)]
struct Gate<T> {
    next: u64,
    waiting: usize,
    state: T,
}

impl<T> Turnstile<T> {
    /// Every number from 0 up must pass exactly once.
    pub fn pass<R>(&self, number: u64, step: impl FnOnce(&mut T) -> R) -> R {
        let mut gate = self.gate.lock().expect(POISONED);
        gate.waiting += 1;
        gate = self.turned.wait_while(gate, |gate| gate.next != number).expect(POISONED);
        gate.waiting -= 1;
        let result = step(&mut gate.state);
        gate.next += 1;
        // Notifying is a system call, and a small file has nobody to notify.
        if gate.waiting > 0 {
            self.turned.notify_all();
        }
        result
    }
}
