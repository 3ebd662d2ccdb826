//! Games whose number of moves is chosen. The length is drawn first, and then a size that can give it.

use std::ops::{Range, RangeInclusive};

use super::shapes::move_by_move::{Length, usual_most_moves};
use super::{Generator, GeneratorScratch, Shape};
use crate::engine::rng::StableRng;
use crate::game::{CONTEST_MOVES, Game};

pub struct LengthGenerator {
    generator: Generator,
    /// Both ends are odd.
    lengths: RangeInclusive<usize>,
}

impl Generator {
    /// Games with an odd number of moves within `wanted`, or else what is wrong with that range.
    pub(crate) fn with_lengths(
        self,
        wanted: RangeInclusive<usize>,
    ) -> Result<LengthGenerator, String> {
        if matches!(self.shape, Shape::Longest | Shape::Tangle | Shape::Dense | Shape::Playout) {
            let others = "mixed, planted, random, near-miss and winding";
            return Err(format!("this shape decides its own lengths; --moves is for {others}"));
        }
        let lengths = wanted.start() | 1..=wanted.end().saturating_sub(1) | 1;
        let has_odd_length = wanted.contains(lengths.start());
        let is_possible = |moves: usize| self.sizes_for(moves).next().is_some();
        if has_odd_length && lengths.clone().step_by(2).all(is_possible) {
            return Ok(LengthGenerator { generator: self, lengths });
        }
        let ranges = self.size_range().map(|size| self.possible_lengths(size));
        let ends = ranges.filter(|range| !range.is_empty()).map(RangeInclusive::into_inner);
        let (least, most) = self.size_range().into_inner();
        let sizes = if least == most {
            format!("N = {least}")
        } else {
            format!("N from {least} to {most}")
        };
        Err(match ends.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))) {
            Some((least, most)) => {
                format!(
                    "with this shape and {sizes}, --moves must be odd and from {least} to {most}"
                )
            }
            None => format!("with this shape and {sizes}, the board is too small for --moves"),
        })
    }

    /// The least leaves room for a route of the usual length and for a link across it. Shorter
    /// routes exist, but finding one by chance would take too long on a large board.
    fn possible_lengths(&self, size: u8) -> RangeInclusive<usize> {
        let side = usize::from(size);
        let least = match self.shape {
            _ if size == 3 => *CONTEST_MOVES.start(),
            Shape::Random => *CONTEST_MOVES.start(),
            Shape::Winding => 4 * side,
            _ => side * 3 / 2 + 1,
        };
        least | 1..=(usual_most_moves(size) - 1) | 1
    }

    fn sizes_for(&self, moves: usize) -> impl Iterator<Item = u8> {
        self.size_range().filter(move |&size| self.possible_lengths(size).contains(&moves))
    }
}

impl LengthGenerator {
    /// The games with these indices, and their answers.
    pub fn games(&self, indices: Range<u64>) -> Vec<(Game, bool)> {
        let Self { generator, lengths } = self;
        let mut scratch = GeneratorScratch::default();
        let game = |index| {
            let rng = &mut StableRng::new(generator.seed, index);
            let moves = lengths.start() + 2 * rng.below((lengths.end() - lengths.start()) / 2 + 1);
            let size = rng.pick(&Vec::from_iter(generator.sizes_for(moves)));
            generator.planned_game(&mut scratch, rng, size, Length::Exactly(moves))
        };
        indices.map(game).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::SIZES;

    #[test]
    fn both_ends_of_every_range_can_be_generated() {
        for shape in [Shape::Mixed, Shape::Random, Shape::NearMiss, Shape::Winding] {
            for size in SIZES {
                let generator = Generator::new(1).shape(shape).sizes(size..=size).unwrap();
                let range = generator.possible_lengths(size);
                for &moves in [range.start(), range.end()].into_iter().filter(|_| !range.is_empty())
                {
                    for (game, is_won) in
                        generator.clone().with_lengths(moves..=moves).unwrap().games(0..4)
                    {
                        assert_eq!((game.moves.len(), game.answer()), (moves, Some(is_won)));
                    }
                }
                assert!(generator.clone().with_lengths(range.end() + 2..=range.end() + 2).is_err());
                assert!(generator.with_lengths(range.start() - 2..=*range.end()).is_err());
            }
        }
    }
}
