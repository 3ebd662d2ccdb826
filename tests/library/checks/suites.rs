//! The whole input path: however a suite is encoded and cut up, it reads the same.

use std::io::{Read, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use twixt_judge::internals::common::threads::Threads;
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::problems::{Problem, connect, three_battles};
use twixt_judge::internals::suite::input::file_format::FileFormat;
use twixt_judge::internals::suite::input::zstd_frames;
use twixt_judge::internals::suite::pipeline::{Judged, Pipeline, Report};
use twixt_judge::internals::tools::checking::answers::{AnswerChecker, Flaw, Strictness};
use twixt_judge::internals::tools::files::judging::judge_sources;
use twixt_judge::internals::tools::files::source::Source;
use twixt_judge::internals::tools::problems::Answered;
use twixt_judge::internals::tools::problems::connect::case::game_cases;
use twixt_judge::internals::tools::problems::validate::validate;
use twixt_judge::{Engine, Game, Generator, Judge};

use super::Choices;
use super::lexer::{plain_lex, plausible_text};
use super::trickle::Trickle;

static THREADS: LazyLock<[Threads; 2]> =
    LazyLock::new(|| [1, 3].map(|count| Threads::new(NonZero::new(count))));

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub verdicts: Vec<Verdict>,
    /// Each with its place and cause.
    pub messages: Vec<String>,
    pub has_error: bool,
}

impl Reading {
    fn add(&mut self, report: Report<(u64, Vec<Verdict>)>) -> ControlFlow<()> {
        assert_eq!(report.output.0, self.verdicts.len() as u64);
        self.verdicts.extend(report.output.1);
        for diagnostic in report.diagnostics {
            let shown = diagnostic.to_string();
            let is_safe = !shown.chars().any(|c| c.is_control() && c != '\n');
            assert!(shown.len() < 2000 && is_safe, "{shown:?}");
            self.has_error |= diagnostic.is_error();
            self.messages.push(diagnostic.within("<input>").brief());
        }
        ControlFlow::Continue(())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub block_bytes: usize,
    pub is_parallel: bool,
    pub keep_going: bool,
    pub engine: Engine,
}

impl Setup {
    fn pipeline(self, problem: &Problem) -> Pipeline<'static> {
        let Self { block_bytes, is_parallel, keep_going, engine } = self;
        let threads = &THREADS[usize::from(is_parallel)];
        Pipeline {
            block_bytes,
            keep_going,
            ..problem.pipeline(threads, engine, Default::default())
        }
    }
}

pub fn read(problem: &Problem, text: impl Read + Send, setup: Setup) -> Reading {
    let mut reading = Reading::default();
    let render = |judged: Judged<'_>| (judged.earlier, judged.verdicts.to_vec());
    setup.pipeline(problem).run_reader(text, render, |report| reading.add(report));
    reading
}

/// Saves each text as a file, and reads them all in one run.
fn read_files(texts: &[Vec<u8>], setup: Setup) -> Vec<Reading> {
    let folder = tempfile::tempdir().unwrap();
    let save = |(text, name): (_, usize)| {
        let path = folder.path().join(name.to_string());
        std::fs::write(&path, text).unwrap();
        Source::named(&path)
    };
    let sources: Vec<_> = texts.iter().zip(0..).map(save).collect();
    let mut readings = vec![Reading::default(); texts.len()];
    let render = |judged: Judged<'_>| (judged.earlier, judged.verdicts.to_vec());
    judge_sources(&setup.pipeline(&connect::PROBLEM), &sources, render, |report| {
        readings[report.source].add(report)
    });
    readings
}

/// Files that are pooled, or read in parallel by offset, read as each does alone from a stream.
pub fn any_files(data: &[u8]) {
    let choices = &mut Choices(data);
    let [style, block, count] = [(); 3].map(|()| choices.byte());
    let text = |_| {
        let form = choices.byte();
        let mut text = damaged(&connect::PROBLEM, small_games(choices), choices);
        if form >= 240 {
            // Only a file of over 64 KiB is read by offset.
            text.splice(0..0, *b"4 1 1 1 #").for_each(drop);
            text.splice(9..9, [&[b'.'; 70_000][..], b"\n"].concat()).for_each(drop);
        }
        if form % 8 == 5 { in_frames(&text, choices) } else { encode(&text, form) }
    };
    let texts: Vec<_> = (0..1 + count % 12).map(text).collect();
    let whole = Setup { block_bytes: 1 << 17, keep_going: style & 1 != 0, ..Setup::default() };
    let mut has_stopped = false;
    let alone = |text: &Vec<u8>| {
        let reading = if has_stopped {
            Reading::default()
        } else {
            read(&connect::PROBLEM, &text[..], whole)
        };
        has_stopped |= reading.has_error && !whole.keep_going;
        reading
    };
    let expected: Vec<_> = texts.iter().map(alone).collect();
    let setup =
        Setup { block_bytes: 16 + 8 * usize::from(block), is_parallel: style & 2 != 0, ..whole };
    assert_eq!(read_files(&texts, setup), expected);
}

/// The text as zstd in frames with their lengths, of which one may be damaged or have a false
/// length. It checks that such a file gives the verdicts before that frame, and then an error.
fn in_frames(text: &[u8], choices: &mut Choices<'_>) -> Vec<u8> {
    let [size, frame, how, at, change] = [(); 5].map(|()| usize::from(choices.byte()));
    // The first frame must be enough to show the encoding, and is left whole.
    let (first, later) = text.split_at(text.len().min(8));
    if !FileFormat::is_shown_by(first) || FileFormat::of(text) != FileFormat::Plain {
        return text.to_vec();
    }
    let parts = Vec::from_iter([first].into_iter().chain(later.chunks(1 + size + text.len() / 64)));
    let mut frames = Vec::from_iter(parts.iter().map(|part| zstd_frames::compress(part).unwrap()));
    let frame = frame % frames.len();
    let end = frames[frame].len();
    // The length is in bytes 8 to 11, and a frame ends with its checksum.
    let at = match how % 4 {
        _ if frame == 0 || change == 0 => return frames.concat(),
        0 => 8 + at % 4,
        1 => end - 1 - at % 4,
        2 => 12 + at % (end - 12),
        _ => return frames.concat(),
    };
    frames[frame][at] ^= change as u8;

    let file = frames.concat();
    let setup = Setup { block_bytes: 1 << 17, ..Setup::default() };
    let (found, whole) =
        (read(&connect::PROBLEM, &file[..], setup), read(&connect::PROBLEM, text, setup));
    // A false length is only a skippable frame, and a change to a bit that nothing reads is no damage.
    if how % 4 == 0 {
        assert!(
            found.has_error == whole.has_error && found.verdicts == whole.verdicts,
            "{found:?}"
        );
    } else if how % 4 == 1 || found != whole {
        let before = read(&connect::PROBLEM, &parts[..frame].concat()[..], setup);
        assert!(found.has_error && whole.verdicts.starts_with(&found.verdicts), "{found:?}");
        // The last number before the damage may go on in the damaged frame.
        // Damage to its structure leaves the frame with no true length, and it is read as it comes.
        let is_whole =
            zstd::zstd_safe::find_frame_compressed_size(&frames[frame][12..]) == Ok(end - 12);
        assert!(
            !is_whole || before.verdicts.len().abs_diff(found.verdicts.len()) <= 1,
            "{found:?} {before:?}"
        );
    }
    file
}

/// The verdicts before the first fault, and whether there is one.
fn plain_judge(text: &[u8]) -> (Vec<Verdict>, bool) {
    let (numbers, _, is_complete) = plain_lex(text);
    let mut rest = &numbers[..];
    let mut verdicts = Vec::new();
    let mut is_closed = false;
    while let [size, count, more @ ..] = rest {
        let Some((moves, after)) = more.split_at_checked(2 * *count as usize) else { break };
        is_closed = (*size, *count) == (0, 0);
        if !is_closed {
            let byte = |value: u64| value.min(255) as u8;
            let game =
                Game::new(byte(*size), moves.chunks(2).map(|pair| (byte(pair[0]), byte(pair[1]))));
            let Ok(won) = Judge::new().engine(Engine::Reference).games(&[game])[0] else { break };
            verdicts.push(won.into());
        }
        rest = after;
    }
    let is_whole =
        is_complete && rest.is_empty() && (is_closed || (1..=20).contains(&verdicts.len()));
    (verdicts, !is_whole)
}

pub fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

/// The same text, saved another way.
fn encode(text: &[u8], form: u8) -> Vec<u8> {
    let units = str::from_utf8(text).map(|text| [0xFEFF].into_iter().chain(text.encode_utf16()));
    let (first, second) = text.split_at(text.len() / 2);
    match (form % 8, units) {
        _ if FileFormat::of(text) != FileFormat::Plain || text.starts_with(b"\0") => text.to_vec(),
        (0, _) => [gzip(first), gzip(second)].concat(),
        (1, _) => [first, second].map(|part| zstd::encode_all(part, 1).unwrap()).concat(),
        (2, Ok(units)) => units.flat_map(u16::to_le_bytes).collect(),
        (3, Ok(units)) => gzip(&units.flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
        (6, _) => [first, second].map(|part| zstd_frames::compress(part).unwrap()).concat(),
        (4, _) => [b"\xEF\xBB\xBF", text].concat(),
        _ => text.to_vec(),
    }
}

fn small_games(choices: &mut Choices<'_>) -> Vec<Answered> {
    let generator = Generator::new(choices.byte().into()).sizes(4..=7).unwrap();
    game_cases((0..=choices.byte() % 8).map(|index| generator.game(index.into())))
}

/// A good suite with a few chosen edits.
fn damaged(problem: &Problem, cases: Vec<Answered>, choices: &mut Choices<'_>) -> Vec<u8> {
    let mut text = problem.tools().file.text(&cases);
    for _ in 0..choices.byte() % 5 {
        let at = usize::from(u16::from_le_bytes([choices.byte(), choices.byte()])) % text.len();
        let how = choices.byte();
        let byte = choices.byte();
        let inserted = if how.is_multiple_of(8) { vec![byte] } else { plausible_text(&[byte]) };
        text.splice(at..at + usize::from(how / 128), inserted);
    }
    text
}

pub fn any_input(data: &[u8]) {
    let mut choices = Choices(data);
    let [style, form, block, stride] = [(); 4].map(|()| choices.byte());
    let is_twixt = style % 8 < 6;
    let problem = if is_twixt { &connect::PROBLEM } else { &three_battles::PROBLEM };
    let text = match style % 8 {
        0 | 1 | 6 => choices.0.to_vec(),
        2 => plausible_text(choices.0),
        3..=5 => damaged(&connect::PROBLEM, small_games(&mut choices), &mut choices),
        _ => damaged(
            problem,
            (problem.tools().tests.generate)(choices.byte().into(), 0..4),
            &mut choices,
        ),
    };
    let keep_going = style & 8 != 0;
    let whole = Setup { block_bytes: text.len() + 64, keep_going, ..Setup::default() };
    let cut_up = Setup { block_bytes: 1 + usize::from(block), is_parallel: style >= 240, ..whole };
    let encoded = encode(&text, form);
    let trickle = Trickle::new(&encoded, 1 + 2 * usize::from(stride));

    let engine = if style & 0x70 == 0x70 { Engine::Lanes } else { Engine::Auto };
    let found = read(problem, trickle, Setup { engine, ..cut_up });
    let expected = read(problem, &text[..], whole);
    let complaints = validate(problem.tools().file.validator, &text);
    // How much a corrupt archive yields before it fails depends on the size of each read.
    if matches!(FileFormat::of(&text), FileFormat::Gzip | FileFormat::Zstd) && expected.has_error {
        return assert!(found.has_error);
    }
    assert_eq!(found, expected, "{:?}", text.escape_ascii().to_string());

    let has_title = expected.messages.iter().any(|message| message.contains("skipped the text"));
    if is_twixt && !whole.keep_going && !has_title && FileFormat::of(&text) == FileFormat::Plain {
        assert_eq!((expected.verdicts.clone(), expected.has_error), plain_judge(&text));
    }
    if complaints.is_empty() {
        assert!(expected.messages.is_empty() && !expected.verdicts.is_empty());
    }
    if !expected.verdicts.is_empty() && !expected.has_error {
        assert_one_changed_answer_is_found(&expected.verdicts, stride.into(), form);
    }
}

fn assert_one_changed_answer_is_found(verdicts: &[Verdict], index: usize, form: u8) {
    let flaws = |given: &[Verdict]| {
        let output = connect::PROBLEM.tools().words.lines(given);
        let strictness = Strictness::all(form > 127);
        let mut checker =
            AnswerChecker::of_output(connect::PROBLEM.tools().words, strictness, &output[..]);
        checker.mark(verdicts.iter().copied());
        checker.finish()
    };
    assert_eq!(flaws(verdicts), []);
    let index = index % verdicts.len();
    let mut given = verdicts.to_vec();
    given[index] = (verdicts[index] == Verdict::No).into();
    let first = index as u64 + 1;
    let expected = verdicts[index];
    assert_eq!(flaws(&given), [Flaw::Wrong { first, expected, count: 1 }]);
}
