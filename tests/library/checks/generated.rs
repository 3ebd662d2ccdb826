//! Generated games, and shrinking, against the reference.

use twixt_judge::internals::engine::reference::Reference;
use twixt_judge::{Board, Game, Generator, OwnLinks, Shape, SwapKind};

use super::Choices;
use super::games::empty_board;

/// Shrinking a longer game would take most of a fuzzer's time.
const MOST_MOVES_SHRUNK: usize = 24;

/// Panics if the game is illegal.
fn on_reference(game: &Game) -> Reference {
    let mut reference = Reference::new(game.size + 1, game.size + 1, OwnLinks::Block);
    game.moves.iter().for_each(|&hole| assert_eq!(reference.play(hole), Ok(()), "{game:?}"));
    reference
}

/// The first byte says whether to generate a game, or to shrink one that the other bytes give.
pub fn any_game(data: &[u8]) {
    let mut choices = Choices(data);
    match choices.byte() % 4 {
        0 => shrink_game(choices),
        1 => shrink_board(choices),
        _ => generate(choices),
    }
}

fn generate(mut choices: Choices<'_>) {
    let shape = Shape::ALL[usize::from(choices.byte()) % Shape::ALL.len()];
    // A tangle on a large board needs a long search.
    let size = 3 + choices.byte() % if shape == Shape::Tangle { 8 } else { 22 };
    let generator = Generator::new(choices.word()).shape(shape).sizes(size..=size).unwrap();
    let (game, is_won) = generator.game(choices.word());

    assert_eq!(game.size, size);
    assert_eq!(on_reference(&game).winner().is_some(), is_won, "{shape:?} {game:?}");
    assert!(shape != Shape::NearMiss || !is_won, "{game:?}");
    let moves = game.moves.len();
    let is_within_contest = moves % 2 == 1 && (5..=249).contains(&moves);
    assert!(is_within_contest || shape == Shape::Playout || size > 20, "{shape:?} {game:?}");
}

/// A game is wanted while it keeps some of its links.
fn shrink_game(mut choices: Choices<'_>) {
    let share = usize::from(choices.byte());
    let mut game = Game::from_bytes(choices.0);
    game.moves.truncate(MOST_MOVES_SHRUNK);
    let links = |game: &Game| on_reference(game).links().len();
    let least_links = share % (links(&game) + 1);
    let shrunk = game.shrink(|other| {
        assert_ne!(other, &game);
        links(other) >= least_links
    });
    assert!(links(&shrunk) >= least_links, "{game:?}");
    assert!((1..=game.moves.len()).contains(&shrunk.moves.len()) && shrunk.size <= game.size);
    assert!(least_links > 0 || (shrunk.size, shrunk.moves.len()) == (3, 1), "{shrunk:?}");
}

/// The same from any position, whose first moves must stay.
fn shrink_board(mut choices: Choices<'_>) {
    let [share, kept] = [(); 2].map(|()| usize::from(choices.byte()));
    let empty = empty_board(&mut choices);
    let bytes = &choices.0[..choices.0.len().min(2 * MOST_MOVES_SHRUNK)];
    let board = Board::from_bytes(&empty, Some(SwapKind::Mirror), bytes);
    let kept = kept % (board.moves().len() + 1);
    let least_links = share % (board.links().count() + 1);
    let shrunk = board.shrink(kept, |other| other.links().count() >= least_links);

    assert!(shrunk.links().count() >= least_links, "{board:?}");
    assert!(shrunk.moves().len() <= board.moves().len(), "{board:?}");
    assert_eq!(shrunk.moves()[..kept], board.moves()[..kept]);
    let setting = |board: &Board| (board.width(), board.height(), board.own_links());
    assert_eq!(setting(&shrunk), setting(&board));
}
