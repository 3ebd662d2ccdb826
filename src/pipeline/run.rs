//! Shares inputs out among threads: a large one by blocks, small ones by the handful.

use std::io::{self, Read};
use std::ops::{ControlFlow, Range};

use super::Threads;
use super::block_buffer::{BlockBuffer, InputState};
use super::block_source::{Block, BlockSource};
use super::ordered::{self, JobOutput, Next, ScratchPool};
use super::reader::{Judged, Problem, Report, Status};
use crate::input::decode::decode;
use crate::input::source::Source;
use crate::input::stitch::Ending;

/// Large enough to fill the lane engine several times over, and small enough to stay in cache.
pub const BLOCK_BYTES: usize = 2 << 20;
/// Among other files, one of up to this many blocks is left to a single thread.
const BLOCKS_OF_SMALL_FILE: u64 = 4;
/// Opening a file takes about as long as judging this many bytes.
const BYTES_PER_OPEN: u64 = 2048;

pub struct Pipeline<'a, P> {
    pub problem: &'a P,
    pub threads: &'a Threads,
    /// Whether to go on after an illegal case, and to the next input after any other fault.
    pub keep_going: bool,
    pub block_bytes: usize,
}

impl<'a, P: Problem> Pipeline<'a, P> {
    pub fn new(problem: &'a P, threads: &'a Threads) -> Self {
        Self { problem, threads, keep_going: false, block_bytes: BLOCK_BYTES }
    }

    /// Judges `sources`. `render` runs in parallel; `sink` gets its output in order, and may break.
    pub fn run<T: Send>(
        &self,
        sources: &[Source],
        render: impl Fn(Judged<'_, P>) -> T + Sync,
        sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send,
    ) {
        let mut run = self.start(render, sink, |source| sources[source].to_string());
        let most = BLOCKS_OF_SMALL_FILE * self.block_bytes as u64;
        let small_sizes =
            self.threads.map(sources, |source| source.size().filter(|&size| size <= most));
        let mut first = 0;
        let _ = small_sizes.chunk_by(|a, b| a.is_some() && b.is_some()).try_for_each(|sizes| {
            let group = first..first + sizes.len();
            first = group.end;
            match sizes {
                [_] => run.by_blocks(group.start, BlockSource::open(&sources[group.start])),
                _ => run.by_files(sources, &small_sizes, self.handfuls(group, &small_sizes)),
            }
        });
    }

    /// As [`Self::run`], for one input that has no name.
    pub fn run_reader<T: Send>(
        &self,
        reader: impl Read + Send,
        render: impl Fn(Judged<'_, P>) -> T + Sync,
        sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send,
    ) {
        let feed = decode(reader).map(|stream| BlockSource::Stream { stream, is_terminal: false });
        let _ = self.start(render, sink, |_| "<input>".to_owned()).by_blocks(0, feed);
    }

    fn start<T, R>(
        &self,
        render: R,
        mut sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send,
        name: impl Fn(usize) -> String + Send,
    ) -> Run<'_, P, R, impl FnMut(Report<T>) -> ControlFlow<()> + Send> {
        let keep_going = self.keep_going;
        let sink = move |mut report: Report<T>| {
            for diagnostic in &mut report.diagnostics {
                diagnostic.source = name(report.source);
            }
            let is_fatal = report.status == Status::Failed && !keep_going;
            sink(report)?;
            if is_fatal { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        Run {
            pipeline: self,
            buffers: ScratchPool::new(|| BlockBuffer::new(self.problem, self.block_bytes)),
            render,
            sink,
        }
    }

    /// Splits a group of small files into runs of about a block.
    fn handfuls(&self, group: Range<usize>, sizes: &[Option<u64>]) -> Vec<Range<usize>> {
        let (mut handfuls, mut start, mut bytes) = (Vec::new(), group.start, 0);
        for index in group.clone() {
            bytes += sizes[index].unwrap_or(0).max(BYTES_PER_OPEN);
            if bytes >= self.block_bytes as u64 || index + 1 == group.end {
                handfuls.push(start..index + 1);
                (start, bytes) = (index + 1, 0);
            }
        }
        handfuls
    }
}

struct Run<'a, P: Problem, R, S> {
    pipeline: &'a Pipeline<'a, P>,
    buffers: ScratchPool<'a, BlockBuffer<P>>,
    render: R,
    sink: S,
}

impl<P, T, R, S> Run<'_, P, R, S>
where
    P: Problem,
    T: Send,
    R: Fn(Judged<'_, P>) -> T + Sync,
    S: FnMut(Report<T>) -> ControlFlow<()> + Send,
{
    fn by_blocks(&mut self, source: usize, feed: io::Result<BlockSource<'_>>) -> ControlFlow<()> {
        let Self { pipeline, buffers, render, sink } = self;
        let (mut stream, mut plain, mut failure, mut at_terminal) = (None, None, None, false);
        match feed {
            Ok(BlockSource::Stream { stream: opened, is_terminal }) => {
                (stream, at_terminal) = (Some(opened), is_terminal)
            }
            Ok(BlockSource::Plain(file)) => plain = Some(file),
            Err(error) => failure = Some(error),
        }
        let reading = InputState::new(source, at_terminal);
        let mut claimed = 0;

        let claim = |buffer: &mut BlockBuffer<P>| {
            if reading.is_over() {
                return (None, Next::Nothing);
            }
            let block = match &mut stream {
                Some(stream) => Some(Block::read(stream, buffer.room())),
                None => failure.take().map(|error| Block::failed(0, error)),
            };
            claimed += 1;
            let next = match (&block, &plain) {
                (Some(block), _) if block.is_last() => Next::Nothing,
                (Some(block), _) if block.ending == Ending::Paused => Next::MoreAfterDelivery,
                (_, Some(file)) if claimed * pipeline.block_bytes as u64 >= file.length => {
                    Next::Nothing
                }
                _ => Next::More,
            };
            (Some((claimed - 1, block)), next)
        };
        let work = |buffer: &mut BlockBuffer<P>,
                    job: Option<(u64, Option<Block>)>,
                    output: &mut JobOutput<'_, '_, _>| {
            if let Some((number, block)) = job
                && let Some(block) =
                    block.or_else(|| Some(plain.as_ref()?.read(number, buffer.room())))
            {
                buffer.load(pipeline.problem, &reading, number, block);
                let _ = buffer.judge_and_report(pipeline, render, output);
            }
        };
        ordered::run(pipeline.threads, buffers, claim, work, sink)
    }

    /// Files share a buffer, so that the lane engine is filled even if each has only a few games.
    fn by_files(
        &mut self,
        sources: &[Source],
        sizes: &[Option<u64>],
        handfuls: Vec<Range<usize>>,
    ) -> ControlFlow<()> {
        let Self { pipeline, buffers, render, sink } = self;
        let read_file =
            |buffer: &mut BlockBuffer<P>, source: usize, output: &mut JobOutput<'_, '_, _>| {
                let reading = InputState::new(source, false);
                let mut stream = None;
                let first = sources[source].open_file().and_then(|mut file| {
                    Ok(match Block::whole(&mut file, sizes[source].unwrap_or(0), buffer.room())? {
                        Some(block) => block,
                        None => Block::read(stream.insert(decode(file)?), buffer.room()),
                    })
                });
                buffer.load(
                    pipeline.problem,
                    &reading,
                    0,
                    first.unwrap_or_else(|error| Block::failed(0, error)),
                );
                let mut number = 0;
                while let Some(stream) = stream.as_mut().filter(|_| !reading.is_over()) {
                    buffer.judge_and_report(pipeline, render, output)?;
                    number += 1;
                    let block = Block::read(stream, buffer.room());
                    buffer.load(pipeline.problem, &reading, number, block);
                }
                if buffer.is_full() {
                    buffer.judge_and_report(pipeline, render, output)
                } else {
                    ControlFlow::Continue(())
                }
            };
        let work = |buffer: &mut BlockBuffer<P>,
                    files: Option<Range<usize>>,
                    output: &mut JobOutput<'_, '_, _>| {
            if files
                .into_iter()
                .flatten()
                .try_for_each(|source| read_file(buffer, source, output))
                .is_continue()
            {
                let _ = buffer.judge_and_report(pipeline, render, output);
            }
        };
        ordered::run(
            pipeline.threads,
            buffers,
            ordered::claim_each(handfuls.into_iter()),
            work,
            sink,
        )
    }
}
