//! Building and running solvers, with a folder for each step: `submissions` finds them, `building` builds
//! them, `executing` runs one command, and `marking` gives them tests.

pub mod building;
pub mod executing;
pub mod marking;
pub mod submissions;
