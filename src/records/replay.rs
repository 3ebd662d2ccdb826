//! Plays a record out on a [`Board`].

use super::notation::{Square, quoted};
use super::{Action, Fault, Format, ParsedGame, Record, move_list, sgf, t1j};
use crate::draw::{Scene, rules_of};
use crate::engine::{Engine, EngineRunner};
use crate::game::{Board, Game, Hole, IllegalMove, OwnLinks, Player};
use crate::input::diagnostic::Diagnostic;
use crate::input::place::Excerpt;
use crate::simd::SimdLevel;

const USUAL_SIDE: u8 = 24;

/// For whatever a record does not say itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// By default `Cross` for Little Golem and `Block` elsewhere.
    pub own_links: Option<OwnLinks>,
    /// Columns and rows.
    pub size: Option<[u8; 2]>,
}

/// The first player is [`Player::Black`] throughout, swap or no swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Connected { winner: Player },
    Resigned { winner: Player },
    Forfeited { winner: Player },
    Drawn,
    Unfinished,
    Invalid,
}

impl Outcome {
    pub const NAMES: [&str; 6] =
        ["connected", "resigned", "forfeited", "drawn", "unfinished", "invalid"];

    /// An index into [`Self::NAMES`].
    pub const fn kind(self) -> usize {
        match self {
            Self::Connected { .. } => 0,
            Self::Resigned { .. } => 1,
            Self::Forfeited { .. } => 2,
            Self::Drawn => 3,
            Self::Unfinished => 4,
            Self::Invalid => 5,
        }
    }

    pub const fn name(self) -> &'static str {
        Self::NAMES[self.kind()]
    }

    pub fn winner(self) -> Option<&'static str> {
        match self {
            Self::Connected { winner } | Self::Resigned { winner } | Self::Forfeited { winner } => {
                Some(ordinal(winner))
            }
            _ => None,
        }
    }
}

pub const fn ordinal(player: Player) -> &'static str {
    match player {
        Player::Black => "first",
        Player::White => "second",
    }
}

/// A game as far as it was valid.
#[derive(Clone, Debug)]
pub struct Replayed {
    pub outcome: Outcome,
    /// Pegs placed, and the swap.
    pub moves: usize,
    pub links: usize,
    /// Columns and rows.
    pub size: [u8; 2],
    pub own_links: OwnLinks,
    pub is_swapped: bool,
    /// Whether the first player joins left to right, which makes a column the board's x.
    pub first_joins_sides: bool,
    pub error: Option<Box<Diagnostic>>,
}

impl Replayed {
    fn hole(&self, square: Square) -> Hole {
        square.hole(self.first_joins_sides)
    }

    /// The picture of the board that this game's replay left. `name` must be safe to print.
    pub fn scene(&self, board: Board, name: &str) -> Scene {
        let title = format!(
            "{name}: {}x{}, {}, after move {}",
            self.size[0],
            self.size[1],
            rules_of(&board),
            self.moves
        );
        let cause =
            self.error.as_ref().map_or_else(|| describe_end(self), |error| error.message.clone());
        Scene::new(
            board,
            Some(self.first_joins_sides),
            title,
            format!("{}: {cause}.", self.outcome.name()),
        )
    }
}

/// Working memory, reused from game to game.
pub struct Replayer {
    rules: Rules,
    board: Board,
    parsed_game: ParsedGame,
}

impl Replayer {
    pub fn new(rules: Rules) -> Self {
        Self { rules, board: Board::smallest(), parsed_game: ParsedGame::default() }
    }

    /// The position that the latest replay reached.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Replays a record, or only its first `most_moves`.
    pub fn replay(&mut self, record: Record<'_>, most_moves: Option<usize>) -> Replayed {
        let parsed_game = &mut self.parsed_game;
        parsed_game.actions.clear();
        (parsed_game.size, parsed_game.first_joins_sides) = Default::default();
        let mut parsed = match record.format {
            Format::LittleGolem => sgf::parse(record.text, parsed_game),
            Format::T1j => t1j::parse(record.text, parsed_game),
            Format::MoveList => move_list::parse(record.text, 0, parsed_game),
        };
        if let Some(most) = most_moves.filter(|&most| most <= parsed_game.actions.len()) {
            parsed_game.actions.truncate(most);
            parsed = Ok(());
        }

        let usual_rule =
            if record.format == Format::LittleGolem { OwnLinks::Cross } else { OwnLinks::Block };
        let fallback = self.rules.size.unwrap_or([USUAL_SIDE; 2]);
        let mut game = Replayed {
            outcome: Outcome::Unfinished,
            moves: 0,
            links: 0,
            size: [0, 1].map(|axis| parsed_game.size[axis].unwrap_or(fallback[axis])),
            own_links: self.rules.own_links.unwrap_or(usual_rule),
            is_swapped: false,
            first_joins_sides: parsed_game.first_joins_sides,
            error: None,
        };
        // An illegal move comes before whatever stopped the parser.
        if let Err((marked, cause)) = self.play(record.text, &mut game).and(parsed) {
            let excerpt = Excerpt::find(record.text, marked).counted_from(record.origin);
            game.error = Some(Box::new(Diagnostic::error(cause).at(excerpt)));
            game.outcome = Outcome::Invalid;
        }
        game.links = self.board.link_count();
        game
    }

    /// The result for a game whose text could not be had.
    pub fn unreadable(&mut self, error: Diagnostic) -> Replayed {
        let empty = Record { format: Format::MoveList, text: b"", origin: Default::default() };
        Replayed {
            outcome: Outcome::Invalid,
            error: Some(Box::new(error)),
            ..self.replay(empty, None)
        }
    }

    fn play(&mut self, text: &[u8], game: &mut Replayed) -> Result<(), Fault> {
        let Self { board, parsed_game, .. } = self;
        let [columns, rows] = game.size;
        let Hole { x: width, y: height } = game.hole(Square { column: columns, row: rows });
        board.restart(width, height, game.own_links).map_err(|error| (0..0, error.to_string()))?;

        let mut is_signed_off = false;
        for (action, marked) in &parsed_game.actions {
            let number = game.moves + 1;
            let refuse = |cause: String| {
                (
                    marked.clone(),
                    format!("move {number}, `{}`, {cause}", quoted(&text[marked.clone()])),
                )
            };
            let is_last_word = matches!(action, Action::Resign | Action::Forfeit | Action::Draw);
            let was_signed_off = std::mem::replace(&mut is_signed_off, is_last_word);
            if game.outcome != Outcome::Unfinished {
                // A record may go on to say what the board has already decided.
                let agrees = (*action == Action::Draw) == (game.outcome == Outcome::Drawn);
                if is_last_word && agrees && !was_signed_off {
                    continue;
                }
                return Err(refuse(format!(
                    "comes after the end of the game: {}",
                    describe_end(game)
                )));
            }
            let winner = board.to_move().opponent();
            let hole = match *action {
                Action::Peg(square) => game.hole(square),
                Action::Swap => {
                    board.swap().map_err(|cause| refuse(format!("is illegal: {cause}")))?;
                    (game.is_swapped, game.moves) = (true, number);
                    continue;
                }
                Action::Resign | Action::Forfeit | Action::Draw => {
                    game.outcome = match action {
                        Action::Resign => Outcome::Resigned { winner },
                        Action::Forfeit => Outcome::Forfeited { winner },
                        _ => Outcome::Drawn,
                    };
                    continue;
                }
            };
            board.play(hole).map_err(|cause| {
                refuse(format!("is illegal: {}", counting_the_swap(cause, game)))
            })?;
            game.moves = number;
            if let Some(winner) = board.winner() {
                game.outcome = Outcome::Connected { winner };
            } else if board.outcome() != crate::Outcome::Open {
                game.outcome = Outcome::Drawn;
            }
        }
        Ok(())
    }

    /// The game just replayed as a contest dataset with the same result, or why there is none.
    pub fn to_contest(&self, game: &Replayed) -> Result<Game, &'static str> {
        let size = self.board.width() - 1;
        // After a swap the second player has the first peg, and so takes Black's part.
        let moves = self
            .board
            .moves()
            .iter()
            .map(|&hole| if game.is_swapped { hole.transposed() } else { hole });
        let is_same_if_blocked = || {
            let mut runner = EngineRunner::new(Engine::Bitboard, SimdLevel::default());
            runner.judge_one(size, moves.clone()) == Ok(self.board.winner().is_some())
        };
        match game {
            Replayed { outcome: Outcome::Invalid, .. } => Err("it is invalid"),
            Replayed { size: [columns, rows], .. } if columns != rows => {
                Err("its board is not square")
            }
            Replayed { size: [3, _], .. } => Err("its board is too small"),
            Replayed { moves: 0, .. } => Err("it has no moves"),
            Replayed { own_links: OwnLinks::Cross, .. } if !is_same_if_blocked() => {
                Err("its result depends on own links crossing, which the contest does not allow")
            }
            _ => Ok(Game::new(size, moves)),
        }
    }
}

/// How a valid game stands, as a clause.
pub fn describe_end(game: &Replayed) -> String {
    match game.outcome {
        Outcome::Connected { winner } => {
            format!("the {} player connected at move {}", ordinal(winner), game.moves)
        }
        Outcome::Resigned { winner } | Outcome::Forfeited { winner } => {
            format!(
                "the {} player {}, so the {} won",
                ordinal(winner.opponent()),
                game.outcome.name(),
                ordinal(winner)
            )
        }
        Outcome::Drawn => format!("it was drawn after move {}", game.moves),
        Outcome::Unfinished | Outcome::Invalid => {
            format!("nobody has won after move {}", game.moves)
        }
    }
}

/// The board counts pegs, and a record counts the swap too.
fn counting_the_swap(cause: IllegalMove, game: &Replayed) -> IllegalMove {
    match cause {
        IllegalMove::Occupied { taken_at } if game.is_swapped => {
            IllegalMove::Occupied { taken_at: taken_at + 1 }
        }
        _ => cause,
    }
}
