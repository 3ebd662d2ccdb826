//! Shares many inputs among threads: a large one by blocks, and small ones in groups.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::ops::{ControlFlow, Range};

use super::plain_file::PlainFile;
use super::source::{Source, bytes_of};
use super::zstd_file::ZstdFile;
use crate::suite::input::Stream;
use crate::suite::input::decode::decode;
use crate::suite::input::file_format::FileFormat;
use crate::suite::input::stitch::Ending;
use crate::suite::pipeline::block_buffer::BlockBuffer;
use crate::suite::pipeline::block_source::Block;
use crate::suite::pipeline::input_state::InputState;
use crate::suite::pipeline::ordered::{self, JobOutput};
use crate::suite::pipeline::run::Run;
use crate::suite::pipeline::{Judged, Pipeline, Report, jobs};

/// Among other files, one of up to this many blocks is left to a single thread.
const BLOCKS_OF_SMALL_FILE: u64 = 4;
/// Opening a file takes about as long as judging this many bytes.
const BYTES_PER_OPEN: u64 = 2048;

/// Judges `sources`. `render` runs in parallel; `sink` gets its output in order, and may break.
pub fn judge_sources<T: Send + 'static>(
    pipeline: &Pipeline<'_>,
    sources: &[Source],
    render: impl Fn(Judged<'_>) -> T + Sync,
    sink: impl FnMut(Report<T>) -> ControlFlow<()> + Send,
) {
    share_out(sources, pipeline.start(render, sink, &|source| sources[source].to_string()));
}

fn share_out(sources: &[Source], mut run: Run<'_>) {
    let pipeline = run.pipeline;
    let most = BLOCKS_OF_SMALL_FILE * pipeline.block_bytes as u64;
    let small_sizes =
        pipeline.threads.map(sources, |source| source.size().filter(|&size| size <= most));
    let mut first = 0;
    let _ = small_sizes.chunk_by(|a, b| a.is_some() && b.is_some()).try_for_each(|sizes| {
        let files = first..first + sizes.len();
        first = files.end;
        match sizes {
            [_] => one_file(&mut run, files.start, &sources[files.start]),
            _ => small_files(
                &mut run,
                sources,
                &small_sizes,
                groups(files, &small_sizes, pipeline.block_bytes),
            ),
        }
    });
}

/// Splits consecutive small files into groups of about a block.
fn groups(files: Range<usize>, sizes: &[Option<u64>], block_bytes: usize) -> Vec<Range<usize>> {
    let mut groups = Vec::new();
    let mut start = files.start;
    let mut bytes = 0;
    for index in files.clone() {
        bytes += sizes[index].unwrap_or(0).max(BYTES_PER_OPEN);
        if bytes >= block_bytes as u64 || index + 1 == files.end {
            groups.push(start..index + 1);
            start = index + 1;
            bytes = 0;
        }
    }
    groups
}

fn one_file(run: &mut Run<'_>, index: usize, source: &Source) -> ControlFlow<()> {
    let Some(mut file) = source.file() else {
        return run.by_blocks(InputState::new(index, false), source.text());
    };
    let mut input = InputState::new(index, file.as_ref().is_ok_and(File::is_terminal));
    if let Some(plain) = file.as_mut().ok().and_then(PlainFile::recognise) {
        input.file = Some(&plain);
        run.by_blocks(input, &plain)
    } else if let Some(zstd) = file.as_mut().ok().and_then(ZstdFile::recognise) {
        run.by_blocks(input, zstd)
    } else {
        run.by_blocks(input, file.map(bytes_of).and_then(decode))
    }
}

/// Files share a buffer, so that the lane engine is filled even if each has only a few games.
fn small_files(
    run: &mut Run<'_>,
    sources: &[Source],
    sizes: &[Option<u64>],
    groups: Vec<Range<usize>>,
) -> ControlFlow<()> {
    let Run { pipeline, buffers, render, sink } = run;
    let read_group =
        |buffer: &mut BlockBuffer, group: Range<usize>, output: &mut JobOutput<'_, '_, _>| {
            for index in group {
                let input = InputState::new(index, false);
                let (first, mut rest) = first_block(&sources[index], sizes[index], buffer.room())
                    .unwrap_or_else(|error| (Block::failed(0, error), None));
                buffer.load(&input, 0, first);
                for number in 1.. {
                    let Some(rest) = rest.as_mut().filter(|_| !input.is_over()) else { break };
                    buffer.judge_and_report(pipeline, render, output)?;
                    let block = Block::read(rest, buffer.room());
                    buffer.load(&input, number, block);
                }
                // The files after a fault may be costly to judge, and not wanted.
                if buffer.is_full() || buffer.has_failed() && !pipeline.keep_going {
                    buffer.judge_and_report(pipeline, render, output)?;
                }
            }
            buffer.judge_and_report(pipeline, render, output)
        };
    let claim = jobs::claim_each(groups.into_iter());
    ordered::run(
        pipeline.threads,
        buffers,
        claim,
        |buffer, group, output| _ = read_group(buffer, group, output),
        sink,
    )
}

/// A small file's first block, and its stream if there may be more.
fn first_block(
    source: &Source,
    size: Option<u64>,
    buffer: &mut [u8],
) -> io::Result<(Block, Option<Stream<'static>>)> {
    let by_stream = |mut stream, buffer| Ok((Block::read(&mut stream, buffer), Some(stream)));
    let Some(mut file) = source.file().transpose()? else {
        return by_stream(source.text()?, buffer);
    };
    // Plain text of the size expected takes one system call.
    if size.is_some_and(|size| (1..buffer.len() as u64).contains(&size)) {
        let length = file.read(buffer)?;
        if Some(length as u64) == size && FileFormat::of(&buffer[..length]) == FileFormat::Plain {
            return Ok((Block { length, ending: Ending::EndOfInput, failure: None }, None));
        }
        file.rewind()?;
    }
    by_stream(decode(file)?, buffer)
}
