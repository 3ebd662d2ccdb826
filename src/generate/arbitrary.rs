//! The trait of the `arbitrary` crate, which most fuzzers in Rust use.

use crate::game::{Board, Game, OwnLinks, SwapKind};

/// A legal position on any board, under either rule, and perhaps after a mirroring swap. To choose
/// those yourself, use [`Board::from_bytes`].
impl<'a> arbitrary::Arbitrary<'a> for Board {
    fn arbitrary(data: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        Self::arbitrary_take_rest(arbitrary::Unstructured::new(data.arbitrary()?))
    }

    fn arbitrary_take_rest(mut data: arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        // Most boards are small, so that links crowd.
        let side = |byte: u8| if byte < 200 { 3 + byte % 10 } else { 9 + (byte - 200) };
        let [width, height, rule]: [u8; 3] = data.arbitrary()?;
        let rule = [OwnLinks::Block, OwnLinks::Cross][usize::from(rule % 2)];
        let start = Self::new(side(width), side(height), rule).expect("the sides are 3 to 64");
        Ok(Self::from_bytes(&start, Some(SwapKind::Mirror), data.take_rest()))
    }
}

/// Always a legal game, by [`Game::from_bytes`].
impl<'a> arbitrary::Arbitrary<'a> for Game {
    fn arbitrary(data: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        <&[u8]>::arbitrary(data).map(Self::from_bytes)
    }

    fn arbitrary_take_rest(data: arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Self::from_bytes(data.take_rest()))
    }
}
