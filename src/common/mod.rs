//! What every later folder uses: the characters of users' text, diagnostics, threads and locks.

pub mod characters;
pub mod diagnostic;
pub mod lock;
pub mod memory;
pub mod threads;
