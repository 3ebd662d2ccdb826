//! What the problems build their tools from.

pub mod coverage;
pub mod mistake;
pub mod problem;
pub mod shrink;
pub mod validate;
