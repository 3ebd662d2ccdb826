//! Writes a game as a dataset of the contest. Reading one needs the lexer, and is in `problems/connect`.

use std::fmt;
use std::io::Write;

use super::Game;

pub const PAIRS_PER_LINE: usize = 10;

/// A coordinate and a space, padded to one store, and the true length.
const COORDINATES: [([u8; 4], usize); 256] = {
    let mut table = [([0; 4], 0); 256];
    let mut value = 0;
    while value < 256 {
        let [hundreds, tens, units] =
            [b'0' + (value / 100) as u8, b'0' + (value / 10 % 10) as u8, b'0' + (value % 10) as u8];
        table[value] = match value {
            0..10 => ([units, b' ', 0, 0], 2),
            10..100 => ([tens, units, b' ', 0], 3),
            _ => ([hundreds, tens, units, b' '], 4),
        };
        value += 1;
    }
    table
};

impl Game {
    pub(crate) fn write_text(&self, text: &mut Vec<u8>) {
        writeln!(text, "{} {}", self.size, self.moves.len()).expect("writing to memory");
        for pairs in self.moves.chunks(PAIRS_PER_LINE) {
            let mut line = [0; 8 * PAIRS_PER_LINE];
            let mut end = 0;
            for hole in pairs {
                for coordinate in [hole.x, hole.y] {
                    let (digits, length) = &COORDINATES[usize::from(coordinate)];
                    line[end..end + 4].copy_from_slice(digits);
                    end += length;
                }
            }
            line[end - 1] = b'\n';
            text.extend_from_slice(&line[..end]);
        }
    }
}

/// `N M` on a line, and then the moves, with no line end after the last.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write_text(&mut text);
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
