use crate::support::*;

#[test]
fn a_blocked_game_in_the_terminal() {
    insta::assert_snapshot!(pipe("show -", SAMPLE).exits(0).out);
}

#[test]
fn a_record_has_its_own_orientation() {
    insta::assert_snapshot!(pipe("show --size 6x5", "b2 swap c1 d1 ").exits(2).out);
    let run = pipe("show --size 6x5 --game 2", "b2 c3\nc1 a2 d3 c2 c5\n").exits(0);
    run.says("winning path: C1 D3 C5").says("the first player connected at move 5");
}

#[test]
fn the_sentence_says_why() {
    pipe("show --game 3", SAMPLE).says("yes: move 11 at (2, 4) completes a chain");
    pipe("show --game 3 --move 9", SAMPLE)
        .says("no: Black's links from x = 0 get only as far as x = 0, not 7.");
    pipe("show --move 2", SAMPLE).says("no: White has no peg at y = 0.");
    pipe("show", "4 3\n1 1 1 1 2 2\n")
        .exits(2)
        .says("invalid: move 2 cannot be played")
        .says("<stdin>:2:5");
    pipe("show --move 2", "4 3\n1 1 2 2 2 2\n").exits(0);
    pipe("show --game 2", format!("4 1\n0 0\n{SAMPLE}"))
        .exits(0)
        .says("no: Black's pegs would join");
}

#[test]
fn a_game_or_move_that_is_not_there_is_an_error() {
    pipe("show --game 4", SAMPLE).exits(2).says("--game 4, but the suite has 3 datasets");
    pipe("show --move 6", SAMPLE).exits(2).says("--move 6, but the game has 5 moves");
    pipe("show --game 2", "c3 d4").exits(2).says("--game 2, but the file has 1 game");
    pipe("show --game 2", format!("{GOOD}99 1")).exits(2).says("N = 99");
}

#[test]
#[cfg(unix)]
fn svg_has_every_part_and_keeps_names_as_text() {
    let folder = Folder::new();
    folder.write("<b>&\x01.in", SAMPLE).twixt("show <b>&\x01.in --game 3 --svg a.svg").exits(0);
    let svg = folder.read("a.svg");
    assert!(svg.contains(r"&lt;b&gt;&amp;\u{1}.in") && !svg.contains("<b>"));
    let count = |part: &str| svg.matches(part).count();
    assert_eq!(
        [count(r#"r="12""#), count("stroke-dasharray"), count(r#"stroke-width="13""#)],
        [11, 2, 4]
    );
}

#[test]
fn a_records_options_are_not_silently_ignored_for_a_suite() {
    pipe("show --own-links cross", SAMPLE).exits(2).prints("").says("is for records");
    pipe("show --own-links block", SAMPLE).exits(0);
    pipe("show --size 9", SAMPLE).exits(0).says("mean nothing for a suite");
}

#[test]
fn a_long_game_lists_and_marks_only_the_links_that_decide_it() {
    let suite =
        pipe("gen --seed 1 --count 1 --size 20 --shape near-miss --moves 249", "").exits(0).out;
    let refusals = |flags: &str| {
        let text = pipe(&format!("show {flags}"), &suite).exits(0).out;
        Vec::from_iter(
            text.lines().filter_map(|line| Some(line.strip_prefix("refused: ")?.to_owned())),
        )
    };
    let [deciding, all] = [refusals(""), refusals("--verbose")];
    assert!((1..5).contains(&deciding.len()) && all.len() > 20, "{deciding:?}");
    let run = pipe("show", &suite)
        .says(&format!("{} refusals are not listed", all.len() - deciding.len()));
    assert!(deciding.iter().any(|refusal| run.out.lines().last().unwrap().contains(refusal)));
    assert_eq!(
        pipe("show --svg -", &suite).out.matches(r#"class="deciding""#).count(),
        deciding.len()
    );
}

#[test]
fn another_problems_file_gets_no_hint_with_a_flag_that_show_lacks() {
    let suite = pipe("gen --seed 1 --problem three-battles", "").exits(0).out;
    let run = pipe("show", suite).exits(2).says("looks like three-battles");
    assert!(!run.err.contains("--problem"));
}
