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
    let golem = "(;FF[4]SZ[24];b[cc];r[mm];b[ed];r[mn];b[cd];r[mo];b[ec])";
    let list = "c3 m13 e4 m14 c4 m15 e3";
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

#[test]
fn awkward_records_get_their_right_results() {
    let read = |name: &str| std::fs::read(data("awkward").join(name)).unwrap();
    for (name, options, expected) in [
        ("long-comment.txt", "", "unfinished null 0, unfinished null 0, resigned second 0"),
        ("three-comments.T1", "", "unfinished null 0"),
        ("capital-columns.T1", "", "connected first 15"),
        ("commentator-export.T1", "", "connected first 6"),
        ("little-golem.json", "", "resigned first 0"),
        ("standard.sgf", "", "connected first 2"),
        ("comment-with-header.tsgf", "", "resigned second 0"),
        ("result-in-header.tsgf", "", "resigned first 0"),
        ("link-edit.txt", "--size 6", "resigned first 1"),
        ("link-edit-by-centre.txt", "", "unfinished null 1"),
        ("shift-jis-name.sgf", "", "connected first 2"),
        ("rule-in-mixed-case.sgf", "", "connected first 2"),
        ("openspiel.txt", "--size 5", "connected first 2"),
    ] {
        assert_eq!(results(options, read(name)).join(", "), expected, "{name}");
    }
    pipe("replay", read("three-comments.T1")).says("2      0  24x12");
    pipe("replay", read("setup-pegs.tsgf")).exits(2).says("setup pegs are not supported");
    pipe("show", read("long-comment.in")).exits(0).says("dataset 1");
}

#[test]
fn a_comment_of_any_length_changes_nothing() {
    for lines in (0..20).chain([9000]) {
        let comment = "# a licence\n".repeat(lines);
        assert_eq!(results("", format!("{comment}c3 m9\nc3 resign\n")).len(), 2, "{lines}");
        assert_eq!(
            results("", format!("{comment}c3\nm9\ne4\n{}", "\n".repeat(12))),
            ["unfinished null 1"]
        );
        let header = t1j(5, 5, 1, "c1 a2 d3 a3 c5")
            .replace("# A game\n#\n", &comment)
            .replace("H\n", "H\n\n#\n");
        assert_eq!(results("", header.repeat(2)), ["connected first 2"; 2], "{lines}");
        pipe("show", comment + SAMPLE).exits(0).says("dataset 1");
    }
}

#[test]
fn mixed_cases_on_a_wide_board_are_not_guessed_at() {
    assert_invalid("--size 30", "z5 m9 B6", "1:7", "--from commentator");
    assert_eq!(results("--size 30 --from commentator", "z5 m9 B6"), ["unfinished null 1"]);
    for (options, text) in [("--from list", "z5 m9 B6"), ("", "z5 M9 B6"), ("", "Z5 M9 B6")] {
        assert_eq!(results(&format!("--size 30 {options}"), text), ["unfinished null 0"]);
    }
}

#[test]
fn connection_is_decided_on_the_edited_links() {
    // B4-D5 blocks the first player's own B3-C5, until it is removed.
    let start = "b4 a2 d5 a3 b3 a4 c5 e2";
    for (last, expected) in [
        ("c1", "unfinished null 2"),
        ("c1-B4/D5+B3/C5", "connected first 2"),
        ("c1-b4d5+c5b3c1,b3/c5", "connected first 2"),
        (r"-c4'\b'4c1", "connected first 2"),
    ] {
        assert_eq!(results("--size 5", format!("{start} {last}")), [expected], "{last}");
    }
    for (last, place, cause) in [
        ("c1+b3/c5", "1:28", "cannot add the link B3-C5: another link is in the way"),
        ("c1-b4/d5,b3/c5", "1:34", "cannot remove the link B3-C5: there is no such link"),
        ("c1+a2/b4", "1:28", "not both the mover's pegs"),
        ("c1+b3/b4", "1:28", "not a knight's move apart"),
        ("c1-b4", "1:25", "is not a link edit"),
        ("b4-b4/d5", "1:25", "the hole was taken by move 1"),
    ] {
        assert_invalid("--size 5", &format!("{start} {last}"), place, cause);
    }
    // Without its link, C1 no longer joins D3 to the top.
    assert_eq!(results("--size 5", "c1 a2 d3 a3 b1-c1/d3 a4 c5"), ["unfinished null 1"]);
    pipe("show --size 5", format!("{start} c1-B4/D5+B3/C5")).says("winning path: C1 B3 C5");
}

#[test]
fn openspiels_swap_rotates_the_peg() {
    let [numbers, names] =
        ["[13, 13, 18, 2, 9, 16, 12, 22, 5]", "xc2 oc2 xd2 oa3 xb1 od4 xc3 oe3 xb5"];
    assert_eq!(results("--size 5 --from openspiel", numbers), ["connected first 3"]);
    assert_eq!(results("--size 5", names), ["connected first 3"]);
    assert_invalid("", "xc2 xd4", "1:5", "it is `o`'s turn");
}

#[test]
fn what_could_change_the_result_of_an_sgf_is_applied_or_reported() {
    let standard = |header: &str| {
        format!("(;FF[4]GM[21]{header};W[c3];B[m13];W[E4];B[m14];W[c4];B[m15];W[e3])")
    };
    for (header, expected) in [
        ("", "unfinished null 1"),
        ("RU[PP]", "unfinished null 2"),
        ("RE[B+T]", "forfeited second 1"),
        ("RE[0]", "drawn null 1"),
    ] {
        assert_eq!(results("", standard(header)), [expected]);
    }
    pipe("replay", standard("RE[W+]")).exits(0).says("the result in the header was not used");
    pipe("replay", "(;FF[4]RE[B+R];b[resign])").exits(0).says("was not used").says("second");
    for header in ["HA[2]", "PL[B]", "RU[3D]", "AE[c3]", "GM[1]"] {
        assert_eq!(results("", standard(header)), ["invalid null null"]);
    }
}

#[test]
fn json_games_may_come_in_an_array_and_end_on_time() {
    let game = |rest: &str| {
        format!(
            r#"{{"gtid":"twixt","name":"}}\"","variant":"SIZE30",{rest},"moves":[{{"dmove":"z5"}},{{"dmove":"m9"}},{{"dmove":"B6"}}]}}"#
        )
    };
    let games = [r#""status":0"#, r#""status":1,"results":[0,2]"#, r#""status":1,"results":[1,1]"#]
        .map(game);
    assert_eq!(
        results("", format!("[{}]", games.join(",\n"))),
        ["unfinished null 1", "forfeited second 1", "drawn null 1"]
    );
    assert_invalid("", &games[0].replace("twixt", "hex"), "1:10", "not a record of Twixt");
    assert_invalid("", "{\"gtid\":\n 7,\"moves\":[]}", "2:2", "this should be a string");
}

#[test]
fn a_file_that_is_no_record_gets_one_error() {
    for text in
        ["From a friend\nSubject: b2 or not b2\n\nWell played!\n".repeat(500), SAMPLE.into()]
    {
        let run = pipe("replay", text).exits(2).says("not a game record").says("1 game, ");
        assert_eq!(run.err.matches("error:").count(), 1);
    }
}

#[test]
fn a_player_who_is_shut_out_is_named_and_the_position_can_be_had() {
    let game = "b1 b3 c1 c3 d1 d3";
    pipe("replay --size 5", game).says("#1: the first player can no longer connect\n");
    pipe("show --size 5", game).says("after move 6, and the first player can no longer connect.");
    let rows =
        pipe("replay --size 5 --format jsonl --position", format!("{game}\nc1 swap b2 c4")).json();
    assert_eq!(
        (&rows[0]["result"], &rows[0]["can_connect"]),
        (&"unfinished".into(), &serde_json::json!(["second"]))
    );
    assert_eq!(
        rows[1]["position"]["second"],
        serde_json::json!({"pegs": ["A3", "C4"], "links": [["A3", "C4"]]})
    );
}

#[test]
fn a_name_in_the_declared_encoding_swallows_no_move() {
    let names: [(&str, &[u8]); 6] = [
        ("Shift_JIS", b"\x95\\"),
        ("SJIS", b"\xB1\x83]"),
        ("GBK", b"\x81\\"),
        ("Big5", b"\xB3\\"),
        ("ISO-2022-JP", b"\x1B$B%]\x1B(B"),
        ("Shift_JIS", "\u{3042}".as_bytes()),
    ];
    for (encoding, name) in names {
        let game = [
            b"(;GM[21]SZ[5]PB[",
            name,
            b"]CA[",
            encoding.as_bytes(),
            b"]PW[",
            name,
            b"];W[c1];B[a2];W[d3];B[a3];W[c5])",
        ];
        assert_eq!(results("", game.concat().repeat(2)), ["connected first 2"; 2], "{encoding}");
    }
}

#[test]
fn json_escapes_and_little_golems_capitals_are_read() {
    let json = |last: &str| {
        let moves =
            ["\\u00633", "a2", "d5", "a3", last].map(|word| format!(r#"{{"dmove":"{word}"}}"#));
        format!(r#"{{"gtid":"twix\u0074","variant":"SIZE\u00330","moves":[{}]}}"#, moves.join(","))
    };
    assert_eq!(results("", json("h8")), ["unfinished null 1"]);
    assert_eq!(results("", json(r"h8-c3\/d5")), ["unfinished null 0"]);
    pipe("replay", json(r"h\/8")).exits(2).says("h/8");
    assert_eq!(results("", "(;FF[4]SZ[30];b[Ab];r[bB];b[}c];r[d}])"), ["unfinished null 2"]);
    pipe("replay", "(;GM[21]RU[3M];W[c3])").exits(2).says("three-move equalisation");
}

#[test]
fn openspiels_moves_without_a_size_get_one_warning() {
    let games = std::fs::read(data("awkward/openspiel-default.txt")).unwrap().repeat(3);
    let warning = "24 holes a side was assumed, though OpenSpiel's own default is 8";
    assert_eq!(pipe("replay", &games).exits(0).err.matches(warning).count(), 1);
    pipe("show", &games).says(warning);
    pipe("replay --from openspiel", "30 0").exits(2).says(warning).says("corner");
    assert!(!pipe("replay --size 8", &games).says("3 connected").err.contains("warning"));
    assert!(!pipe("replay", "8x8 xc1 oa2").err.contains("warning"));
}
