//! The contests' exact limits and layout. Where `judge` is tolerant, this is strict.

use std::io::{self, Read};
use std::ops::Range;

use crate::common::characters::first_char;
use crate::common::diagnostic::place::Excerpt;
use crate::common::diagnostic::{Diagnostic, Label};
use crate::suite::input::Stream;
use crate::suite::input::decode::IgnorePauses;
use crate::suite::input::file_format::FileFormat;
use crate::suite::input::tokens::{Kind, Tokens};

/// Over thirty times the longest valid file.
const MAX_BYTES: usize = 1 << 20;
const MAX_COMPLAINTS_PER_RULE: usize = 3;

/// Reads a file in one problem's layout, and complains of all that is wrong. `None` means that it
/// could not reach the end.
pub type Validator = fn(&mut StrictReader<'_>) -> Option<()>;

/// As much of a file as [`validate`] needs.
pub fn read_start(bytes: Stream<'_>) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    IgnorePauses(bytes).take(MAX_BYTES as u64 + 1).read_to_end(&mut text).map(|_| text)
}

/// The complaints about a file, none if it is valid. Each message starts with the rule's name.
pub fn validate(validator: Validator, text: &[u8]) -> Vec<Diagnostic> {
    let mut file = StrictReader {
        text,
        tokens: Tokens::new(text),
        end: 0,
        label: None,
        complaints: Vec::new(),
    };
    let unquoted = |what| {
        vec![Diagnostic::error(format!("[encoding] the file is {what}, and not plain ASCII text"))]
    };
    match FileFormat::of(text) {
        _ if text.is_empty() => file.complain("empty", 0..0, "the file is empty"),
        FileFormat::Marked(encoding) if encoding != encoding_rs::UTF_8 => {
            file.complain("encoding", 0..2, "the file is in UTF-16, not ASCII")
        }
        FileFormat::Plain | FileFormat::Marked(_) => {
            if validator(&mut file).is_some() {
                file.finish();
            }
        }
        FileFormat::Unsupported(what, _) => return unquoted(what),
        FileFormat::Gzip | FileFormat::Zstd => return unquoted("compressed"),
        FileFormat::Zip | FileFormat::Tar => return unquoted("an archive"),
    }
    file.complaints.into_iter().map(|(_, complaint)| complaint).collect()
}

/// What must come before a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Space,
    /// Nothing, at the start of the file.
    LineEnd,
    Either,
}

/// Reads numbers, and checks what lies between them. After a fault of layout it carries on.
pub struct StrictReader<'a> {
    text: &'a [u8],
    tokens: Tokens<'a>,
    /// Where the last number read ends.
    end: usize,
    /// What is being read, for complaints.
    pub label: Option<Label>,
    complaints: Vec<(&'static str, Diagnostic)>,
}

impl StrictReader<'_> {
    /// Records that `marked` breaks the rule with this name.
    pub fn complain(&mut self, rule: &'static str, marked: Range<usize>, message: &str) {
        if self.complaints.iter().filter(|(broken, _)| *broken == rule).count()
            < MAX_COMPLAINTS_PER_RULE
        {
            let complaint = Diagnostic::error(format!("[{rule}] {message}"))
                .at(Excerpt::find(self.text, marked));
            self.complaints.push((rule, complaint.labelled(self.label)));
        }
    }

    /// `None` if there is no number to go on with.
    pub fn number(&mut self, gap: Gap, name: &str) -> Option<(u64, Range<usize>)> {
        let token = self.tokens.next();
        let Some(token) = token.filter(|token| token.range.end <= MAX_BYTES) else {
            match self.text.len() > MAX_BYTES {
                true => self.complain(
                    "too-long",
                    self.end..self.end,
                    "the file is far longer than any valid one",
                ),
                false => self.complain(
                    "cut-short",
                    self.end..self.end,
                    &format!("the file ends where {name} is due"),
                ),
            }
            return None;
        };
        self.check_gap(token.range.start, gap, name);
        self.end = token.range.end;
        let Kind::Number(value) = token.kind else {
            let message =
                format!("{name} must be a whole number within the limits, in plain digits");
            self.complain("not-a-number", token.range, &message);
            return None;
        };
        if token.range.len() > 1 && self.text[token.range.start] == b'0' {
            self.complain(
                "leading-zero",
                token.range.clone(),
                &format!("{name} has a leading zero"),
            );
        }
        Some((value, token.range))
    }

    fn check_gap(&mut self, until: usize, wanted: Gap, name: &str) {
        let start = self.end;
        let text = self.text;
        let gap = &text[start..until];
        let find = |pattern: &[u8]| memchr::memmem::find(gap, pattern).map(|at| start + at);
        let is_one = |byte: u8, kind: Gap| {
            start > 0 && gap == [byte] && (wanted == kind || wanted == Gap::Either)
        };
        if until == 0 || is_one(b' ', Gap::Space) || is_one(b'\n', Gap::LineEnd) {
            return;
        }
        let stray = gap.iter().position(|byte| !b" \n\r\t".contains(byte)).map(|at| start + at);
        let blank_line = if text.starts_with(b"\n") && start == 0 {
            Some(0)
        } else {
            find(b"\n\n").map(|at| at + 1)
        };
        let is_misplaced = gap.len() == 1 && start > 0 && until < text.len();
        let placing = if wanted == Gap::Space { "be on the same line" } else { "start a new line" };
        let suspects = [
            (
                "final-newline",
                gap.is_empty().then_some(start),
                "the last line must end with a line feed",
            ),
            ("byte-order-mark", find("\u{FEFF}".as_bytes()), "a byte-order mark is not allowed"),
            ("stray-character", stray, "only digits, spaces and line feeds are allowed"),
            ("carriage-return", find(b"\r"), "lines must end with a line feed alone"),
            ("tab", find(b"\t"), "numbers must be separated by one space"),
            ("blank-line", blank_line, "blank lines are not allowed"),
            ("line-break", is_misplaced.then_some(start), &format!("{name} must {placing}")),
        ];
        let extra_space = find(b"  ").map(|at| at + 1).or(find(b" ")).unwrap_or(start);
        let (rule, at, message) = suspects
            .into_iter()
            .find_map(|(rule, at, message)| Some((rule, at?, message)))
            .unwrap_or(("extra-space", extra_space, "there is a space too many"));
        let width = first_char(&text[at..]).map_or(0, char::len_utf8);
        self.complain(rule, at..at + width, message);
    }

    fn finish(&mut self) {
        self.label = None;
        match self.tokens.next() {
            Some(token) => self.complain(
                "trailing-text",
                token.range,
                "nothing may follow the end of the suite",
            ),
            None => self.check_gap(self.text.len(), Gap::LineEnd, "the end of the file"),
        }
    }
}
