//! Shares one input among threads, a block at a time.

use std::io::Read;
use std::ops::ControlFlow;

use super::block_buffer::{BlockBuffer, InputState};
use super::block_source::BlockSource;
use super::ordered::{self, JobOutput, OnPanic, ScratchPool};
use super::{Judged, Reader, Report, Status, Threads};
use crate::engine::Engine;
use crate::input::decode::decode;
use crate::simd::SimdLevel;

/// A smaller block has too few large games to fill the lane engine, and a much larger one
/// overflows the last-level cache.
const BLOCK_BYTES: usize = 2 << 20;

/// The settings for a run over some inputs.
pub struct Pipeline<'a> {
    pub threads: &'a Threads,
    pub engine: Engine,
    pub simd: SimdLevel,
    /// Whether to go on after an illegal case, and to the next input after any other fault.
    pub keep_going: bool,
    pub block_bytes: usize,
    /// Given the start of a faulty input, a better guess at the cause than its reader can make.
    pub hint: fn(&[u8]) -> Option<String>,
}

impl<'a> Pipeline<'a> {
    pub fn new(threads: &'a Threads) -> Self {
        let (engine, simd) = Default::default();
        Self { threads, engine, simd, keep_going: false, block_bytes: BLOCK_BYTES, hint: |_| None }
    }

    /// Judges one input that has no name. `render` runs in parallel; `sink` gets its output in
    /// order, and may break.
    pub fn run_reader<R: Reader, T: Send>(
        &self,
        text: impl Read + Send,
        render: impl Fn(Judged<'_, R>) -> T + Sync,
        sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send,
    ) {
        let mut run = self.start(&render, sink, |_| "<input>".to_owned());
        let _ = run.by_blocks(InputState::new(0, false), decode(text));
    }

    /// `name` gives each input's name for its diagnostics.
    pub(crate) fn start<'r, R: Reader, T>(
        &'r self,
        render: &'r (dyn Fn(Judged<'_, R>) -> T + Sync),
        mut sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send + 'r,
        name: impl Fn(usize) -> String + Send + 'r,
    ) -> Run<'r, R, T> {
        let sink = Box::new(move |mut report: Report<T>| {
            for diagnostic in &mut report.diagnostics {
                diagnostic.source = name(report.source);
            }
            let is_fatal = report.status == Status::Failed && !self.keep_going;
            sink(report)?;
            if is_fatal { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Run { pipeline: self, buffers: ScratchPool::new(|| BlockBuffer::new(self)), render, sink }
    }
}

/// A run in progress. Its buffers are reused from input to input.
pub(crate) struct Run<'a, R: Reader, T> {
    pub pipeline: &'a Pipeline<'a>,
    pub buffers: ScratchPool<'a, BlockBuffer<R>>,
    pub render: &'a (dyn Fn(Judged<'_, R>) -> T + Sync),
    pub sink: Box<dyn FnMut(Report<T>) -> ControlFlow<()> + Send + 'a>,
}

impl<R: Reader, T: Send> Run<'_, R, T> {
    pub fn by_blocks<B: BlockSource>(
        &mut self,
        input: InputState<R>,
        mut blocks: B,
    ) -> ControlFlow<()> {
        let Self { pipeline, buffers, render, sink } = self;
        let claim = |buffer: &mut BlockBuffer<R>, number| {
            let (claim, next) = (!input.is_over()).then(|| blocks.claim(number, buffer.room()))?;
            Some(((number, claim), next))
        };
        let work =
            |buffer: &mut BlockBuffer<R>, (number, claim), output: &mut JobOutput<'_, '_, _>| {
                let _guard = OnPanic(|| input.abandon());
                let block = B::complete(claim, buffer.room());
                buffer.load(&input, number, block);
                let _ = buffer.judge_and_report(pipeline, render, output);
            };
        ordered::run(pipeline.threads, buffers, claim, work, sink)
    }
}
