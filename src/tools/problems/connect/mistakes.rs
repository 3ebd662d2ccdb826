//! The mistakes that Twixt solvers make. Most are one change to the right [`Method`].

use super::case::GameCase;
use super::mistaken_solver::{Method, MistakenSolver, Region, SolverCell};
use crate::game::crossing::CROSSERS;
use crate::game::{CONTEST_MOVES, CONTEST_SIZES, Direction, Directions, Hole, Offset};
use crate::tools::problems::mistake::{MAX_STEPS, Mistake, MistakeKind};

/// A name, a description, and the change that makes the mistake.
type MethodChange = (&'static str, &'static str, fn(&mut Method));

const WITHIN_A_GAME: [MethodChange; 19] = [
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

const ACROSS_GAMES: [MethodChange; 4] = [
    ("leftover-pegs", "pegs are left over from earlier datasets", |m| {
        m.leftover = Some(|old| SolverCell { peg: old.peg, ..SolverCell::default() })
    }),
    ("leftover-links", "links are left over from earlier datasets", |m| {
        m.leftover = Some(|old| SolverCell { links: old.links, ..SolverCell::default() })
    }),
    ("leftover-search-marks", "holes searched in earlier datasets stay marked", |m| {
        m.leftover =
            Some(|old| SolverCell { is_searched: old.is_searched, ..SolverCell::default() })
    }),
    ("leftover-win", "a win is left over from an earlier dataset", |m| {
        m.verdict = |_, found, previous| found || previous
    }),
];

const BESIDE_LINKS_AND_EDGES: [MethodChange; 8] = [
    ("parallel-links-block", "a link is blocked by a parallel one beside it", |m| {
        m.parallels_block = true
    }),
    ("nothing-blocks/late", "crossings are not checked, and an earlier win gives no", |m| {
        m.obstacles = |_, _| 0;
        m.needs_last_move = true;
    }),
    ("search-skips-y=1", "the search leaves out y = 1", |m| m.unsearched = |hole, _| hole.y == 1),
    ("search-skips-y=N-1", "the search leaves out y = N - 1", |m| {
        m.unsearched = |hole, n| hole.y == n - 1
    }),
    ("search-skips-(0,1)", "the search never starts from (0, 1)", |m| {
        m.unsearched = |hole, _| hole == Hole::new(0, 1)
    }),
    ("search-skips-(0,N-1)", "the search never starts from (0, N - 1)", |m| {
        m.unsearched = |hole, n| hole == Hole::new(0, n - 1)
    }),
    ("search-skips-(N,1)", "the search never ends at (N, 1)", |m| {
        m.unsearched = |hole, n| hole == Hole::new(n, 1)
    }),
    ("search-skips-(N,N-1)", "the search never ends at (N, N - 1)", |m| {
        m.unsearched = |hole, n| hole == Hole::new(n, n - 1)
    }),
];

const CAPACITIES: [MethodChange; 7] = [
    ("only-250-links-block", "crossings are tested against the first 250 links", |m| {
        m.max_blockers = 250
    }),
    ("only-300-links-block", "crossings are tested against the first 300 links", |m| {
        m.max_blockers = 300
    }),
    ("7-links-a-peg", "there is room for only 7 links at a peg", |m| m.max_links_a_peg = 7),
    ("queue-of-120", "the search has room for only 120 pegs", |m| {
        m.gives_up = |seen, _| seen >= 120
    }),
    ("120-sweeps", "the search goes only 120 links deep, as it may in 120 sweeps", |m| {
        m.gives_up = |_, distance| distance > 120
    }),
    ("wraps-by-x", "holes are at 21x + y, and a step past the edge is not noticed", |m| {
        m.addressing = in_flat_array
    }),
    ("wraps-by-y", "holes are at 21y + x, and a step past the edge is not noticed", |m| {
        m.addressing = |hole| in_flat_array(hole.transposed()).transposed()
    }),
];

/// A name, a description, and whether it misreads a dataset's text.
type LayoutSlip = (&'static str, &'static str, fn(&[u8]) -> bool);

const LAYOUT_SLIPS: [LayoutSlip; 3] = [
    ("line-of-1024-bytes", "there is room for a line of only 1,024 bytes", |text| {
        text.split(|&byte| byte == b'\n').any(|line| line.len() >= 1024)
    }),
    ("moves-on-one-line", "all the moves are expected on one line", |text| {
        move_lines(text).count() > 1
    }),
    (
        "several-pairs-a-line",
        "a line with one pair is taken for a header or the last line",
        |text| {
            move_lines(text).rev().skip(1).any(|line| line.split(|&byte| byte == b' ').count() == 2)
        },
    ),
];

fn move_lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let after_header = text.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    text[after_header..].trim_ascii_end().split(|&byte| byte == b'\n')
}

/// A step past the last y lands at the start of the next x, and one before the first at the end of
/// the x before.
fn in_flat_array(hole: Hole) -> Hole {
    const SIDE: u8 = *CONTEST_SIZES.end() + 1;
    let y = hole.y as i8;
    Hole::new(hole.x.wrapping_add_signed(y.div_euclid(SIDE as i8)), y.rem_euclid(SIDE as i8) as u8)
}

/// The lines that a bounds check loses when it is off by one.
const EDGES: [(&str, Region); 6] = [
    ("x=0", |hole, _| hole.x == 0),
    ("x=N", |hole, n| hole.x == n),
    ("y=0", |hole, _| hole.y == 0),
    ("y=N", |hole, n| hole.y == n),
    ("y=1", |hole, _| hole.y == 1),
    ("y=N-1", |hole, n| hole.y == n - 1),
];

struct MistakenMethod {
    name: String,
    description: String,
    kind: MistakeKind,
    method: Method,
}

impl MistakenMethod {
    fn new(name: String, description: String, change: impl Fn(&mut Method)) -> Self {
        let mut method = Method::default();
        change(&mut method);
        Self { name, description, kind: MistakeKind::Other, method }
    }

    fn of_row((name, description, change): MethodChange) -> Self {
        Self::new(name.to_owned(), description.to_owned(), change)
    }
}

pub fn catalogue() -> Vec<Mistake> {
    let mistake = |MistakenMethod { name, description, kind, method }| Mistake {
        kind,
        ..Mistake::new(&name, &description, MistakenSolver::new(method))
    };
    let methods =
        within_a_game().chain(ACROSS_GAMES.map(MistakenMethod::of_row)).chain(finer_slips());
    let description = "the search unmarks its pegs, and so tries every path";
    let of_layout = |(name, description, misreads)| Mistake::of_layout(name, description, misreads);
    methods
        .map(mistake)
        .chain([Mistake::slow("search-unmarks", description, steps_over_every_path)])
        .chain(CAPACITIES.map(MistakenMethod::of_row).map(mistake))
        .chain(LAYOUT_SLIPS.map(of_layout))
        .chain(BYTE_LIMITS.into_iter().flat_map(byte_limit_slips).map(mistake))
        .collect()
}

/// A counter that is kept in a byte, signed or not, has a special value or wraps at one of these.
pub const BYTE_LIMITS: [usize; 4] = [127, 128, 255, 256];

fn byte_limit_slips(limit: usize) -> impl Iterator<Item = MistakenMethod> {
    let of_link = |verb: &str, change: &dyn Fn(&mut Method)| {
        let description = format!("link {limit} in the order of play does not {verb}");
        MistakenMethod::new(format!("link-{limit}-does-not-{verb}"), description, change)
    };
    let of_move = CONTEST_MOVES.contains(&limit).then(|| {
        let description = format!("the peg of move {limit} is not placed");
        MistakenMethod::new(format!("move-{limit}-is-lost"), description, |m| {
            m.lost_move = Some(limit)
        })
    });
    let of_links = [
        of_link("block", &|m| m.unlisted_link = Some(limit)),
        of_link("join", &|m| m.unjoined_link = Some(limit)),
    ];
    of_links.into_iter().chain(of_move)
}

fn edge_slips((edge, region): (&str, Region)) -> [MistakenMethod; 2] {
    let line = edge.replace('=', " = ").replace('-', " - ");
    [
        MistakenMethod::new(
            format!("no-links-to-{edge}"),
            format!("a new peg never links to one at {line}"),
            |m| m.unlinked = region,
        ),
        MistakenMethod::new(
            format!("no-blocks-from-{edge}"),
            format!("a link with an end at {line} does not block"),
            |m| m.unseen = region,
        ),
    ]
}

/// A step is a look in one direction from one peg.
fn steps_over_every_path(GameCase { game, .. }: &GameCase) -> u64 {
    fn reaches_end(
        board: &crate::game::Board,
        path: &mut [bool],
        hole: Hole,
        steps: &mut u64,
    ) -> bool {
        *steps += 8;
        path[hole.cell()] = true;
        let is_over = hole.x == board.width() - 1
            || *steps > MAX_STEPS
            || board
                .links_at(hole)
                .map(|direction| hole.step(direction))
                .any(|next| !path[next.cell()] && reaches_end(board, path, next, steps));
        path[hole.cell()] = false;
        is_over
    }
    let Ok(board) = crate::game::Board::try_from(game) else { return 0 };
    let mut path = vec![false; Hole::new(game.size, game.size).cell() + 1];
    let mut steps = 0;
    let mut starts = (1..game.size).map(|y| Hole::new(0, y));
    starts.any(|start| reaches_end(&board, &mut path, start, &mut steps));
    steps
}

/// The solvers that get a crossing, a link or the search wrong, whatever the games before it.
pub fn single_game_solvers() -> Vec<MistakenSolver> {
    within_a_game().chain(finer_slips()).map(|entry| MistakenSolver::new(entry.method)).collect()
}

/// Mistakes that show only at an edge, or only if the last move is the one that they affect.
fn finer_slips() -> impl Iterator<Item = MistakenMethod> {
    let late = Directions::ALL.flat_map(missing_table_entries).map(|entry| MistakenMethod {
        name: entry.name + "/late",
        description: entry.description + ", and an earlier win gives no",
        method: Method { needs_last_move: true, ..entry.method },
        ..entry
    });
    late.chain(EDGES.into_iter().flat_map(edge_slips))
        .chain(BESIDE_LINKS_AND_EDGES.map(MistakenMethod::of_row))
}

fn within_a_game() -> impl Iterator<Item = MistakenMethod> {
    let table = Directions::ALL.flat_map(missing_table_entries);
    table
        .chain(Directions::ALL.map(missing_direction))
        .chain(WITHIN_A_GAME.map(MistakenMethod::of_row))
}

fn missing_table_entries(direction: Direction) -> impl Iterator<Item = MistakenMethod> {
    let link = direction.offset();
    CROSSERS[direction.index()].into_iter().enumerate().map(move |(index, crosser)| {
        let name = format!("table{:+}{:+}/{}", link.x, link.y, index + 1);
        let [link, start, end] = [link, crosser.start, crosser.end()].map(pair);
        let description =
            format!("from a new peg at (0, 0), {start}-{end} does not block the link to {link}");
        let entry =
            MistakenMethod::new(name, description, |m| m.table[direction.index()][index] = None);
        MistakenMethod { kind: MistakeKind::Table, ..entry }
    })
}

fn missing_direction(direction: Direction) -> MistakenMethod {
    let link = direction.offset();
    let name = format!("direction{:+}{:+}", link.x, link.y);
    let description = format!("a new peg at (0, 0) never links to {}", pair(link));
    MistakenMethod::new(name, description, |m| m.directions.0 ^= direction.bit())
}

fn pair(offset: Offset) -> String {
    format!("({}, {})", offset.x, offset.y)
}
