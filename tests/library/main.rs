//! Tests of the library. They start no process, so they also run under emulation.

mod checks;
mod corpus;
mod engines;
mod generator;
mod impartial;
mod mistakes;
mod pipeline;
mod properties;
