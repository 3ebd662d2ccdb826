use crate::game::{Game, Hole};

/// Vector loads may run this far past a game's last coordinate.
pub const OVERREAD: usize = 32;

/// Where a game lies in a buffer of coordinates. Its size is within [`SIZES`](crate::game::SIZES),
/// and it has no more moves than a board has holes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub moves: u16,
    pub size: u8,
}

/// Games in the form that engines take: no allocation per game.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// x and y by turns, with [`OVERREAD`] spare bytes after the last game.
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

/// The storage behind a [`Batch`] made from [`Game`]s.
pub struct PackedGames {
    coordinates: Vec<u8>,
    games: Vec<Span>,
}

impl PackedGames {
    /// The games must be within the limits of a [`Span`].
    pub fn new<'a>(games: impl IntoIterator<Item = &'a Game>) -> Self {
        let mut coordinates = Vec::new();
        let pack = |game: &Game| {
            let start = coordinates.len() as u32;
            coordinates.extend(game.moves.iter().flat_map(|hole| [hole.x, hole.y]));
            Span { start, moves: game.moves.len() as u16, size: game.size }
        };
        let games = games.into_iter().map(pack).collect();
        coordinates.extend([0; OVERREAD]);
        Self { coordinates, games }
    }

    pub fn batch(&self) -> Batch<'_> {
        Batch { coordinates: &self.coordinates, games: &self.games }
    }
}
