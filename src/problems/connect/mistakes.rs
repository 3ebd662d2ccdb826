//! The catalogue of mistakes that solvers make.

use crate::game::crossing::{CROSSERS, CROSSERS_PER_LINK};
use crate::game::{Direction, Directions, Offset};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// One entry of the crossing table is left out, for one direction from the new peg.
    TableEntry(Direction, usize),
    MissingDirection(Direction),
    OwnLinksDoNotBlock,
    OpponentsLinksDoNotBlock,
    NothingBlocks,
    RefusedLinksBlock,
    SharedPegBlocks,
    LinksBetweenColours,
    OneLinkPerMove,
    StopsAtBlockedLink,
    LinksInBoardOrder,
    BlacksLinksFirst,
    AxesExchanged,
    NearEndzoneOffByOne,
    FarEndzoneOffByOne,
    ForwardSearchOnly,
    FirstStartOnly,
    WinOnlyInEndzone,
    LastMoveIgnored,
    BoardTooSmall,
    MoveListTooShort,
    LeftoverPegs,
    LeftoverLinks,
    LeftoverSearchMarks,
    LeftoverWin,
}

use Mistake::*;

const NAMED: [(Mistake, &str, &str); 23] = [
    (OwnLinksDoNotBlock, "own-links-do-not-block", "a player's own links do not block"),
    (OpponentsLinksDoNotBlock, "opponent-links-do-not-block", "the opponent's links do not block"),
    (NothingBlocks, "nothing-blocks", "crossings are not checked"),
    (RefusedLinksBlock, "refused-links-block", "a link that was refused still blocks others"),
    (SharedPegBlocks, "shared-peg-blocks", "links that share a peg count as crossing"),
    (LinksBetweenColours, "links-between-colours", "pegs of different colours are linked"),
    (OneLinkPerMove, "one-link-per-move", "a new peg makes at most one link"),
    (StopsAtBlockedLink, "stops-at-blocked-link", "one blocked link stops a peg's other links"),
    (LinksInBoardOrder, "links-in-board-order", "links are made at the end, in board order"),
    (BlacksLinksFirst, "black-links-first", "all of Black's links are made before White's"),
    (AxesExchanged, "axes-exchanged", "x and y are exchanged"),
    (NearEndzoneOffByOne, "near-endzone-off-by-one", "x = 1 counts as an endzone"),
    (FarEndzoneOffByOne, "far-endzone-off-by-one", "x = N - 1 counts as an endzone"),
    (ForwardSearchOnly, "forward-search-only", "the path search never steps backwards"),
    (FirstStartOnly, "first-start-only", "the search starts from only one peg at x = 0"),
    (WinOnlyInEndzone, "win-only-in-endzone", "only a last peg in an endzone can win"),
    (LastMoveIgnored, "last-move-ignored", "the last move is not played"),
    (BoardTooSmall, "board-too-small", "the board has room for 20 holes a side, not 21"),
    (MoveListTooShort, "move-list-too-short", "there is room for only 248 moves"),
    (LeftoverPegs, "leftover-pegs", "pegs are left over from earlier datasets"),
    (LeftoverLinks, "leftover-links", "links are left over from earlier datasets"),
    (
        LeftoverSearchMarks,
        "leftover-search-marks",
        "holes searched in earlier datasets stay marked",
    ),
    (LeftoverWin, "leftover-win", "a win is left over from an earlier dataset"),
];

impl Mistake {
    pub fn catalogue() -> Vec<Self> {
        let entries = Directions::ALL.flat_map(|direction| {
            (0..CROSSERS_PER_LINK).map(move |entry| TableEntry(direction, entry))
        });
        entries
            .chain(Directions::ALL.map(MissingDirection))
            .chain(NAMED.map(|(mistake, ..)| mistake))
            .collect()
    }

    pub const fn is_table_entry(self) -> bool {
        matches!(self, TableEntry(..))
    }

    /// Whether its answer to a dataset depends on those before.
    pub const fn spans_datasets(self) -> bool {
        matches!(self, LeftoverPegs | LeftoverLinks | LeftoverSearchMarks | LeftoverWin)
    }

    /// A stable name for scripts.
    pub fn name(self) -> String {
        let compact = |offset: Offset| format!("{:+}{:+}", offset.x, offset.y);
        match self {
            TableEntry(direction, entry) => {
                format!("table{}/{}", compact(direction.offset()), entry + 1)
            }
            MissingDirection(direction) => format!("direction{}", compact(direction.offset())),
            _ => self.wording().0.to_owned(),
        }
    }

    pub fn description(self) -> String {
        let pair = |offset: Offset| format!("({}, {})", offset.x, offset.y);
        match self {
            TableEntry(direction, entry) => {
                let crosser = CROSSERS[direction.index()][entry];
                let (link, start, end) =
                    (pair(direction.offset()), pair(crosser.start), pair(crosser.end()));
                format!("from a new peg at (0, 0), {start}-{end} does not block the link to {link}")
            }
            MissingDirection(direction) => {
                format!("a new peg at (0, 0) never links to {}", pair(direction.offset()))
            }
            _ => self.wording().1.to_owned(),
        }
    }

    fn wording(self) -> (&'static str, &'static str) {
        NAMED
            .iter()
            .find(|row| row.0 == self)
            .map(|row| (row.1, row.2))
            .expect("every other mistake has a row")
    }
}
