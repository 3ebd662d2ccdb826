//! Improves a game by small random changes, keeping each one that does no harm.

use super::analysis::{Analysis, Attempt};
use super::facts::{find_facts, wrapped};
use crate::engine::rng::StableRng;
use crate::game::crossing::CROSSERS;
use crate::game::{Direction, Directions, Game, Hole, HoleSet, Offset, Player};
use crate::generate::shapes::crowded::along_an_edge;
use crate::generate::{Generator, GeneratorScratch};
use crate::tools::problems::coverage::{Coverage, FactKind, Facts};

/// How many moves a climb may play, over all the games that it tries. Counting moves, and not time,
/// keeps the result the same on every machine.
const MOVES_PER_CLIMB: usize = 200_000;
/// One part in this many goes on looking for a good game to start from.
const STARTING_SHARE: usize = 12;

#[derive(Clone, Copy)]
pub enum ClimbGoal<'a> {
    /// What the game adds to the coverage, favouring some kinds of fact.
    Facts(&'a Coverage, &'a [FactKind]),
    /// The sum of something over all the pegs.
    Most(fn(super::analysis::AnalysedPeg) -> usize),
}

/// The games that a climb may start from. They do not depend on earlier climbs, so a whole file's
/// can be made at once.
pub struct Starts {
    pub is_won: bool,
    games: Vec<Game>,
    /// For the climb itself.
    rng: StableRng,
}

impl Starts {
    /// With no generator, the games keep to an edge.
    pub fn new(generator: Option<&Generator>, is_won: bool, mut rng: StableRng) -> Self {
        let mut scratch = GeneratorScratch::default();
        let mut games = Vec::new();
        let mut moves = 0;
        for index in 0.. {
            let (game, answer) = match generator {
                Some(generator) => generator.game_on(&mut scratch, index),
                None => (along_an_edge(&mut scratch, &mut rng, is_won), is_won),
            };
            moves += game.moves.len();
            games.extend((answer == is_won).then_some(game));
            if moves > MOVES_PER_CLIMB / STARTING_SHARE && !games.is_empty() {
                break;
            }
        }
        Self { is_won, games, rng }
    }
}

pub struct Climber<'a> {
    goal: ClimbGoal<'a>,
    is_won: bool,
    analysis: Analysis,
    facts: Facts,
}

struct Scored {
    game: Game,
    score: u64,
    /// Changes are made near these.
    deciding: Vec<Attempt>,
    /// For each move, whether its peg has no link, and so can best be spared.
    is_idle: Vec<bool>,
}

impl<'a> Climber<'a> {
    pub fn new(goal: ClimbGoal<'a>, is_won: bool) -> Self {
        Self { goal, is_won, analysis: Analysis::new(), facts: Facts::default() }
    }

    /// Starts from the best of some games, and from the last of several equally good ones.
    pub fn climb(mut self, starts: &Starts) -> (Game, Facts) {
        let mut best = None::<Scored>;
        for game in &starts.games {
            best = self.score(game.clone(), best.as_ref().map_or(0, |best| best.score)).or(best);
        }
        let start = best.expect("there is a game with the answer wanted");
        let game = self.improve(start, &mut starts.rng.clone(), MOVES_PER_CLIMB).game;
        self.score(game.clone(), 0);
        (game, self.facts)
    }

    /// Starts from a game that is legal and has the answer wanted, and keeps it if it is not.
    pub fn climb_from(mut self, game: Game, rng: &mut StableRng, effort: usize) -> Game {
        self.score(game.clone(), 0)
            .map_or(game, |start| self.improve(start, rng, effort * MOVES_PER_CLIMB).game)
    }

    fn improve(&mut self, mut best: Scored, rng: &mut StableRng, moves: usize) -> Scored {
        // Finding the facts costs about as much as this many moves.
        for _ in 0..moves / (best.game.moves.len() + 20) {
            let changed = change(&best, rng).filter(|game| *game != best.game);
            best = changed.and_then(|game| self.score(game, best.score)).unwrap_or(best);
        }
        best
    }

    /// `None` if the game is illegal, has the wrong answer or scores under `least`.
    fn score(&mut self, game: Game, least: u64) -> Option<Scored> {
        if self.analysis.play(&game)? != self.is_won {
            return None;
        }
        let pegs = game.moves.iter().map(|&hole| self.analysis.pegs[hole]);
        let (score, deciding) = match self.goal {
            ClimbGoal::Facts(coverage, focus) => {
                let deciding = find_facts(&self.analysis, self.is_won, &mut self.facts);
                (coverage.gain(&self.facts, focus), deciding)
            }
            ClimbGoal::Most(count) => (pegs.clone().map(count).sum::<usize>() as u64, Vec::new()),
        };
        if score < least {
            return None;
        }
        let is_idle = pegs.map(|peg| peg.made.0 == 0).collect();
        Some(Scored { game, score, deciding, is_idle })
    }
}

/// The game with a peg or a few moved. `None` if one would be off the board or on the opponent's.
fn change(from: &Scored, rng: &mut StableRng) -> Option<Game> {
    let mut game = from.game.clone();
    let moves = from.game.moves.len();
    let any_direction = |rng: &mut StableRng| Direction::from_index(rng.below(8));
    let any_colour = |rng: &mut StableRng| rng.pick(&[Player::Black, Player::White, Player::White]);
    let focus = match from.deciding.is_empty() {
        true => Attempt { hole: rng.pick(&game.moves), direction: any_direction(rng) },
        false => rng.pick(&from.deciding),
    };
    let put = |game: &mut Game, rng: &mut StableRng, hole: Hole, owner: Player| {
        let across = if owner == Player::Black { hole.y } else { hole.x };
        if hole.x.max(hole.y) > game.size || across == 0 || across == game.size {
            return None;
        }
        // Most holes are empty, and the compiler makes vector code of a search that never stops early.
        let is_taken = game
            .moves
            .iter()
            .fold(false, |found, &taken| found | (taken.x == hole.x) & (taken.y == hole.y));
        if is_taken && let Some(index) = game.moves.iter().position(|&taken| taken == hole) {
            return (Player::of_move(index) == owner).then_some(index);
        }
        let own =
            |rng: &mut StableRng| 2 * rng.below((moves + 1 - owner as usize) / 2) + owner as usize;
        let is_spare =
            |&index: &usize| from.is_idle[index] && game.moves[index] == from.game.moves[index];
        let index = (0..6).map(|_| own(rng)).find(is_spare).unwrap_or_else(|| own(rng));
        game.moves[index] = hole;
        Some(index)
    };
    let put_across = |game: &mut Game, rng: &mut StableRng, link: Attempt| {
        let crosser = rng.pick(&CROSSERS[link.direction.index()]);
        let owner = any_colour(rng);
        let [start, end] =
            [crosser.start, crosser.end()].map(|end| wrapped(link.hole.shifted(end), game.size));
        put(game, rng, start, owner)?;
        put(game, rng, end, owner)
    };
    match rng.below(100) {
        0..20 => {
            let first = if rng.percent(25) { moves - 1 } else { rng.below(moves) };
            let second = rng.below(moves) / 2 * 2 + first % 2;
            game.moves.swap(first, second.min(moves - 1 - first % 2));
        }
        20..45 => {
            let offset = Offset::new(rng.below(7) as i8 - 3, rng.below(7) as i8 - 3);
            let owner = any_colour(rng);
            put(&mut game, rng, focus.hole.shifted(offset), owner)?;
        }
        45..65 => _ = put_across(&mut game, rng, focus)?,
        65..97 => {
            // A new branch from some peg, perhaps with a link across its way on.
            let index = if rng.percent(75) { rng.below(moves) / 2 * 2 } else { rng.below(moves) };
            let hole = game.moves[index].step(any_direction(rng));
            put(&mut game, rng, hole, Player::of_move(index))?;
            let mut black = HoleSet::default();
            game.moves.iter().step_by(2).for_each(|&peg| black.put(peg));
            let onward = Vec::from_iter(black.around(hole));
            if onward.len() > 1 && rng.percent(60) {
                let direction = rng.pick(&onward);
                put_across(&mut game, rng, Attempt { hole, direction })?;
            }
        }
        _ => {
            // Pegs all round one of Black's, which is played after them.
            let centre = put(&mut game, rng, focus.hole, Player::Black)?;
            let around = Directions::ALL
                .filter_map(|to| put(&mut game, rng, focus.hole.step(to), Player::Black));
            let latest = around.max()?.max(centre);
            game.moves.swap(centre, latest);
        }
    }
    Some(game)
}
