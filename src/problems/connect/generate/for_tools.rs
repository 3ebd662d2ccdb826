//! The ways of generating that only the contest tools use.

use super::planned::{self, Goal, Recipe};
use super::route::Course;
use super::{Generator, GeneratorScratch, Shape, planted, playout};
use crate::game::{CONTEST_SIZES, Game};
use crate::rng::StableRng;

impl Generator {
    /// The games with these indices, and their answers.
    pub(crate) fn games(&self, indices: std::ops::Range<u64>) -> Vec<(Game, bool)> {
        let plans = indices.clone().map(|index| self.start_game(index));
        match self.shape {
            Shape::Playout => return playout::games(plans),
            Shape::Planted if *self.size_range().start() > 3 => return planted::games(plans),
            _ => {}
        }
        let mut scratch = GeneratorScratch::default();
        indices.map(|index| self.game_on(&mut scratch, index)).collect()
    }

    /// How many games are best made in one call. Some shapes need enough to fill the lane engine.
    #[cfg(feature = "cli")]
    pub(crate) fn batch_size(&self) -> Option<u64> {
        let holes = crate::game::playable_holes(*self.size_range().end()) as u64;
        matches!(self.shape, Shape::Playout | Shape::Planted)
            .then(|| ((1 << 21) / holes).min(1 << 13).next_multiple_of(512))
    }
}

/// A long game on the largest contest board, whose route keeps to one of White's endzones.
pub fn along_an_edge(scratch: &mut GeneratorScratch, rng: &mut StableRng, is_won: bool) -> Game {
    let size = *CONTEST_SIZES.end();
    let goal = if is_won { Goal::Win } else { Goal::NearMiss };
    planned::play(scratch, rng, Recipe { size, goal, course: Course::AlongEdge, is_longest: true });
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
    planned::play(scratch, rng, Recipe { size, goal, course, is_longest: true });
    Game::new(size, scratch.board.moves().iter().copied())
}
