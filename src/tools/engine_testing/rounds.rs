//! Which games `stress` gives an engine in each round.

use super::games::{BoardSizes, EngineTestGames, GAMES_PER_ROUND};
use super::illegal_moves::{BrokenRule, IllegalEnding};
use super::protocol::game_line;
use crate::engine::rng::StableRng;
use crate::game::{Board, Move, OwnLinks, Player};

/// These keep the random numbers for sizes and for illegal moves apart from those of the games.
const SIZE_STREAMS: u64 = 1 << 62;
const ILLEGAL_MOVE_STREAMS: u64 = 1 << 63;

/// One line of an engine's input: a legal game, and perhaps an illegal move after it.
#[derive(Clone)]
pub struct Question {
    /// A whole board would take too much memory, since a file may have very many games.
    size: [u8; 2],
    own_links: OwnLinks,
    pub history: Vec<Move>,
    pub illegal_ending: Option<IllegalEnding>,
}

impl Question {
    pub fn new(board: &Board, illegal_ending: Option<IllegalEnding>) -> Self {
        let size = [board.width(), board.height()];
        Self {
            size,
            own_links: board.own_links(),
            history: board.history().collect(),
            illegal_ending,
        }
    }

    /// The position before any illegal move.
    pub fn board(&self) -> Board {
        self.replay().expect("the game was played before")
    }

    fn replay(&self) -> Option<Board> {
        let mut board = Board::new(self.size[0], self.size[1], self.own_links).ok()?;
        self.history.iter().try_for_each(|&played| board.play_move(played)).ok()?;
        Some(board)
    }

    pub fn only_size(&self) -> BoardSizes {
        BoardSizes::only(self.size[1], self.size[0])
    }

    /// Its columns and rows.
    pub fn size(&self) -> (u8, u8) {
        (self.size[1], self.size[0])
    }

    /// The same line as other rules take it, unless they make a legal move illegal or the reverse.
    pub fn under(&self, rules: EngineTestGames) -> Option<Self> {
        let mut other = Self { own_links: rules.own_links, ..self.clone() };
        if let (Some(Move::Swap(kind)), Some(other_kind)) = (other.history.get_mut(1), rules.swap) {
            *kind = other_kind;
        }
        let board = other.replay()?;
        let is_still_illegal =
            |ending: IllegalEnding| ending.rule.endings(&board).contains(&ending);
        self.illegal_ending.is_none_or(is_still_illegal).then_some(other)
    }

    /// The line has its line feed.
    pub fn line(&self) -> String {
        let legal_line = game_line(&self.board());
        match self.illegal_ending {
            Some(ending) => format!("{} {}\n", legal_line.trim_end(), ending.name().to_lowercase()),
            None => legal_line,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Rounds {
    pub games: EngineTestGames,
    pub has_illegal_moves: bool,
    /// Whether the engine may end a game once neither player can connect.
    pub allows_early_draws: bool,
}

pub fn nobody_can_connect(board: &Board) -> bool {
    !board.can_connect(Player::Black) && !board.can_connect(Player::White)
}

impl Rounds {
    /// The smallest boards come first, since a failure on one is easier to read.
    pub fn round(&self, round: u64) -> Vec<Question> {
        let indices = round * GAMES_PER_ROUND..(round + 1) * GAMES_PER_ROUND;
        let boards = indices.map(|index| self.games.game(index, Some(self.growth(index))));
        let mut questions = Vec::from_iter(boards.map(|board| self.legal_question(board)));
        if self.has_illegal_moves {
            let rng = &mut StableRng::new(self.games.seed, ILLEGAL_MOVE_STREAMS | round);
            let illegal = self.illegal_questions(&questions, rng);
            questions.extend(illegal);
        }
        questions.sort_by_key(|question| question.size[0]);
        questions
    }

    /// An engine that has called a draw takes no more moves, so the game is cut where it may.
    pub fn legal_question(&self, mut board: Board) -> Question {
        if self.allows_early_draws && nobody_can_connect(&board) {
            let mut earlier = board.clone();
            while earlier.undo().is_some() && nobody_can_connect(&earlier) {
                board.undo();
            }
        }
        Question::new(&board, None)
    }

    /// The games go through all the sizes again and again, each time in a new order, so that no size
    /// meets only one kind of game. The first two are on the largest board and the smallest.
    fn growth(&self, index: u64) -> u8 {
        let most = self.games.sizes.growth;
        let mut growths = Vec::from_iter(0..=most);
        let count = growths.len() as u64;
        let pass = index / count;
        StableRng::new(self.games.seed, SIZE_STREAMS | pass).shuffle(&mut growths);
        if pass == 0 {
            growths.sort_by_key(|&growth| growth != 0 && growth != most);
        }
        growths[(index % count) as usize]
    }

    /// For each rule, one of the `legal` games with a move that breaks it, if any has such a move.
    fn illegal_questions(&self, legal: &[Question], rng: &mut StableRng) -> Vec<Question> {
        let mut boards = Vec::from_iter(legal.iter().map(Question::board));
        let is_in_force =
            |&rule: &BrokenRule| rule != BrokenRule::SwapOutOfTurn || self.games.swap.is_some();
        let break_rule = |rule: BrokenRule| {
            rng.shuffle(&mut boards);
            let mut choices = boards.iter().map(|board| (board, rule.endings(board)));
            let (board, endings) = choices.find(|(_, endings)| !endings.is_empty())?;
            Some(Question::new(board, Some(rng.pick(&endings))))
        };
        BrokenRule::ALL.into_iter().filter(is_in_force).filter_map(break_rule).collect()
    }
}
