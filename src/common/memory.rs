//! The limit on memory that this process was started under.

/// The cap on this process's memory, as `ulimit -v` or `ulimit -d` sets it.
pub fn memory_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
    }
    #[cfg(not(unix))]
    None
}
