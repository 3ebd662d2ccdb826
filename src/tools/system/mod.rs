//! What the tools need that differs from one operating system to another.

pub mod file_id;
pub mod permissions;
pub mod raw;
pub mod signals;
pub mod streams;
