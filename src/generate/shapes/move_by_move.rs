//! Games built around a plan, so that few have to be thrown away: Black's route is chosen first, and
//! its pegs are played in random order among filler moves that keep out of its way.

use super::filler::Filler;
use super::route::{Course, Route};
use super::schedule::{free_time, most_moves};
use crate::engine::rng::StableRng;
use crate::game::crossing::CROSSERS;
use crate::game::{Board, CONTEST_MOVES, Directions, Hole, Player};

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
    pub(crate) board: Board,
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
    filler: Filler,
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

    /// Plays the schedule. If it were inlined, its loop would lose registers to the caller.
    #[inline(never)]
    fn follow(
        &mut self,
        rng: &mut StableRng,
        board: &mut Board,
        goal: Goal,
    ) -> Result<(), PlanError> {
        let chaining =
            [(); 2].map(|()| if goal == Goal::None { 0 } else { 10 + rng.below(60) as u16 });
        self.filler.start(board.width(), &self.route, chaining);
        let mut withheld = None;
        for (time, &planned) in self.schedule.iter().enumerate() {
            let is_last = time + 1 == self.schedule.len();
            let planned = if is_last { withheld.or(planned) } else { planned };
            let as_planned = match planned.and_then(|hole| board.preview(hole).ok()) {
                Some(placement) if !placement.wins() || is_last && goal == Goal::Win => {
                    Some(placement)
                }
                // Filler has made a short cut. The peg that completes it can still come last.
                Some(placement) if goal == Goal::Win => {
                    withheld = Some(placement.hole);
                    None
                }
                Some(_) if goal == Goal::NearMiss => return Err(PlanError::Spoilt),
                _ => None,
            };
            let may_win = is_last && goal == Goal::None;
            let placement = match as_planned {
                Some(placement) => placement,
                None => {
                    self.filler.draw(rng, board, &self.route, may_win).ok_or(PlanError::NoRoom)?
                }
            };
            self.filler.note(time, placement.hole);
            board.commit(placement);
        }
        if goal == Goal::Win && board.winner().is_none() { Err(PlanError::Spoilt) } else { Ok(()) }
    }
}
