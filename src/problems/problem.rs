//! What a problem supplies.

use crate::common::threads::Threads;
use crate::engine::Engine;
use crate::engine::simd::SimdLevel;
use crate::suite::pipeline::{Pipeline, Reader};

/// A contest problem. It is a value and not a trait, so that the code which serves every problem
/// is compiled only once.
pub struct Problem {
    /// As `--problem` takes it.
    pub name: &'static str,
    pub new_reader: fn(Engine, SimdLevel) -> Box<dyn Reader>,
}

impl Problem {
    /// A pipeline that judges this problem's suites.
    pub fn pipeline<'a>(
        &self,
        threads: &'a Threads,
        engine: Engine,
        simd: SimdLevel,
    ) -> Pipeline<'a> {
        let new_reader = self.new_reader;
        Pipeline::new(threads, move || new_reader(engine, simd))
    }
}
