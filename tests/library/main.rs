//! Tests of the library. They start no process, so they also run under emulation.

mod bitboards;
mod checks;
mod corpus;
#[cfg(all(unix, feature = "tools"))]
mod diagnosis;
mod engines;
mod failures;
#[cfg(all(unix, feature = "tools"))]
mod gate;
#[cfg(feature = "tools")]
mod generator;
#[cfg(feature = "tools")]
mod impartial;
mod layout;
#[cfg(feature = "tools")]
mod mistakes;
#[cfg(feature = "tools")]
mod pipeline;
mod properties;
mod sweeps;
mod traits;
