use std::fmt;

use super::reason::why_not_connected;
use crate::game::{
    BlockedLink, Board, Game, Hole, Link, Outcome, OwnLinks, Player, SIZES, Square, column_name,
};

/// A position and everything that is said about it, whatever it is drawn on.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(super) board: Board,
    /// Where holes go by their names, as in a record: whether the first player joins the sides.
    naming: Option<bool>,
    /// A record has a first and a second player, and counts the swap as a move.
    is_record: bool,
    pub(super) title: String,
    pub(super) verdict: String,
    pub(super) path: Vec<Hole>,
    pub(super) blocked: Vec<BlockedLink>,
    /// The refused links but for which the last move would have won.
    pub(super) deciding: Vec<BlockedLink>,
}

/// The rules that a board is played under, for a title.
pub fn rules_of(board: &Board) -> String {
    let rule = if board.own_links() == OwnLinks::Block {
        "own links block"
    } else {
        "own links may cross"
    };
    format!("{rule}{}", if board.is_swapped() { ", swapped" } else { "" })
}

/// A sentence on how the game stands, given what its players are called.
fn standing(board: &Board, players: [&str; 2]) -> String {
    let to_move = players[board.to_move() as usize];
    match board.outcome() {
        Outcome::Open => format!("{to_move} is to move."),
        Outcome::Won { winner, .. } => format!("{} has won.", players[winner as usize]),
        Outcome::Drawn { .. } => format!("{to_move} has no legal hole, so it is drawn."),
    }
}

impl Scene {
    /// The title and the verdict must be safe to print.
    pub fn new(
        board: Board,
        blocked: Vec<BlockedLink>,
        record: Option<bool>,
        title: String,
        verdict: String,
    ) -> Self {
        let path = board.winning_path().unwrap_or_default();
        let is_record = record.is_some();
        Self {
            board,
            naming: record,
            is_record,
            title,
            verdict,
            path,
            blocked,
            deciding: Vec::new(),
        }
    }

    /// A position as the engine protocol has it, with hole names and a first and a second player.
    #[cfg(unix)]
    pub fn of_adapter_game(board: &Board) -> Self {
        let verdict = standing(board, ["The first player", "The second player"]);
        Self { is_record: true, verdict, ..Self::of_board(board, true) }
    }

    pub fn of_board(board: &Board, has_hole_names: bool) -> Self {
        let verdict = standing(board, ["Black", "White"]);
        let (across, down) = match has_hole_names {
            true => (board.height(), board.width()),
            false => (board.width(), board.height()),
        };
        let title = format!("{across}x{down}, {}", rules_of(board));
        let scene = Self::new(board.clone(), board.blocked_links(), None, title, verdict);
        Self { naming: has_hole_names.then_some(false), ..scene }
    }

    /// A dataset, up to its first illegal move if it has one. `name` must be safe to print.
    pub fn of_game(game: &Game, name: &str) -> Self {
        let mut board = Board::smallest();
        board.restart_contest(game.size.clamp(*SIZES.start(), *SIZES.end()));
        if !SIZES.contains(&game.size) {
            return Self::new(
                board,
                Vec::new(),
                None,
                name.into(),
                format!("invalid: {}.", crate::game::IllegalGame::Size(game.size)),
            );
        }
        let refusal = game.moves.iter().find_map(|&hole| board.play(hole).err());
        let played = board.moves().len();
        let mover = board.to_move().opponent();
        let blocked = board.blocked_links();
        let mut scene = Self::new(
            board,
            blocked,
            None,
            format!("{name}: N = {}, after move {played}", game.size),
            String::new(),
        );
        scene.verdict = match (refusal, scene.board.moves().last()) {
            (Some(cause), _) => {
                format!("invalid: move {} cannot be played, because {cause}.", played + 1)
            }
            (None, Some(last)) if !scene.path.is_empty() => {
                format!(
                    "yes: move {played} at {last} completes a chain between {mover}'s endzones."
                )
            }
            _ => {
                let (reason, deciding) =
                    why_not_connected(&scene.board, &scene.blocked, mover, scene.refusals());
                scene.deciding = deciding;
                format!("no: {reason}.")
            }
        };
        scene
    }

    /// Columns and rows.
    pub(super) fn extent(&self) -> (usize, usize) {
        let Square { column, row } = Square::of(
            Hole::new(self.board.width(), self.board.height()),
            self.naming.unwrap_or(true),
        );
        (column.into(), row.into())
    }

    /// The column and row of a hole, from the top left. The contest's y runs upwards.
    pub(super) fn place(&self, hole: Hole) -> (usize, usize) {
        match self.naming.map(|joins_sides| Square::of(hole, joins_sides)) {
            Some(square) => (square.column.into(), square.row.into()),
            None => (hole.x.into(), (self.board.height() - 1 - hole.y).into()),
        }
    }

    pub(super) fn column_label(&self, column: usize) -> String {
        if self.naming.is_some() { column_name(column as u8) } else { column.to_string() }
    }

    pub(super) fn row_label(&self, row: usize) -> String {
        if self.naming.is_some() { row + 1 } else { self.extent().1 - 1 - row }.to_string()
    }

    pub(super) fn hole_name(&self, hole: Hole) -> String {
        self.naming.map_or_else(
            || hole.to_string(),
            |joins_sides| Square::of(hole, joins_sides).to_string(),
        )
    }

    pub(super) fn player_name(&self, player: Player) -> &'static str {
        let names =
            if self.is_record { ["First player", "Second player"] } else { ["Black", "White"] };
        names[player as usize]
    }

    /// The edges of the picture that a player joins.
    pub(super) fn goal(&self, player: Player) -> &'static str {
        let black_joins_sides = self.naming.unwrap_or(true);
        if black_joins_sides == (player == Player::Black) {
            "left to right"
        } else {
            "top to bottom"
        }
    }

    /// Whose endzone an empty hole is in. The corners are nobody's, and have no hole.
    pub(super) fn empty_holes(&self) -> impl Iterator<Item = (Hole, Option<Player>)> {
        self.board.holes().filter(|&hole| self.board.peg(hole).is_none()).filter_map(|hole| {
            let mut owners = [Player::Black, Player::White]
                .into_iter()
                .filter(|&owner| self.board.endzones_at(hole, owner) != 0);
            let owner = owners.next();
            owners.next().is_none().then_some((hole, owner))
        })
    }

    /// Each peg with its owner and move number. A swapped peg is move 1, as in
    /// [`Board::moves`], but a record gives the swap a number of its own and so makes it move 2.
    pub(super) fn pegs(&self) -> impl Iterator<Item = (Hole, Player, usize)> {
        let first = 1 + usize::from(self.board.is_swapped() && self.is_record);
        self.board
            .moves()
            .iter()
            .zip(first..)
            .map(|(&hole, number)| (hole, self.owner(hole), number))
    }

    pub(super) fn owner(&self, peg: Hole) -> Player {
        self.board.peg(peg).expect("a move or the end of a link has a peg")
    }

    pub(super) fn path_links(&self) -> impl Iterator<Item = Link> {
        self.path.windows(2).map(|ends| Link::between(ends[0], ends[1]))
    }

    /// The links with which the last move completed the path, or the refused ones that broke it.
    pub(super) fn deciding_links(&self) -> Vec<Link> {
        let last = self.board.moves().last();
        let made = self.path_links().filter(|link| link.ends().iter().any(|end| Some(end) == last));
        made.chain(self.deciding.iter().map(|blocked| blocked.link)).collect()
    }

    /// Gives the sentence for any refused link.
    pub(super) fn refusals(&self) -> impl Fn(BlockedLink) -> String {
        let (made_at, swaps) =
            (self.board.link_times(), u16::from(self.board.is_swapped() && self.is_record));
        move |BlockedLink { link, by, .. }| {
            let [made, blocker_made] = [link, by].map(|link| made_at(link) + swaps);
            let [link, by] = [link, by].map(|link| LinkName(self, link));
            format!("{link} (move {made}) is blocked by {by} (move {blocker_made})")
        }
    }
}

/// A link as a scene names it.
struct LinkName<'a>(&'a Scene, Link);

impl fmt::Display for LinkName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(joins_sides) = self.0.naming else { return self.1.fmt(f) };
        let [one, other] = self.1.ends().map(|end| Square::of(end, joins_sides));
        write!(f, "{one}-{other}")
    }
}
