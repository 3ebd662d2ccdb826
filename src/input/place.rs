//! Places in the text. The lexer records none: they are worked out when something has gone wrong.

use std::cell::OnceCell;
use std::ops::Range;

use super::characters::{first_line_end, is_continuation, last_line_start, printable};
use super::tokens::Tokens;

/// How far into a text something is: line ends, then characters. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    /// Where `text` ends.
    pub fn after(text: &[u8]) -> Self {
        let (mut line, mut rest) = (0, text);
        while let Some(end) = first_line_end(rest) {
            (line, rest) = (line + 1, &rest[end.end..]);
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

/// Finds the numbers of a block by their index. Index -1 is the last number before the block.
pub struct Locator<'a> {
    text: &'a [u8],
    origin: Position,
    previous: Option<&'a Excerpt>,
    starts: OnceCell<Vec<u32>>,
    /// The position of every [`Self::CHECKPOINT_STEP`]th number. Counting from the nearest one
    /// keeps the cost of a fault the same, however many faults the block has.
    checkpoints: OnceCell<Vec<Position>>,
}

impl<'a> Locator<'a> {
    const CHECKPOINT_STEP: usize = 16;

    pub fn new(text: &'a [u8], origin: Position, previous: Option<&'a Excerpt>) -> Self {
        Self { text, origin, previous, starts: OnceCell::new(), checkpoints: OnceCell::new() }
    }

    fn starts(&self) -> &[u32] {
        let find = || Tokens::new(self.text).map(|token| token.range.start as u32).collect();
        self.starts.get_or_init(find)
    }

    fn position(&self, number: usize) -> Position {
        let advance = |position, from: u32, to: u32| {
            Position::after(&self.text[from as usize..to as usize]).counted_from(position)
        };
        let checkpoints = self.checkpoints.get_or_init(|| {
            let starts = self.starts().iter().step_by(Self::CHECKPOINT_STEP);
            let positions = starts.scan((self.origin, 0), |(position, offset), &start| {
                (*position, *offset) = (advance(*position, *offset, start), start);
                Some(*position)
            });
            positions.collect()
        });
        let nearest = number / Self::CHECKPOINT_STEP;
        let from = self.starts()[nearest * Self::CHECKPOINT_STEP];
        advance(checkpoints[nearest], from, self.starts()[number])
    }

    fn range(&self, number: isize) -> Option<Range<usize>> {
        let start = *self.starts().get(usize::try_from(number).ok()?)? as usize;
        Some(start..start + Tokens::new(&self.text[start..]).next()?.range.end)
    }

    /// Marks from one number to another.
    pub fn numbers(&self, first: isize, last: isize) -> Option<Excerpt> {
        if first < 0 {
            return self.previous.cloned();
        }
        let marked = self.range(first)?.start..self.range(last)?.end;
        Some(Excerpt::new(self.text, marked, self.position(first as usize)))
    }

    /// A number as it was written.
    pub fn written(&self, number: isize) -> String {
        self.numbers(number, number).map(|excerpt| excerpt.marked).unwrap_or_default()
    }

    /// Whether this number and the next have a line to themselves, if the block shows it.
    pub fn is_lone_pair(&self, first: isize) -> Option<bool> {
        let (x, y) = (self.range(first)?, self.range(first + 1)?);
        let breaks = |gap: Range<usize>| first_line_end(&self.text[gap]).is_some();
        let starts_line = self.range(first - 1).is_none_or(|before| breaks(before.end..x.start));
        let ends_line = self.range(first + 2).is_none_or(|after| breaks(y.end..after.start));
        Some(starts_line && !breaks(x.end..y.start) && ends_line)
    }
}
