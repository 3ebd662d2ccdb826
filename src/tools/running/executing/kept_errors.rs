//! The parts of a program's standard error that are worth showing, however long it is.

use serde::{Deserialize, Serialize};

const KEPT_BYTES: usize = 2048;
const LONGEST_LINE: usize = 400;

/// What compilers and runtimes write on the line that gives the cause of a failure.
const CAUSE_MARKS: [&str; 13] = [
    "error:",
    "error[",
    "error CS",
    "Error:",
    "undefined reference",
    "multiple definition",
    "Exception",
    "panicked at",
    "panic:",
    "what():",
    "Assertion",
    "StackOverflow",
    "SUMMARY: AddressSanitizer",
];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct KeptErrors {
    /// The start and the end overlap if the text was short.
    pub start: Vec<u8>,
    pub end: Vec<u8>,
    /// A compiler's first cause is the one that matters, and a runtime's last.
    pub first_cause: Option<String>,
    pub last_cause: Option<String>,
    pub cause_count: u32,
    /// The length of the whole text.
    pub bytes: u64,
    #[serde(skip)]
    line: Vec<u8>,
}

impl KeptErrors {
    pub fn of(text: &[u8]) -> Self {
        let mut kept = Self::default();
        kept.add(text);
        kept.end_line();
        kept
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.start.extend(&bytes[..bytes.len().min(KEPT_BYTES - self.start.len())]);
        self.end.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        self.end.drain(..self.end.len().saturating_sub(KEPT_BYTES));
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(&part[..part.len().min(LONGEST_LINE.saturating_sub(self.line.len()))]);
            // Rust gives the place of a panic on one line, and its cause on the next.
            let goes_on = self.line.starts_with(b"thread '") && self.line.ends_with(b":\n");
            if part.ends_with(b"\n") && !goes_on {
                self.end_line();
            }
        }
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        for part in [&mut self.start, &mut self.end] {
            if memchr::memmem::find(part, old.as_bytes()).is_some() {
                *part = String::from_utf8_lossy(part).replace(old, new).into_bytes();
            }
        }
        for cause in [&mut self.first_cause, &mut self.last_cause].into_iter().flatten() {
            *cause = cause.replace(old, new);
        }
    }

    /// The last cause and its place in the source, without the values that depend on the input. So
    /// `a.rs:3:9: the index is 17` gives the same as `a.rs:3:9: the index is 4`, and `a.rs:5:9` does not.
    pub fn cause_without_values(&self) -> String {
        let cause = self.last_cause.as_deref().unwrap_or_default();
        let is_kept = |word: &&str| {
            let is_place = word.contains(':') && word.contains('.');
            // The numbers of an assertion in C are its source text.
            is_place
                || cause.contains("Assertion ")
                || !word.contains(|character: char| character.is_ascii_digit())
        };
        // Python names the place in the last frame before the cause, and Java in the first after it.
        let [start, end] = [&self.start, &self.end].map(|text| String::from_utf8_lossy(text));
        let python = end.lines().rfind(|line| line.starts_with("  File \""));
        let java = start
            .lines()
            .find(|line| line.starts_with("\tat "))
            .filter(|_| !cause.contains("StackOverflow"));
        Vec::from_iter(cause.split(' ').filter(is_kept).chain(python).chain(java)).join(" ")
    }

    /// Looks at the line in hand. It is also called at the end of the text.
    pub fn end_line(&mut self) {
        let line = String::from_utf8_lossy(&self.line);
        // An indented line is a frame of a trace, or a quotation from the source.
        let is_quoted = line.starts_with([' ', '\t']) && !line.trim_start().starts_with("what():");
        if !is_quoted && CAUSE_MARKS.iter().any(|mark| line.contains(mark)) {
            let cause = line.trim().replace('\n', " ");
            self.first_cause.get_or_insert_with(|| cause.clone());
            self.last_cause = Some(cause);
            self.cause_count += 1;
        }
        self.line.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_do_not_tell_causes_apart_and_places_and_assertions_do() {
        let cause = |text: String| KeptErrors::of(text.as_bytes()).cause_without_values();
        for (text, is_same) in [
            ("thread 'main' panicked at a.rs:3:9:\nthe index is #", true),
            ("thread 'main' panicked at a.rs:#:9:\nthe index is 4", false),
            ("a: a.c:3: main: Assertion `n < #' failed.", false),
            ("Exception in thread \"main\" Error: # is bad\n\tat A.f(A.java:3)", true),
            ("Exception in thread \"main\" Error\n\tat A.f(A.java:#)", false),
        ] {
            assert_eq!(
                cause(text.replace('#', "5")) == cause(text.replace('#', "17")),
                is_same,
                "{text}"
            );
        }
    }

    #[test]
    fn the_cause_is_found_among_any_amount_of_noise() {
        for (before, cause, after) in [
            (
                "a.cpp:1:1: warning: unused\n  1 | int error:\n",
                "a.cpp:9:2: error: no `x`",
                "note: here\n",
            ),
            (
                "debug\n",
                "Exception in thread \"main\" java.lang.StackOverflowError",
                "\tat A.f(A.java:3)\n",
            ),
            ("  File \"a.py\", line 2\n", "ZeroDivisionError: division by zero", ""),
            ("", "thread 'main' panicked at a.rs:1:9:\nindex out of bounds", "   1: main\n"),
        ] {
            let text = format!("{}{cause}\n{}", before.repeat(999), after.repeat(999));
            let mut kept = KeptErrors::default();
            text.as_bytes().chunks(7).for_each(|chunk| kept.add(chunk));
            let cause = Some(cause.replace('\n', " "));
            assert_eq!([kept.first_cause, kept.last_cause], [cause.clone(), cause]);
        }
    }
}
