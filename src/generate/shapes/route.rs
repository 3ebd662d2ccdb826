//! A chain of holes for Black from one endzone to the other, in which no two links cross.

use super::reserved_links::ReservedLinks;
use crate::engine::rng::StableRng;
use crate::game::{Direction, Directions, Hole, HoleSet, Placement};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Course {
    Direct,
    /// Forth, back and forth again.
    Winding,
    /// Within three holes of y = 0, leaving the rest of the board free.
    AlongEdge,
}

/// Holes set aside, and the links that they are meant to make.
#[derive(Default)]
pub struct Route {
    pub holes: Vec<Hole>,
    pub reserved: HoleSet,
    pub links: ReservedLinks,
    /// Whether no other peg of Black's may link to it, so that it is the only way across.
    pub is_exclusive: bool,
}

impl Route {
    pub fn reserve(&mut self, hole: Hole) {
        self.holes.push(hole);
        self.reserved.put(hole);
    }

    #[inline]
    pub fn is_cut_by(&self, placement: Placement) -> bool {
        self.links.crossed_by(placement.hole, placement.linked).0 != 0
    }

    pub fn clear(&mut self, size: u8) {
        self.holes.clear();
        self.links.clear(size);
        (self.reserved, self.is_exclusive) = Default::default();
    }

    /// Replaces the route with a new one. `size` is at least 4.
    pub fn lay(&mut self, rng: &mut StableRng, size: u8, course: Course) {
        // A small board may have no room to wind in.
        for attempt in 0.. {
            let course =
                if course == Course::Winding && attempt >= 60 { Course::Direct } else { course };
            if self.walk(rng, size, course).is_some() {
                return;
            }
        }
    }

    fn walk(&mut self, rng: &mut StableRng, size: u8, course: Course) -> Option<()> {
        self.clear(size);
        let highest = if course == Course::AlongEdge { 3 } else { size - 1 };
        let mut here = Hole::new(0, 1 + rng.below(highest.into()) as u8);
        // The turning points of a winding course, last first.
        let mut turns = Vec::new();
        if course == Course::Winding {
            let third = size / 3;
            let is_upwards = rng.percent(50);
            let level = |y: u8| if is_upwards { y } else { size - y };
            let back = 1 + rng.below(third.into()) as u8;
            let forth = size - 1 - rng.below(third.into()) as u8;
            here.y = level(1 + rng.below(usize::from(size / 6 + 1)) as u8);
            turns = vec![(back, size - 2), (back, size / 2), (forth, size / 2), (forth, 2)];
            turns.iter_mut().for_each(|turn| turn.1 = level(turn.1));
        }
        self.is_exclusive = course == Course::Winding;
        self.reserve(here);
        let mut has_doubled_back = false;
        while here.x < size {
            while turns.pop_if(|&mut (x, y)| here.x.abs_diff(x) + here.y.abs_diff(y) <= 2).is_some()
            {
            }
            let furthest = size - u8::from(!turns.is_empty());
            let within = Directions::passing(|direction| {
                let next = here.step(direction);
                (next.x.wrapping_sub(1) < furthest) & (next.y.wrapping_sub(1) < highest)
            });
            let closed = self.reserved.around(here).0 | self.links.crossed_by(here, within).0;
            let keeps_apart = |direction: &Direction| {
                !self.is_exclusive || self.reserved.around(here.step(*direction)).count() <= 1
            };
            let open = Directions(within.0 & !closed).filter(keeps_apart);
            let mut detour = |direction| {
                let next = here.step(direction);
                let (distance, whim) = match (turns.last(), course) {
                    (Some(&(x, y)), _) => (next.x.abs_diff(x) + next.y.abs_diff(y), 3),
                    (None, Course::AlongEdge) => (size - next.x, 1),
                    (None, _) => (size - next.x, 6),
                };
                usize::from(distance) + rng.below(whim)
            };
            // With the direction in the lowest bits, the least number is found without a branch.
            let best = open.map(|direction| 8 * detour(direction) + direction.index()).min()?;
            let direction = Direction::from_index(best % 8);
            has_doubled_back |= direction.offset().x < 0;
            self.links.insert(here, direction);
            here = here.step(direction);
            self.reserve(here);
        }
        if course == Course::Winding && !has_doubled_back {
            return None;
        }
        Some(())
    }
}
