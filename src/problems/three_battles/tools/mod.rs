//! What only the tools need.

pub mod generate;
pub mod mistakes;
pub mod test_set;
