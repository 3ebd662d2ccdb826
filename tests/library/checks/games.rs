//! Every engine, at every SIMD level, against the reference.

use std::cell::RefCell;
use std::collections::BTreeSet;

use twixt_judge::internals::engine::lanes::{self, IndexedGame, Kernel};
use twixt_judge::internals::engine::reference::{Reference, segments_cross};
use twixt_judge::internals::engine::{ENGINES, PackedGames, Span};
use twixt_judge::internals::game::playable_holes;
use twixt_judge::internals::rng::StableRng;
use twixt_judge::internals::simd::SimdLevel;
use twixt_judge::internals::verdict::Verdict;
use twixt_judge::{Board, Engine, Game, Generator, Hole, Judge, Link, OwnLinks, Player, Shape};

use super::Choices;

thread_local! {
    /// Kept from case to case, so that whatever one run leaves behind meets the next.
    pub static KERNELS: RefCell<Vec<Box<dyn Kernel>>> = RefCell::new({
        let native = SimdLevel::available().into_iter().map(lanes::kernel);
        #[cfg(target_arch = "x86_64")]
        let native = native.chain([lanes::widest_kernel()]);
        native.collect()
    });
}

/// Mostly small, where links crowd.
pub fn side(choices: &mut Choices<'_>) -> u8 {
    match choices.byte() {
        small @ ..=231 => 4 + small % 8,
        large => [3, 16, 21, 24, 33, 62, 63, 64][usize::from(large % 8)],
    }
}

/// A hole near an earlier move or anywhere at all, sometimes just off the board.
fn hole(choices: &mut Choices<'_>, played: &[Hole], width: u8, height: u8) -> Hole {
    let first = choices.byte();
    let second = choices.byte();
    match played.len().checked_sub(1 + usize::from(first % 8)) {
        Some(recent) if first >= 160 => {
            let nudge = |value: u8, by: u8| value.wrapping_add(by % 5).wrapping_sub(2);
            Hole::new(nudge(played[recent].x, second), nudge(played[recent].y, second / 5))
        }
        _ => Hole::new(first % (width + 1), second % (height + 1)),
    }
}

/// Plays chosen moves on a `Board` and on the reference, and returns those that were legal.
fn play_both(choices: &mut Choices<'_>, width: u8, height: u8, rule: OwnLinks) -> Vec<Hole> {
    let mut board = Board::new(width, height, rule).unwrap();
    let mut reference = Reference::new(width, height, rule);
    let tries = 3 * usize::from(choices.byte()) + 1;
    for _ in 0..tries.min(choices.0.len() / 2) {
        let hole = hole(choices, board.moves(), width, height);
        let was_over = board.winner().is_some();
        assert_eq!(board.play(hole), reference.play(hole), "{hole} on {board:?}");
        assert_eq!(board.winner(), reference.winner(), "{board:?}");
        if was_over {
            break;
        }
    }
    assert_board_matches(&board, &reference);
    board.moves().to_vec()
}

pub fn crosses(link: Link, other: Link) -> bool {
    let [[a, b], [c, d]] =
        [link, other].map(|link| link.ends().map(|end| (end.x.into(), end.y.into())));
    segments_cross(a, b, c, d)
}

fn assert_board_matches(board: &Board, reference: &Reference) {
    let links = reference.links();
    assert_eq!(BTreeSet::from_iter(board.links()), BTreeSet::from_iter(links.clone()), "{board:?}");

    let owner = |link: Link| board.peg(link.ends()[0]);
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
    let is_attempt = |a: Hole, b: Hole| {
        a < b
            && u16::from(a.x.abs_diff(b.x)) * u16::from(a.y.abs_diff(b.y)) == 2
            && board.peg(a) == board.peg(b)
    };
    let attempts =
        board.moves().iter().map(|&a| board.moves().iter().filter(|&&b| is_attempt(a, b)).count());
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
    let fits = |game: &&Game| {
        game.size >= 3 && (1..=playable_holes(game.size)).contains(&game.moves.len())
    };
    let games: Vec<&Game> = games.iter().filter(fits).collect();
    let expected = games.iter().map(|game| {
        let mut reference = Reference::new(game.size + 1, game.size + 1, OwnLinks::Block);
        match game.moves.iter().try_for_each(|&hole| reference.play(hole)) {
            Ok(()) => {
                (reference.winner().is_some().into(), Some(BTreeSet::from_iter(reference.links())))
            }
            Err(_) => (Verdict::Invalid, None),
        }
    });
    let expected: Vec<_> = expected.collect();
    let packed = PackedGames::new(games.iter().copied());
    let batch = packed.batch();

    KERNELS.with_borrow_mut(|kernels| {
        for kernel in kernels {
            for run in runs(&**kernel, batch.games, extra) {
                let (numbers, picks): (Vec<_>, Vec<_>) = run.into_iter().unzip();
                let mut verdicts = vec![Verdict::Invalid; picks.len()];
                let has_invalid = kernel.judge(batch.coordinates, &picks, &mut verdicts);
                assert_eq!(has_invalid, verdicts.contains(&Verdict::Invalid));
                for (lane, number) in numbers.into_iter().enumerate() {
                    let (verdict, links) = &expected[number];
                    let game = games[number];
                    assert_eq!(
                        verdicts[lane],
                        *verdict,
                        "lane {lane} of {}: {game:?}",
                        picks.len()
                    );
                    if let Some(links) = links {
                        assert_eq!(
                            &BTreeSet::from_iter(kernel.links(lane)),
                            links,
                            "lane {lane}: {game:?}"
                        );
                    }
                }
            }
        }
    });
}

/// A fuzzer starts from a few bytes, which would make no crossing. Noise seeded by them does.
pub fn lengthened(data: &[u8]) -> Vec<u8> {
    let mut rng = StableRng::new(
        data.iter().fold(0, |hash: u64, &byte| hash.wrapping_mul(257) ^ u64::from(byte)),
        0,
    );
    data.iter()
        .copied()
        .chain(std::iter::repeat_with(|| rng.word() as u8))
        .take(data.len().max(600))
        .collect()
}

/// Legal games, on rectangles and under both rules too.
pub fn legal_games(data: &[u8]) {
    let data = lengthened(data);
    let choices = &mut Choices(&data);
    let extra = usize::from(choices.byte());
    let mut games = Vec::new();
    while !choices.0.is_empty() && games.len() < 8 {
        let kind = choices.byte();
        let width = side(choices);
        match kind {
            ..=39 => {
                let length = choices.0.len().min(2 * usize::from(choices.byte()));
                games.push(Game::from_bytes(choices.0.split_off(..length).unwrap_or_default()))
            }
            40..=159 => {
                games.push(Game::new(width - 1, play_both(choices, width, width, OwnLinks::Block)))
            }
            160..=253 => {
                let height = side(choices);
                let rule = [OwnLinks::Block, OwnLinks::Cross][usize::from(kind % 2)];
                play_both(choices, width, height, rule);
            }
            _ => {
                let size = (width - 1).clamp(4, 20);
                let generator = Generator::new(choices.byte().into()).sizes(size..=size).unwrap();
                games.push(
                    generator
                        .shape(if kind == 254 { Shape::Tangle } else { Shape::Winding })
                        .game(0)
                        .0,
                );
                break;
            }
        }
    }
    assert_kernels_match(&games, extra);
}

/// Legal games with something done to them.
pub fn any_moves(data: &[u8]) {
    let choices = &mut Choices(data);
    let extra = usize::from(choices.byte());
    let mut games = Vec::new();
    while !choices.0.is_empty() && games.len() < 8 {
        let width = side(choices);
        let damage = [(); 4].map(|()| choices.byte());
        let mut moves = play_both(choices, width, width, OwnLinks::Block);
        let at = usize::from(damage[1]) % (moves.len() + 1);
        match damage[0] % 4 {
            0 => moves.insert(at, Hole::new(damage[2], damage[3])),
            1 => moves.insert(at, hole(&mut Choices(&damage[2..]), &moves, width, width)),
            2 => moves.push(hole(&mut Choices(&damage[2..]), &moves, width, width)),
            _ => moves.rotate_left(at),
        }
        games.push(Game::new(width - 1, moves));
    }
    assert_kernels_match(&games, extra);
    let judge = |engine| Judge::new().engine(engine).threads(1).games(&games);
    let expected = judge(Engine::Reference);
    for (_, engine) in ENGINES {
        assert_eq!(judge(engine), expected, "{engine:?}");
    }
}
