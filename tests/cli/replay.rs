use serde_json::Value;

use crate::support::*;

/// The result, winner and links of each game.
fn results(options: &str, text: impl AsRef<[u8]>) -> Vec<String> {
    let brief = |game: &Value| {
        format!("{} {} {}", game["result"], game["winner"], game["links"]).replace('"', "")
    };
    pipe(&format!("replay --format jsonl {options}"), text).json().iter().map(brief).collect()
}

#[track_caller]
fn assert_invalid(options: &str, text: &str, place: &str, cause: &str) {
    let run = pipe(&format!("replay --format jsonl {options}"), text)
        .exits(2)
        .says(&format!("<stdin>:{place}\n"))
        .says(cause);
    assert_eq!(run.json()[0]["result"], "invalid");
}

fn t1j(height: u8, width: u8, starter: u8, moves: &str) -> String {
    format!(
        "# A game\n#\n1 # version\nA1 # name\nB\n{height}\n{width}\nH\nC\n{starter}\nV\nY\nN\n{}\n",
        moves.replace(' ', "\n")
    )
}

#[test]
fn tt_is_a_hole() {
    assert_eq!(results("", "(;FF[4]SZ[24];b[rs];r[cc];b[tt])"), ["unfinished null 1"]);
}

#[test]
fn a_move_with_a_draw_offer_is_played() {
    assert_eq!(
        results("", "(;FF[4]SZ[24];b[cc];r[oh];b[ff];r[qi|draw];b[draw])"),
        ["drawn null 1"]
    );
}

#[test]
fn punctuation_and_high_bytes_are_coordinates() {
    assert_eq!(
        results("", "(;FF[4]SZ[48];b[|u];r[{~];b[~v];r[}}];b[u||draw])"),
        ["unfinished null 2"]
    );
    assert_eq!(results("", b"(;FF[4]SZ[48];b[\x7F\x80];r[cc];b[\x81\x81])"), ["unfinished null 1"]);
    assert_eq!(
        results("", "(;FF[4]SZ[48];b[\x7F\u{80}];r[cc];b[\u{81}\u{81}])"),
        ["unfinished null 1"]
    );
}

#[test]
fn turns_are_not_flipped_by_a_swap() {
    assert_eq!(
        results("", "f4 swap e5 resign\nf4 swap forfeit\n"),
        ["resigned first 0", "forfeited second 0"]
    );
    // F4 becomes the second player's D6.
    assert_eq!(results("", "f4 swap m9 f7"), ["unfinished null 1"]);
}

#[test]
fn columns_go_on_after_z() {
    assert_eq!(results("", t1j(10, 30, 1, "AA5 C3 y4 d5 AB7")), ["unfinished null 3"]);
    assert_invalid("", "c3 AA5", "1:4", "the hole is off the board");
}

#[test]
fn an_occupied_hole_is_refused() {
    assert_invalid("", "C3 C3", "1:4", "the hole was taken by move 1");
    assert_invalid("", "c7 swap g3", "1:9", "the hole was taken by move 2");
    assert_invalid("", "c7 swap d4 d4", "1:12", "the hole was taken by move 3");
    assert_eq!(results("", "c7 swap c7"), ["unfinished null 0"]);
}

#[test]
fn nothing_is_played_after_the_end() {
    assert_invalid("--size 5", "c1 a2 d3 a3 c5 b2", "1:16", "the first player connected at move 5");
    assert_invalid("", "c3 resign d4", "1:11", "the second player resigned");
    assert_invalid("", "c3 resign resign", "1:11", "after the end of the game");
    assert_eq!(results("--size 5", "c1 a2 d3 a3 c5 resign"), ["connected first 2"]);
}

#[test]
fn the_rule_in_force_is_shown() {
    let (golem, list) =
        ("(;FF[4]SZ[24];b[cc];r[mm];b[ed];r[mn];b[cd];r[mo];b[ec])", "c3 m13 e4 m14 c4 m15 e3");
    for (options, text, rule, links) in [
        ("", golem, "cross", 2),
        ("--own-links block", golem, "block", 1),
        ("", list, "block", 1),
        ("--own-links cross", list, "cross", 2),
    ] {
        let game = pipe(&format!("replay --format jsonl {options}"), text).json().remove(0);
        assert_eq!((game["own_links"].as_str(), game["links"].as_u64()), (Some(rule), Some(links)));
        pipe(&format!("replay {options}"), text).says(&format!("24x24  {rule}"));
    }
}

#[test]
fn a_player_with_no_legal_hole_draws() {
    assert_eq!(results("--size 3", "b1 a2 b2 c2 b3"), ["drawn null 0"]);
}

#[test]
fn the_starting_player_of_a_t1j_file_may_join_the_sides() {
    assert_eq!(results("", t1j(5, 5, 2, "A3 B1 C4 C1 E3")), ["connected first 2"]);
}

#[test]
fn a_file_may_hold_many_games_in_any_layout() {
    let two = ["resigned first 0", "unfinished null 1"];
    for text in [
        "# two games\n\nc3 RESIGN\r\n\r\nc3, m9, e4\r\n".to_owned(),
        "1.c3 2.resign\n1. c3 2. m9\n\n3. e4\n".to_owned(),
        t1j(24, 24, 1, "c3 resign") + &t1j(24, 24, 1, "c3 m9 e4"),
        "(;FF[4]PB[a) \\] (;b]SZ[24];b[cc];r[resign])(;FF[4]\n;b[cc]\n;r[mi]\n;b[ed])\n".to_owned(),
    ] {
        assert_eq!(results("", &text), two, "{text}");
        assert_eq!(results("", gzip(utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes))), two);
    }
    assert_eq!(results("", "c3\nm9\n\ne4\n"), two[1..]);
}

#[test]
fn faults_in_the_text_are_located() {
    assert_invalid("", "c3 d4 O11-P12O10", "1:7", "link edits, which are not supported yet");
    assert_invalid("", "c3 d4 swap", "1:7", "legal only as move 2");
    assert_invalid("", "c3 d4 c259", "1:7", "the hole is off the board");
    assert_invalid("--size 20x6", "r2 swap", "1:4", "the hole is off the board");
    assert_invalid("", "(;FF[4]SZ[65];b[cc])", "1:11", "3 to 64 holes");
    assert_invalid("", "(;FF[4];b[cc];b[dd])", "1:15", "it is `r`'s turn");
    assert_invalid("", &t1j(99, 24, 1, "c3"), "6:1", "the size is `99`");
    assert_eq!(
        results("", "(;FF[4];b[cc];r[d\n(;FF[4];b[resign])"),
        ["invalid null null", "resigned second 0"]
    );
}

#[test]
fn a_folder_is_replayed_in_order_past_whatever_is_invalid() {
    let folder = Folder::new();
    let many = "c3 resign\nc3 c3\nc3 d4 forfeit\n".repeat(5000);
    let archive = gzip("c3 resign\nc3 d4");
    folder
        .write("r/a.txt.zst", zstd(many))
        .write("r/b.txt.gz", &archive[..archive.len() - 2])
        .write("r/c.T1", t1j(9, 9, 1, "c3"));
    let run = folder.write("r/notes.md", "x").twixt("replay --threads 3 --format jsonl r").exits(2);
    let expected = ["resigned", "invalid", "forfeited"].repeat(5000).into_iter().chain([
        "resigned",
        "invalid",
        "unfinished",
    ]);
    assert!(run.json().iter().map(|game| game["result"].as_str().unwrap()).eq(expected));
    run.says("a.txt.zst:14999:4")
        .says("archive is cut off")
        .says("15003 games, ")
        .says("5001 invalid");
}

#[test]
fn a_cut_off_archive_keeps_every_whole_game() {
    let archive = gzip("c3 resign\nc3 d4 forfeit\n");
    let expected = ["resigned first 0", "forfeited second 0", "invalid null null"];
    assert_eq!(results("", &archive[..archive.len() - 2]), expected);
}

#[test]
fn conversion_keeps_the_result_or_says_why_it_cannot() {
    let games = [
        t1j(5, 5, 1, "c1 a2 d3 a3 c5"),
        t1j(5, 5, 1, "c1 swap b1 c4 c1 e3"),
        t1j(5, 6, 1, "c1"),
        t1j(5, 5, 1, "resign"),
        t1j(5, 5, 1, "c1 resign"),
    ];
    let run = pipe("replay --to contest", games.concat())
        .exits(0)
        .says("game 3: its board is not square")
        .says("game 4: it has no moves");
    pipe("", run.out).exits(0).prints("yes\nyes\nno\n");

    // B3-C5 crosses the player's own B4-D5.
    let crossing = t1j(5, 5, 1, "b4 a2 d5 a3 b3 a4 c5 e2 c1");
    pipe("replay --to contest --own-links cross", crossing)
        .prints("0 0\n")
        .says("depends on own links crossing");
}
