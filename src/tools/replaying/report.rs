//! A replayed game as the command reports it: in words, as a picture, or as a contest dataset.

use crate::draw::{Scene, rules_of};
use crate::game::{Game, Hole, OwnLinks, Player};
use crate::records::board::RecordBoard;
use crate::records::replay::Replayer;
use crate::records::result::{RecordResult, Replayed};

impl Replayed {
    /// Who is shut out, if the game is unfinished and anyone is. `board` is the one that it left.
    pub fn prospects(&self, board: &RecordBoard) -> Option<&'static str> {
        match self.has_result(RecordResult::Unfinished).then(|| board.can_connect())? {
            [true, true] => None,
            [false, true] => Some("the first player can no longer connect"),
            [true, false] => Some("the second player can no longer connect"),
            [false, false] => Some("neither player can connect any more"),
        }
    }

    /// The picture of the board that this game left. `name` must be safe to print.
    pub fn scene(&self, board: &RecordBoard, name: &str) -> Scene {
        let title = format!(
            "{name}: {}x{}, {}, after move {}",
            self.size[0],
            self.size[1],
            rules_of(board.position()),
            self.moves
        );
        let cause =
            self.error.as_ref().map_or_else(|| self.describe_end(), |error| error.message.clone());
        let prospects =
            self.prospects(board).map(|prospects| format!(", and {prospects}")).unwrap_or_default();
        let refused = match board {
            RecordBoard::Plain(board) => board.blocked_links(),
            RecordBoard::Edited(_) => Vec::new(),
        };
        let verdict = format!("{}: {cause}{prospects}.", self.result_name());
        Scene::new(board.position().clone(), refused, Some(self.first_joins_sides), title, verdict)
    }
}

impl Replayer {
    /// The game just replayed as a contest dataset with the same result, or why there is none.
    pub fn to_contest(&self, game: &Replayed) -> Result<Game, &'static str> {
        // After a swap the second player has the first peg, and so takes Black's part.
        let board = self.board().position();
        let moves = board
            .moves()
            .iter()
            .map(|&hole| if board.is_swapped() { hole.transposed() } else { hole });
        let dataset = Game::new(board.width() - 1, moves);
        let differs = || dataset.answer() != Some(board.winner().is_some());
        match game {
            Replayed { error: Some(_), .. } => Err("it is invalid"),
            Replayed { size: [columns, rows], .. } if columns != rows => {
                Err("its board is not square")
            }
            Replayed { size: [3, _], .. } => Err("its board is too small"),
            Replayed { moves: 0, .. } => Err("it has no moves"),
            _ if matches!(self.board(), RecordBoard::Edited(_)) && differs() => {
                Err("its result depends on link edits, which the contest does not allow")
            }
            Replayed { own_links: OwnLinks::Cross, .. } if differs() => {
                Err("its result depends on own links crossing, which the contest does not allow")
            }
            _ => Ok(dataset),
        }
    }
}

impl RecordBoard {
    /// For each player, whether they have connected or still could. Once a game has had a link
    /// edit, more are allowed for.
    pub fn can_connect(&self) -> [bool; 2] {
        [Player::Black, Player::White].map(|player| match self {
            Self::Plain(board) => board.can_connect(player),
            Self::Edited(edited) => edited.can_connect(player),
        })
    }

    pub fn link_count(&self) -> usize {
        let board = self.position();
        // Counting the bits of a word costs no more than those of a byte.
        let word = |pegs: &[Hole]| {
            pegs.iter().fold(0u64, |word, &hole| word << 8 | u64::from(board.links_at(hole).0))
        };
        board.moves().chunks(8).map(|pegs| word(pegs).count_ones() as usize).sum::<usize>() / 2
    }
}
