//! Finds a number in the text again, once something has gone wrong with it.

use std::cell::OnceCell;
use std::ops::Range;

use super::tokens::{Token, Tokens};
use crate::common::characters::first_line_end;
use crate::common::diagnostic::place::{Excerpt, Position};

/// Finds the numbers of a block by their index. Index -1 is the last number before the block.
pub struct Locator<'a> {
    text: &'a [u8],
    origin: Position,
    previous: Option<&'a Excerpt>,
    ranges: OnceCell<Vec<Range<u32>>>,
    /// The position of every [`Self::CHECKPOINT_STEP`]th number. Counting from the nearest one
    /// keeps the cost of a fault the same, however many faults the block has.
    checkpoints: OnceCell<Vec<Position>>,
}

impl<'a> Locator<'a> {
    const CHECKPOINT_STEP: usize = 16;

    pub fn new(text: &'a [u8], origin: Position, previous: Option<&'a Excerpt>) -> Self {
        Self { text, origin, previous, ranges: OnceCell::new(), checkpoints: OnceCell::new() }
    }

    fn ranges(&self) -> &[Range<u32>] {
        let narrow = |token: Token| token.range.start as u32..token.range.end as u32;
        self.ranges.get_or_init(|| Tokens::new(self.text).map(narrow).collect())
    }

    fn position(&self, number: usize) -> Position {
        let advance = |position, from: u32, to: u32| {
            Position::after(&self.text[from as usize..to as usize]).counted_from(position)
        };
        let checkpoints = self.checkpoints.get_or_init(|| {
            let starts =
                self.ranges().iter().step_by(Self::CHECKPOINT_STEP).map(|range| range.start);
            let positions = starts.scan((self.origin, 0), |(position, offset), start| {
                *position = advance(*position, *offset, start);
                *offset = start;
                Some(*position)
            });
            positions.collect()
        });
        let nearest = number / Self::CHECKPOINT_STEP;
        let from = self.ranges()[nearest * Self::CHECKPOINT_STEP].start;
        advance(checkpoints[nearest], from, self.ranges()[number].start)
    }

    fn range(&self, number: isize) -> Option<Range<usize>> {
        let range = self.ranges().get(usize::try_from(number).ok()?)?;
        Some(range.start as usize..range.end as usize)
    }

    /// Marks from one number to another.
    pub fn numbers(&self, first: isize, last: isize) -> Option<Excerpt> {
        if first < 0 {
            return self.previous.cloned();
        }
        let marked = self.range(first)?.start..self.range(last)?.end;
        Some(Excerpt::new(self.text, marked, self.position(first as usize)))
    }

    /// The line of a number, if it is in this block.
    pub fn line(&self, number: isize) -> Option<u64> {
        self.range(number).map(|_| self.position(number as usize).line)
    }

    /// A number as it was written.
    pub fn written(&self, number: isize) -> String {
        self.numbers(number, number).map(|excerpt| excerpt.marked).unwrap_or_default()
    }

    /// Whether this number and the next have a line to themselves, if the block shows it.
    pub fn is_lone_pair(&self, first: isize) -> Option<bool> {
        let x = self.range(first)?;
        let y = self.range(first + 1)?;
        let breaks = |gap: Range<usize>| {
            &self.text[gap.clone()] != b" " && first_line_end(&self.text[gap]).is_some()
        };
        let starts_line = self.range(first - 1).is_none_or(|before| breaks(before.end..x.start));
        let ends_line = || self.range(first + 2).is_none_or(|after| breaks(y.end..after.start));
        Some(starts_line && !breaks(x.end..y.start) && ends_line())
    }
}
