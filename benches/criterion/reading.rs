//! The lexer, and how text gets to it.

use std::fs::File;
use std::io::{Read, Seek, Write};

use criterion::{Criterion, Throughput};
use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::suite::input::lexer::{Numbers, lex, lex_scalar};

use crate::suites::FULL;

const BLOCKS: usize = 40;
const BLOCK_BYTES: usize = 2 << 20;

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
    read_against_mmap(criterion);
}

/// Experiment: a cached file, lexed a block at a time.
fn read_against_mmap(criterion: &mut Criterion) {
    let block = &FULL.text[..BLOCK_BYTES];
    let mut file: File = tempfile::tempfile().unwrap();
    (0..BLOCKS).for_each(|_| file.write_all(block).unwrap());
    let expected = str::from_utf8(block).unwrap().split_whitespace().count();
    let level = SimdLevel::default();
    let mut numbers = Numbers::default();
    let mut buffer = vec![0; BLOCK_BYTES];
    let mut consume = |text: &[u8]| {
        numbers.clear();
        lex(level, text, &mut numbers);
        assert_eq!(numbers.count(), expected);
    };

    let mut group = criterion.benchmark_group("read-and-lex");
    group.throughput(Throughput::Bytes((BLOCKS * BLOCK_BYTES) as u64));
    group.bench_function("read", |bencher| {
        bencher.iter(|| {
            file.rewind().unwrap();
            for _ in 0..BLOCKS {
                file.read_exact(&mut buffer).unwrap();
                consume(&buffer);
            }
        });
    });
    group.bench_function("mmap", |bencher| {
        bencher.iter(|| {
            // One mapping a block, as bounded memory requires.
            for offset in (0..BLOCKS).map(|index| (index * BLOCK_BYTES) as u64) {
                // SAFETY: the file has no name, so nobody else can change or shorten it.
                #[allow(unsafe_code)]
                let mapped = unsafe {
                    memmap2::MmapOptions::new().offset(offset).len(BLOCK_BYTES).map(&file)
                };
                consume(&mapped.unwrap());
            }
        });
    });
}
