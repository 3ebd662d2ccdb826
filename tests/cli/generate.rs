use crate::support::*;

/// FNV-1a.
fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

/// Users rely on these. If this snapshot changes, the change is wrong.
#[test]
fn what_a_seed_generates_never_changes() {
    let shapes = ["mixed", "random", "near-miss", "longest", "winding", "tangle"];
    let options = shapes.iter().flat_map(|shape| {
        [format!("--shape {shape}"), format!("--shape {shape} --size 3..30 --count 60")]
    });
    let others = [
        "--count 2000",
        "--size 63 --count 3",
        "--strong",
        "--problem three-battles --count 200",
        "--problem shooting-range --count 200",
        "--shape playout --size 3..30 --count 3000",
    ];
    let lines = options.chain(others.map(String::from)).map(|options| {
        format!(
            "{:016x} {options}\n",
            fingerprint(&pipe(&format!("gen --seed 2005 {options}"), "").exits(0).out)
        )
    });
    insta::assert_snapshot!(
        lines.collect::<String>() + &pipe("gen --seed 1 --size 4 --count 2", "").out
    );
}

#[test]
fn skip_and_threads_only_divide_the_work() {
    let generate = |options: &str| pipe(&format!("gen --seed 4 {options}"), "").exits(0).out;
    let first = generate("--count 333 --threads 1");
    assert_eq!(
        generate("--count 1000 --threads 5"),
        first.strip_suffix("0 0\n").unwrap().to_owned() + &generate("--skip 333 --count 667")
    );
    assert_eq!(generate("--strong --threads 1"), generate("--strong --threads 3"));
    assert_eq!(generate("--count 0"), "0 0\n");
}

#[test]
fn a_picked_seed_is_printed_and_reproduces_the_suite() {
    let run = pipe("gen", "").exits(0);
    pipe(&format!("gen --seed {}", run.err.strip_prefix("seed: ").unwrap()), "").prints(&run.out);
    pipe("validate", run.out).exits(0);
}

#[test]
fn out_writes_valid_files_with_their_answers() {
    let folder = Folder::new();
    folder.twixt("gen --seed 1 --count 40 --out t").exits(0).prints("");
    folder.twixt("gen --seed 1 --skip 40 --count 5 --out t").exits(0);
    let names = (1..=3).flat_map(|number| {
        ["in", "out"].map(|extension| format!("mixed-1-00000{number}.{extension}"))
    });
    assert_eq!(folder.list("t"), Vec::from_iter(names));
    folder.twixt("validate t").exits(0);
    folder.twixt("gen --seed 1 --count 45 --answers all.ans");
    folder.twixt("t").prints(&folder.read("all.ans"));
    folder.twixt("t/mixed-1-000003.in").prints(&folder.read("t/mixed-1-000003.out"));
}

#[test]
fn strong_suites_are_valid_and_expose_everything() {
    for seed in [0, 1, u64::MAX] {
        let folder = Folder::new();
        let suite =
            folder.twixt(&format!("gen --strong --seed {seed} --answers a.ans")).exits(0).out;
        pipe("validate", &suite).exits(0);
        pipe("--engine reference", &suite).prints(&folder.read("a.ans"));
        let audit = pipe("audit", &suite).exits(1).says("144 of 144 table mistakes").out;
        let is_about_crossings = |line: &&str| line.contains("-block ") || line.contains("-blocks");
        let missed =
            audit.lines().filter(|line| line.starts_with("MISSED")).filter(is_about_crossings);
        // Only a game of some hundreds of links shows a mistake that has a number in its name.
        assert!(
            { missed }.all(|line| line.contains(" link-") || line.contains(" only-")),
            "{audit}"
        );
    }
}

#[test]
fn audit_names_what_slips_through_and_what_exposed_the_rest() {
    pipe("audit", SAMPLE).exits(1).says("MISSED   own-links-do-not-block");
    let findings = pipe("audit --format jsonl", SAMPLE).exits(1).json();
    let exposing = |name: &str| {
        findings.iter().find(|finding| finding["mistake"] == name).unwrap()["dataset"].as_u64()
    };
    assert_eq!(
        ["nothing-blocks", "last-move-ignored", "own-links-do-not-block"].map(exposing),
        [Some(1), Some(2), None]
    );
    pipe("audit", "4 1\n0 0\n").exits(2).prints("").says("corner");
}

#[test]
fn audit_credits_the_file_that_is_needed_and_not_the_first() {
    let folder = Folder::new();
    folder
        .write("t/a.in", GOOD.to_owned() + "0 0\n")
        .write("t/b.in", SAMPLE)
        .write("t/c.in", SAMPLE);
    folder.write("t/d.in", std::fs::read(data("wrong-solvers/lattice.in")).unwrap());
    let run = folder.twixt("audit t").exits(1).says("redundant  t/a.in, t/c.in\n");
    let run = run
        .says("t/b.in: nothing alone")
        .says("search-unmarks               by dataset 1 of t/d.in\n");
    assert!(!run.says("needed     t/d.in: it alone exposes ").out.contains("of t/a.in"));
}

#[test]
fn audit_knows_the_other_problems() {
    for (problem, file, mistake) in [
        ("three-battles", "three-battles-slow.in", "battle-2/table"),
        ("shooting-range", "shooting-range-overflow.in", "sum-overflows-64-bits"),
    ] {
        let audit = |path| {
            pipe(&format!("audit --problem {problem}"), std::fs::read(data(path)).unwrap()).exits(1)
        };
        audit(&format!("wrong-solvers/{file}")).says(&format!("exposed  {mistake} "));
        let sample = std::fs::read(data(&format!("impartial/{problem}-sample.in"))).unwrap();
        pipe(&format!("audit --problem {problem}"), sample).says(&format!("MISSED   {mistake} "));
    }
}

#[test]
fn bad_options_are_refused() {
    for options in [
        "--size 2",
        "--size 9..4",
        "--size 260",
        "--size x",
        "--size 21 --out t",
        "--skip 3 --out t",
        "--shape playout --out t",
        "--test-set",
        "--test-set --out t --catalogue 5",
        "--package legacy --out t",
        "--strong --count 5",
        "--problem three-battles --strong",
        "--skip 18446744073709551615",
    ] {
        pipe(&format!("gen --seed 1 {options}"), "").exits(2).prints("");
    }
}

/// Users rely on the fingerprints too: for this catalogue they must never change.
#[test]
fn test_sets_are_valid_expose_everything_and_never_change() {
    let fingerprints = ["connect", "three-battles", "shooting-range"].map(|problem| {
        let folder = Folder::new();
        let option = format!("--problem {problem}");
        folder
            .twixt(&format!("gen {option} --seed 1 --test-set --catalogue 4 --threads 3 --out t"))
            .exits(0);
        folder.twixt(&format!("validate {option} t")).exits(0);
        folder.twixt(&format!("audit {option} --catalogue 4 t")).exits(0);
        let names = folder.list("t");
        assert!(names.len() <= 50 && names[0] == "01-sample.in");
        let all = |extension| {
            String::from_iter(
                names
                    .iter()
                    .filter(|name| name.ends_with(extension))
                    .map(|name| folder.read(&format!("t/{name}"))),
            )
        };
        folder.twixt(&format!("{option} t")).prints(&all(".out"));
        format!("{:016x} {problem}\n", fingerprint(&all(".in")))
    });
    insta::assert_snapshot!(fingerprints.concat());
}

#[test]
fn any_other_catalogue_is_refused() {
    for number in ["0", "1", "2", "3", "5", "256", "four"] {
        for command in ["audit", "gen --test-set --out t"] {
            pipe(&format!("{command} --catalogue {number}"), SAMPLE)
                .exits(2)
                .says("only catalogue 4");
        }
    }
}

#[test]
#[ignore = "needs g++, and takes a minute; CI runs it"]
fn every_seeds_test_set_exposes_a_narrow_link_number_and_a_narrow_sum() {
    let folder = Folder::new();
    for (name, source) in [("links", "narrow-counters.cpp"), ("sums", "narrow-sum.cpp")] {
        let source = data("wrong-solvers").join(source);
        folder
            .shell(&format!(
                "g++ -O2 -std=c++17 -DLINK_ID=uint8_t -o {name} '{}'",
                source.display()
            ))
            .exits(0);
    }
    for seed in 1..=20 {
        for (problem, solver, file) in
            [("connect", "links", "23-byte-limits"), ("shooting-range", "sums", "12-narrow-sums")]
        {
            let options =
                format!("--problem {problem} --seed {seed} --test-set --force --out {problem}");
            folder.twixt(&format!("gen {options}")).exits(0);
            let run = folder
                .twixt(&format!("run --problem {problem} --tests {problem}/{file}.in ./{solver}"));
            run.exits(1).says("wrong answer on ");
        }
        folder.twixt("audit connect").exits(0);
    }
    folder
        .twixt("run --problem shooting-range --tests shooting-range/01-sample.in ./sums")
        .exits(0);
}

#[test]
fn each_known_gap_is_a_mistake_of_the_catalogue() {
    for (file, mistake) in [
        ("link-256.in", "link-256-does-not-block"),
        ("late-blocker.in", "only-250-links-block"),
        ("eighth-link.in", "7-links-a-peg"),
        ("wrap-around.in", "wraps-by-x"),
        ("wrap-around.in", "wraps-by-y"),
    ] {
        let text = std::fs::read(data("wrong-solvers").join(file)).unwrap();
        pipe("audit", text).says(&format!("exposed  {mistake} "));
    }
    let long_game = pipe("gen --seed 1 --shape longest --count 1", "").out;
    pipe("audit", &long_game).says("MISSED   line-of-1024-bytes").says("MISSED   several-pairs");
    let (header, moves) = long_game.split_once('\n').unwrap();
    pipe("audit", format!("{header}\n{}", moves.replace('\n', " ")))
        .says("exposed  line-of-1024-bytes");
}

#[test]
fn planted_games_are_rightly_answered_however_they_are_shared_out() {
    let folder = Folder::new();
    let planted = |options: &str| {
        folder.twixt(&format!("gen --seed 1 --shape planted {options}")).exits(0).out
    };
    let suite = planted("--count 6000 --threads 1 --answers a.ans");
    pipe("--engine reference", &suite).prints(&folder.read("a.ans"));
    assert!(suite == planted("--count 6000 --threads 3"));
    assert!(suite.ends_with(&planted("--skip 5995 --count 5")));
    planted("--count 200 --out t");
    folder.twixt("validate t").exits(0);
    insta::assert_snapshot!(format!(
        "{:016x}",
        fingerprint(&(suite + &planted("--size 3..63 --count 300")))
    ));
}

#[test]
fn a_name_that_ends_in_in_is_one_suite_and_never_a_folder() {
    let folder = Folder::new();
    let options = "gen --seed 1 --count 50 --size 30";
    let suite = folder.twixt(options).out;
    for name in ["a.in", "b.in.gz", "c.in.zst"] {
        folder
            .twixt(&format!("{options} --out {name} --answers {name}.ans.gz"))
            .exits(0)
            .prints("");
        folder.twixt(&format!("check {name} {name}.ans.gz")).exits(0).prints("ok 50 datasets\n");
    }
    let packed = std::fs::read(folder.path("c.in.zst")).unwrap();
    assert_eq!(zstd::decode_all(&packed[..]).unwrap(), suite.as_bytes());
    assert_eq!(folder.read("a.in"), suite);

    folder.twixt("judge --write-answers a.in").exits(0);
    folder.twixt("gen --seed 2 --out a.in").exits(2).says("--force");
    folder.twixt("gen --seed 2 --out a.in --force").exits(0);
    folder.twixt("check a.in a.ans").exits(0).prints("ok 20 datasets\n");
    folder.twixt("gen --test-set --out d.in").exits(2).says("needs a folder");
    folder.twixt("gen --out d.tar.gz").exits(2).says("no tar archive");
    folder.twixt("gen --out d --answers d.ans").exits(2).says("name the suite NAME.in");
}

#[test]
fn moves_sets_the_length_or_is_refused_with_the_range() {
    let lengths = |options: &str| {
        let suite = pipe(&format!("gen --seed 1 --count 200 {options}"), "").exits(0).out;
        pipe("", &suite).exits(0);
        std::collections::BTreeSet::from_iter(games_of(&suite).iter().map(|game| game.moves.len()))
    };
    assert_eq!(lengths("--moves 101"), [101].into());
    assert_eq!(lengths("--moves 40..46 --shape near-miss"), [41, 43, 45].into());
    for (options, cause) in [
        ("--moves 100", "N from 4 to 20, --moves must be odd and from 7 to 249"),
        ("--moves 0", "from 7 to 249"),
        ("--size 10 --moves 21..99", "N = 10, --moves must be odd and from 17 to 75"),
        ("--shape longest --moves 99", "decides its own lengths"),
        ("--moves 9..5", "smallest first"),
    ] {
        pipe(&format!("gen {options}"), "").exits(2).says(cause);
    }
}
