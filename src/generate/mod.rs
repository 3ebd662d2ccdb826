//! Seeded games, games from a fuzzer's bytes, and shrinking.
//!
//! What a seed generates never changes, so a new kind of game is a new [`Shape`].

#[cfg(feature = "arbitrary")]
mod arbitrary;
mod find_failure;
mod from_bytes;
mod lengths;
pub mod shapes;
pub mod shrink;
pub mod sketch;

use std::fmt;
use std::ops::{Range, RangeInclusive};

use thiserror::Error;

pub use self::shapes::move_by_move::GeneratorScratch;
use self::shapes::move_by_move::{Goal, Length, Recipe};
use self::shapes::route::Course;
use self::shapes::{dense, move_by_move, planted, playout, tangle};
use crate::engine::rng::StableRng;
use crate::game::{CONTEST_SIZES, Game, SIZES, playable_holes};

/// A kind of game to generate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Half are won, and most of the rest fail only because of a crossing.
    #[default]
    Mixed,
    /// Pegs at random, which seldom win.
    Random,
    /// None is won, though each would be if links could cross.
    NearMiss,
    /// As `Mixed`, with as many moves as the limits and the board allow.
    Longest,
    /// As `Mixed`, along a path that doubles back.
    Winding,
    /// Each link blocks the next, in a chain of at least 100 from N = 20 up.
    Tangle,
    /// Uniformly random legal moves, until either player wins or the game is drawn. M may be even,
    /// and past the contest's limit.
    Playout,
    /// Much as `Mixed`, and several times as quick to make in bulk.
    Planted,
    /// Nearly as many links as the size allows, of which one decides: half of the games are won because
    /// it joins, and half lost because it blocks. Its number in the order of play may be any.
    Dense,
}

impl Shape {
    /// Every shape. A later release may have more.
    pub const ALL: &[Self] = {
        use Shape::*;
        &[Mixed, Planted, Random, NearMiss, Longest, Winding, Tangle, Dense, Playout]
    };

    /// Its name on the command line, such as `near-miss`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Mixed => "mixed",
            Self::Random => "random",
            Self::NearMiss => "near-miss",
            Self::Longest => "longest",
            Self::Winding => "winding",
            Self::Tangle => "tangle",
            Self::Playout => "playout",
            Self::Planted => "planted",
            Self::Dense => "dense",
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Text that is not the [name](Shape::name) of a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the shape must be one of {}", Vec::from_iter(Shape::ALL.iter().map(|shape| shape.name())).join(", "))]
#[non_exhaustive]
pub struct ParseShapeError;

impl std::str::FromStr for Shape {
    type Err = ParseShapeError;

    fn from_str(name: &str) -> Result<Self, ParseShapeError> {
        Self::ALL.iter().copied().find(|shape| shape.name() == name).ok_or(ParseShapeError)
    }
}

/// A range of sizes that is empty, or not within 3 to 63.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("N must be from {} to {}, and a range must not run backwards", SIZES.start(), SIZES.end())]
#[non_exhaustive]
pub struct SizeRangeError;

/// An endless, seeded sequence of legal games. Up to N = 20, every shape but `Playout` keeps to the
/// contest's limits on M.
///
/// A game depends only on the seed, the options and its index, on any machine and in any release.
///
/// ```
/// use twixt_judge::{Generator, Judge, Shape};
///
/// let generator = Generator::new(7).shape(Shape::Winding).sizes(10..=12)?;
/// let (game, won) = generator.game(1_000_000);
/// assert_eq!(Judge::new().games(&[game]), [Ok(won)]);
/// # Ok::<(), twixt_judge::SizeRangeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    seed: u64,
    shape: Shape,
    sizes: Option<RangeInclusive<u8>>,
}

impl Generator {
    /// Games of the default shape.
    pub const fn new(seed: u64) -> Self {
        Self { seed, shape: Shape::Mixed, sizes: None }
    }

    /// Makes games of this shape.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Draws N from this range. The default is 4 to 20, or just 20 for `Longest`, `Tangle` and `Dense`.
    /// With N = 3 nobody can win, so every other shape than `Playout` is then `Random`.
    ///
    /// # Errors
    ///
    /// If the range is empty or goes outside 3 to 63.
    pub fn sizes(self, sizes: RangeInclusive<u8>) -> Result<Self, SizeRangeError> {
        let is_valid =
            !sizes.is_empty() && SIZES.contains(sizes.start()) && SIZES.contains(sizes.end());
        is_valid.then_some(Self { sizes: Some(sizes), ..self }).ok_or(SizeRangeError)
    }

    /// The game with this index, and whether its last move wins.
    pub fn game(&self, index: u64) -> (Game, bool) {
        self.game_on(&mut GeneratorScratch::default(), index)
    }

    /// As [`game`](Self::game) for each of these indices, and several times as quick for `Planted` and
    /// `Playout`, which fill the lane engine.
    pub fn games(&self, indices: Range<u64>) -> impl Iterator<Item = (Game, bool)> + use<> {
        let (generator, end) = (self.clone(), indices.end);
        let length = self.batch_size();
        let firsts = indices.step_by(length as usize);
        firsts.flat_map(move |first| generator.batch(first..end.min(first.saturating_add(length))))
    }

    fn batch(&self, indices: Range<u64>) -> Vec<(Game, bool)> {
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
    pub(crate) fn batch_size(&self) -> u64 {
        let holes = playable_holes(*self.size_range().end()) as u64;
        match self.shape {
            Shape::Playout | Shape::Planted => ((1 << 19) / holes).clamp(64, 4096),
            _ => 128,
        }
    }

    fn size_range(&self) -> RangeInclusive<u8> {
        self.sizes.clone().unwrap_or(match self.shape {
            Shape::Longest | Shape::Tangle | Shape::Dense => {
                *CONTEST_SIZES.end()..=*CONTEST_SIZES.end()
            }
            _ => CONTEST_SIZES,
        })
    }

    /// A game's N, and the random numbers for the rest of it.
    fn start_game(&self, index: u64) -> (u8, StableRng) {
        let mut rng = StableRng::new(self.seed, index);
        let sizes = self.size_range();
        (sizes.start() + rng.below(sizes.len()) as u8, rng)
    }

    pub(crate) fn game_on(&self, scratch: &mut GeneratorScratch, index: u64) -> (Game, bool) {
        let (size, mut rng) = self.start_game(index);
        match self.shape {
            Shape::Playout => return playout::games([(size, rng)].into_iter()).remove(0),
            Shape::Planted if size > 3 => {
                return planted::games([(size, rng)].into_iter()).remove(0);
            }
            Shape::Dense if size > 3 => {
                let is_won = rng.percent(50);
                return (dense::game(&mut scratch.board, &mut rng, size, is_won), is_won);
            }
            _ => {}
        }
        let length = if self.shape == Shape::Longest { Length::Longest } else { Length::Any };
        self.planned_game(scratch, &mut rng, size, length)
    }

    fn planned_game(
        &self,
        scratch: &mut GeneratorScratch,
        rng: &mut StableRng,
        size: u8,
        length: Length,
    ) -> (Game, bool) {
        let shape = if size == 3 { Shape::Random } else { self.shape };
        let goal = match (shape, rng.below(100)) {
            (Shape::Random, _) => Goal::None,
            (Shape::NearMiss, _) => Goal::NearMiss,
            (_, 0..50) => Goal::Win,
            (_, 50..88) => Goal::NearMiss,
            _ => Goal::Unfinished,
        };
        let course = if shape == Shape::Winding { Course::Winding } else { Course::Direct };
        let length = if length == Length::Longest && size == 3 { Length::Any } else { length };
        match shape {
            Shape::Tangle => tangle::play(&mut scratch.board, rng, size, goal == Goal::Win),
            _ => move_by_move::play(scratch, rng, Recipe { size, goal, course, length }),
        }
        (Game::new(size, scratch.board.moves().iter().copied()), scratch.board.winner().is_some())
    }
}
