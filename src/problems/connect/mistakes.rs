//! The catalogue of mistakes that Twixt solvers make. Each is one change to the right [`Method`].

use super::mistaken_solver::{Cell, Method, MistakenSolver};
use crate::game::crossing::CROSSERS;
use crate::game::{CONTEST_MOVES, CONTEST_SIZES, Direction, Directions, Game, Offset};
use crate::testing::mistake::{Mistake, MistakeKind};

/// A name, a description, and the change that makes the mistake.
type Row = (&'static str, &'static str, fn(&mut Method));

const WITHIN_A_GAME: [Row; 19] = [
    ("own-links-do-not-block", "a player's own links do not block", |m| {
        m.obstacles = |cell, mover| cell.links[mover.opponent() as usize]
    }),
    ("opponent-links-do-not-block", "the opponent's links do not block", |m| {
        m.obstacles = |cell, mover| cell.links[mover as usize]
    }),
    ("nothing-blocks", "crossings are not checked", |m| m.obstacles = |_, _| 0),
    ("refused-links-block", "a link that was refused still blocks others", |m| {
        m.obstacles = |cell, _| cell.all_links() | cell.refused
    }),
    ("shared-peg-blocks", "links that share a peg count as crossing", |m| {
        m.pairs = |new, old| new.peg == old.peg && new.all_links() | old.all_links() == 0
    }),
    ("links-between-colours", "pegs of different colours are linked", |m| m.pairs = |_, _| true),
    ("one-link-per-move", "a new peg makes at most one link", |m| m.stops = |blocked| !blocked),
    ("stops-at-blocked-link", "one blocked link stops a peg's other links", |m| {
        m.stops = |blocked| blocked
    }),
    ("links-in-board-order", "links are made at the end, in board order", |m| {
        m.arrange = |pegs| pegs.sort()
    }),
    ("black-links-first", "all of Black's links are made before White's", |m| {
        m.arrange = |pegs| pegs.sort_by_key(|&(_, owner)| owner)
    }),
    ("axes-exchanged", "x and y are exchanged", |m| {
        m.arrange = |pegs| pegs.iter_mut().for_each(|(hole, _)| *hole = hole.transposed())
    }),
    ("near-endzone-off-by-one", "x = 1 counts as an endzone", |m| m.endzone_error[0] = 1),
    ("far-endzone-off-by-one", "x = N - 1 counts as an endzone", |m| m.endzone_error[1] = 1),
    ("forward-search-only", "the path search never steps backwards", |m| {
        m.search_directions = Directions::FORWARD
    }),
    ("first-start-only", "the search starts from only one peg at x = 0", |m| m.max_starts = 1),
    ("win-only-in-endzone", "only a last peg in an endzone can win", |m| {
        m.verdict =
            |game, found, _| found && game.moves.last().is_some_and(|last| last.x % game.size == 0)
    }),
    ("last-move-ignored", "the last move is not played", |m| m.arrange = |pegs| _ = pegs.pop()),
    ("board-too-small", "the board has room for 20 holes a side, not 21", |m| {
        m.arrange = |pegs| pegs.retain(|(hole, _)| hole.x.max(hole.y) < *CONTEST_SIZES.end())
    }),
    ("move-list-too-short", "there is room for only 248 moves", |m| {
        m.arrange = |pegs| pegs.truncate(CONTEST_MOVES.end() - 1)
    }),
];

const ACROSS_GAMES: [Row; 4] = [
    ("leftover-pegs", "pegs are left over from earlier datasets", |m| {
        m.leftover = Some(|old| Cell { peg: old.peg, ..Cell::default() })
    }),
    ("leftover-links", "links are left over from earlier datasets", |m| {
        m.leftover = Some(|old| Cell { links: old.links, ..Cell::default() })
    }),
    ("leftover-search-marks", "holes searched in earlier datasets stay marked", |m| {
        m.leftover = Some(|old| Cell { is_searched: old.is_searched, ..Cell::default() })
    }),
    ("leftover-win", "a win is left over from an earlier dataset", |m| {
        m.verdict = |_, found, previous| found || previous
    }),
];

struct Entry {
    name: String,
    description: String,
    kind: MistakeKind,
    method: Method,
}

impl Entry {
    fn new(name: String, description: String, change: impl Fn(&mut Method)) -> Self {
        let mut method = Method::default();
        change(&mut method);
        Self { name, description, kind: MistakeKind::Other, method }
    }

    fn of_row((name, description, change): Row) -> Self {
        Self::new(name.to_owned(), description.to_owned(), change)
    }
}

pub fn catalogue() -> Vec<Mistake<Game>> {
    let entries = within_a_game().chain(ACROSS_GAMES.map(Entry::of_row));
    let mistake = |Entry { name, description, kind, method }| Mistake {
        name,
        description,
        kind,
        solver: Box::new(MistakenSolver::new(method)),
    };
    entries.map(mistake).collect()
}

/// The solvers whose answer to a game does not depend on the games before it.
pub fn single_game_solvers() -> Vec<MistakenSolver> {
    within_a_game().map(|entry| MistakenSolver::new(entry.method)).collect()
}

fn within_a_game() -> impl Iterator<Item = Entry> {
    let table = Directions::ALL.flat_map(missing_table_entries);
    table.chain(Directions::ALL.map(missing_direction)).chain(WITHIN_A_GAME.map(Entry::of_row))
}

fn missing_table_entries(direction: Direction) -> impl Iterator<Item = Entry> {
    let link = direction.offset();
    CROSSERS[direction.index()].into_iter().enumerate().map(move |(index, crosser)| {
        let name = format!("table{:+}{:+}/{}", link.x, link.y, index + 1);
        let [link, start, end] = [link, crosser.start, crosser.end()].map(pair);
        let description =
            format!("from a new peg at (0, 0), {start}-{end} does not block the link to {link}");
        let entry = Entry::new(name, description, |m| m.table[direction.index()][index] = None);
        Entry { kind: MistakeKind::Table, ..entry }
    })
}

fn missing_direction(direction: Direction) -> Entry {
    let link = direction.offset();
    let name = format!("direction{:+}{:+}", link.x, link.y);
    let description = format!("a new peg at (0, 0) never links to {}", pair(link));
    Entry::new(name, description, |m| m.directions.0 ^= direction.bit())
}

fn pair(offset: Offset) -> String {
    format!("({}, {})", offset.x, offset.y)
}
