//! Storage for each row of the boards. A margin means that no stage tests for their edge.

/// How many rows away any stage looks.
const MARGIN: usize = 2;

/// A value for each x.
pub struct Rows<T> {
    values: Vec<T>,
    side: usize,
    blank: T,
}

impl<T: Copy> Rows<T> {
    pub fn new(blank: T) -> Self {
        Self { values: Vec::new(), side: 0, blank }
    }

    /// Afterwards the margin is blank, and the rows are arbitrary. No stage writes to a margin.
    #[inline(always)]
    pub fn resize(&mut self, side: usize) {
        if side != self.side {
            self.change_side(side);
        }
    }

    #[cold]
    fn change_side(&mut self, side: usize) {
        self.side = side;
        self.values.truncate(MARGIN + side);
        self.values.resize(side + 2 * MARGIN, self.blank);
        self.values[MARGIN + side..].fill(self.blank);
    }

    /// Row `x` with those around it.
    #[inline(always)]
    pub fn band(&self, x: usize) -> Band<'_, T> {
        Band(self.values[x..].first_chunk().expect("the margin is allocated"))
    }
}

impl<T> std::ops::Deref for Rows<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values[MARGIN..][..self.side]
    }
}

impl<T> std::ops::DerefMut for Rows<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[MARGIN..][..self.side]
    }
}

/// A row and its neighbours, which are a constant displacement away and need no bounds check.
#[derive(Clone, Copy)]
pub struct Band<'a, T>(&'a [T; 2 * MARGIN + 1]);

impl<'a, T> Band<'a, T> {
    /// The row that is `across` rows from the middle one.
    #[inline(always)]
    pub fn row(self, across: i8) -> &'a T {
        &self.0[MARGIN.wrapping_add_signed(across.into())]
    }
}

/// The last four rows of something that is made and used a row at a time, which keeps it in cache.
/// Rows off the board are arbitrary.
pub struct Ring<T>([T; 4]);

impl<T: Copy> Ring<T> {
    pub fn new(blank: T) -> Self {
        Self([blank; 4])
    }

    #[inline(always)]
    pub fn row_mut(&mut self, x: usize) -> &mut T {
        &mut self.0[x % 4]
    }

    /// Row `x` and the three after it.
    #[inline(always)]
    pub fn rows_from(&self, x: usize) -> [&T; 4] {
        [&self.0[x % 4], &self.0[(x + 1) % 4], &self.0[(x + 2) % 4], &self.0[(x + 3) % 4]]
    }
}
