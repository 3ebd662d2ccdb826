//! The record parsers: nothing panics, and a game reads the same in every format.

use twixt_judge::internals::engine::reference::Reference;
use twixt_judge::internals::input::decode::decode;
use twixt_judge::internals::records::replay::{Outcome, Replayed, Replayer, Rules};
use twixt_judge::internals::records::split::Splitter;
use twixt_judge::{Hole, Judge, OwnLinks};

use super::{Choices, Trickle};

fn replay_all(text: &[u8], rules: Rules) -> Vec<Replayed> {
    let (mut splitter, mut replayer) =
        (Splitter::new(decode(Trickle::new(text, 37))), Replayer::new(rules));
    let mut games = Vec::new();
    while let Some(Ok(record)) = splitter.next_record().filter(|_| games.len() < 50) {
        let game = replayer.replay(record, None);
        assert_eq!(game.error.is_some(), game.outcome == Outcome::Invalid);
        assert!(
            game.error.as_ref().is_none_or(|error| !error
                .to_string()
                .chars()
                .any(|c| c.is_control() && c != '\n'))
        );
        if let Ok(dataset) = replayer.to_contest(&game) {
            assert_eq!(
                Judge::new().games(&[dataset]),
                [Ok(matches!(game.outcome, Outcome::Connected { .. }))]
            );
        }
        if games.is_empty() && game.size[0] <= 12 && game.size[1] <= 12 {
            let scene = game.scene(replayer.board().clone(), "game");
            assert!(
                scene.to_terminal(1).contains(game.outcome.name())
                    && scene.to_svg().ends_with("</svg>\n")
            );
        }
        games.push(game);
    }
    games
}

pub fn any_record(data: &[u8]) {
    let mut choices = Choices(data);
    let [style, columns, rows] = [(); 3].map(|()| choices.byte());
    let side = |byte: u8| if byte < 200 { 3 + byte % 7 } else { 9 + (byte - 200) };
    let (columns, rows) = (side(columns), side(rows));
    let rule = [OwnLinks::Block, OwnLinks::Cross][usize::from(style % 2)];
    let rules = Rules { own_links: Some(rule), size: Some([columns, rows]) };
    let start: &[u8] =
        [&b""[..], b"(;FF[4]SZ[8];b[", b"#\n#\n1\n", b"1.b2 2."][usize::from(style / 2 % 4)];
    replay_all(&[start, choices.0].concat(), rules);

    let mut reference = Reference::new(rows, columns, rule);
    let holes = choices
        .0
        .chunks_exact(2)
        .take(200)
        .map(|pair| Hole::new(pair[0] % rows, pair[1] % columns));
    let moves: Vec<Hole> = holes.filter(|&hole| reference.play(hole).is_ok()).collect();
    if moves.is_empty() {
        return;
    }
    let name = |hole: &Hole| {
        format!(
            "{}{}{}",
            ["", "a", "B"][usize::from(hole.y / 26)],
            char::from(b'a' + hole.y % 26),
            hole.x + 1
        )
    };
    let names: Vec<String> = moves.iter().map(name).collect();
    let node = |(turn, hole): (usize, &Hole)| {
        format!(";{}[{}{}]", ["b", "r"][turn % 2], char::from(97 + hole.y), char::from(97 + hole.x))
    };
    let texts = [
        names.join(" "),
        names.join("\r\n"),
        format!("#\n#\n1\nA\nB\n{rows}\n{columns}\nH\nH\n1\nV\nN\nN\n{}", names.join("\n")),
        format!(
            "(;FF[4]PB[a (b]SZ[{columns}:{rows}]{})",
            moves.iter().enumerate().map(node).collect::<String>()
        ),
    ];
    for text in texts {
        let [game] = &replay_all(text.as_bytes(), rules)[..] else {
            panic!("not one game: {text}")
        };
        let winner =
            if let Outcome::Connected { winner } = game.outcome { Some(winner) } else { None };
        assert_eq!(
            (game.moves, game.links, winner),
            (moves.len(), reference.links().len(), reference.winner()),
            "{text}"
        );
    }
}
