//! The lexer, at each SIMD level.

use criterion::{Criterion, Throughput};
use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::suite::input::lexer::{Numbers, lex, lex_scalar};

use crate::suites::FULL;

pub fn bench(criterion: &mut Criterion) {
    let expected: Vec<u8> = str::from_utf8(&FULL.text)
        .unwrap()
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    let mut numbers = Numbers::default();
    let mut group = criterion.benchmark_group("lexer");
    group.throughput(Throughput::Bytes(FULL.text.len() as u64));
    for level in [None].into_iter().chain(SimdLevel::available().into_iter().map(Some)) {
        group.bench_function(level.map_or("scalar", SimdLevel::name), |bencher| {
            bencher.iter(|| {
                numbers.clear();
                match level {
                    Some(level) => lex(level, &FULL.text, &mut numbers),
                    None => lex_scalar(&FULL.text, &mut numbers),
                }
            });
            assert_eq!(numbers.padded()[..numbers.count()], expected);
        });
    }
    group.finish();
}
