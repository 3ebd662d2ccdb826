//! The whole input path: however a suite is encoded and cut up, it reads the same.

use std::io::{Read, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use twixt_judge::internals::game::Verdict;
use twixt_judge::internals::input::decode::Form;
use twixt_judge::internals::pipeline::{Pipeline, Problem, Threads};
use twixt_judge::internals::problems::ThreeBattles;
use twixt_judge::internals::problems::connect::reader::Connect;
use twixt_judge::internals::problems::rows::reader::Impartial;
use twixt_judge::internals::testing::check::mark_all;
use twixt_judge::internals::testing::problem::Contest;
use twixt_judge::internals::testing::validate::validate;
use twixt_judge::{Engine, Game, Generator, Judge};

use super::lexer::{plain_lex, plausible_text};
use super::{Choices, Trickle};

static THREADS: LazyLock<[Threads; 2]> =
    LazyLock::new(|| [1, 3].map(|count| Threads::new(NonZero::new(count))));

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub verdicts: Vec<Verdict>,
    /// Each with its place and cause.
    pub messages: Vec<String>,
    pub has_error: bool,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub block_bytes: usize,
    pub is_parallel: bool,
    pub keep_going: bool,
}

pub fn read<P: Problem>(problem: &P, text: impl Read + Send, setup: Setup) -> Reading {
    let Setup { block_bytes, is_parallel, keep_going } = setup;
    let mut reading = Reading::default();
    Pipeline { problem, threads: &THREADS[usize::from(is_parallel)], keep_going, block_bytes }
        .run_reader(
            text,
            |judged| (judged.earlier, judged.verdicts.to_vec()),
            |report| {
                assert_eq!(report.output.0, reading.verdicts.len() as u64);
                reading.verdicts.extend(report.output.1);
                for diagnostic in report.diagnostics {
                    let shown = diagnostic.to_string();
                    assert!(
                        shown.len() < 2000 && !shown.chars().any(|c| c.is_control() && c != '\n'),
                        "{shown:?}"
                    );
                    reading.has_error |= diagnostic.is_error();
                    reading.messages.push(diagnostic.brief());
                }
                ControlFlow::Continue(())
            },
        );
    reading
}

/// The verdicts before the first fault, and whether there is one.
fn plain_judge(text: &[u8]) -> (Vec<Verdict>, bool) {
    let (numbers, _, is_complete) = plain_lex(text);
    let (mut rest, mut verdicts) = (&numbers[..], Vec::new());
    while let [size, count, more @ ..] = rest {
        let Some((moves, after)) = more.split_at_checked(2 * *count as usize) else { break };
        if (*size, *count) != (0, 0) {
            let byte = |value: u64| value.min(255) as u8;
            let game =
                Game::new(byte(*size), moves.chunks(2).map(|pair| (byte(pair[0]), byte(pair[1]))));
            let Ok(won) = Judge::new().engine(Engine::Reference).games(&[game])[0] else { break };
            verdicts.push(won.into());
        }
        rest = after;
    }
    (verdicts, !(is_complete && rest.is_empty()))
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
        _ if Form::of(text) != Form::Plain || text.starts_with(b"\0") => text.to_vec(),
        (0, _) => [gzip(first), gzip(second)].concat(),
        (1, _) => [first, second].map(|part| zstd::encode_all(part, 1).unwrap()).concat(),
        (2, Ok(units)) => units.flat_map(u16::to_le_bytes).collect(),
        (3, Ok(units)) => gzip(&units.flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
        (4, _) => [b"\xEF\xBB\xBF", text].concat(),
        _ => text.to_vec(),
    }
}

/// A good suite with a few chosen edits.
fn damaged<P: Contest>(recipe: &P::Recipe, choices: &mut Choices<'_>) -> Vec<u8> {
    let cases = P::generate(recipe, 0..1 + u64::from(choices.byte() % 8));
    let mut text = P::file(cases.iter().map(|(case, _)| case));
    for _ in 0..choices.byte() % 5 {
        let at = usize::from(u16::from_le_bytes([choices.byte(), choices.byte()])) % text.len();
        let (how, byte) = (choices.byte(), choices.byte());
        let inserted = if how % 8 == 0 { vec![byte] } else { plausible_text(&[byte]) };
        text.splice(at..at + usize::from(how / 128), inserted);
    }
    text
}

pub fn any_input(data: &[u8]) {
    let mut choices = Choices(data);
    let [style, form, block, stride] = [(); 4].map(|()| choices.byte());
    let is_twixt = style % 8 < 6;
    let text = match style % 8 {
        0 | 1 | 6 => choices.0.to_vec(),
        2 => plausible_text(choices.0),
        3..=5 => damaged::<Connect>(
            &Generator::new(choices.byte().into()).sizes(4..=7).unwrap(),
            &mut choices,
        ),
        _ => damaged::<Impartial<ThreeBattles>>(&choices.byte().into(), &mut choices),
    };
    let whole =
        Setup { block_bytes: text.len() + 64, is_parallel: false, keep_going: style & 8 != 0 };
    let cut_up = Setup { block_bytes: 1 + usize::from(block), is_parallel: style >= 240, ..whole };
    let encoded = encode(&text, form);
    let trickle = Trickle::new(&encoded, 1 + 2 * usize::from(stride));

    let (expected, found, complaints) = if is_twixt {
        let twixt = Connect {
            engine: if style & 0x70 == 0x70 { Engine::Lanes } else { Engine::Auto },
            ..Connect::default()
        };
        (
            read(&Connect::default(), &text[..], whole),
            read(&twixt, trickle, cut_up),
            validate::<Connect>(&text[..]),
        )
    } else {
        let battles = Impartial::<ThreeBattles>::default();
        (
            read(&battles, &text[..], whole),
            read(&battles, trickle, cut_up),
            validate::<Impartial<ThreeBattles>>(&text[..]),
        )
    };
    // How much a corrupt archive yields before it fails depends on the size of each read.
    if matches!(Form::of(&text), Form::Gzip | Form::Zstd) && expected.has_error {
        return assert!(found.has_error);
    }
    assert_eq!(found, expected, "{:?}", text.escape_ascii().to_string());

    let has_title = expected.messages.iter().any(|message| message.contains("skipped the text"));
    if is_twixt && !whole.keep_going && !has_title && Form::of(&text) == Form::Plain {
        assert_eq!((expected.verdicts.clone(), expected.has_error), plain_judge(&text));
    }
    if complaints.unwrap().is_empty() {
        assert!(expected.messages.is_empty() && !expected.verdicts.is_empty());
    }
    if !expected.verdicts.is_empty() && !matches!(Form::of(&text), Form::Gzip | Form::Zstd) {
        assert!(
            !mark_all(&text[..], &expected.verdicts).is_empty(),
            "a suite passed for its own answers"
        );
    }
}
