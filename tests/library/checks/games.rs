//! Every engine, at every SIMD level, against the reference.

use std::cell::RefCell;
use std::collections::HashSet;

use twixt_judge::internals::engine::lanes::{self, IndexedGame, Kernel};
use twixt_judge::internals::engine::reference::{Reference, segments_cross};
use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::engine::{PackedGames, Span};
use twixt_judge::internals::game::playable_holes;
use twixt_judge::{Board, Engine, Game, Hole, IllegalGame, Judge, Link, OwnLinks, Player};

use super::{Choices, parts};

thread_local! {
    /// Kept from case to case, so that whatever one run leaves behind meets the next.
    pub static KERNELS: RefCell<Vec<Box<dyn Kernel>>> = RefCell::new({
        // SSE4.2 runs SSE2's kernel, so it would only repeat that work.
        let levels = SimdLevel::available().into_iter().filter(|level| level.name() != "sse4.2");
        let native = levels.map(lanes::kernel);
        #[cfg(target_arch = "x86_64")]
        let native = native.chain([lanes::widest_kernel()]);
        native.collect()
    });
    pub static JUDGES: [Judge; 3] =
        [Engine::Lanes, Engine::Bitboard, Engine::Auto].map(|engine| Judge::new().engine(engine).threads(1));
}

/// Mostly small, where links crowd.
fn side(choices: &mut Choices<'_>) -> u8 {
    match choices.byte() {
        small @ ..=231 => 4 + small % 8,
        large => [3, 16, 21, 24, 33, 62, 63, 64][usize::from(large % 8)],
    }
}

/// Three bytes choose a board. It is mostly square and under the contest's rule, as `lanes` needs.
pub fn empty_board(choices: &mut Choices<'_>) -> Board {
    let style = choices.byte();
    let [width, height] = [side(choices), side(choices)];
    let (height, rule) = match style % 8 {
        0..5 => (width, OwnLinks::Block),
        5 => (width, OwnLinks::Cross),
        6 => (height, OwnLinks::Block),
        _ => (height, OwnLinks::Cross),
    };
    Board::new(width, height, rule).unwrap()
}

/// A game, with the reference after the last move before any illegal one. The reference is slow, so
/// each game goes through it once, and every engine is compared with the result.
struct Refereed {
    game: Game,
    legal_moves: usize,
    reference: Reference,
}

impl Refereed {
    fn new(game: Game) -> Self {
        let mut reference = Reference::new(game.size + 1, game.size + 1, OwnLinks::Block);
        let legal_moves =
            game.moves.iter().take_while(|&&hole| reference.play(hole).is_ok()).count();
        Self { game, legal_moves, reference }
    }

    /// The legal part of the game, and one move more.
    fn continued(&self, hole: Hole) -> Self {
        let moves = self.game.moves[..self.legal_moves].iter().copied().chain([hole]);
        let mut reference = self.reference.clone();
        let legal_moves = self.legal_moves + usize::from(reference.play(hole).is_ok());
        Self { game: Game::new(self.game.size, moves), legal_moves, reference }
    }

    fn verdict(&self) -> Verdict {
        let is_legal = self.legal_moves == self.game.moves.len();
        if is_legal { self.reference.winner().is_some().into() } else { Verdict::Invalid }
    }
}

/// Plays moves on a `Board` and on the reference, which must take or refuse each alike. It returns
/// the game if its board and rule are the contest's.
fn play_both(start: &Board, moves: Vec<Hole>) -> Option<Refereed> {
    let mut board = start.clone();
    let mut reference = Reference::new(start.width(), start.height(), start.own_links());
    let mut before_first_fault = None;
    for (index, &hole) in moves.iter().enumerate() {
        let played = reference.play(hole);
        assert_eq!(board.play(hole), played, "{hole} on {board:?}");
        assert_eq!(board.winner(), reference.winner(), "{board:?}");
        if played.is_err() {
            before_first_fault.get_or_insert_with(|| (index, reference.clone()));
        }
    }
    assert_board_matches(&board, &reference);
    board.reset();
    assert!(HashSet::from([board]).contains(start), "{start:?} {moves:?}");

    let (legal_moves, reference) = before_first_fault.unwrap_or((moves.len(), reference));
    let is_contests = start.width() == start.height() && start.own_links() == OwnLinks::Block;
    let game = Game::new(start.width() - 1, moves);
    is_contests.then_some(Refereed { game, legal_moves, reference })
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}

pub fn crosses(link: Link, other: Link) -> bool {
    let [[a, b], [c, d]] =
        [link, other].map(|link| link.ends().map(|end| (end.x.into(), end.y.into())));
    segments_cross(a, b, c, d)
}

fn assert_board_matches(board: &Board, reference: &Reference) {
    let links = reference.links();
    assert_eq!(sorted(board.links()), sorted(links.clone()), "{board:?}");

    let owner = |link: Link| board.peg(link.ends()[0]);
    // Every link from the last few pegs, whether or not it has a peg at its other end.
    for &from in board.moves().iter().rev().take(3) {
        let near = |line: u8| line.saturating_sub(2)..=line + 2;
        let holes = near(from.x).flat_map(|x| near(from.y).map(move |y| Hole::new(x, y)));
        for link in holes.filter_map(|to| Link::new(from, to)) {
            let player = link.ends().into_iter().find_map(|end| board.peg(end));
            let blocks = |&other: &Link| {
                crosses(link, other)
                    && (board.own_links() == OwnLinks::Block || owner(other) != player)
            };
            let is_off =
                link.ends().iter().any(|end| end.x >= board.width() || end.y >= board.height());
            assert_eq!(
                board.is_blocked(link),
                is_off || links.iter().any(blocks),
                "{link} {board:?}"
            );
        }
    }
    let blocked = board.blocked_links();
    for refusal in &blocked {
        let may_block = |&link: &Link| {
            board.own_links() == OwnLinks::Block || owner(link) != owner(refusal.link)
        };
        let blockers: Vec<Link> = links
            .iter()
            .copied()
            .filter(may_block)
            .filter(|&link| crosses(link, refusal.link))
            .collect();
        let made_at =
            |link: Link| board.moves().iter().rposition(|hole| link.ends().contains(hole));
        assert!(
            blockers.contains(&refusal.by) && made_at(refusal.by) == made_at(blockers[0]),
            "{refusal:?}"
        );
    }
    let attempts = board.moves().iter().map(|&from| {
        let ends = [(1, -2), (1, 2), (2, -1), (2, 1)]
            .map(|(x, y)| Hole::new(from.x + x, from.y.wrapping_add_signed(y)));
        ends.into_iter().filter(|&to| board.peg(to) == board.peg(from)).count()
    });
    assert_eq!(attempts.sum::<usize>(), links.len() + blocked.len());

    assert_eq!(board.winning_path().is_some(), board.winner().is_some());
    if let Some(path) = board.winning_path() {
        let first = path[0];
        let last = path[path.len() - 1];
        match board.winner().unwrap() {
            Player::Black => assert_eq!((first.x, last.x), (0, board.width() - 1)),
            Player::White => assert_eq!((first.y, last.y), (0, board.height() - 1)),
        }
        assert!(
            path.windows(2).all(|step| links
                .iter()
                .any(|link| step.iter().all(|end| link.ends().contains(end))))
        );
    }
}

/// Shares some games among runs of `kernel`. A run has `extra` more lanes in use than it has games, as
/// far as they fit, and repeats its games in them. So a game meets neighbours and empty lanes alike.
/// The indices are those of `games`.
pub fn runs(kernel: &dyn Kernel, games: &[Span], extra: usize) -> Vec<Vec<(usize, IndexedGame)>> {
    let lanes = kernel.lanes(games.iter().map(|game| game.size).max().unwrap_or(3));
    let numbered = Vec::from_iter(games.iter().copied().enumerate());
    let fill = |games: &[(usize, Span)]| {
        let used = games.len() + extra % (lanes - games.len() + 1);
        let repeated = games.iter().cycle().skip(extra % games.len()).take(used).zip(0..);
        repeated.map(|(&(number, game), index)| (number, IndexedGame { game, index })).collect()
    };
    numbered.chunks(lanes).map(fill).collect()
}

/// Runs the games through every kernel, and compares each verdict and each legal game's whole set of
/// links. `extra` is as for [`runs`].
pub fn assert_kernels_match(games: &[Game], extra: usize) {
    assert_kernels_match_reference(
        &Vec::from_iter(games.iter().cloned().map(Refereed::new)),
        extra,
    );
}

fn assert_kernels_match_reference(games: &[Refereed], extra: usize) {
    let fits = |Refereed { game, .. }: &&Refereed| {
        game.size >= 3 && (1..=playable_holes(game.size)).contains(&game.moves.len())
    };
    let games = Vec::from_iter(games.iter().filter(fits));
    let links = Vec::from_iter(games.iter().map(|game| sorted(game.reference.links())));
    let packed = PackedGames::new(games.iter().map(|refereed| &refereed.game));
    let batch = packed.batch();

    KERNELS.with_borrow_mut(|kernels| {
        for kernel in kernels {
            for run in runs(&**kernel, batch.games, extra) {
                let (numbers, picks): (Vec<_>, Vec<_>) = run.into_iter().unzip();
                let mut verdicts = vec![Verdict::Invalid; picks.len()];
                let has_invalid = kernel.judge(batch.coordinates, &picks, &mut verdicts);
                assert_eq!(has_invalid, verdicts.contains(&Verdict::Invalid));
                for (lane, number) in numbers.into_iter().enumerate() {
                    let (game, verdict) = (&games[number].game, games[number].verdict());
                    assert_eq!(verdicts[lane], verdict, "lane {lane} of {}: {game:?}", picks.len());
                    if verdict != Verdict::Invalid {
                        assert_eq!(
                            sorted(kernel.links(lane)),
                            links[number],
                            "lane {lane}: {game:?}"
                        );
                    }
                }
            }
        }
    });
}

/// Legal games, on rectangles and under both rules too. After its board, each two bytes of a part
/// are one move.
pub fn legal_games(data: &[u8]) {
    let mut choices = Choices(data);
    let extra = usize::from(choices.byte());
    assert_eq!(Board::new(5, extra as u8, OwnLinks::Block).is_ok(), (3..=64).contains(&extra));
    let game = |mut part: Choices<'_>| {
        let start = empty_board(&mut part);
        play_both(&start, Board::from_bytes(&start, None, part.0).moves().to_vec())
    };
    assert_kernels_match_reference(&Vec::from_iter(parts(choices.0).filter_map(game)), extra);
}

/// The games that are hardest to tell from legal ones: the legal part of a game, and one move more.
/// After a win that is to a free hole. Otherwise, if it `tries_edges`, it is to each edge and to just
/// past the far ones.
fn with_one_more_move(refereed: &Refereed, tries_edges: bool) -> Vec<Refereed> {
    let Game { size, ref moves, .. } = refereed.game;
    let holes = if refereed.reference.winner().is_some() {
        let middle = (1..size).flat_map(|x| (1..size).map(move |y| Hole::new(x, y)));
        Vec::from_iter(middle.filter(|hole| !moves[..refereed.legal_moves].contains(hole)).take(1))
    } else if tries_edges {
        let across = |line| [Hole::new(line, size / 2), Hole::new(size / 2, line)];
        [0, size, size + 1].map(across).concat()
    } else {
        Vec::new()
    };
    holes.into_iter().map(|hole| refereed.continued(hole)).collect()
}

/// Legal games with something done to them. Four bytes after each board say what.
pub fn any_moves(data: &[u8]) {
    let mut choices = Choices(data);
    let extra = usize::from(choices.byte());
    let game = |mut part: Choices<'_>| {
        let start = empty_board(&mut part);
        let [damage, at, x, y] = [(); 4].map(|()| part.byte());
        let mut moves = Board::from_bytes(&start, None, part.0).moves().to_vec();
        let at = usize::from(at) % (moves.len() + 1);
        let nearly_on_board = Hole::new(x % (start.width() + 1), y % (start.height() + 1));
        match damage % 5 {
            0 => moves.insert(at, Hole::new(x, y)),
            1 => moves.insert(at, nearly_on_board),
            2 => moves.push(nearly_on_board),
            3 => moves.rotate_left(at),
            _ => moves.splice(at..moves.len().min(at + 1), [nearly_on_board]).for_each(drop),
        }
        play_both(&start, moves)
    };
    let refereed = Vec::from_iter(parts(choices.0).filter_map(game));
    assert_kernels_match_reference(&refereed, extra);
    // Each has a run to itself, since another game's length or fault could hide a wrong verdict.
    for (index, game) in refereed.iter().enumerate() {
        for longer in with_one_more_move(game, index == 0) {
            assert_kernels_match_reference(&[longer], 0);
        }
    }
    let mut games = Vec::from_iter(refereed.into_iter().map(|refereed| refereed.game));
    // Most of these sizes are out of range.
    games.push(Game::new(extra as u8, [(1, 1)]));
    assert_engines_match_board(&games);
}

/// `Board` gives the verdicts and errors to expect, since `play_both` has held it to the reference.
fn assert_engines_match_board(games: &[Game]) {
    let on_board = |game: &Game| {
        assert!(game.moves.is_empty() || game.to_string().parse().as_ref() == Ok(game));
        let board = Board::try_from(game)?;
        if game.moves.is_empty() {
            return Err(IllegalGame::NoMoves);
        }
        assert_eq!(Game::try_from(&board).as_ref(), Ok(game));
        Ok(board.winner().is_some())
    };
    let expected = Vec::from_iter(games.iter().map(on_board));
    JUDGES.with(|judges| {
        for judge in judges {
            assert_eq!(judge.games(games), expected, "{judge:?}");
        }
    });
}
