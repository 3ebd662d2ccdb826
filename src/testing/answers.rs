//! Marks a list of answers against the verdicts, word by word, as both stream past.

use std::io::{self, Read};

use crate::input::characters::{first_char, is_blank, printable};
use crate::input::decode::{IgnorePauses, Stream, decode, fill};
use crate::pipeline::Words;
use crate::verdict::Verdict;

const BUFFER_BYTES: usize = 1 << 16;
/// Of a word that is no answer, this much is shown.
const LONGEST_WORD: usize = 24;

/// What is wrong with a list of answers. Cases count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    Wrong { first: u64, expected: Verdict, count: u64 },
    NotAnAnswer { case: u64, word: String },
    TooFew { given: u64 },
    TooMany { word: String },
    Unreadable(String),
}

impl Flaw {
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
                format!("{noun} {case}: `{word}` is neither {yes} nor {no}")
            }
            Self::TooFew { given } => {
                format!("{noun} {}: no answer; there are {given} of {cases}", given + 1)
            }
            Self::TooMany { word } => format!("`{word}` follows the last of {cases} answers"),
            Self::Unreadable(cause) => format!("cannot be read: {cause}"),
        }
    }
}

enum Word {
    Answer(bool),
    Other(String),
    End,
}

pub struct AnswerChecker<'a> {
    words: Words,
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
    pub fn new(words: Words, stream: io::Result<Stream<'a>>) -> Self {
        let patterns = [words.no, words.yes].map(|word| {
            let lower_case = word.bytes().map(|letter| u64::from(letter | 0x20));
            (lower_case.rfold(0, |pattern, letter| pattern << 8 | letter), word.len())
        });
        let malformed = stream.as_ref().err().map(|error| Flaw::Unreadable(error.to_string()));
        Self {
            words,
            patterns,
            stream: stream.ok().map(IgnorePauses),
            buffer: Vec::new(),
            offset: 0,
            marked: 0,
            wrong: None,
            malformed,
        }
    }

    pub fn mark(&mut self, verdicts: &[Verdict]) {
        for &expected in verdicts {
            if self.malformed.is_some() {
                return;
            }
            self.marked += 1;
            match (self.word(), &mut self.wrong) {
                (Ok(Word::Answer(answer)), _) if Verdict::from(answer) == expected => {}
                (Ok(Word::Answer(_)), Some(Flaw::Wrong { count, .. })) => *count += 1,
                (Ok(Word::Answer(_)), wrong) => {
                    *wrong = Some(Flaw::Wrong { first: self.marked, expected, count: 1 })
                }
                (Ok(Word::Other(word)), _) => {
                    self.malformed = Some(Flaw::NotAnAnswer { case: self.marked, word })
                }
                (Ok(Word::End), _) => {
                    self.malformed = Some(Flaw::TooFew { given: self.marked - 1 })
                }
                (Err(error), _) => self.malformed = Some(Flaw::Unreadable(error.to_string())),
            }
        }
    }

    /// The flaws in order: wrong answers, and then what stopped the marking.
    pub fn finish(mut self) -> Vec<Flaw> {
        let malformed = self.malformed.take().or_else(|| match self.word() {
            Ok(Word::End) => None,
            Ok(Word::Answer(yes)) => {
                Some(Flaw::TooMany { word: self.words.of(yes.into()).to_owned() })
            }
            Ok(Word::Other(word)) => Some(Flaw::TooMany { word }),
            Err(error) => Some(Flaw::Unreadable(error.to_string())),
        });
        self.wrong.into_iter().chain(malformed).collect()
    }

    #[inline]
    fn word(&mut self) -> io::Result<Word> {
        // The usual spellings, with no branch on which of the two it is.
        if let Some(&bytes) = self.buffer[self.offset..].first_chunk::<8>() {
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
            self.offset += length;
        }
        let rest = &self.buffer[self.offset..];
        let limit = rest.len().min(LONGEST_WORD);
        let word = &rest[..(0..limit).find(|&at| blank_at(&rest[at..]).is_some()).unwrap_or(limit)];
        // Taking the line end too lets the next word be read the quick way.
        let line_end =
            [&b"\n"[..], b"\r\n"].into_iter().find(|end| rest[word.len()..].starts_with(end));
        self.offset += word.len() + line_end.map_or(0, <[u8]>::len);
        Ok(match word {
            [] => Word::End,
            _ if word.eq_ignore_ascii_case(self.words.yes.as_bytes()) => Word::Answer(true),
            _ if word.eq_ignore_ascii_case(self.words.no.as_bytes()) => Word::Answer(false),
            _ => Word::Other(printable(word)),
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

/// Marks answers that are all at hand.
pub fn mark_all(words: Words, answers: impl Read + Send, verdicts: &[Verdict]) -> Vec<Flaw> {
    let mut checker = AnswerChecker::new(words, decode(answers));
    checker.mark(verdicts);
    checker.finish()
}

/// The leading words of `text` that are answers.
pub fn leading_answers(words: Words, text: &[u8]) -> Vec<bool> {
    let mut checker = AnswerChecker::new(words, decode(text));
    std::iter::from_fn(|| {
        if let Ok(Word::Answer(answer)) = checker.word() { Some(answer) } else { None }
    })
    .collect()
}
