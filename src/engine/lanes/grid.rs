//! Per-hole storage. A margin means that no stage tests for the edge of the board, and a constant
//! row length that a neighbour is a constant displacement away.

use crate::game::{MAX_SIDE, Offset};

/// How far from a hole any stage looks.
pub const MARGIN: usize = 3;
pub const SIDE: usize = MAX_SIDE as usize;

/// The holes with one x.
type Row<T> = [T; SIDE + 2 * MARGIN];

/// The remainder tells the compiler that no bounds check is needed.
#[inline(always)]
fn beside<T>(row: &Row<T>, y: usize, offset: Offset) -> &T {
    &row[y % SIDE..][MARGIN.wrapping_add_signed(offset.y.into())]
}

/// A square of values.
pub struct Grid<T> {
    rows: Vec<Row<T>>,
    side: usize,
    blank: T,
}

impl<T: Copy> Grid<T> {
    pub fn new(blank: T) -> Self {
        Self { rows: Vec::new(), side: 0, blank }
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// Afterwards every value, the margin's too, is arbitrary.
    pub fn resize(&mut self, side: usize) {
        self.side = side;
        if self.rows.len() < side + 2 * MARGIN {
            self.rows.resize(side + 2 * MARGIN, [self.blank; _]);
        }
    }

    /// Afterwards the margin is blank, and the rest arbitrary. No stage writes to a margin, so it
    /// stays blank until the side changes.
    pub fn resize_with_blank_margin(&mut self, side: usize) {
        if side == self.side {
            return;
        }
        self.resize(side);
        for (x, row) in self.rows[MARGIN..side + 2 * MARGIN].iter_mut().enumerate() {
            let kept = if x < side { side } else { 0 };
            row[MARGIN + kept..side + 2 * MARGIN].fill(self.blank);
        }
    }

    #[inline(always)]
    pub fn row(&self, x: usize) -> &[T] {
        &self.rows[x + MARGIN][MARGIN..][..self.side]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, x: usize) -> &mut [T] {
        &mut self.rows[x + MARGIN][MARGIN..][..self.side]
    }

    #[inline(always)]
    pub fn band(&self, x: usize) -> &Band<T> {
        self.rows[x..].first_chunk().expect("the margin is allocated")
    }

    #[inline(always)]
    pub fn band_mut(&mut self, x: usize) -> &mut Band<T> {
        self.rows[x..].first_chunk_mut().expect("the margin is allocated")
    }
}

/// A row of a [`Grid`] with those around it.
pub type Band<T> = [Row<T>; 2 * MARGIN + 1];

/// The value at `offset` from hole `y` of the band's middle row.
#[inline(always)]
pub fn near<T>(band: &Band<T>, y: usize, offset: Offset) -> &T {
    beside(&band[MARGIN.wrapping_add_signed(offset.x.into())], y, offset)
}

#[inline(always)]
pub fn middle<T>(band: &mut Band<T>, y: usize) -> &mut T {
    &mut band[MARGIN][y % SIDE..][MARGIN]
}

/// The last four rows of a grid that is produced and consumed a row at a time, which keeps it in
/// cache. Values off the board are arbitrary.
pub struct Ring<T>(Box<[Row<T>; 4]>);

impl<T: Copy> Ring<T> {
    pub fn new(blank: T) -> Self {
        let rows = vec![[blank; _]; 4].into_boxed_slice();
        Self(rows.try_into().unwrap_or_else(|_| unreachable!("four rows")))
    }

    #[inline(always)]
    pub fn row_mut(&mut self, x: usize, side: usize) -> &mut [T] {
        &mut self.0[x % 4][MARGIN..][..side]
    }

    #[inline(always)]
    pub fn rows_from(&self, x: usize) -> Ahead<'_, T> {
        Ahead([&self.0[x % 4], &self.0[(x + 1) % 4], &self.0[(x + 2) % 4], &self.0[(x + 3) % 4]])
    }
}

/// A row of a [`Ring`] and the three after it.
pub struct Ahead<'a, T>([&'a Row<T>; 4]);

impl<T> Ahead<'_, T> {
    #[inline(always)]
    pub fn near(&self, y: usize, offset: Offset) -> &T {
        beside(self.0[offset.x as usize], y, offset)
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
