//! Holes as players name them: column letters, then a row number.

use std::fmt;

use super::Hole;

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
pub fn column_name(column: u8) -> String {
    let letter = |index: u8| char::from(b'A' + index);
    (column / 26).checked_sub(1).map(letter).into_iter().chain([letter(column % 26)]).collect()
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_name(self.column), u16::from(self.row) + 1)
    }
}
