//! The smaller games that shrinking tries.

use crate::game::{Board, Hole, Player};
use crate::generate::sketch::Sketch;

/// Past this many pegs, they are dropped only in runs.
const MAX_PEGS_DROPPED_SINGLY: usize = 100;
/// Up to this many pegs, each pair of them is tried with the other owner.
const MAX_PEGS_HANDED_OVER: usize = 8;

impl Sketch {
    /// What shrinking reduces: first the pegs that matter, then the moves, then the board.
    pub fn weight(&self) -> [usize; 4] {
        let owners = self.pegs.iter().map(|&(_, owner)| owner);
        let previous = [self.start.to_move().opponent()].into_iter().chain(owners.clone());
        let idle = owners.zip(previous).filter(|(owner, previous)| owner == previous).count();
        let swaps = usize::from(self.swap.is_some());
        let holes = usize::from(self.start.width()) * usize::from(self.start.height());
        [self.pegs.len() + swaps, swaps, idle, holes]
    }

    /// How many moves its game has after the start, unless it is won earlier.
    pub fn length(&self) -> usize {
        let [pegs, _, idle, _] = self.weight();
        pegs + idle
    }

    /// The game without one of its moves, idle ones too. The later moves change hands, which is how
    /// White's only peg becomes a game of one move. Not all can be played.
    pub fn without_one_move(&self) -> Vec<Self> {
        let Some(board) = self.play() else { return Vec::new() };
        let earlier = self.start.moves().len() + usize::from(self.swap.is_some());
        let moves = &board.moves()[earlier..];
        if moves.len() > MAX_PEGS_DROPPED_SINGLY {
            return Vec::new();
        }
        let turns = [self.start.to_move(), self.start.to_move().opponent()];
        let without = |dropped: usize| {
            let kept = moves[..dropped].iter().chain(&moves[dropped + 1..]).copied();
            Self { pegs: kept.zip(turns.into_iter().cycle()).collect(), ..self.clone() }
        };
        (0..moves.len()).map(without).collect()
    }

    /// Variations on the same board, boldest first. Not all are lighter, or can be played.
    pub fn with_fewer_pegs(&self) -> Vec<Self> {
        let count = self.pegs.len();
        let keeping = |is_kept: &dyn Fn(usize) -> bool| {
            let pegs = (0..count).filter(|&index| is_kept(index)).map(|index| self.pegs[index]);
            Self { start: self.start.clone(), pegs: pegs.collect(), ..*self }
        };
        let mut sketches = Vec::new();
        if let Some(&(last, _)) = self.pegs.last() {
            let distance = |hole: Hole| hole.x.abs_diff(last.x).max(hole.y.abs_diff(last.y));
            sketches.extend(
                [0, 3, 6].map(|reach| keeping(&|index| distance(self.pegs[index].0) <= reach)),
            );
        }
        sketches.extend(
            [Player::Black, Player::White]
                .map(|player| keeping(&|index| self.pegs[index].1 == player)),
        );
        sketches.extend((0..16).map(|part| keeping(&|index| index < count * part / 16)));
        sketches.extend((1..=8).map(|dropped| keeping(&|index| index + dropped < count)));
        let lengths = std::iter::successors(Some(count.div_ceil(2)), |&length| {
            (length > 1).then(|| length.div_ceil(2))
        });
        for length in
            lengths.filter(|&length| length > 0 && count / length <= MAX_PEGS_DROPPED_SINGLY)
        {
            sketches.extend(
                (0..count)
                    .step_by(length)
                    .map(|from| keeping(&|index| !(from..from + length).contains(&index))),
            );
        }
        if let Some((first, kind)) = self.swap {
            let mut plain = Self { swap: None, ..self.clone() };
            sketches.push(plain.clone());
            plain.pegs.insert(0, (kind.destination(first, self.start.width()), Player::White));
            sketches.push(plain);
        }
        if count <= MAX_PEGS_HANDED_OVER {
            // Giving a link to the other player spares the idle moves between one player's pegs.
            for pair in (0..count).flat_map(|one| (0..one).map(move |other| [one, other])) {
                let mut handed_over = self.clone();
                for index in pair {
                    handed_over.pegs[index].1 = self.pegs[index].1.opponent();
                }
                sketches.push(handed_over);
            }
        }
        if count <= MAX_PEGS_DROPPED_SINGLY {
            // Playing a peg at another time can spare an idle move or two.
            for (from, to) in (0..count).flat_map(|from| {
                (from.saturating_sub(3)..count.min(from + 4)).map(move |to| (from, to))
            }) {
                let mut reordered = self.clone();
                let peg = reordered.pegs.remove(from);
                reordered.pegs.insert(to, peg);
                sketches.push(reordered);
            }
        }
        sketches
    }

    /// Variations with as many lines cut out along x as along y, down to `least_width`. Those that
    /// lose no peg come first.
    pub fn on_smaller_boards(&self, least_width: u8) -> Vec<Self> {
        let [width, height] = [self.start.width(), self.start.height()];
        let spare = width - least_width;
        let swapped =
            self.swap.iter().flat_map(|&(first, kind)| [first, kind.destination(first, width)]);
        let holes = self.pegs.iter().map(|&(hole, _)| hole).chain(swapped);
        let (xs, ys): (Vec<u8>, Vec<u8>) = holes.map(|hole| (hole.x, hole.y)).unzip();

        let mut counts = vec![spare, spare.div_ceil(2), spare.min(1)];
        counts.dedup();
        let mut cuts = Vec::new();
        for count in counts.into_iter().filter(|&count| count > 0) {
            cuts.extend(empty_lines(width, count, &xs).zip(empty_lines(height, count, &ys)));
        }
        // A strip through a chain shortens it, if the two ends still link.
        for count in [4, 2, 1].into_iter().filter(|&count| count <= spare) {
            let y = cheapest_strip(height, count, &ys);
            let strip = |first: u8| Vec::from_iter(first..first + count);
            cuts.extend((0..=width - count).map(|x| (strip(x), strip(y))));
        }
        cuts.iter().map(|(xs, ys)| self.without_lines(xs, ys)).collect()
    }

    /// Closes the board up over some lines. A peg that was on one, or is now illegal, is dropped.
    fn without_lines(&self, xs: &[u8], ys: &[u8]) -> Self {
        let width = self.start.width() - xs.len() as u8;
        let height = self.start.height() - ys.len() as u8;
        let start =
            Board::new(width, height, self.start.own_links()).expect("the least width is allowed");
        let closed_up =
            |line: u8, cut: &[u8]| line - cut.iter().filter(|&&gone| gone < line).count() as u8;
        let moved = |hole: Hole, owner: Player| {
            let is_cut = xs.contains(&hole.x) || ys.contains(&hole.y);
            let hole = Hole::new(closed_up(hole.x, xs), closed_up(hole.y, ys));
            (!is_cut && start.is_playable(hole, owner)).then_some(hole)
        };
        let swap = self.swap.and_then(|(first, kind)| Some((moved(first, Player::Black)?, kind)));
        let pegs = self.pegs.iter().filter_map(|&(hole, owner)| Some((moved(hole, owner)?, owner)));
        Self { pegs: pegs.collect(), swap, start: start.into(), ..*self }
    }
}

/// Some lines that have none of `pegs`, and are no border. Those furthest from any peg go first, since
/// a link can span an empty line.
fn empty_lines(lines: u8, count: u8, pegs: &[u8]) -> Option<Vec<u8>> {
    let distance = |line: u8| pegs.iter().map(|peg| peg.abs_diff(line)).min().unwrap_or(u8::MAX);
    let is_spanned = |line: u8| [line - 1, line + 1].iter().all(|&next| distance(next) == 0);
    let mut empty = Vec::from_iter((1..lines - 1).filter(|&line| distance(line) > 0));
    empty.sort_by_cached_key(|&line| (is_spanned(line), std::cmp::Reverse(distance(line))));
    empty.get(..count.into()).map(<[u8]>::to_vec)
}

/// The first of `count` lines in a row whose cutting loses or parts the fewest of `pegs`.
fn cheapest_strip(lines: u8, count: u8, pegs: &[u8]) -> u8 {
    let cost = |first: u8| {
        let lost = pegs.iter().filter(|peg| (first..first + count).contains(peg)).count();
        let before = pegs.iter().filter(|&&peg| peg < first).count();
        lost + before.min(pegs.len() - before)
    };
    (0..=lines - count).min_by_key(|&first| cost(first)).expect("the board is wider than the strip")
}
