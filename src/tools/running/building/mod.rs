//! Step 2: turns a submission into a command that starts it.

pub mod builder;
pub mod language;
pub mod launch;
pub mod template;
