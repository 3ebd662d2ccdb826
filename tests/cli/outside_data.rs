//! Other people's games, which cannot be kept in this repository. `TWIXT_DATA` names their folder.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::*;

fn folder(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TWIXT_DATA").expect("TWIXT_DATA is not set")).join(name)
}

#[test]
#[ignore = "needs TWIXT_DATA"]
fn the_judges_data_gets_the_judges_answers() {
    let input = fs::read(folder("connect-2005/connect.in")).unwrap();
    let answers = fs::read_to_string(folder("connect-2005/connect.out")).unwrap().replace('\r', "");
    assert_eq!(answers.lines().count(), 15);
    for engine in ["auto", "reference", "bitboard", "lanes"] {
        pipe(&format!("--engine {engine}"), &input).exits(0).prints(&answers);
    }
    pipe("audit", &input).exits(1).says(" of 144 table mistakes");
}

#[test]
#[ignore = "needs TWIXT_DATA"]
fn real_games_get_the_referees_results_under_both_rules() {
    let read = |name: &str| fs::read(folder("records").join(name)).unwrap();
    let rows = |name: &str| -> Vec<Vec<String>> {
        String::from_utf8(read(name))
            .unwrap()
            .lines()
            .skip(1)
            .map(|row| row.split('\t').map(String::from).collect())
            .collect()
    };
    let cell = |value: &Value| {
        if value.is_null() { "-".to_owned() } else { value.to_string().replace('"', "") }
    };
    for (rule, links_column) in [("block", 3), ("cross", 4)] {
        let replay = |name: &str| {
            pipe(&format!("replay --format jsonl --own-links {rule}"), read(name)).json()
        };
        let singles = rows("expected.tsv").into_iter().map(|row| (replay(&row[0]).remove(0), row));
        let games: Vec<_> =
            replay("twixdb.txt").into_iter().zip(rows("twixdb.tsv")).chain(singles).collect();
        assert_eq!(games.len(), 934 + 11);
        for (game, row) in games {
            let found = ["result", "winner", "links"].map(|key| cell(&game[key]));
            assert_eq!(
                found,
                [1, 2, links_column].map(|column| row[column].clone()),
                "{} under {rule}",
                row[0]
            );
        }
    }
}

#[test]
#[ignore = "needs TWIXT_DATA"]
fn real_games_with_link_edits_have_the_links_of_their_diagrams() {
    let games = pipe("replay --format jsonl", fs::read(folder("records/link-edits.txt")).unwrap())
        .exits(0)
        .json();
    let found = games.iter().map(|game| {
        format!("{}\t{}\t{}", game["game"], game["winner"].as_str().unwrap(), game["links"])
    });
    let table = fs::read_to_string(folder("records/link-edits.tsv")).unwrap();
    assert_eq!(Vec::from_iter(found), Vec::from_iter(table.lines().skip(1)));
}
