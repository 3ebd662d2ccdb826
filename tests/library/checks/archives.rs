//! Zip and tar archives, whole and damaged.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use twixt_judge::internals::tools::files::folder::{SUITES, expand};

use super::Choices;

const NAMES: [&str; 6] = ["a.in", "b.in", "d/a.in", "d/e/c.in", "notes.md", ".hidden/a.in"];

/// A whole archive gives the tests that were put in it. A damaged zip gives those or an error, and
/// no damage to a tar makes reading it panic.
pub fn any_archive(data: &[u8]) {
    let mut choices = Choices(data);
    let kind = choices.byte() % 3;
    let mut tests = BTreeMap::new();
    let mut tar = tar::Builder::new(Vec::new());
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for _ in 0..choices.byte() % 8 {
        let name = NAMES[usize::from(choices.byte()) % NAMES.len()];
        let contents = vec![choices.byte(); 3 * usize::from(choices.byte())];
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        tar.append_data(&mut header, name, &contents[..]).unwrap();
        // The library writes no name twice in a zip.
        let is_new = zip.start_file(name, zip::write::SimpleFileOptions::default()).is_ok();
        if is_new {
            zip.write_all(&contents).unwrap();
        }
        if (is_new || kind != 0) && name.ends_with(".in") && !name.starts_with('.') {
            tests.insert(name, contents);
        }
    }
    let mut bytes =
        if kind == 0 { zip.finish().unwrap().into_inner() } else { tar.into_inner().unwrap() };
    if kind == 2 {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(&bytes).unwrap();
        bytes = packed.finish().unwrap();
    }
    let expected = (!tests.is_empty()).then(|| Vec::from_iter(tests.into_values()));
    assert_eq!(read_tests(&bytes), expected);

    // The first bytes stay, since without them the file would be no archive.
    for flips in 1..=choices.byte() % 8 {
        let at = 4 + choices.word() as usize % (bytes.len() - 4);
        bytes[at] ^= choices.byte();
        let found = read_tests(&bytes);
        assert!(kind != 0 || flips > 1 || found.is_none() || found == expected, "byte {at}");
    }
}

fn read_tests(archive: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(archive).unwrap();
    let (sources, _) = expand(&[file.path().into()], SUITES, false);
    let read = |source: &twixt_judge::internals::tools::files::source::Source| {
        let mut contents = Vec::new();
        source.bytes().and_then(|mut bytes| bytes.read_to_end(&mut contents)).ok()?;
        Some(contents)
    };
    sources.iter().map(read).collect()
}
