//! The parsers of what solvers, engines, setters and students write.

use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::problems::{PROBLEMS, connect};
use twixt_judge::internals::suite::input::decode::decode;
use twixt_judge::internals::suite::input::file_format::FileFormat;
use twixt_judge::internals::tools::checking::answers::{AnswerChecker, Strictness};
use twixt_judge::internals::tools::engine_testing::marking::Marker;
use twixt_judge::internals::tools::engine_testing::protocol::Reply;
use twixt_judge::internals::tools::engine_testing::rounds::Question;
use twixt_judge::internals::tools::problems::validate::validate;
use twixt_judge::internals::tools::running::executing::kept_errors::KeptErrors;
use twixt_judge::internals::tools::running::submissions::source_text;
use twixt_judge::{Board, Engine, Game, Hole, Judge, OwnLinks};

use super::Choices;
use super::suites::{Setup, read};
use super::trickle::Trickle;

#[track_caller]
fn assert_safe_to_print(text: &str) {
    assert!(text.len() < 20_000 && !text.chars().any(|c| c.is_control() && c != '\n'), "{text:?}");
}

/// A solver's output or an answer file passes exactly if splitting it into words gives the answers.
pub fn any_answers(data: &[u8]) {
    let mut choices = Choices(data);
    let [style, count, bits] = [(); 3].map(|()| choices.byte());
    let text = choices.0;
    let words = PROBLEMS[usize::from(style % 2)].tools().words;
    let verdicts =
        Vec::from_iter((0..count % 24).map(|at| Verdict::from(bits >> (at % 8) & 1 == 1)));
    let strictness = Strictness { case: style & 2 != 0, spacing: style & 4 != 0 };
    let stream = Trickle::new(text, 1 + usize::from(style / 16));
    let is_answer_file = style & 14 == 8;
    let mut checker = match is_answer_file {
        true => AnswerChecker::new(words, decode(stream)),
        false => AnswerChecker::of_output(words, strictness, stream),
    };
    checker.mark(verdicts.iter().copied());
    let flaws = checker.finish();
    flaws.iter().for_each(|flaw| assert_safe_to_print(&flaw.describe(words, count.into())));

    if FileFormat::of(text) == FileFormat::Plain || strictness.spacing {
        let fold =
            |text: &[u8]| if strictness.case { text.to_vec() } else { text.to_ascii_lowercase() };
        let split = |text: Vec<u8>| {
            let is_blank = |c: char| c.is_whitespace() || "\u{1A}\u{FEFF}\u{200B}".contains(c);
            let text = String::from_utf8_lossy(&text).into_owned();
            Vec::from_iter(text.split(is_blank).filter(|word| !word.is_empty()).map(String::from))
        };
        let [given, right] = [fold(text), fold(&words.lines(&verdicts))];
        let is_right =
            if strictness.spacing { given == right } else { split(given) == split(right) };
        assert_eq!(flaws.is_empty(), is_right, "{flaws:?} for {}", text.escape_ascii());
    }
}

/// An engine's reply passes only if it is JSON whose winner and count of links are the true ones.
pub fn any_replies(data: &[u8]) {
    let mut choices = Choices(data);
    let moves = [0, 1, 1, 4, 4, 1, 2, 2, 2, 0];
    let played = &moves[..2 * usize::from(choices.byte() % 6)];
    let board = Board::from_bytes(&Board::new(5, 5, OwnLinks::Block).unwrap(), None, played);
    let right = serde_json::to_value(Reply::of(&board)).unwrap();
    let games = [&Question::new(&board, None)];
    assert!(Marker::default().mark(&games, &right.to_string(), false).is_ok());

    let output = String::from_utf8_lossy(choices.0);
    match Marker::default().mark(&games, &output, false) {
        Err(flaw) => assert_safe_to_print(&flaw.details),
        Ok(()) => {
            let line = output.trim_start_matches('\u{feff}').trim().to_lowercase();
            let given: serde_json::Value = serde_json::from_str(&line).unwrap();
            assert!(given.get("winner").is_none_or(|winner| *winner == right["winner"]));
            assert!(given["links"].is_null() || given["links"] == right["links"]);
        }
    }
}

/// The contest's rules for a Twixt file, with none of the library's reading.
fn is_valid_twixt(text: &[u8]) -> Option<()> {
    let numbers = |line: &str| {
        let plain = |word: &str| word.parse::<u8>().ok().filter(|value| value.to_string() == word);
        line.split(' ').map(plain).collect::<Option<Vec<u8>>>()
    };
    let body = str::from_utf8(text).ok()?.strip_suffix("\n0 0\n")?;
    let mut lines = body.split('\n');
    let mut games = Vec::new();
    while let Some(header) = lines.next() {
        let [size @ 4..=20, count @ 5..=249] = numbers(header)?[..] else { return None };
        let mut moves = Vec::new();
        while moves.len() < usize::from(count) {
            let line = numbers(lines.next()?).filter(|line| line.len() % 2 == 0)?;
            moves.extend(line.chunks(2).map(|pair| (pair[0], pair[1])));
        }
        if moves.len() != usize::from(count) || count % 2 == 0 {
            return None;
        }
        games.push(Game::new(size, moves));
    }
    let verdicts = Judge::new().engine(Engine::Reference).threads(1).games(&games);
    (games.len() <= 20 && verdicts.iter().all(Result::is_ok)).then_some(())
}

/// `validate` agrees with a plain validator, and what it passes is judged without a message.
pub fn any_contest_file(data: &[u8]) {
    let mut choices = Choices(data);
    let problem = PROBLEMS[usize::from(choices.byte()) % PROBLEMS.len()];
    let text = choices.0;
    let complaints = validate(problem.tools().file.validator, text);
    complaints.iter().for_each(|complaint| assert_safe_to_print(&complaint.to_string()));
    if problem.name == connect::PROBLEM.name {
        assert_eq!(complaints.is_empty(), is_valid_twixt(text).is_some(), "{complaints:?}");
    }
    if complaints.is_empty() {
        let reading = read(problem, text, Setup { block_bytes: 1 << 12, ..Setup::default() });
        assert!(reading.messages.is_empty() && !reading.verdicts.is_empty(), "{reading:?}");
    }
}

/// Source files, a program's standard error however it is cut up, and the names of holes.
pub fn any_source(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let tokens = source_text::tokens(&text);
    assert!(tokens.iter().all(|token| !token.is_empty() && !token.contains(char::is_whitespace)));
    assert!(source_text::public_class(&text).is_none_or(|name| tokens.contains(&name)));
    for is_python in [false, true] {
        assert!(source_text::without_comments(&text, is_python).len() <= text.len());
    }

    let whole = KeptErrors::of(data);
    let mut pieces = KeptErrors::default();
    data.chunks(7).for_each(|piece| pieces.add(piece));
    pieces.end_line();
    assert_eq!(
        (whole.start, whole.end, whole.last_cause),
        (pieces.start, pieces.end, pieces.last_cause)
    );

    match text.parse::<Hole>() {
        Ok(hole) => assert_eq!(hole.to_string().parse(), Ok(hole)),
        Err(error) => assert_safe_to_print(&error.to_string()),
    }
    match text.parse::<Game>() {
        Ok(game) => assert_eq!(game.to_string().parse(), Ok(game)),
        Err(error) => assert_safe_to_print(&error.to_string()),
    }
}
