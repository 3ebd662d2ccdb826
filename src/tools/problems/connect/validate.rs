//! The contest's exact limits and layout for a suite of games.

use crate::common::diagnostic::Label;
use crate::game::{Board, CONTEST_DATASETS, CONTEST_MOVES, CONTEST_SIZES, Hole, IllegalGame};
use crate::problems::connect::framer::DATASET;
use crate::problems::connect::reader::describe_fault;
use crate::tools::problems::validate::{Gap, StrictReader};

pub fn suite(file: &mut StrictReader<'_>) -> Option<()> {
    let mut board = Board::smallest();
    for dataset in 1.. {
        file.label = Some(Label::Case(DATASET, dataset));
        let (size, size_at) = file.number(Gap::LineEnd, "N or the final `0 0`")?;
        let (moves, moves_at) = file.number(Gap::Space, "M")?;
        if (size, moves) == (0, 0) {
            if dataset == 1 {
                file.complain("dataset-count", size_at, "there must be at least one dataset");
            }
            break;
        }
        if dataset == CONTEST_DATASETS as u64 + 1 {
            file.complain(
                "dataset-count",
                size_at.clone(),
                &format!("there may be at most {CONTEST_DATASETS} datasets"),
            );
        }
        let legal_size = u8::try_from(size).ok().filter(|size| CONTEST_SIZES.contains(size));
        if legal_size.is_none() {
            let message = format!(
                "N = {size}, but N must be from {} to {}",
                CONTEST_SIZES.start(),
                CONTEST_SIZES.end()
            );
            file.complain("board-size", size_at, &message);
        }
        if moves % 2 == 0
            || !usize::try_from(moves).is_ok_and(|moves| CONTEST_MOVES.contains(&moves))
        {
            let message = format!(
                "M = {moves}, but M must be odd and from {} to {}",
                CONTEST_MOVES.start(),
                CONTEST_MOVES.end()
            );
            file.complain("move-count", moves_at, &message);
        }
        legal_size.inspect(|&size| board.restart_contest(size));
        read_moves(file, legal_size.map(|_| &mut board), dataset, moves)?;
    }
    Some(())
}

/// Without a board, or after an illegal move, only the layout is checked.
fn read_moves(
    file: &mut StrictReader<'_>,
    mut board: Option<&mut Board>,
    dataset: u64,
    moves: u64,
) -> Option<()> {
    for number in 1..=moves {
        file.label = Some(Label::Move(DATASET, dataset, number as usize));
        let (x, x_at) = file.number(if number == 1 { Gap::LineEnd } else { Gap::Either }, "x")?;
        let (y, y_at) = file.number(Gap::Space, "y")?;
        let hole = Hole::new(x.try_into().unwrap_or(u8::MAX), y.try_into().unwrap_or(u8::MAX));
        if let Some(playing) = &mut board
            && let Err(cause) = playing.play(hole)
        {
            let fault = IllegalGame::Move { number: number as usize, hole, cause };
            let written = [x, y].map(|value| value.to_string());
            let message = describe_fault(playing.width() - 1, fault, written);
            file.complain("illegal-move", x_at.start..y_at.end, &message);
            board = None;
        }
    }
    Some(())
}
