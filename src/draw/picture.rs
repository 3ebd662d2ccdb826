use std::fmt;

use super::Scene;
use crate::game::{Board, Game};

/// A drawing of a position, with its refused links, its winning path and how the game stands.
///
/// It displays as text for a terminal, and with `{:#}` in colour. The layout is for people to
/// read, and may change.
///
/// ```
/// let game: twixt_judge::Game = "4 5  0 2 2 4 4 2 3 2 2 3".parse()?;
/// assert!(game.picture().to_string().contains("(2, 3)-(4, 2) (move 5) is blocked"));
/// assert!(game.picture().to_svg().starts_with("<svg"));
/// # Ok::<(), twixt_judge::ParseGameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture(Scene);

impl Picture {
    /// A whole SVG document.
    pub fn to_svg(&self) -> String {
        self.0.to_svg()
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_text(usize::MAX, f.alternate()))
    }
}

impl Board {
    /// Draws the position.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::new(5, 5, OwnLinks::Block)?;
    /// assert!(board.picture().to_string().ends_with("Black is to move.\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn picture(&self) -> Picture {
        Picture(Scene::of_board(self, false))
    }

    /// The same as players draw it: holes go by [name](crate::Hole::name), and Black joins the top
    /// to the bottom.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks};
    ///
    /// let board = Board::new(5, 8, OwnLinks::Block)?;
    /// assert!(board.named_picture().to_string().contains("Black, top to bottom"));
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    pub fn named_picture(&self) -> Picture {
        Picture(Scene::of_board(self, true))
    }
}

impl Game {
    /// Draws the game up to its first illegal move, and says why it has its verdict.
    pub fn picture(&self) -> Picture {
        Picture(Scene::of_game(self, "game"))
    }
}
