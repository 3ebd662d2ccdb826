//! What prints also parses, and what counts also adds.

use proptest::prelude::*;
use twixt_judge::{Board, Judge, OwnLinks, Shape, SwapKind, Tally};

proptest! {
    #[test]
    fn any_board_parses_back_with_its_history(
        (width, height) in (3..=64u8, 3..=64u8),
        own_links in prop::sample::select(&[OwnLinks::Block, OwnLinks::Cross][..]),
        swap in prop::sample::select(&[None, Some(SwapKind::Mirror), Some(SwapKind::Rotate)][..]),
        bytes in prop::collection::vec(any::<u8>(), 0..3000),
    ) {
        let board = Board::from_bytes(&Board::new(width, height, own_links).unwrap(), swap, &bytes);
        let parsed: Board = board.to_string().parse().unwrap();
        prop_assert!(parsed == board && parsed.history().eq(board.history()));
        prop_assert_eq!(format!("{board:?}"), format!("Board({:?})", board.to_string()));
    }
}

#[test]
fn a_bad_line_names_the_word_at_fault() {
    for (line, message) in [
        ("", "the size, ``: it must be such as 24x24"),
        ("5x300", "the size, `5x300`: a board has 3 to 64"),
        ("5x5 cross c1 \x1bc", "move 2, `\\u{1b}c`: a move is"),
        ("5x5 c1 swap c3 c3", "move 4, `c3`: "),
    ] {
        let error = line.parse::<Board>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn shapes_parse_back_and_tallies_add() {
    assert!(Shape::ALL.iter().all(|shape| shape.to_string().parse() == Ok(*shape)));
    assert!("near".parse::<Shape>().unwrap_err().to_string().contains("near-miss"));
    let start = Board::new(5, 5, OwnLinks::Block).unwrap();
    let [one, other] = [1, 2].map(|seed| Judge::new().playouts(&start, 300, seed));
    let mut total = one;
    total += other;
    assert!(total == one + other && total == [one, other].into_iter().sum::<Tally>());
    let sums = [one.black + other.black, one.white + other.white, one.drawn + other.drawn];
    assert_eq!([total.black, total.white, total.drawn], sums);
}
