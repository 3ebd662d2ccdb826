//! The whole pipeline on a cached file, and the steps of it that blocks take in turn.

use std::io::{Seek, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::time::Instant;

use criterion::Criterion;
use twixt_judge::internals::input::source::Source;
use twixt_judge::internals::pipeline::{BLOCK_BYTES, Pipeline, Problem, Threads};
use twixt_judge::internals::problems::connect::reader::Connect;

use crate::suites::{FULL, Suite, TINY};

const COPIES: usize = 32;

/// The verdicts, as text.
pub fn judge<P: Problem>(pipeline: &Pipeline<'_, P>, source: &Source) -> Vec<u8> {
    let mut output = Vec::new();
    pipeline.run(
        std::slice::from_ref(source),
        |judged| P::WORDS.lines(judged.verdicts),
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
    let source = Source::File(file.path().to_owned());
    (file, source)
}

pub fn bench(criterion: &mut Criterion) {
    bench_suite(criterion, "pipeline-full", &FULL);
    bench_suite(criterion, "pipeline-tiny", &TINY);
}

fn bench_suite(criterion: &mut Criterion, name: &str, suite: &Suite) {
    let (problem, answers) =
        (Connect::default(), Connect::WORDS.lines(&suite.verdicts).repeat(COPIES));
    let (_file, source) = saved(&suite.text.repeat(COPIES));
    let mut group = criterion.benchmark_group(name);
    group.throughput(suite.moves(COPIES));
    for (name, threads, block_bytes) in [
        ("1-thread", 1, BLOCK_BYTES),
        ("2-threads", 2, BLOCK_BYTES),
        ("blocks-of-128k", 1, 1 << 17),
        ("blocks-of-16m", 1, 1 << 24),
    ] {
        let threads = Threads::new(NonZero::new(threads));
        let pipeline = Pipeline { block_bytes, ..Pipeline::new(&problem, &threads) };
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(judge(&pipeline, &source) == answers))
        });
    }

    let mut scratch = problem.scratch();
    group.bench_function("serial-framing", |bencher| {
        bencher.iter_custom(|iterations| {
            let frame = |_| {
                Connect::clear(&mut scratch);
                let (mut piece, _) = problem.lex(&mut scratch, &suite.text);
                let start = Instant::now();
                assert_eq!(
                    Connect::frame(&mut scratch, &mut piece, &mut Default::default()).len(),
                    suite.games.len()
                );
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
