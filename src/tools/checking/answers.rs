//! Marks a list of answers against the verdicts, word by word, as both stream past.

use std::io::{self, Read};

use crate::common::characters::{first_char, is_blank, printable};
use crate::engine::verdict::Verdict;
use crate::suite::input::Stream;
use crate::suite::input::decode::{IgnorePauses, decode_uncompressed, fill};
use crate::tools::problems::Words;

const BUFFER_BYTES: usize = 1 << 16;
/// Of a word that is no answer, this much is shown.
const LONGEST_WORD: usize = 24;

/// What must be exact. By default letter case, spacing, line ends and the encoding are all free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strictness {
    pub case: bool,
    /// Each answer is followed by one line feed and nothing else, in ASCII.
    pub spacing: bool,
}

impl Strictness {
    pub const fn all(is_exact: bool) -> Self {
        Self { case: is_exact, spacing: is_exact }
    }
}

/// What is wrong with a list of answers. Cases count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    Wrong { first: u64, expected: Verdict, count: u64 },
    NotAnAnswer { case: u64, word: String },
    Spacing { case: u64 },
    TooFew { given: u64 },
    TooMany { word: String },
    Unreadable { cause: String, is_systems_fault: bool },
}

impl Flaw {
    fn unreadable(error: &io::Error) -> Self {
        let is_systems_fault =
            error.raw_os_error().is_some() && error.kind() != io::ErrorKind::NotFound;
        Self::Unreadable { cause: error.to_string(), is_systems_fault }
    }

    /// The first case that has no right answer because of this.
    pub const fn case(&self) -> Option<u64> {
        match *self {
            Self::Wrong { first: case, .. }
            | Self::NotAnAnswer { case, .. }
            | Self::Spacing { case } => Some(case),
            Self::TooFew { given } => Some(given + 1),
            Self::TooMany { .. } | Self::Unreadable { .. } => None,
        }
    }

    /// In a sentence, for a suite with this many cases.
    pub fn describe(&self, words: Words, cases: u64) -> String {
        let Words { yes, no, case: noun, .. } = words;
        match self {
            Self::Wrong { first, expected, count } => {
                let (expected, found) =
                    if *expected == Verdict::Yes { (yes, no) } else { (no, yes) };
                format!(
                    "{noun} {first}: expected {expected}, found {found}; {count} of {cases} wrong"
                )
            }
            Self::NotAnAnswer { case, word } => {
                format!("{noun} {case}: {} is neither {yes} nor {no}", quoted(word))
            }
            Self::Spacing { case } => {
                format!(
                    "{noun} {case}: each answer must be followed by one line feed, with no other spacing"
                )
            }
            Self::TooFew { given } => {
                format!("{noun} {}: no answer; there are {given} of {cases}", given + 1)
            }
            Self::TooMany { word } => {
                format!("{} follows the last of {cases} answers", quoted(word))
            }
            Self::Unreadable { cause, .. } => format!("cannot be read: {cause}"),
        }
    }
}

/// A C program that prints a string's terminator leaves a NUL, which no editor shows.
fn quoted(word: &str) -> String {
    let note = if word.contains(&printable("\0")) { ", which has a NUL byte," } else { "" };
    format!("`{word}`{note}")
}

enum Word {
    Answer(bool),
    Other(String),
    BadlySpaced,
    End,
}

pub struct AnswerChecker<'a> {
    words: Words,
    strictness: Strictness,
    /// For no and then yes: the word in lower case as one number, and its length.
    patterns: [(u64, usize); 2],
    stream: Option<IgnorePauses<Stream<'a>>>,
    buffer: Vec<u8>,
    offset: usize,
    marked: u64,
    wrong: Option<Flaw>,
    /// What made the rest impossible to mark.
    malformed: Option<Flaw>,
}

impl<'a> AnswerChecker<'a> {
    /// For a contestant's output, which may not be compressed.
    pub fn of_output(words: Words, strictness: Strictness, bytes: impl Read + Send + 'a) -> Self {
        let text = if strictness.spacing {
            Ok(Box::new(bytes) as Stream<'a>)
        } else {
            decode_uncompressed(bytes)
        };
        Self { strictness, ..Self::new(words, text) }
    }

    pub fn new(words: Words, stream: io::Result<Stream<'a>>) -> Self {
        let patterns = [words.no, words.yes].map(|word| {
            let lower_case = word.bytes().map(|letter| u64::from(letter | 0x20));
            (lower_case.rfold(0, |pattern, letter| pattern << 8 | letter), word.len())
        });
        let malformed = stream.as_ref().err().map(Flaw::unreadable);
        Self {
            words,
            strictness: Strictness::default(),
            patterns,
            stream: stream.ok().map(IgnorePauses),
            buffer: Vec::new(),
            offset: 0,
            marked: 0,
            wrong: None,
            malformed,
        }
    }

    pub fn mark(&mut self, verdicts: impl IntoIterator<Item = Verdict>) {
        for expected in verdicts {
            let Some(answer) = self.next_answer() else { return };
            if Verdict::from(answer) != expected {
                self.note_wrong(self.marked, expected);
            }
        }
    }

    /// The next answer, unless the text has become impossible to mark.
    #[inline]
    pub fn next_answer(&mut self) -> Option<bool> {
        if self.malformed.is_some() {
            return None;
        }
        self.marked += 1;
        self.malformed = Some(match self.word() {
            Ok(Word::Answer(answer)) => return Some(answer),
            Ok(Word::Other(word)) => Flaw::NotAnAnswer { case: self.marked, word },
            Ok(Word::BadlySpaced) => Flaw::Spacing { case: self.marked },
            Ok(Word::End) => Flaw::TooFew { given: self.marked - 1 },
            Err(error) => Flaw::unreadable(&error),
        });
        None
    }

    /// Cases must be noted in order.
    pub fn note_wrong(&mut self, case: u64, expected: Verdict) {
        match &mut self.wrong {
            Some(Flaw::Wrong { count, .. }) => *count += 1,
            wrong => *wrong = Some(Flaw::Wrong { first: case, expected, count: 1 }),
        }
    }

    /// The flaws in order: wrong answers, and then what stopped the marking.
    pub fn finish(mut self) -> Vec<Flaw> {
        let malformed = self.malformed.take().or_else(|| match self.word() {
            Ok(Word::End) => None,
            Ok(Word::BadlySpaced) => Some(Flaw::Spacing { case: self.marked }),
            Ok(Word::Answer(yes)) => {
                Some(Flaw::TooMany { word: self.words.of(yes.into()).to_owned() })
            }
            Ok(Word::Other(word)) => Some(Flaw::TooMany { word }),
            Err(error) => Some(Flaw::unreadable(&error)),
        });
        self.wrong.into_iter().chain(malformed).collect()
    }

    #[inline]
    fn word(&mut self) -> io::Result<Word> {
        // The usual spellings, with no branch on which of the two it is.
        if let Some(&bytes) = self.buffer[self.offset..].first_chunk::<8>()
            && self.strictness == Strictness::default()
        {
            let bytes = u64::from_le_bytes(bytes);
            let [is_no, is_yes] = self.patterns.map(|(pattern, length)| {
                (bytes | 0x2020_2020_2020_2020) & ((1 << (8 * length)) - 1) == pattern
            });
            let length = self.patterns[usize::from(is_yes)].1;
            let after = (bytes >> (8 * length)) as u16;
            let is_crlf = after == u16::from_le_bytes(*b"\r\n");
            if (is_yes | is_no) & (is_crlf | (after as u8 == b'\n')) {
                self.offset += length + 1 + usize::from(is_crlf);
                return Ok(Word::Answer(is_yes));
            }
        }
        self.any_word()
    }

    fn any_word(&mut self) -> io::Result<Word> {
        let blank_at = |text: &[u8]| {
            first_char(text).filter(|&character| is_blank(character)).map(char::len_utf8)
        };
        loop {
            self.refill()?;
            let Some(length) = blank_at(&self.buffer[self.offset..]) else { break };
            if self.strictness.spacing {
                return Ok(Word::BadlySpaced);
            }
            self.offset += length;
        }
        let rest = &self.buffer[self.offset..];
        let limit = rest.len().min(LONGEST_WORD);
        let word = &rest[..(0..limit).find(|&at| blank_at(&rest[at..]).is_some()).unwrap_or(limit)];
        // Taking the line end too lets the next word be read the quick way.
        let line_end =
            [&b"\n"[..], b"\r\n"].into_iter().find(|end| rest[word.len()..].starts_with(end));
        self.offset += word.len() + line_end.map_or(0, <[u8]>::len);
        let is = |answer: &str| match self.strictness.case {
            true => word == answer.as_bytes(),
            false => word.eq_ignore_ascii_case(answer.as_bytes()),
        };
        Ok(match word {
            [] => Word::End,
            _ if !is(self.words.yes) && !is(self.words.no) => Word::Other(printable(word)),
            _ if self.strictness.spacing && line_end != Some(b"\n") => Word::BadlySpaced,
            _ => Word::Answer(is(self.words.yes)),
        })
    }

    /// Ensures that a whole word is at hand, unless the stream has ended.
    fn refill(&mut self) -> io::Result<()> {
        if self.buffer.len() - self.offset < 2 * LONGEST_WORD
            && let Some(stream) = &mut self.stream
        {
            self.buffer.drain(..std::mem::take(&mut self.offset));
            let kept = self.buffer.len();
            self.buffer.resize(BUFFER_BYTES, 0);
            let (length, outcome) = fill(stream, &mut self.buffer[kept..]);
            self.buffer.truncate(kept + length);
            self.stream.take_if(|_| kept + length < BUFFER_BYTES);
            outcome?;
        }
        Ok(())
    }
}

/// The leading words of a contestant's output that are answers.
pub fn leading_answers<'a>(
    words: Words,
    output: impl Read + Send + 'a,
) -> impl Iterator<Item = bool> {
    let mut checker = AnswerChecker::of_output(words, Strictness::default(), output);
    std::iter::from_fn(move || checker.next_answer())
}
