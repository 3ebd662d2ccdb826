//! Moves the ends of blocks to places where each block can be lexed on its own.

use std::ops::Range;

use super::tokens::{Kind, Tokens};
use crate::common::characters::{
    Class, classify, ends_with_separator, has_comment, last_line_start, lines,
};
use crate::common::diagnostic::place::Excerpt;

/// The most that is held back for the next block, which makes it the longest title line too.
const MAX_HELD: usize = 4096;
/// The room that a block needs in front of it.
pub const HEADROOM: usize = MAX_HELD + 64;
const MAX_TITLE_LINES: usize = 100;

/// Why a block ends where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Full,
    /// No more is to be had for now, so nothing that is complete may be held back.
    Paused,
    EndOfInput,
}

/// The state that runs from each block of an input to the next.
#[derive(Default)]
pub struct Stitcher {
    held: Vec<u8>,
    after_cr: bool,
    past_titles: bool,
    titles: usize,
}

pub struct Stitched {
    pub text: Range<usize>,
    /// The input's first title line, placed within `text`.
    pub first_title: Option<Excerpt>,
    /// A line that reads as a title but holds a case. `text` ends before it.
    pub ambiguous_title: Option<Excerpt>,
}

/// Whether some consecutive numbers have a whole case among them.
pub type HoldsCase<'a> = &'a dyn Fn(&[u64]) -> bool;

impl Stitcher {
    /// `block` is the part of `buffer` just read, with [`HEADROOM`] before it.
    pub fn stitch(
        &mut self,
        buffer: &mut [u8],
        block: Range<usize>,
        ending: Ending,
        holds_case: HoldsCase<'_>,
    ) -> Stitched {
        buffer[block.start - self.held.len()..block.start].copy_from_slice(&self.held);
        let text = self.move_ends(buffer, block, ending);
        let mut stitched =
            Stitched { text: text.clone(), first_title: None, ambiguous_title: None };
        self.comment_out_titles(&mut buffer[text], holds_case, &mut stitched);
        stitched
    }

    /// What was held back lies just before `block`.
    fn move_ends(&mut self, buffer: &[u8], block: Range<usize>, ending: Ending) -> Range<usize> {
        let mut start = block.start - self.held.len();
        self.held.clear();
        if start < block.end && std::mem::take(&mut self.after_cr) && buffer[start] == b'\n' {
            start += 1;
        }
        let text = &buffer[start..block.end];
        let kept =
            if ending == Ending::EndOfInput { text.len() } else { self.hold_back(text, ending) };
        self.after_cr |= text[..kept].ends_with(b"\r");
        start..start + kept
    }

    /// Keeps what the next block must see again, and returns the length of the rest.
    fn hold_back(&mut self, text: &[u8], ending: Ending) -> usize {
        let line_start = last_line_start(text);
        let last_line = &text[line_start..];
        let may_be_title = !self.past_titles && !has_numbers(&text[..line_start]);
        let cut = if last_line.len() <= MAX_HELD && (ending == Ending::Full || may_be_title) {
            line_start
        } else if has_comment(last_line) {
            // The comment starts again, with what could be the first bytes of its line end.
            self.held.push(b'#');
            let partial =
                [&b"\xE2\x80"[..], b"\xE2", b"\xC2"].into_iter().find(|end| text.ends_with(end));
            text.len() - partial.map_or(0, <[u8]>::len)
        } else {
            // A word too long to hold is refused from its start alone.
            (text.len().saturating_sub(MAX_HELD)..=text.len())
                .rfind(|&cut| cut == 0 || ends_with_separator(&text[..cut]))
                .unwrap_or(text.len())
        };
        self.held.extend_from_slice(&text[cut..]);
        cut
    }

    fn comment_out_titles(
        &mut self,
        text: &mut [u8],
        holds_case: HoldsCase<'_>,
        stitched: &mut Stitched,
    ) {
        let mut offset = 0;
        while !self.past_titles {
            let Some((line, next)) = lines(&text[offset..]).next() else { break };
            let line = offset..offset + line.end;
            match preamble_line(&text[line.clone()]) {
                Preamble::Blank => {}
                Preamble::Title
                    if runs_of_numbers(&text[line.clone()]).iter().any(|run| holds_case(run)) =>
                {
                    stitched.text.end = stitched.text.start + line.start;
                    stitched.ambiguous_title = Some(Excerpt::find(text, line));
                    self.past_titles = true;
                }
                Preamble::Title if self.titles < MAX_TITLE_LINES => {
                    if self.titles == 0 {
                        stitched.first_title = Some(Excerpt::find(text, line.clone()));
                    }
                    self.titles += 1;
                    text[line.start] = b'#';
                }
                Preamble::Title | Preamble::Data => self.past_titles = true,
            }
            offset += next;
        }
    }
}

/// The numbers of a line, split wherever a word comes between them. A number may touch the word
/// before it or the full stop after it, so `Game 1:4 1 2 2.` has the runs `1` and `4 1 2 2`.
fn runs_of_numbers(line: &[u8]) -> Vec<Vec<u64>> {
    let number = |digits: &[u8]| str::from_utf8(digits).ok()?.parse::<u64>().ok();
    let mut runs = Vec::new();
    let mut run = Vec::new();
    for token in Tokens::new(line) {
        let mut parts = line[token.range].split(|byte| !byte.is_ascii_digit());
        run.extend(parts.next().and_then(number));
        if let Some(last) = parts.next_back() {
            runs.push(std::mem::replace(&mut run, Vec::from_iter(number(last))));
        }
    }
    runs.push(run);
    runs
}

fn has_numbers(text: &[u8]) -> bool {
    lines(text).any(|(line, _)| preamble_line(&text[line]) == Preamble::Data)
}

#[derive(PartialEq, Eq)]
enum Preamble {
    Blank,
    Title,
    Data,
}

/// A mistyped header such as `4 S` must not pass for a title, or the moves after it would be
/// read as a header. So a title that has digits must also have a word, and not start with a pair.
fn preamble_line(line: &[u8]) -> Preamble {
    if line.len() > MAX_HELD {
        return Preamble::Data;
    }
    let mut tokens = Tokens::new(line).map(|token| token.kind);
    match (tokens.next(), tokens.next()) {
        (None, _) => return Preamble::Blank,
        (Some(Kind::Number(_)), None | Some(Kind::Number(_))) => return Preamble::Data,
        _ => {}
    }
    let is_comment = |at: &usize| matches!(classify(&line[*at..]), Some((Class::CommentStart, _)));
    let content = &line[..(0..line.len()).find(is_comment).unwrap_or(line.len())];
    let characters: Vec<char> = String::from_utf8_lossy(content).chars().collect();
    let is_legacy = str::from_utf8(content).is_err();
    let is_control = |c: &char| if is_legacy { c.is_ascii_control() } else { c.is_control() };
    let is_binary = characters.iter().any(|c| is_control(c) && !c.is_whitespace());
    let has_word = characters.windows(2).any(|pair| pair.iter().all(|c| c.is_alphabetic()))
        || is_legacy && has_legacy_word(content);
    let has_digits = characters.iter().any(|c| c.is_numeric());
    if !is_binary && (has_word || !has_digits) { Preamble::Title } else { Preamble::Data }
}

/// In an encoding such as GBK or Windows-1251, letters are bytes above 127. So are wide commas and
/// spaces, which is why a line that starts with a number and has another is never a title.
fn has_legacy_word(line: &[u8]) -> bool {
    let numbers = line.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    let is_letter = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphabetic();
    let starts_with_number = line.iter().find(|byte| is_letter(byte) || byte.is_ascii_digit());
    line.windows(2).any(|pair| pair.iter().all(is_letter))
        && !(starts_with_number.is_some_and(u8::is_ascii_digit) && numbers > 1)
}
