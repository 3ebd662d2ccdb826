//! The ways of generating that only the contest tools use.

use super::move_by_move::{self, Goal, Length, Recipe};
use super::route::Course;
use crate::engine::rng::StableRng;
use crate::game::{CONTEST_SIZES, Game};
use crate::generate::GeneratorScratch;

/// A long game on the largest contest board, whose route keeps to one of White's endzones.
pub fn along_an_edge(scratch: &mut GeneratorScratch, rng: &mut StableRng, is_won: bool) -> Game {
    let size = *CONTEST_SIZES.end();
    let goal = if is_won { Goal::Win } else { Goal::NearMiss };
    move_by_move::play(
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
    move_by_move::play(scratch, rng, Recipe { size, goal, course, length: Length::Longest });
    Game::new(size, scratch.board.moves().iter().copied())
}
