//! Replays the fuzzers' corpus, which needs neither a fuzzer nor a nightly compiler.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::checks::TARGETS;

#[test]
fn every_input_of_the_corpus_keeps_its_property() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus");
    let mut total_bytes = 0;
    for (target, check) in TARGETS {
        let file = File::open(folder.join(format!("{target}.tar.gz"))).expect(target);
        let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file));
        let mut inputs = 0;
        for entry in archive.entries().unwrap() {
            let mut entry = entry.unwrap();
            let mut input = Vec::new();
            total_bytes += entry.read_to_end(&mut input).unwrap();
            inputs += 1;
            let outcome = std::panic::catch_unwind(|| check(&input));
            assert!(outcome.is_ok(), "{target}: {}", entry.path().unwrap().display());
        }
        assert!(inputs > 0, "{target}");
    }
    assert!(total_bytes <= 2 << 20, "the corpus has {total_bytes} bytes");
}
