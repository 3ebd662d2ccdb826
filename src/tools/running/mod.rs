//! Building and running solvers.

pub mod building;
pub mod executing;
pub mod marking;
pub mod submissions;
