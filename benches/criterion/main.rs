//! Benchmarks and experiments. Each asserts its answers before it is timed.

mod crossing;
mod engines;
mod impartial;
mod library;
mod pipeline;
mod reading;
mod suites;
mod tools;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = crossing::bench, engines::bench, library::bench, reading::bench, pipeline::bench, impartial::bench, tools::bench
}
criterion_main!(benches);
