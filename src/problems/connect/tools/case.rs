//! A game as a case for the contest tools.

use std::any::Any;
use std::sync::Arc;

use super::witnesses::witnesses;
use crate::common::diagnostic::Label;
use crate::draw::Scene;
use crate::game::text::PAIRS_PER_LINE;
use crate::game::{Game, IllegalGame};
use crate::problems::shared_tools::{AnyCase, Case, Fault, Shrink};

const REFUSALS_EXPLAINED: usize = 5;

impl Case for Game {
    fn write(&self, text: &mut Vec<u8>) {
        self.write_text(text);
    }

    fn answer(&self) -> Option<bool> {
        Game::answer(self)
    }

    fn is_within_contest(&self) -> bool {
        Game::is_within_contest(self)
    }

    fn fault(&self) -> Fault {
        match crate::game::Board::try_from(self).err() {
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
        Scene::of_game(self, &name.map(|name| name.to_string()).unwrap_or_default())
            .to_terminal(REFUSALS_EXPLAINED)
    }
}

impl Shrink for Game {
    fn weight(&self) -> u128 {
        2 * (self.moves.len() as u128 + u128::from(self.size))
    }

    fn lightest(&self, is_wanted: &mut dyn FnMut(AnyCase) -> Option<bool>) -> AnyCase {
        Arc::new(self.shrink_for_contest(|game| is_wanted(Arc::new(game.clone()))))
    }

    fn probes(&self) -> Vec<AnyCase> {
        witnesses(self).into_iter().map(|game| Arc::new(game) as _).collect()
    }
}

/// A game with another number of pairs on each line than the usual. It keeps that number as it
/// shrinks, since the layout may be what a solver fails on.
struct LaidOutGame {
    game: Game,
    pairs_per_line: usize,
}

impl Case for LaidOutGame {
    fn write(&self, text: &mut Vec<u8>) {
        text.extend(format!("{} {}\n", self.game.size, self.game.moves.len()).bytes());
        for line in self.game.moves.chunks(self.pairs_per_line) {
            let pairs = Vec::from_iter(line.iter().map(|hole| format!("{} {}", hole.x, hole.y)));
            text.extend(pairs.join(" ").bytes().chain([b'\n']));
        }
    }

    fn contents(&self) -> Option<&dyn Any> {
        Some(&self.game)
    }

    fn answer(&self) -> Option<bool> {
        self.game.answer()
    }

    fn is_within_contest(&self) -> bool {
        self.game.is_within_contest()
    }

    fn fault(&self) -> Fault {
        self.game.fault()
    }

    fn explanation(&self, name: Option<Label>) -> String {
        self.game.explanation(name)
    }
}

impl Shrink for LaidOutGame {
    /// The same game in the usual layout is lighter.
    fn weight(&self) -> u128 {
        self.game.weight() + 1
    }

    fn lightest(&self, is_wanted: &mut dyn FnMut(AnyCase) -> Option<bool>) -> AnyCase {
        if is_wanted(Arc::new(self.game.clone())) == Some(true) {
            return self.game.lightest(is_wanted);
        }
        let laid_out = |game: &Game| laid_out(game.clone(), self.pairs_per_line);
        laid_out(&self.game.shrink_for_contest(|game| is_wanted(laid_out(game))))
    }

    fn probes(&self) -> Vec<AnyCase> {
        self.game.probes()
    }
}

pub fn laid_out(game: Game, pairs_per_line: usize) -> AnyCase {
    let longest = |pairs: usize| pairs.min(game.moves.len());
    match longest(pairs_per_line) == longest(PAIRS_PER_LINE) {
        true => Arc::new(game),
        false => Arc::new(LaidOutGame { game, pairs_per_line }),
    }
}
