//! Games built around a plan, so that few have to be thrown away: Black's route is chosen first, and
//! its pegs are played in random order among filler moves that keep out of its way.

use super::route::{Course, Route};
use super::{Dice, Workbench, most_moves};
use crate::game::crossing::CROSSERS;
use crate::game::{Board, CONTEST_MOVES, Direction, Directions, Hole, Placement, Player};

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
    pub is_longest: bool,
}

#[derive(Default)]
pub struct Plan {
    route: Route,
    /// For each move, the hole if it is planned.
    schedule: Vec<Option<Hole>>,
}

/// Leaves a finished game on the bench's board.
pub fn play(bench: &mut Workbench, dice: &mut Dice, recipe: Recipe) {
    let Workbench { board, plan } = bench;
    let mut most = most_moves(recipe.size);
    if !recipe.is_longest {
        most = most.min(usize::from(recipe.size).pow(2) * 3 / 4).max(*CONTEST_MOVES.start());
    }
    loop {
        board.restart_contest(recipe.size);
        match recipe.goal {
            Goal::None => plan.route.clear(),
            _ => plan.route.lay(dice, recipe.size, recipe.course),
        }
        let wall_room = if recipe.goal == Goal::NearMiss { 2 } else { 0 };
        let least =
            (2 * plan.route.holes.len() + wall_room).saturating_sub(1).max(*CONTEST_MOVES.start());
        let wanted = if recipe.is_longest {
            most
        } else {
            least + dice.below(most.saturating_sub(least) + 1)
        };
        let moves = wanted.max(least) | 1;
        if moves > most_moves(recipe.size)
            || plan.draw_up(dice, board, recipe.goal, moves).is_none()
        {
            continue;
        }
        match plan.follow(dice, board, recipe.goal) {
            Ok(()) => return,
            Err(Setback::Spoilt) => {}
            Err(Setback::NoRoom) => {
                most = (most + board.moves().len()).div_ceil(2).min(most).saturating_sub(1)
            }
        }
    }
}

enum Setback {
    /// The pegs did not link as planned.
    Spoilt,
    /// Every free hole would spoil the plan or end the game.
    NoRoom,
}

impl Plan {
    fn draw_up(&mut self, dice: &mut Dice, board: &Board, goal: Goal, moves: usize) -> Option<()> {
        self.schedule.clear();
        self.schedule.resize(moves, None);
        if goal == Goal::None {
            return Some(());
        }
        let pegs = self.route.holes.len();
        let (last, mut times) = (dice.below(pegs), Vec::with_capacity(pegs));
        self.schedule[moves - 1] = Some(self.route.holes[last]);
        for index in 0..pegs {
            times.push(if index == last {
                moves - 1
            } else {
                self.book(dice, self.route.holes[index], Player::Black, moves)?
            });
        }
        match goal {
            Goal::NearMiss => {
                // Often it is the last move that is cut off.
                let link = if dice.percent(50) {
                    last.saturating_sub(dice.below(2)).min(pegs - 2)
                } else {
                    dice.below(pegs - 1)
                };
                self.build_wall(dice, board, link, times[link].max(times[link + 1]))?;
            }
            Goal::Unfinished => self.schedule[dice.pick(&times)] = None,
            Goal::Win | Goal::None => {}
        }
        Some(())
    }

    /// Gives `hole` a free move of `owner`'s before `deadline`, and returns which.
    fn book(
        &mut self,
        dice: &mut Dice,
        hole: Hole,
        owner: Player,
        deadline: usize,
    ) -> Option<usize> {
        let turns = (deadline + 1 - owner as usize) / 2;
        let start = dice.below(turns);
        let mut times = (start..turns).chain(0..start).map(|turn| 2 * turn + owner as usize);
        let time = times.find(|&time| self.schedule[time].is_none())?;
        self.schedule[time] = Some(hole);
        Some(time)
    }

    /// Plans a link of either colour across link `link` of the route, complete before `deadline`.
    fn build_wall(
        &mut self,
        dice: &mut Dice,
        board: &Board,
        link: usize,
        deadline: usize,
    ) -> Option<()> {
        let (from, to) = (self.route.holes[link], self.route.holes[link + 1]);
        let direction = { Directions::ALL }.find(|&direction| from.step(direction) == to)?;
        let owner = if dice.percent(70) { Player::White } else { Player::Black };
        let crosser = dice.pick(&CROSSERS[direction.index()]);
        for hole in [from.shifted(crosser.start), from.shifted(crosser.end())] {
            if !board.contains(hole)
                || board.endzones_at(hole, owner.opponent()) != 0
                || self.route.reserved.contains(hole)
            {
                return None;
            }
            self.book(dice, hole, owner, deadline)?;
            self.route.reserve(hole);
        }
        self.route.links.insert(from.shifted(crosser.start), crosser.direction, owner);
        Some(())
    }

    fn follow(&self, dice: &mut Dice, board: &mut Board, goal: Goal) -> Result<(), Setback> {
        // For each player, the percentage of filler that is a knight's move from an own peg.
        let chaining =
            if goal == Goal::None { [0, 0] } else { [10 + dice.below(60), 10 + dice.below(60)] };
        let mut withheld = None;
        for (time, &planned) in self.schedule.iter().enumerate() {
            let is_last = time + 1 == self.schedule.len();
            let planned = if is_last { withheld.or(planned) } else { planned };
            let placement = match planned.and_then(|hole| board.preview(hole).ok()) {
                Some(placement) if !placement.wins() || is_last && goal == Goal::Win => placement,
                // Filler has made a short cut. The peg that completes it can still come last.
                Some(placement) if goal == Goal::Win => {
                    withheld = Some(placement.hole);
                    self.filler(dice, board, chaining[time % 2], false)?
                }
                Some(_) if goal == Goal::NearMiss => return Err(Setback::Spoilt),
                _ => self.filler(dice, board, chaining[time % 2], is_last && goal == Goal::None)?,
            };
            board.commit(placement);
        }
        if goal == Goal::Win && board.winner().is_none() { Err(Setback::Spoilt) } else { Ok(()) }
    }

    #[inline(always)]
    fn filler(
        &self,
        dice: &mut Dice,
        board: &Board,
        chaining: usize,
        may_win: bool,
    ) -> Result<Placement, Setback> {
        let (played, side) = (board.moves(), u64::from(board.width()));
        for _ in 0..FILLER_TRIES {
            // One draw, in four parts.
            let word = dice.word();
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
        self.last_resort(dice, board, may_win).ok_or(Setback::NoRoom)
    }

    #[cold]
    fn last_resort(&self, dice: &mut Dice, board: &Board, may_win: bool) -> Option<Placement> {
        let options: Vec<_> =
            board.holes().filter_map(|hole| self.harmless(board, hole, may_win)).collect();
        (!options.is_empty()).then(|| dice.pick(&options))
    }

    #[inline(always)]
    fn harmless(&self, board: &Board, hole: Hole, may_win: bool) -> Option<Placement> {
        if !board.is_legal(hole) | self.route.reserved.contains(hole) {
            return None;
        }
        if self.route.is_exclusive
            && board.to_move() == Player::Black
            && self.route.reserved.around(hole).0 != 0
        {
            return None;
        }
        let placement = board.preview(hole).ok()?;
        let cuts_route = placement
            .linked
            .fold(false, |cuts, direction| cuts | self.route.is_crossed_by(hole, direction));
        (!cuts_route && (may_win || !placement.wins())).then_some(placement)
    }
}
