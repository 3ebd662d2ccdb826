//! A game as a case for the contest tools.

use std::sync::Arc;

use super::witnesses::witnesses;
use crate::diagnostic::Label;
use crate::draw::Scene;
use crate::game::simplify::{self, Limits};
use crate::game::{Game, IllegalGame};
use crate::problems::kit::{AnyCase, Case, Fault, Shrink};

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
        match crate::Board::try_from(self).err() {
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
        simplify::weight(self)
    }

    fn simpler(&self) -> Vec<AnyCase> {
        let limits = if self.is_within_contest() { Limits::Contest } else { Limits::None };
        simplify::variations(self, limits).into_iter().map(|game| Arc::new(game) as _).collect()
    }

    fn probes(&self) -> Vec<AnyCase> {
        witnesses(self).into_iter().map(|game| Arc::new(game) as _).collect()
    }
}
