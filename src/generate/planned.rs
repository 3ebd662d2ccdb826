//! Games built around a plan, so that few have to be thrown away: Black's route is chosen first, and
//! its pegs are played in random order among filler moves that keep out of its way.

use super::route::{Course, Route};
use super::schedule::{free_time, most_moves};
use crate::engine::rng::StableRng;
use crate::game::crossing::CROSSERS;
use crate::game::{Board, CONTEST_MOVES, Direction, Directions, Hole, PegSet, Placement, Player};

const FILLER_TRIES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Win,
    /// The whole route is played, but a link across it comes first.
    NearMiss,
    /// A peg of the route is left out.
    Unfinished,
    /// There is no route.
    None,
}

#[derive(Clone, Copy)]
pub struct Recipe {
    pub size: u8,
    pub goal: Goal,
    pub course: Course,
    pub length: Length,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Any,
    Longest,
    /// This must be odd, and leave room for a route and for filler.
    Exactly(usize),
}

/// The most moves of a game that is not meant to be the longest.
pub fn usual_most_moves(size: u8) -> usize {
    most_moves(size).min(usize::from(size).pow(2) * 3 / 4).max(*CONTEST_MOVES.start())
}

/// Memory that is reused from game to game. It has no effect on what is generated.
pub struct GeneratorScratch {
    pub(super) board: Board,
    plan: Plan,
}

impl Default for GeneratorScratch {
    fn default() -> Self {
        Self { board: Board::smallest(), plan: Plan::default() }
    }
}

#[derive(Default)]
struct Plan {
    route: Route,
    /// For each move, the hole if it is planned.
    schedule: Vec<Option<Hole>>,
    /// The holes that filler cannot have: reserved or played.
    taken: PegSet,
}

/// Leaves a finished game on the scratch's board.
pub fn play(scratch: &mut GeneratorScratch, rng: &mut StableRng, recipe: Recipe) {
    let GeneratorScratch { board, plan } = scratch;
    let mut most = match recipe.length {
        Length::Longest => most_moves(recipe.size),
        _ => usual_most_moves(recipe.size),
    };
    loop {
        board.restart_contest(recipe.size);
        match recipe.goal {
            Goal::None => plan.route.clear(recipe.size),
            _ => plan.route.lay(rng, recipe.size, recipe.course),
        }
        let wall_room = if recipe.goal == Goal::NearMiss { 2 } else { 0 };
        let least =
            (2 * plan.route.holes.len() + wall_room).saturating_sub(1).max(*CONTEST_MOVES.start());
        let wanted = match recipe.length {
            Length::Any => least + rng.below(most.saturating_sub(least) + 1),
            Length::Longest => most,
            Length::Exactly(moves) if moves < least => continue,
            Length::Exactly(moves) => moves,
        };
        let moves = wanted.max(least) | 1;
        if moves > most_moves(recipe.size) || plan.draw_up(rng, board, recipe.goal, moves).is_none()
        {
            continue;
        }
        match plan.follow(rng, board, recipe.goal) {
            Ok(()) => return,
            Err(PlanError::Spoilt) => {}
            Err(PlanError::NoRoom) => {
                most = (most + board.moves().len()).div_ceil(2).min(most).saturating_sub(1)
            }
        }
    }
}

enum PlanError {
    /// The pegs did not link as planned.
    Spoilt,
    /// Every free hole would spoil the plan or end the game.
    NoRoom,
}

impl Plan {
    fn draw_up(
        &mut self,
        rng: &mut StableRng,
        board: &Board,
        goal: Goal,
        moves: usize,
    ) -> Option<()> {
        self.schedule.clear();
        self.schedule.resize(moves, None);
        if goal == Goal::None {
            return Some(());
        }
        let pegs = self.route.holes.len();
        let last = rng.below(pegs);
        let mut times = Vec::with_capacity(pegs);
        self.schedule[moves - 1] = Some(self.route.holes[last]);
        for index in 0..pegs {
            times.push(if index == last {
                moves - 1
            } else {
                self.book(rng, self.route.holes[index], Player::Black, moves)?
            });
        }
        match goal {
            Goal::NearMiss => {
                // Often it is the last move that is cut off.
                let link = if rng.percent(50) {
                    last.saturating_sub(rng.below(2)).min(pegs - 2)
                } else {
                    rng.below(pegs - 1)
                };
                self.build_wall(rng, board, link, times[link].max(times[link + 1]))?;
            }
            Goal::Unfinished => self.schedule[rng.pick(&times)] = None,
            Goal::Win | Goal::None => {}
        }
        Some(())
    }

    /// Gives `hole` a free move of `owner`'s before `deadline`, and returns which.
    fn book(
        &mut self,
        rng: &mut StableRng,
        hole: Hole,
        owner: Player,
        deadline: usize,
    ) -> Option<usize> {
        let time = free_time(rng, owner, deadline, |time| self.schedule[time].is_none())?;
        self.schedule[time] = Some(hole);
        Some(time)
    }

    /// Plans a link of either colour across link `link` of the route, complete before `deadline`.
    fn build_wall(
        &mut self,
        rng: &mut StableRng,
        board: &Board,
        link: usize,
        deadline: usize,
    ) -> Option<()> {
        let from = self.route.holes[link];
        let to = self.route.holes[link + 1];
        let direction = { Directions::ALL }.find(|&direction| from.step(direction) == to)?;
        let owner = if rng.percent(70) { Player::White } else { Player::Black };
        let crosser = rng.pick(&CROSSERS[direction.index()]);
        for hole in [from.shifted(crosser.start), from.shifted(crosser.end())] {
            if !board.contains(hole)
                || board.endzones_at(hole, owner.opponent()) != 0
                || self.route.reserved.contains(hole)
            {
                return None;
            }
            self.book(rng, hole, owner, deadline)?;
            self.route.reserve(hole);
        }
        self.route.links.insert(from.shifted(crosser.start), crosser.direction);
        Some(())
    }

    fn follow(
        &mut self,
        rng: &mut StableRng,
        board: &mut Board,
        goal: Goal,
    ) -> Result<(), PlanError> {
        // For each player, the percentage of filler that is a knight's move from an own peg.
        let chaining =
            if goal == Goal::None { [0, 0] } else { [10 + rng.below(60), 10 + rng.below(60)] };
        let mut withheld = None;
        self.taken.clone_from(&self.route.reserved);
        for (time, &planned) in self.schedule.iter().enumerate() {
            let is_last = time + 1 == self.schedule.len();
            let planned = if is_last { withheld.or(planned) } else { planned };
            let placement = match planned.and_then(|hole| board.preview(hole).ok()) {
                Some(placement) if !placement.wins() || is_last && goal == Goal::Win => placement,
                // Filler has made a short cut. The peg that completes it can still come last.
                Some(placement) if goal == Goal::Win => {
                    withheld = Some(placement.hole);
                    self.filler(rng, board, chaining[time % 2], false)?
                }
                Some(_) if goal == Goal::NearMiss => return Err(PlanError::Spoilt),
                _ => self.filler(rng, board, chaining[time % 2], is_last && goal == Goal::None)?,
            };
            self.taken.insert(placement.hole);
            board.commit(placement);
        }
        if goal == Goal::Win && board.winner().is_none() { Err(PlanError::Spoilt) } else { Ok(()) }
    }

    #[inline(always)]
    fn filler(
        &self,
        rng: &mut StableRng,
        board: &Board,
        chaining: usize,
        may_win: bool,
    ) -> Result<Placement, PlanError> {
        let played = board.moves();
        let side = u64::from(board.width());
        for _ in 0..FILLER_TRIES {
            // One draw, in four parts.
            let word = rng.word();
            let part = |index: u32, bound: u64| ((word >> (16 * index) & 0xFFFF) * bound) >> 16;
            let anywhere = Hole::new(part(0, side) as u8, part(1, side) as u8);
            let own_peg =
                played.get(played.len() % 2 + 2 * part(2, played.len() as u64 / 2) as usize);
            let chained = own_peg
                .map_or(anywhere, |peg| peg.step(Direction::from_index(part(0, 8) as usize)));
            let hole =
                std::hint::select_unpredictable(part(3, 100) < chaining as u64, chained, anywhere);
            if let Some(placement) = self.harmless(board, hole, may_win) {
                return Ok(placement);
            }
        }
        self.last_resort(rng, board, may_win).ok_or(PlanError::NoRoom)
    }

    #[cold]
    fn last_resort(&self, rng: &mut StableRng, board: &Board, may_win: bool) -> Option<Placement> {
        let options: Vec<_> =
            board.holes().filter_map(|hole| self.harmless(board, hole, may_win)).collect();
        (!options.is_empty()).then(|| rng.pick(&options))
    }

    #[inline(always)]
    fn harmless(&self, board: &Board, hole: Hole, may_win: bool) -> Option<Placement> {
        if !board.is_playable(hole, board.to_move()) | self.taken.contains(hole) {
            return None;
        }
        if self.route.is_exclusive
            && board.to_move() == Player::Black
            && self.route.reserved.around(hole).0 != 0
        {
            return None;
        }
        let placement = board.preview(hole).ok()?;
        (!self.route.is_cut_by(placement) & (may_win | !placement.wins())).then_some(placement)
    }
}
