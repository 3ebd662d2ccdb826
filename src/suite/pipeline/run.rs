//! Shares one input among threads, a block at a time.

use std::io::Read;
use std::ops::ControlFlow;

use super::block_buffer::{BlockBuffer, InputState, Render};
use super::block_source::BlockSource;
use super::ordered::{self, JobOutput, OnPanic, ScratchPool};
use super::reader::{Judged, Rendered, Report, Status};
use super::settings::Pipeline;
use crate::suite::input::Stream;
use crate::suite::input::decode::decode;

impl Pipeline<'_> {
    /// Judges one input that has no name. `render` runs in parallel; `sink` gets its output in
    /// order, and may break.
    pub fn run_reader<T: Send + 'static>(
        &self,
        text: impl Read + Send,
        render: impl Fn(Judged<'_>) -> T + Sync,
        sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send,
    ) {
        self.start(render, sink, &|_| "<input>".to_owned()).stream(Box::new(text));
    }

    /// Boxes the caller's closures, so that nothing below this function is generic. `name` gives
    /// each input's name for its diagnostics.
    pub(crate) fn start<'r, T: Send + 'static>(
        &'r self,
        render: impl Fn(Judged<'_>) -> T + Sync + 'r,
        mut sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send + 'r,
        name: &'r (dyn Fn(usize) -> String + Sync),
    ) -> Run<'r> {
        let sink = move |mut report: Report<Rendered>| {
            for diagnostic in &mut report.diagnostics {
                diagnostic.source = name(report.source);
            }
            let is_fatal = report.status == Status::Failed && !self.keep_going;
            sink(report.downcast())?;
            if is_fatal { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        Run {
            pipeline: self,
            buffers: ScratchPool::new(|| BlockBuffer::new(self)),
            render: Box::new(move |judged| Box::new(render(judged))),
            sink: Box::new(sink),
        }
    }
}

/// A run in progress. Its buffers are reused from input to input.
pub(crate) struct Run<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub buffers: ScratchPool<'a, BlockBuffer>,
    pub render: Box<Render<'a>>,
    pub sink: Box<dyn FnMut(Report<Rendered>) -> ControlFlow<()> + Send + 'a>,
}

impl Run<'_> {
    fn stream(mut self, bytes: Stream<'_>) {
        let _ = self.by_blocks(InputState::new(0, false), decode(bytes));
    }

    pub fn by_blocks<B: BlockSource>(
        &mut self,
        input: InputState<'_>,
        mut blocks: B,
    ) -> ControlFlow<()> {
        let Self { pipeline, buffers, render, sink } = self;
        let claim = |buffer: &mut BlockBuffer, number| {
            if input.is_over() || (pipeline.is_cancelled)() {
                return None;
            }
            let (claim, next) = blocks.claim(number * pipeline.block_bytes as u64, buffer.room());
            Some(((number, claim), next))
        };
        let work =
            |buffer: &mut BlockBuffer, (number, claim), output: &mut JobOutput<'_, '_, _>| {
                let _guard = OnPanic(|| input.abandon());
                let room = buffer.room_for(B::bytes_needed(&claim));
                let block = B::complete(claim, room);
                buffer.load(&input, number, block);
                let _ = buffer.judge_and_report(pipeline, render, output);
            };
        ordered::run(pipeline.threads, buffers, claim, work, sink)
    }
}
