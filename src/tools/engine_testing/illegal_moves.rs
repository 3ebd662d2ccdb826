//! The illegal moves that an engine must refuse.

use std::fmt;

use crate::game::{Board, Hole, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrokenRule {
    AfterWin,
    PastLastRow,
    PastLastColumn,
    Corner,
    OpponentsBorder,
    OnOwnPeg,
    OnOpponentsPeg,
    SwapOutOfTurn,
}

/// A move that breaks one rule, and no other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct IllegalEnding {
    pub rule: BrokenRule,
    /// The swap has none.
    pub hole: Option<Hole>,
}

impl BrokenRule {
    pub const ALL: [Self; 8] = [
        Self::AfterWin,
        Self::PastLastRow,
        Self::PastLastColumn,
        Self::Corner,
        Self::OpponentsBorder,
        Self::OnOwnPeg,
        Self::OnOpponentsPeg,
        Self::SwapOutOfTurn,
    ];

    /// Every move that breaks just this rule, on `board`.
    pub fn endings(self, board: &Board) -> Vec<IllegalEnding> {
        let is_in_time = match self {
            Self::AfterWin => board.winner().is_some(),
            _ => board.outcome() == Outcome::Open,
        };
        if !is_in_time {
            return Vec::new();
        }
        let mover = board.to_move();
        let holes_where = |is_wanted: &dyn Fn(Hole) -> bool| {
            Vec::from_iter(board.holes().filter(|&hole| is_wanted(hole)))
        };
        let is_own = |hole| board.is_playable(hole, mover);
        let is_opponents = |hole| board.is_playable(hole, mover.opponent());
        let [rows, columns] = [board.width(), board.height()];
        let holes = match self {
            Self::AfterWin => holes_where(&|hole| is_own(hole) && board.peg(hole).is_none()),
            Self::PastLastRow => (1..columns - 1).map(|y| Hole::new(rows, y)).collect(),
            Self::PastLastColumn => (1..rows - 1).map(|x| Hole::new(x, columns)).collect(),
            Self::Corner => holes_where(&|hole| !is_own(hole) && !is_opponents(hole)),
            Self::OpponentsBorder => holes_where(&|hole| {
                !is_own(hole) && is_opponents(hole) && board.peg(hole).is_none()
            }),
            Self::OnOwnPeg => holes_where(&|hole| board.peg(hole) == Some(mover)),
            Self::OnOpponentsPeg => {
                holes_where(&|hole| is_own(hole) && board.peg(hole) == Some(mover.opponent()))
            }
            Self::SwapOutOfTurn if board.moves().len() == 1 && !board.is_swapped() => Vec::new(),
            Self::SwapOutOfTurn => return vec![IllegalEnding { rule: self, hole: None }],
        };
        holes.into_iter().map(|hole| IllegalEnding { rule: self, hole: Some(hole) }).collect()
    }
}

impl IllegalEnding {
    pub fn name(self) -> String {
        self.hole.map_or("swap".into(), Hole::name)
    }

    /// The moves to try in its place on another board: itself if it still breaks its rule there.
    pub fn moved_to(self, board: &Board) -> Vec<Self> {
        let endings = self.rule.endings(board);
        if endings.contains(&self) {
            return vec![self];
        }
        let mut outermost =
            Vec::from_iter(endings.first().into_iter().chain(endings.last()).copied());
        outermost.dedup();
        outermost
    }
}

/// Why the move is illegal, as a clause.
impl fmt::Display for BrokenRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AfterWin => "the game is over",
            Self::PastLastRow | Self::PastLastColumn => "it is off the board",
            Self::Corner => "it is in a corner",
            Self::OpponentsBorder => "it is in the other player's border",
            Self::OnOwnPeg | Self::OnOpponentsPeg => "it is taken",
            Self::SwapOutOfTurn => "a swap is legal only as move 2",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::reference::Reference;
    use crate::game::{IllegalMove, OwnLinks};

    #[test]
    fn the_reference_refuses_each_ending_for_its_own_rule() {
        let mut board = Board::new(5, 6, OwnLinks::Block).unwrap();
        let mut reference = Reference::new(5, 6, OwnLinks::Block);
        let mut rules_met = Vec::new();
        for hole in [(0, 2), (1, 0), (2, 3), (2, 0), (4, 2)].map(Hole::from) {
            board.play(hole).and(reference.play(hole)).unwrap();
            for ending in BrokenRule::ALL.iter().flat_map(|rule| rule.endings(&board)) {
                let refusal = match ending.hole {
                    Some(hole) => reference.play(hole),
                    None => board.clone().swap(),
                };
                let rules: &[BrokenRule] = match refusal.unwrap_err() {
                    IllegalMove::GameOver { .. } => &[BrokenRule::AfterWin],
                    IllegalMove::OffBoard => &[BrokenRule::PastLastRow, BrokenRule::PastLastColumn],
                    IllegalMove::Corner => &[BrokenRule::Corner],
                    IllegalMove::OpponentsEndzone => &[BrokenRule::OpponentsBorder],
                    IllegalMove::Occupied { .. } => {
                        &[BrokenRule::OnOwnPeg, BrokenRule::OnOpponentsPeg]
                    }
                    IllegalMove::SwapOutOfTurn => &[BrokenRule::SwapOutOfTurn],
                };
                assert!(rules.contains(&ending.rule), "{}", ending.name());
                rules_met.push(ending.rule);
            }
        }
        assert!(BrokenRule::ALL.iter().all(|rule| rules_met.contains(rule)));
    }
}
