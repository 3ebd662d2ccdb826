//! The facts of the rules that decide a game.
//!
//! In a won game, a link *decides* if every chain needs it. In a lost game, a refused link decides
//! if it would complete a chain, and so does the link that alone blocks it. Each deciding link
//! makes facts of what is around it:
//!
//! ```text
//! . . W . .     Black's (2, 3)-(4, 2) would win, but White's (2, 4)-(3, 2) came first.
//! . . B . .     A solver that lacks this entry of the crossing table says yes: a CROSSING.
//! B . . W B     So does one that fails to make White's link from y = N: a LINK.
//! ```

use super::analysis::{Analysis, Attempt, PerHole, WayBack};
use crate::game::crossing::CROSSERS;
use crate::game::{CONTEST_SIZES, Directions, Hole};
use crate::tools::problems::coverage::{FactKind, Facts};

/// One crosser alone refuses a link, for each pair of colours.
pub const CROSSING: FactKind = FactKind(0, 120);
/// The same, with the two links reaching an edge or the line beside it.
pub const CROSSING_AT_EDGE: FactKind = FactKind(1, 40);
/// A link is made in some direction, by a new peg at some distance from the edges.
pub const LINK: FactKind = FactKind(2, 16);
/// The chain leaves a peg at some distance from the edges in some direction.
pub const STEP: FactKind = FactKind(3, 16);
/// A link is made in spite of an older one nearby, which does not cross it.
pub const NEIGHBOUR: FactKind = FactKind(4, 2);
/// A link is made between the two pegs of a crosser that is not there, or not yet.
pub const UNLINKED: FactKind = FactKind(5, 6);
/// A link is one of so many that its peg makes at once, or has in the end.
pub const FAN: FactKind = FactKind(6, 16);
/// A link is made by a peg whose link in another direction is made too, or refused.
pub const SIBLING: FactKind = FactKind(7, 6);
/// The winning peg is at an end of the chain or in the middle.
pub const LAST_PEG: FactKind = FactKind(8, 20);
/// For each N, a chain uses each edge, or falls just short of an endzone.
pub const SIZE: FactKind = FactKind(9, 24);
/// Two halves of a chain are close, but no knight's move apart. A board that wraps may join them.
pub const GAP: FactKind = FactKind(10, 8);
/// A deciding link ends in this very hole.
pub const HOLE: FactKind = FactKind(11, 4);
/// Other pegs in an endzone lead nowhere, before the right one or after it.
pub const DECOY: FactKind = FactKind(12, 30);

/// On the largest board, a link at an edge has a crosser that would run from a peg off the board. A
/// bounds check that is off by one looks for its other peg in some other memory.
pub const OFF_BOARD: FactKind = FactKind(13, 30);
/// The same, with a peg of that colour where a flat array would put the other end.
pub const WRAP: FactKind = FactKind(14, 100);

/// Lists the facts of the game in `analysis`, and returns the links that decide it.
pub fn find_facts(analysis: &Analysis, is_won: bool, facts: &mut Facts) -> Vec<Attempt> {
    facts.clear();
    let mut finder = Finder { analysis, facts, deciding: Vec::with_capacity(32) };
    if is_won {
        finder.won_game()
    } else {
        finder.lost_game()
    }
    finder.deciding
}

struct Finder<'a> {
    analysis: &'a Analysis,
    facts: &'a mut Facts,
    deciding: Vec<Attempt>,
}

fn flag(value: bool) -> (usize, usize) {
    (value.into(), 2)
}

/// The displacement, if it is at most `reach` along both axes.
fn offset_between(from: Hole, to: Hole, reach: u8) -> Option<(usize, usize)> {
    let width = usize::from(2 * reach + 1);
    let along = |from: u8, to: u8| {
        Some(usize::from((to + reach).checked_sub(from)?)).filter(|&by| by < width)
    };
    Some((along(from.x, to.x)? * width + along(from.y, to.y)?, width * width))
}

/// Where a flat array of the board's size puts a hole that is just off the board.
pub fn wrapped(hole: Hole, size: u8) -> Hole {
    match hole {
        Hole { x, y: u8::MAX } => Hole::new(x.wrapping_sub(1), size),
        Hole { x: u8::MAX, y } => Hole::new(size, y.wrapping_sub(1)),
        Hole { x, y } if y == size + 1 => Hole::new(x.wrapping_add(1), 0),
        Hole { x, y } if x == size + 1 => Hole::new(0, y.wrapping_add(1)),
        _ => hole,
    }
}

impl Finder<'_> {
    /// How near a hole is to each edge: 0, 1 or 2 lines away, or in the middle.
    fn zone(&self, hole: Hole) -> (usize, usize) {
        let size = self.analysis.size;
        let along = |value: u8| {
            usize::from(if 2 * value <= size { value.min(3) } else { 6 - (size - value).min(3) })
        };
        (7 * along(hole.x) + along(hole.y), 49)
    }

    fn colour(&self, attempt: Attempt) -> (usize, usize) {
        flag(self.analysis.pegs[attempt.hole].is_black())
    }

    fn at_this_size(&mut self, what: usize) {
        self.facts.add(SIZE, [(self.analysis.size.into(), 21), (what, 64)]);
    }

    fn won_game(&mut self) {
        let analysis = self.analysis;
        let size = self.analysis.size;
        let last = analysis.moves()[analysis.moves().len() - 1];
        for (hole, direction) in analysis.needed_steps() {
            let attempt = analysis.attempt(hole, direction);
            let next = hole.step(direction);
            self.facts.add(STEP, [self.zone(hole), (direction.index(), 8)]);
            if last == hole || last == next {
                self.facts.add(LAST_PEG, [self.zone(last)]);
            }
            for end in [hole, next].into_iter().filter(|end| end.x == 0 || end.x == size) {
                let others = || analysis.black_pegs().filter(|peg| peg.x == end.x);
                let [below, above] =
                    [others().any(|peg| peg.y < end.y), others().any(|peg| peg.y > end.y)];
                let time = analysis.pegs[end].time;
                let [older, newer] = [
                    others().any(|peg| analysis.pegs[peg].time < time),
                    others().any(|peg| analysis.pegs[peg].time > time),
                ];
                self.facts.add(DECOY, [end.x == 0, below, above, older, newer].map(flag));
            }
            self.made_link(attempt);
        }
    }

    fn lost_game(&mut self) {
        let analysis = self.analysis;
        let size = self.analysis.size;
        let [mut near, mut far]: [PerHole<WayBack>; 2] = Default::default();
        let near_pegs = analysis.flood(0, None, &mut near);
        let far_pegs = analysis.flood(size, None, &mut far);
        if near_pegs.iter().any(|peg| peg.x == size - 1) {
            self.at_this_size(49 + usize::from(far_pegs.is_empty()));
        }
        if far_pegs.iter().any(|peg| peg.x == 1) {
            self.at_this_size(51 + usize::from(near_pegs.is_empty()));
        }
        self.gaps(&near_pegs, &far_pegs);

        let would_join = |&hole: &Hole| {
            { analysis.pegs[hole].refused }.any(|direction| far[hole.step(direction)].is_reached())
        };
        if !near_pegs.iter().any(would_join) {
            return;
        }
        // Some solvers say yes only if there was no win before the last move. A wrong link shows in
        // those as well only if the last peg is needed too.
        let last = analysis.moves().last().copied();
        let [mut near_before, mut far_before]: [PerHole<WayBack>; 2] = Default::default();
        analysis.flood(0, last, &mut near_before);
        analysis.flood(size, last, &mut far_before);
        let mut refusals = Vec::new();
        for &hole in &near_pegs {
            for direction in analysis.pegs[hole]
                .refused
                .filter(|&direction| far[hole.step(direction)].is_reached())
            {
                if near_before[hole].is_reached() && far_before[hole.step(direction)].is_reached() {
                    return self.deciding.push(analysis.attempt(hole, direction));
                }
                refusals.push(analysis.attempt(hole, direction));
            }
        }
        for refused in refusals {
            self.deciding.push(refused);
            if let Some(blocker) = self.refused_link(refused) {
                self.made_link(blocker);
            }
        }
    }

    fn gaps(&mut self, near_pegs: &[Hole], far_pegs: &[Hole]) {
        let side = self.analysis.size + 1;
        // Most pairs are far apart along x even round the back of the board.
        let is_close = |(a, b): &(&Hole, &Hole)| a.x.abs_diff(b.x) <= 3 || b.x + 3 >= a.x + side;
        for (&a, &b) in
            near_pegs.iter().flat_map(|a| far_pegs.iter().map(move |b| (a, b))).filter(is_close)
        {
            let images = [
                (a, b),
                (Hole::new(a.x + side, a.y), b),
                (Hole::new(a.x, a.y + side), b),
                (a, Hole::new(b.x, b.y + side)),
            ];
            for (wrap, (a, b)) in images.into_iter().enumerate() {
                if let Some(offset) = offset_between(a, b, 3) {
                    self.facts.add(GAP, [(wrap, 4), offset]);
                }
            }
        }
    }

    /// For a refused link that would change the answer if it were made. Returns its sole blocker.
    fn refused_link(&mut self, refused: Attempt) -> Option<Attempt> {
        let (index, blocker) = self.analysis.sole_blocker(refused)?;
        let entry = (9 * refused.direction.index() + index, 72);
        let size = self.analysis.size;
        self.facts.add(CROSSING, [entry, self.colour(refused), self.colour(blocker)]);
        let ends = [refused.ends(), blocker.ends()];
        let least = |distance: &dyn Fn(&Hole) -> u8| {
            ends.as_flattened().iter().map(distance).min().unwrap_or(0)
        };
        let distances = [
            least(&|end| end.x),
            least(&|end| size - end.x),
            least(&|end| end.y),
            least(&|end| size - end.y),
        ];
        for (edge, distance) in distances.into_iter().enumerate() {
            // The other colour's nearest line counts too, where the edge itself is out of reach.
            if distance == 0 || distance == 1 && edge >= 2 {
                self.facts.add(CROSSING_AT_EDGE, [entry, (edge, 4), (distance.into(), 2)]);
            }
        }
        Some(blocker)
    }

    /// For a link that would change the answer if it were not made.
    fn made_link(&mut self, link: Attempt) {
        let analysis = self.analysis;
        let Attempt { hole, direction } = link;
        let peg = analysis.pegs[hole];
        let heading = (direction.index(), 8);
        self.deciding.push(link);
        self.facts.add(LINK, [self.zone(hole), heading, self.colour(link)]);
        for end in link.ends() {
            self.facts.add(HOLE, [(end.x.into(), 21), (end.y.into(), 21), self.colour(link)]);
            // The four edges, and the holes beside the corners.
            if [end.x, end.y].iter().any(|value| [0, analysis.size].contains(value))
                && let (zone, _) = self.zone(end)
                && matches!(zone % 7, 0 | 1 | 5 | 6)
                && matches!(zone / 7, 0 | 3 | 6)
            {
                self.at_this_size(zone);
            }
            self.facts.add(FAN, [flag(false), (analysis.pegs[end].made.count(), 9), heading]);
        }

        let older = analysis.older_neighbours(hole);
        self.facts.add(FAN, [flag(true), (Directions(peg.made.0 & older.0).count(), 9), heading]);
        for other in Directions((peg.made.0 | peg.refused.0) & older.0) {
            self.facts.add(SIBLING, [heading, (other.index(), 8), flag(peg.made.contains(other))]);
        }

        analysis.for_links_near(hole, |nearby, start, other| {
            if analysis.is_before(start, other, link) {
                self.facts.add(NEIGHBOUR, [heading, (nearby, 49), (other.index(), 4)]);
            }
        });

        let is_largest_board = analysis.size == *CONTEST_SIZES.end();
        for (index, crosser) in CROSSERS[direction.index()].iter().enumerate() {
            let start = hole.shifted(crosser.start);
            let ends = [start, start.step(crosser.direction)];
            if is_largest_board
                && let Some(off) = ends.iter().position(|end| end.x.max(end.y) > analysis.size)
            {
                let [image, inner] = [wrapped(ends[off], analysis.size), ends[1 - off]]
                    .map(|end| analysis.pegs[end]);
                let has_image =
                    (1..inner.time).contains(&image.time) && image.is_black() == inner.is_black();
                let sides = [
                    ends[off].x == u8::MAX,
                    ends[off].x == analysis.size + 1,
                    ends[off].y == u8::MAX,
                    true,
                ];
                let edge = (sides.iter().position(|&is_side| is_side).unwrap_or(0), 4);
                if (1..peg.time).contains(&inner.time) {
                    self.facts
                        .add(OFF_BOARD, [edge, (index, 9), heading, (usize::from(hole.y / 4), 6)]);
                    if has_image {
                        self.facts.add(WRAP, [edge, (index, 9), heading]);
                    }
                }
            }
            if analysis.pegs[start].time == 0
                || analysis.pegs[start.step(crosser.direction)].time == 0
            {
                continue;
            }
            let was_refused = analysis.pegs[start].refused.contains(crosser.direction);
            let is_older = analysis.is_before(start, crosser.direction, link);
            self.facts.add(UNLINKED, [heading, (index, 9), flag(was_refused), flag(is_older)]);
            // Had White made that link, it would have cut Black's chain.
            if was_refused && is_older && peg.is_black() && !analysis.pegs[start].is_black() {
                let refused = analysis.attempt(start, crosser.direction);
                self.deciding.push(refused);
                self.refused_link(refused);
            }
        }
    }
}
