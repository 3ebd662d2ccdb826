//! The rules as written: a list of segments, cross products and a graph search.
//!
//! Everything else is tested against this engine, so it shares no table or helper with the rest
//! and is never optimised.

use crate::game::{Hole, IllegalMove, OwnLinks, Player};

type Point = (i32, i32);

#[derive(Clone)]
pub struct Reference {
    width: i32,
    height: i32,
    own_links: OwnLinks,
    pegs: Vec<(Point, Player)>,
    segments: Vec<(Point, Point, Player)>,
    winner: Option<Player>,
}

fn turn(a: Point, b: Point, c: Point) -> i32 {
    ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)).signum()
}

/// Whether the segments `ab` and `cd` meet at a point inside both.
pub fn segments_cross(a: Point, b: Point, c: Point, d: Point) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0
}

impl Reference {
    /// An empty board, measured in holes.
    pub fn new(width: u8, height: u8, own_links: OwnLinks) -> Self {
        let width = width.into();
        let height = height.into();
        Self { width, height, own_links, pegs: Vec::new(), segments: Vec::new(), winner: None }
    }

    pub fn play(&mut self, hole: Hole) -> Result<(), IllegalMove> {
        let new: Point = (hole.x.into(), hole.y.into());
        let mover = [Player::Black, Player::White][self.pegs.len() % 2];
        self.check(new, mover)?;
        for &(old, owner) in &self.pegs {
            let is_knights_move = ((new.0 - old.0) * (new.1 - old.1)).abs() == 2;
            let is_in_the_way = |&(a, b, colour): &(Point, Point, Player)| {
                (colour != mover || self.own_links == OwnLinks::Block)
                    && segments_cross(new, old, a, b)
            };
            if owner == mover && is_knights_move && !self.segments.iter().any(is_in_the_way) {
                self.segments.push((new, old, mover));
            }
        }
        self.pegs.push((new, mover));
        if self.joins_endzones(new, mover) {
            self.winner = Some(mover);
        }
        Ok(())
    }

    fn check(&self, (x, y): Point, mover: Player) -> Result<(), IllegalMove> {
        if let Some(winner) = self.winner {
            return Err(IllegalMove::GameOver { winner, won_at: self.pegs.len() });
        }
        if x >= self.width || y >= self.height {
            return Err(IllegalMove::OffBoard);
        }
        let in_blacks = x == 0 || x == self.width - 1;
        let in_whites = y == 0 || y == self.height - 1;
        if in_blacks && in_whites {
            return Err(IllegalMove::Corner);
        }
        if in_blacks && mover == Player::White || in_whites && mover == Player::Black {
            return Err(IllegalMove::OpponentsEndzone);
        }
        match self.pegs.iter().position(|&(point, _)| point == (x, y)) {
            Some(index) => Err(IllegalMove::Occupied { taken_at: index + 1 }),
            None => Ok(()),
        }
    }

    fn joins_endzones(&self, start: Point, mover: Player) -> bool {
        let mut reached = vec![start];
        let mut searched = 0;
        while let Some(&point) = reached.get(searched) {
            for &(a, b, _) in &self.segments {
                for (from, to) in [(a, b), (b, a)] {
                    if from == point && !reached.contains(&to) {
                        reached.push(to);
                    }
                }
            }
            searched += 1;
        }
        let has_x = |x| reached.iter().any(|point| point.0 == x);
        let has_y = |y| reached.iter().any(|point| point.1 == y);
        match mover {
            Player::Black => has_x(0) && has_x(self.width - 1),
            Player::White => has_y(0) && has_y(self.height - 1),
        }
    }

    pub fn winner(&self) -> Option<Player> {
        self.winner
    }

    /// The links, oldest first.
    #[cfg(feature = "internals")]
    pub fn links(&self) -> Vec<crate::game::Link> {
        let hole = |(x, y): Point| Hole::new(x as u8, y as u8);
        self.segments
            .iter()
            .map(|&(a, b, _)| crate::game::Link::between(hole(a), hole(b)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_that_only_touch_do_not_cross() {
        let crosses =
            |c, d| [segments_cross((0, 0), (4, 0), c, d), segments_cross(c, d, (0, 0), (4, 0))];
        assert_eq!(crosses((2, -1), (2, 1)), [true; 2]);
        for (c, d) in [
            ((2, 1), (2, 0)),
            ((2, 0), (2, 1)),
            ((4, -1), (4, 1)),
            ((2, 0), (6, 0)),
            ((2, 1), (2, 3)),
        ] {
            assert_eq!(crosses(c, d), [false; 2], "{c:?} {d:?}");
        }
    }
}
