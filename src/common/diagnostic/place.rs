//! Places in the text. The lexer records none: they are worked out when something has gone wrong.

use std::ops::Range;

use crate::common::characters::{first_line_end, is_continuation, last_line_start, printable};

/// How far into a text something is: line ends, then characters. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    /// Where `text` ends.
    pub fn after(text: &[u8]) -> Self {
        let mut line = 0;
        let mut rest = text;
        while let Some(end) = first_line_end(rest) {
            line += 1;
            rest = &rest[end.end..];
        }
        Self::on_line(line, text)
    }

    /// Where `text` ends, if it is known to have `line` line ends.
    pub fn on_line(line: u64, text: &[u8]) -> Self {
        let last = &text[last_line_start(text)..];
        let column = if last.is_ascii() {
            last.len()
        } else {
            last.iter().filter(|&&byte| !is_continuation(byte)).count()
        };
        Self { line, column: column as u64 }
    }

    /// This position, for a text that starts at `origin`.
    pub const fn counted_from(self, origin: Self) -> Self {
        let column = if self.line == 0 { origin.column + self.column } else { self.column };
        Self { line: origin.line + self.line, column }
    }
}

/// Some marked text with a bounded excerpt of its line, all of it safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub position: Position,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Excerpt {
    const CONTEXT: usize = 36;

    /// A mark that runs past the end of its line stops there.
    pub fn new(text: &[u8], marked: Range<usize>, position: Position) -> Self {
        let boundary = |offset: usize| {
            let inside = text[offset..].iter().take(3).take_while(|&&byte| is_continuation(byte));
            offset + inside.count()
        };
        let from = marked.start.min(boundary(marked.start.saturating_sub(Self::CONTEXT)));
        let line_start = from + last_line_start(&text[from..marked.start]);
        let marked_end = marked.end.min(boundary(text.len().min(marked.start + Self::CONTEXT)));
        let limit = boundary(text.len().min(marked_end + Self::CONTEXT));
        let line_end =
            first_line_end(&text[marked.start..limit]).map(|end| marked.start + end.start);
        let end = line_end.unwrap_or(limit);
        let marked_end = marked_end.min(end);

        let show = |range: Range<usize>| printable(without_tabs(&text[range]));
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        let is_mark_cut = marked_end < marked.end && marked_end < end;
        Self {
            position,
            before: ellipsis(line_start == from && from > 0).to_owned()
                + &show(line_start..marked.start),
            marked: show(marked.start..marked_end) + ellipsis(is_mark_cut),
            after: if is_mark_cut {
                String::new()
            } else {
                show(marked_end..end) + ellipsis(line_end.is_none() && end < text.len())
            },
        }
    }

    /// For a text that is at hand from its start.
    pub fn find(text: &[u8], marked: Range<usize>) -> Self {
        Self::new(text, marked.clone(), Position::after(&text[..marked.start]))
    }

    pub fn counted_from(self, origin: Position) -> Self {
        Self { position: self.position.counted_from(origin), ..self }
    }
}

fn without_tabs(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte }).collect()
}
