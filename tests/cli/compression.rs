//! Compressed suites, as `gen` writes them and as they are read.

use crate::support::*;

const GENERATE: &str = "twixt gen --seed 1 --shape planted --count 12000";

fn size(folder: &Folder, name: &str) -> f64 {
    folder.path(name).metadata().unwrap().len() as f64
}

#[test]
fn gzip_is_about_as_small_as_that_of_gzip_itself() {
    let folder = Folder::new();
    folder.shell(&format!("{GENERATE} --out a.in.gz; gzip -dc a.in.gz | gzip -1 > b.gz")).exits(0);
    assert!(size(&folder, "a.in.gz") < 1.05 * size(&folder, "b.gz"));
}

/// A folder with a plain suite and its answers, and the frames of the same suite as `gen` compresses
/// it. Each frame has its length before it.
fn suite_in_frames() -> (Folder, Vec<Vec<u8>>) {
    let folder = Folder::new();
    folder
        .shell(&format!("{GENERATE} --out b.in.zst; {GENERATE} --answers answers > plain"))
        .exits(0);
    let file = std::fs::read(folder.path("b.in.zst")).unwrap();
    let mut rest = &file[..];
    let frames = std::iter::from_fn(|| {
        let length = u32::from_le_bytes(*rest.get(8..)?.first_chunk()?);
        Some(rest.split_off(..12 + length as usize)?.to_vec())
    });
    (folder, frames.collect())
}

/// Judges a file by name on one thread and on three, and through a pipe. All must agree.
fn judge_every_way(folder: &Folder, file: &[u8]) -> Run {
    folder.write("c.zst", file);
    let run = folder.twixt("--threads 1 c.zst");
    folder.twixt("--threads 3 c.zst").exits(run.status).prints(&run.out);
    folder.pipe("", file).exits(run.status).prints(&run.out);
    run
}

#[test]
fn zstd_is_written_in_frames_that_any_reader_takes() {
    let (folder, frames) = suite_in_frames();
    let plain = folder.read("plain");
    assert!(
        frames.len() > 8 && zstd::decode_all(&frames.concat()[..]).unwrap() == plain.as_bytes()
    );
    assert!(size(&folder, "b.in.zst") < 1.15 * zstd(&plain).len() as f64);
    judge_every_way(&folder, &frames.concat()).exits(0).prints(&folder.read("answers"));
}

#[test]
fn frames_of_any_size_and_frames_without_a_length_are_read() {
    let (folder, frames) = suite_in_frames();
    let with_length =
        |frame: Vec<u8>| [&frames[0][..8], &(frame.len() as u32).to_le_bytes(), &frame].concat();
    let (plain, answers) = (folder.read("plain"), folder.read("answers"));
    // As in a file from `pzstd`, these frames end anywhere and do not give the size of their text.
    let (first, second) = plain.split_at(plain.len() / 2);
    let halves = [first, second].map(|half| with_length(zstd(half))).concat();
    let too_large = with_length(zstd(" ".repeat(34 << 20) + GOOD));
    for last in [zstd(GOOD), too_large] {
        let file = [&halves[..], &last, &frames.concat()].concat();
        judge_every_way(&folder, &file).exits(0).prints(&format!("{answers}yes\n{answers}"));
    }
}

#[test]
fn a_damaged_frame_is_an_error_after_the_frames_before_it() {
    let (folder, frames) = suite_in_frames();
    let before = folder.pipe("", frames[..4].concat()).out;
    let length = frames[4].len() as u32 - 12;
    let mut damaged = Vec::new();
    for at in [12, 40, length as usize / 2, length as usize + 11] {
        damaged.push(frames[4].clone());
        damaged.last_mut().unwrap()[at] ^= 0x10;
    }
    for frame in damaged {
        let file = [frames[..4].concat(), frame, frames[5..].concat()].concat();
        judge_every_way(&folder, &file).exits(2).prints(&before).says("the zstd archive");
    }
    for kept in [3, 13, length as usize] {
        let file = [&frames[..4].concat(), &frames[4][..kept]].concat();
        judge_every_way(&folder, &file).exits(2).prints(&before).says("cut off");
    }
}

#[test]
fn another_tools_skippable_frame_is_no_length() {
    let (folder, frames) = suite_in_frames();
    let length = frames[4].len() as u32 - 12;
    for number in [0, 1, length - 1, length, length + 1, 1 << 24, u32::MAX] {
        let foreign = [&frames[4][..8], &number.to_le_bytes()].concat();
        let (before, after) = (frames[..4].concat(), frames[4..].concat());
        for parts in [
            [&before[..], &foreign, &after[12..]],
            [&before, &after, &foreign],
            [&foreign, &before, &after],
        ] {
            judge_every_way(&folder, &parts.concat()).exits(0).prints(&folder.read("answers"));
        }
    }
}

#[test]
fn a_huge_window_gets_advice_and_validate_quotes_no_compressed_byte() {
    let folder = Folder::new();
    // The sixth byte of this empty frame gives its window, of 2 to the power 10 + 21 bytes.
    let file = [0x28, 0xB5, 0x2F, 0xFD, 0, 21 << 3, 1, 0, 0];
    judge_every_way(&folder, &file).exits(2).says("`zstd -d --long=31`");
    for file in [zstd(SAMPLE), gzip(SAMPLE)] {
        assert!(!pipe("validate", file).exits(1).says("is compressed").err.contains('|'));
    }
}
