//! The record parsers: nothing panics, and a game reads the same in every format.

use twixt_judge::internals::engine::reference::Reference;
use twixt_judge::internals::records::RecordOptions;
use twixt_judge::internals::records::board::RecordBoard;
use twixt_judge::internals::records::replay::Replayer;
use twixt_judge::internals::records::result::Replayed;
use twixt_judge::internals::records::split::Splitter;
use twixt_judge::internals::suite::input::decode::decode;
use twixt_judge::{Board, Hole, Judge, OwnLinks, RecordFormat};

use super::Choices;
use super::trickle::Trickle;

/// Plays the game on to its end. A player who was said to be shut out must not win it.
fn assert_prospects_hold(board: &Board, can_connect: [bool; 2]) {
    let mut board = board.clone();
    while let mut moves = board.legal_moves()
        && let Some(hole) = moves.nth(board.position_hash() as usize % moves.len().max(1))
    {
        board.play(hole).unwrap();
    }
    assert!(board.winner().is_none_or(|winner| can_connect[winner as usize]), "{board:?}");
}

fn replay_all(text: &[u8], rules: RecordOptions) -> Vec<(Replayed, usize)> {
    let mut splitter = Splitter::new(decode(Trickle::new(text, 37)), rules);
    let mut replayer = Replayer::new(rules);
    let mut games = Vec::new();
    while let Some(Ok(record)) = splitter.next_record().filter(|_| games.len() < 8) {
        let game = replayer.replay(record, None);
        assert!(
            game.error.as_ref().is_none_or(|error| !error
                .to_string()
                .chars()
                .any(|c| c.is_control() && c != '\n'))
        );
        let board = replayer.board().position();
        assert_eq!(board.winning_path().is_some(), board.winner().is_some());
        // Playing a large board to its end would leave the fuzzer few runs.
        if let RecordBoard::Plain(board) = replayer.board()
            && board.width().max(board.height()) <= 12
        {
            assert_prospects_hold(board, replayer.board().can_connect());
        }
        if let Ok(dataset) = replayer.to_contest(&game) {
            assert_eq!(
                Judge::new().threads(1).games(&[dataset]),
                [Ok(game.has_result(twixt_judge::RecordResult::Connected))]
            );
        }
        if games.is_empty() && game.size[0] <= 12 && game.size[1] <= 12 {
            let scene = game.scene(replayer.board(), "game");
            assert!(
                scene.to_terminal(1).contains(game.result_name())
                    && scene.to_svg().ends_with("</svg>\n")
            );
        }
        games.push((game, replayer.board().link_count()));
    }
    games
}

pub fn any_record(data: &[u8]) {
    let mut choices = Choices(data);
    let [style, columns, rows] = [(); 3].map(|()| choices.byte());
    let side = |byte: u8| if byte < 200 { 3 + byte % 7 } else { 9 + (byte - 200) };
    let columns = side(columns);
    let rows = side(rows);
    let rule = [OwnLinks::Block, OwnLinks::Cross][usize::from(style % 2)];
    let rules = RecordOptions::default().own_links(rule).size(columns, rows).unwrap();
    let starts = [
        "",
        "(;FF[4]SZ[8];b[",
        "#\n#\n1\n",
        "1.b2 2.",
        "# File created by Twixt Commentator\n1\n30\n30\nH\nH\n1\n",
        "(;GM[21]RE[W+R];W[b2];B[",
        r#"{"gtid":"twixt","status":1,"moves":[{"dmove":""#,
        "b2 a3 c4 a4 ",
        "xb2 ob2 ",
        "9 9 ",
        "5x7 ",
    ];
    let start = starts[usize::from(style / 2) % starts.len()];
    let options = if start == "9 9 " { rules.format(RecordFormat::OpenSpiel) } else { rules };
    replay_all(&[start.as_bytes(), choices.0].concat(), options);
    // Few bytes at random make an edit, so they also choose among the pieces of one.
    let pieces = [
        "b2", "c4", "d3", "b1", "c3", "d1", "B5", "-", "+", "/", ",", " ", " ", "\\", "b'3", "c2'",
    ];
    let edits =
        String::from_iter(choices.0.iter().take(60).map(|&byte| pieces[usize::from(byte % 16)]));
    replay_all(
        format!("b2 a2 c4 a3 d3 a4 {edits}").as_bytes(),
        rules.format(RecordFormat::MoveList),
    );

    let mut reference = Reference::new(rows, columns, rule);
    let holes =
        choices.0.chunks_exact(2).take(40).map(|pair| Hole::new(pair[0] % rows, pair[1] % columns));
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
        format!("{columns}x{rows} {}\n", names.join(" ")),
        names.join("\r\n"),
        format!(
            "(;GM[21]SZ[{columns}:{rows}]{})",
            String::from_iter(
                names
                    .iter()
                    .zip(["W", "B"].iter().cycle())
                    .map(|(name, colour)| format!(";{colour}[{name}]"))
            )
        ),
        format!(r#"{{"gtid":"twixt","moves":[{{"dmove":"{}"}}]}}"#, names.join(r#""},{"dmove":""#)),
        format!("#\n#\n1\nA\nB\n{rows}\n{columns}\nH\nH\n1\nV\nN\nN\n{}", names.join("\n")),
        format!(
            "(;FF[4]PB[a (b]SZ[{columns}:{rows}]{})",
            moves.iter().enumerate().map(node).collect::<String>()
        ),
    ];
    for text in texts {
        let [(game, links)] = &replay_all(text.as_bytes(), rules)[..] else {
            panic!("not one game: {text}")
        };
        let winner = game.winner.filter(|_| game.has_result(twixt_judge::RecordResult::Connected));
        assert_eq!(
            (game.moves, *links, winner),
            (moves.len(), reference.links().len(), reference.winner()),
            "{text}"
        );
    }
}
