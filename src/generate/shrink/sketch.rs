//! Shrinking a game on any board.
//!
//! Dropping one move from a list would give all the later ones to the other player. So a game is
//! kept as a *sketch*: pegs in order, each with its owner. Where a player has no peg to play, the
//! sketch is filled in with an idle one, which links to nothing:
//!
//! ```text
//! the sketch     Black C3   Black D5   White B4
//! its game       C3   (A2)  D5   B4
//! ```

use crate::game::{Board, Hole, PegSet, Player, SwapKind};
use crate::generate::shrink::descend;

/// Past this many pegs, they are dropped only in runs.
const MAX_PEGS_DROPPED_SINGLY: usize = 100;
/// Up to this many pegs, each pair of them is tried with the other owner.
const MAX_PEGS_HANDED_OVER: usize = 8;

#[derive(Clone)]
pub struct Sketch {
    /// The position that the game starts from, which is kept.
    pub start: Board,
    /// Black's first peg, if White swaps it, and how.
    pub swap: Option<(Hole, SwapKind)>,
    pub pegs: Vec<(Hole, Player)>,
}

impl Board {
    /// A position with few moves for which `is_wanted` is true, found by dropping moves for as long
    /// as it stays true. If no smaller one is wanted, that is this one.
    ///
    /// The size, the rule and the first `kept` moves stay as they are. `is_wanted` sees only
    /// positions that legal moves reach, and the result depends only on its answers.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks};
    ///
    /// let bytes = Vec::from_iter((0..400u32).map(|index| (index * index / 7) as u8));
    /// let board = Board::from_bytes(&Board::new(12, 20, OwnLinks::Cross)?, None, &bytes);
    /// let has_refusal = |board: &Board| !board.blocked_links().is_empty();
    /// assert!(has_refusal(&board) && board.moves().len() > 50);
    /// assert!(board.shrink(0, has_refusal).moves().len() <= 7);
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    #[must_use]
    pub fn shrink(&self, kept: usize, mut is_wanted: impl FnMut(&Self) -> bool) -> Self {
        let is_better = |best: &Sketch, other: &Sketch| {
            Some(
                other.weight() < best.weight()
                    && other.play().is_some_and(|board| is_wanted(&board)),
            )
        };
        let smallest = descend(Sketch::of(self, kept), Sketch::with_fewer_pegs, is_better);
        let is_wanted =
            |_: &Sketch, other: &Sketch| Some(other.play().is_some_and(|board| is_wanted(&board)));
        let shortest = descend(smallest, Sketch::without_one_move, is_wanted);
        shortest.play().expect("it was played before")
    }
}

impl Sketch {
    /// The game on `board`, starting after its first `kept` moves.
    pub fn of(board: &Board, kept: usize) -> Self {
        let swap = board.swapped_peg().filter(|_| kept == 0);
        let mut start = board.clone();
        while start.moves().len() > kept {
            start.undo();
        }
        let later = board.moves().iter().skip(kept.max(swap.is_some().into()));
        Self {
            start,
            swap,
            pegs: later.filter_map(|&hole| Some((hole, board.peg(hole)?))).collect(),
        }
    }

    /// The game, as far as its first win. There is none if a peg is illegal, or there is no room for
    /// an idle one.
    pub fn play(&self) -> Option<Board> {
        let mut board = self.start.clone();
        if let Some((first, kind)) = self.swap {
            board.play(first).and_then(|()| board.swap_as(kind)).ok()?;
        }
        let mut planned: [PegSet; 2] = Default::default();
        let played = board.moves().iter().filter_map(|&hole| Some((hole, board.peg(hole)?)));
        for (hole, owner) in played.chain(self.pegs.iter().copied()) {
            planned[owner as usize].insert(hole);
        }
        let mut idle_holes = [board.holes(), board.holes()];
        for &(hole, owner) in &self.pegs {
            let mover = board.to_move();
            if board.winner().is_some() {
                break;
            } else if mover != owner {
                let is_idle = |&hole: &Hole| {
                    let is_planned = planned.iter().any(|pegs| pegs.contains(hole));
                    board.is_legal(hole)
                        && !is_planned
                        && planned[mover as usize].around(hole).0 == 0
                };
                let idle = idle_holes[mover as usize].find(is_idle)?;
                planned[mover as usize].insert(idle);
                board.play(idle).ok()?;
            }
            board.play(hole).ok()?;
        }
        Some(board)
    }

    /// What shrinking reduces: first the pegs that matter, then the moves, then the board.
    pub fn weight(&self) -> [usize; 4] {
        let owners = self.pegs.iter().map(|&(_, owner)| owner);
        let previous = [self.start.to_move().opponent()].into_iter().chain(owners.clone());
        let idle = owners.zip(previous).filter(|(owner, previous)| owner == previous).count();
        let swaps = usize::from(self.swap.is_some());
        let holes = usize::from(self.start.width()) * usize::from(self.start.height());
        [self.pegs.len() + swaps, swaps, idle, holes]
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
            Self { start: self.start.clone(), swap: self.swap, pegs: pegs.collect() }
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
}
