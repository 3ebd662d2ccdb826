use crate::game::{Game, Hole};

/// Where a game lies in a buffer of coordinates. Its size is from 2 to 63,
/// and it has no more moves than a board has holes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub moves: u16,
    pub size: u8,
}

/// A game, and where its verdict goes.
#[derive(Clone, Copy, Default)]
pub struct IndexedGame {
    pub game: Span,
    pub index: u32,
}

/// Games in the form that engines take: no allocation per game.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// x and y by turns.
    pub coordinates: &'a [u8],
    pub games: &'a [Span],
}

impl<'a> Batch<'a> {
    pub fn moves(self, game: Span) -> impl Iterator<Item = Hole> + 'a {
        let coordinates = &self.coordinates[game.start as usize..][..2 * usize::from(game.moves)];
        coordinates.as_chunks().0.iter().map(|&[x, y]| Hole::new(x, y))
    }

    pub fn to_game(self, game: Span) -> Game {
        Game::new(game.size, self.moves(game))
    }
}

/// The storage behind a [`Batch`].
#[derive(Default)]
pub struct PackedGames {
    coordinates: Vec<u8>,
    games: Vec<Span>,
}

impl PackedGames {
    /// The games must be within the limits of a [`Span`].
    pub fn new<'a>(games: impl IntoIterator<Item = &'a Game>) -> Self {
        let mut packed = Self::default();
        games.into_iter().for_each(|game| packed.push(game.size, &game.moves));
        packed
    }

    pub fn push(&mut self, size: u8, moves: &[Hole]) {
        self.push_blank(size, moves, 0);
    }

    /// Adds a game of `opening` and then `more` moves, and returns those to be filled in.
    pub fn push_blank(&mut self, size: u8, opening: &[Hole], more: usize) -> &mut [[u8; 2]] {
        let start = self.coordinates.len();
        let moves = opening.len() + more;
        self.coordinates.resize(start + 2 * moves, 0);
        self.games.push(Span { start: start as u32, moves: moves as u16, size });
        let (first, rest) = self.coordinates[start..].as_chunks_mut().0.split_at_mut(opening.len());
        first.iter_mut().zip(opening).for_each(|(pair, hole)| *pair = [hole.x, hole.y]);
        rest
    }

    pub fn batch(&self) -> Batch<'_> {
        Batch { coordinates: &self.coordinates, games: &self.games }
    }
}
