use super::Hole;

/// Where a swap puts the first peg.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwapKind {
    /// In its mirror image in the main diagonal, as the usual rules have it.
    #[default]
    Mirror,
    /// A quarter turn round the board, as OpenSpiel has it.
    Rotate,
}

impl SwapKind {
    /// Where a peg in `first` goes, on a board with `width` holes along x.
    pub(crate) const fn destination(self, first: Hole, width: u8) -> Hole {
        match self {
            Self::Mirror => first.transposed(),
            Self::Rotate => Hole::new(first.y, width - 1 - first.x),
        }
    }
}
