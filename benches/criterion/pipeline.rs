//! The whole pipeline on a cached file, and the steps of it that blocks take in turn.

use std::io::{Seek, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::time::Instant;

use criterion::Criterion;
use twixt_judge::internals::common::threads::Threads;
use twixt_judge::internals::problems::connect::reader::GameReader;
use twixt_judge::internals::problems::{Problem, connect};
use twixt_judge::internals::suite::pipeline::{Judged, Pipeline, Reader};
use twixt_judge::internals::tools::files::judging::judge_sources;
use twixt_judge::internals::tools::files::source::Source;

use crate::suites::{FULL, Suite, TINY};

const COPIES: usize = 32;

/// The verdicts, as text.
pub fn judge(problem: &Problem, pipeline: &Pipeline<'_>, source: &Source) -> Vec<u8> {
    let mut output = Vec::new();
    judge_sources(
        pipeline,
        std::slice::from_ref(source),
        |judged: Judged<'_>| problem.tools().words.lines(judged.verdicts),
        |report| {
            output.extend_from_slice(&report.output);
            ControlFlow::Continue(())
        },
    );
    output
}

pub fn saved(text: &[u8]) -> (tempfile::NamedTempFile, Source) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text).unwrap();
    let source = Source::named(file.path());
    (file, source)
}

pub fn bench(criterion: &mut Criterion) {
    bench_suite(criterion, "pipeline-full", &FULL);
    bench_suite(criterion, "pipeline-tiny", &TINY);
}

fn bench_suite(criterion: &mut Criterion, name: &str, suite: &Suite) {
    let answers = connect::PROBLEM.tools().words.lines(&suite.verdicts).repeat(COPIES);
    let (_file, source) = saved(&suite.text.repeat(COPIES));
    let mut group = criterion.benchmark_group(name);
    group.throughput(suite.moves(COPIES));
    for (name, threads, block_bytes) in [
        ("1-thread", 1, None),
        ("2-threads", 2, None),
        ("blocks-of-128k", 1, Some(1 << 17)),
        ("blocks-of-16m", 1, Some(1 << 24)),
    ] {
        let threads = Threads::new(NonZero::new(threads));
        let mut pipeline =
            connect::PROBLEM.pipeline(&threads, Default::default(), Default::default());
        pipeline.block_bytes = block_bytes.unwrap_or(pipeline.block_bytes);
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(judge(&connect::PROBLEM, &pipeline, &source) == answers))
        });
    }

    let mut reader = GameReader::new(Default::default(), Default::default());
    group.bench_function("serial-framing", |bencher| {
        bencher.iter_custom(|iterations| {
            let frame = |_| {
                reader.clear();
                reader.lex(&suite.text);
                let start = Instant::now();
                let (games, _) = reader.frame(&mut Default::default());
                assert_eq!(games.len(), suite.games.len());
                start.elapsed()
            };
            (0..iterations * COPIES as u64).map(frame).sum()
        });
    });
    group.bench_function("serial-writing", |bencher| {
        bencher.iter(|| {
            let mut output = tempfile::tempfile().unwrap();
            answers.chunks(1 << 16).for_each(|chunk| output.write_all(chunk).unwrap());
            assert_eq!(output.stream_position().unwrap(), answers.len() as u64);
        });
    });
}
