//! The ways of generating that only the contest tools use.

use super::planned::{self, Goal, Length, Recipe};
use super::route::Course;
use super::{Generator, GeneratorScratch, Shape, planted, playout};
use crate::engine::rng::StableRng;
use crate::game::{CONTEST_SIZES, Game};

impl Generator {
    /// The games with these indices, and their answers.
    pub(crate) fn games(&self, indices: std::ops::Range<u64>) -> Vec<(Game, bool)> {
        let plans = indices.clone().map(|index| self.start_game(index));
        let mut planted = match self.shape {
            Shape::Playout => return playout::games(plans),
            Shape::Planted => planted::games(plans.filter(|&(size, _)| size > 3)).into_iter(),
            _ => Vec::new().into_iter(),
        };
        let mut scratch = GeneratorScratch::default();
        let game = |index| {
            // No chain fits a board with N = 3.
            let made = if self.start_game(index).0 > 3 { planted.next() } else { None };
            made.unwrap_or_else(|| self.game_on(&mut scratch, index))
        };
        indices.map(game).collect()
    }

    /// How many games are best made in one call. Some shapes need enough to fill the lane engine.
    pub(crate) fn batch_size(&self) -> Option<u64> {
        let holes = crate::game::playable_holes(*self.size_range().end()) as u64;
        matches!(self.shape, Shape::Playout | Shape::Planted)
            .then(|| ((1 << 19) / holes).clamp(64, 4096))
    }
}

/// A long game on the largest contest board, whose route keeps to one of White's endzones.
pub fn along_an_edge(scratch: &mut GeneratorScratch, rng: &mut StableRng, is_won: bool) -> Game {
    let size = *CONTEST_SIZES.end();
    let goal = if is_won { Goal::Win } else { Goal::NearMiss };
    planned::play(
        scratch,
        rng,
        Recipe { size, goal, course: Course::AlongEdge, length: Length::Longest },
    );
    let is_mirrored = rng.percent(50);
    Game::new(
        size,
        scratch
            .board
            .moves()
            .iter()
            .map(|hole| (hole.x, if is_mirrored { size - hole.y } else { hole.y })),
    )
}

/// A long near miss: with the board crowded and every winning move avoided, many links are critical.
pub fn crowded(
    scratch: &mut GeneratorScratch,
    rng: &mut StableRng,
    size: u8,
    is_won: bool,
    is_winding: bool,
) -> Game {
    let goal = if is_won { Goal::Win } else { Goal::NearMiss };
    let course = if is_winding { Course::Winding } else { Course::Direct };
    planned::play(scratch, rng, Recipe { size, goal, course, length: Length::Longest });
    Game::new(size, scratch.board.moves().iter().copied())
}
