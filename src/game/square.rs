//! Holes as players name them: column letters, then a row number.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Hole, MAX_SIDE};

/// A column and a row, from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub column: u8,
    pub row: u8,
}

impl Square {
    /// Black's axis is x. The first player of a record usually joins top and bottom, and then a
    /// row is x.
    pub const fn of(hole: Hole, first_joins_sides: bool) -> Self {
        let Hole { x: row, y: column } = if first_joins_sides { hole.transposed() } else { hole };
        Self { column, row }
    }

    pub const fn hole(self, first_joins_sides: bool) -> Hole {
        if first_joins_sides {
            Hole::new(self.column, self.row)
        } else {
            Hole::new(self.row, self.column)
        }
    }
}

/// A to Z, then AA, AB and so on.
fn letters(column: u8) -> impl Iterator<Item = char> {
    let letter = |index: u8| char::from(b'A' + index);
    (column / 26).checked_sub(1).map(letter).into_iter().chain([letter(column % 26)])
}

pub fn column_name(column: u8) -> String {
    letters(column).collect()
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        letters(self.column).try_for_each(|letter| f.write_char(letter))?;
        write!(f, "{}", u16::from(self.row) + 1)
    }
}

impl Hole {
    /// The hole's name as players write it: letters for y and then a number for x, so that Black
    /// joins the top row to the bottom one. [`parse`](str::parse) reads it back, in either case.
    ///
    /// ```
    /// use twixt_judge::Hole;
    ///
    /// assert_eq!(Hole::new(0, 2).name(), "C1");
    /// assert_eq!("aa10".parse(), Ok(Hole::new(9, 26)));
    /// ```
    pub fn name(self) -> String {
        Square::of(self, false).to_string()
    }
}

/// Text that is neither the name of a hole on any board nor a pair of coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a hole's name is a column from A to BL and then a row from 1 to {MAX_SIDE}, such as C1")]
#[non_exhaustive]
pub struct ParseHoleError;

/// A hole parses from its name, such as `C1`, and from what it prints, such as `(0, 2)`.
impl FromStr for Hole {
    type Err = ParseHoleError;

    fn from_str(name: &str) -> Result<Self, ParseHoleError> {
        if let Some(pair) = name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            let (x, y) = pair.split_once(',').ok_or(ParseHoleError)?;
            let [x, y] = [x, y].map(|line| line.trim().parse().map_err(|_| ParseHoleError));
            return Ok(Self::new(x?, y?));
        }
        let (letters, digits) =
            name.split_at(name.find(|next: char| next.is_ascii_digit()).ok_or(ParseHoleError)?);
        let number = |letter: &u8| letter.is_ascii_alphabetic().then_some(u32::from(letter & 31));
        let column = match letters.as_bytes() {
            [only] => number(only),
            [first, second] => {
                number(first).zip(number(second)).map(|(first, second)| 26 * first + second)
            }
            _ => None,
        };
        let from_zero = |line: Option<u32>| {
            line.filter(|line| (1..=MAX_SIDE.into()).contains(line)).map(|line| line as u8 - 1)
        };
        let square = from_zero(column)
            .zip(from_zero(digits.parse().ok()))
            .map(|(column, row)| Square { column, row });
        Ok(square.ok_or(ParseHoleError)?.hole(false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hole_has_a_name_that_reads_back_and_nothing_else_does() {
        for hole in (0..MAX_SIDE).flat_map(|x| (0..MAX_SIDE).map(move |y| Hole::new(x, y))) {
            assert_eq!([hole.name().parse(), hole.name().to_lowercase().parse()], [Ok(hole); 2]);
        }
        for hole in (0..=u16::MAX).map(u16::to_le_bytes).map(|[x, y]| Hole::new(x, y)) {
            assert_eq!(hole.to_string().parse(), Ok(hole));
        }
        for text in [
            "(1)",
            "(1, 256)",
            "(1, 2, 3)",
            "(1, -2)",
            "",
            "c",
            "1",
            "c0",
            "c65",
            "c257",
            "bm1",
            "aaa1",
            "c1x",
            "c+1",
            " c1",
            "é1",
        ] {
            assert_eq!(text.parse::<Hole>(), Err(ParseHoleError), "{text}");
        }
    }
}
