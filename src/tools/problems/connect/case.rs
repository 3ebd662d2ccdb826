//! A game as a case for the contest tools.

use std::sync::Arc;

use crate::common::diagnostic::Label;
use crate::draw::Scene;
use crate::game::text::PAIRS_PER_LINE;
use crate::game::{Board, Game, IllegalGame};
use crate::tools::problems::{Answered, AnyCase, Case, Fault};

const REFUSALS_EXPLAINED: usize = 5;

/// A game and its layout, which may be what a solver fails on.
pub struct GameCase {
    pub game: Game,
    pairs_per_line: usize,
}

impl GameCase {
    pub fn laid_out(game: Game, pairs_per_line: usize) -> AnyCase {
        let longest = |pairs: usize| pairs.min(game.moves.len());
        let is_usual = longest(pairs_per_line) == longest(PAIRS_PER_LINE);
        Arc::new(Self {
            game,
            pairs_per_line: if is_usual { PAIRS_PER_LINE } else { pairs_per_line },
        })
    }

    /// A game and its answer, in the usual layout.
    pub fn answered((game, answer): (Game, bool)) -> Answered {
        (Self::laid_out(game, PAIRS_PER_LINE), answer)
    }
}

/// Some games and their answers, in the usual layout.
pub fn game_cases(games: impl IntoIterator<Item = (Game, bool)>) -> Vec<Answered> {
    games.into_iter().map(GameCase::answered).collect()
}

impl Case for GameCase {
    fn write(&self, text: &mut Vec<u8>) {
        let start = text.len();
        self.game.write_text(text);
        if self.pairs_per_line != PAIRS_PER_LINE
            && let Some((_, numbers)) = text[start..].split_last_mut()
        {
            // Every second gap ends a pair, and the first pair is the header.
            let gaps = numbers.iter_mut().filter(|byte| !byte.is_ascii_digit());
            for (pairs, gap) in gaps.skip(1).step_by(2).enumerate() {
                *gap = if pairs % self.pairs_per_line == 0 { b'\n' } else { b' ' };
            }
        }
    }

    fn answer(&self) -> Option<bool> {
        self.game.answer()
    }

    fn is_within_contest(&self) -> bool {
        self.game.is_within_contest()
    }

    fn fault(&self) -> Fault {
        match Board::try_from(&self.game).err() {
            Some(IllegalGame::Move { number, cause, .. }) => {
                Fault { number: Some(number), error: cause.to_string() }
            }
            other => Fault {
                number: None,
                error: other.map(|fault| fault.to_string()).unwrap_or_default(),
            },
        }
    }

    fn explanation(&self, name: Option<Label>) -> String {
        Scene::of_game(&self.game, &name.map(|name| name.to_string()).unwrap_or_default())
            .to_terminal(REFUSALS_EXPLAINED)
    }

    /// Another layout than the usual is kept only if the game is not picked in the usual one.
    fn shrink(&self, pick: &mut dyn FnMut(&[AnyCase]) -> Option<usize>) {
        let usual = [Self::laid_out(self.game.clone(), PAIRS_PER_LINE)];
        let keeps_layout = self.pairs_per_line != PAIRS_PER_LINE && pick(&usual).is_none();
        let pairs = if keeps_layout { self.pairs_per_line } else { PAIRS_PER_LINE };
        self.game.shrink_for_contest(|games| {
            pick(&Vec::from_iter(games.iter().map(|game| Self::laid_out(game.clone(), pairs))))
        });
    }
}
