//! The contests' exact limits and layout. Where `judge` is tolerant, this is strict.

use std::io::{self, Read};
use std::ops::Range;

use super::problem::Contest;
use crate::game::{Board, CONTEST_MOVES, CONTEST_SIZES, Hole};
use crate::input::characters::first_char;
use crate::input::decode::Form;
use crate::input::diagnostic::Diagnostic;
use crate::input::place::Excerpt;
use crate::input::tokens::{Kind, Tokens};
use crate::problems::Puzzle;
use crate::problems::connect::reader::{Connect, describe_illegal_move};

/// Over thirty times the longest valid file.
const MAX_BYTES: usize = 1 << 20;
const MAX_COMPLAINTS_PER_RULE: usize = 3;

/// The complaints about a file, none if it is valid. Each message starts with the rule's name.
pub fn validate<P: Contest>(reader: impl Read) -> io::Result<Vec<Diagnostic>> {
    let mut text = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut text)?;
    let mut file = StrictReader {
        text: &text,
        tokens: Tokens::new(&text),
        end: 0,
        label: String::new(),
        complaints: Vec::new(),
    };
    match Form::of(&text) {
        _ if text.is_empty() => file.complain("empty", 0..0, "the file is empty"),
        Form::Plain | Form::Utf8WithMark => {
            if P::validate(&mut file).is_some() {
                file.finish();
            }
        }
        Form::Utf16(_) => file.complain("encoding", 0..2, "the file is in UTF-16, not ASCII"),
        _ => file.complain("encoding", 0..2, "the file is not plain ASCII text"),
    }
    Ok(file.complaints.into_iter().map(|(_, complaint)| complaint).collect())
}

/// What must come before a number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    Space,
    /// Nothing, at the start of the file.
    LineEnd,
    Either,
}

/// Reads numbers, and checks what lies between them. After a fault of layout it carries on.
pub struct StrictReader<'a> {
    text: &'a [u8],
    tokens: Tokens<'a>,
    /// Of the last number read.
    end: usize,
    label: String,
    complaints: Vec<(&'static str, Diagnostic)>,
}

impl StrictReader<'_> {
    fn complain(&mut self, rule: &'static str, marked: Range<usize>, message: &str) {
        if self.complaints.iter().filter(|(broken, _)| *broken == rule).count()
            < MAX_COMPLAINTS_PER_RULE
        {
            let complaint = Diagnostic::error(format!("[{rule}] {message}"))
                .at(Excerpt::find(self.text, marked));
            self.complaints.push((rule, complaint.labelled(&self.label)));
        }
    }

    /// `None` if there is no number to go on with.
    fn number(&mut self, gap: Gap, name: &str) -> Option<(u64, Range<usize>)> {
        let token = self.tokens.next();
        let Some(token) = token.filter(|token| token.range.end <= MAX_BYTES) else {
            match self.text.len() > MAX_BYTES {
                true => self.complain(
                    "too-long",
                    self.end..self.end,
                    "the file is far longer than any valid one",
                ),
                false => self.complain(
                    "cut-short",
                    self.end..self.end,
                    &format!("the file ends where {name} is due"),
                ),
            }
            return None;
        };
        self.check_gap(token.range.start, gap, name);
        self.end = token.range.end;
        let Kind::Number(value) = token.kind else {
            let message =
                format!("{name} must be a whole number within the limits, in plain digits");
            self.complain("not-a-number", token.range, &message);
            return None;
        };
        if token.range.len() > 1 && self.text[token.range.start] == b'0' {
            self.complain(
                "leading-zero",
                token.range.clone(),
                &format!("{name} has a leading zero"),
            );
        }
        Some((value, token.range))
    }

    fn check_gap(&mut self, until: usize, wanted: Gap, name: &str) {
        let (start, text) = (self.end, self.text);
        let gap = &text[start..until];
        let find = |pattern: &[u8]| memchr::memmem::find(gap, pattern).map(|at| start + at);
        let is_one = |byte: u8, kind: Gap| {
            start > 0 && gap == [byte] && (wanted == kind || wanted == Gap::Either)
        };
        if until == 0 || is_one(b' ', Gap::Space) || is_one(b'\n', Gap::LineEnd) {
            return;
        }
        let stray = gap.iter().position(|byte| !b" \n\r\t".contains(byte)).map(|at| start + at);
        let blank_line = if text.starts_with(b"\n") && start == 0 {
            Some(0)
        } else {
            find(b"\n\n").map(|at| at + 1)
        };
        let is_misplaced = gap.len() == 1 && start > 0 && until < text.len();
        let placing = if wanted == Gap::Space { "be on the same line" } else { "start a new line" };
        let suspects = [
            (
                "final-newline",
                gap.is_empty().then_some(start),
                "the last line must end with a line feed",
            ),
            ("byte-order-mark", find("\u{FEFF}".as_bytes()), "a byte-order mark is not allowed"),
            ("stray-character", stray, "only digits, spaces and line feeds are allowed"),
            ("carriage-return", find(b"\r"), "lines must end with a line feed alone"),
            ("tab", find(b"\t"), "numbers must be separated by one space"),
            ("blank-line", blank_line, "blank lines are not allowed"),
            ("line-break", is_misplaced.then_some(start), &format!("{name} must {placing}")),
        ];
        let extra_space = find(b"  ").map(|at| at + 1).or(find(b" ")).unwrap_or(start);
        let (rule, at, message) = suspects
            .into_iter()
            .find_map(|(rule, at, message)| Some((rule, at?, message)))
            .unwrap_or(("extra-space", extra_space, "there is a space too many"));
        let width = first_char(&text[at..]).map_or(0, char::len_utf8);
        self.complain(rule, at..at + width, message);
    }

    fn finish(&mut self) {
        self.label.clear();
        match self.tokens.next() {
            Some(token) => self.complain(
                "trailing-text",
                token.range,
                "nothing may follow the end of the suite",
            ),
            None => self.check_gap(self.text.len(), Gap::LineEnd, "the end of the file"),
        }
    }
}

pub fn connect(file: &mut StrictReader<'_>) -> Option<()> {
    let mut board = Board::smallest();
    for dataset in 1.. {
        file.label = format!("dataset {dataset}");
        let (size, size_at) = file.number(Gap::LineEnd, "N or the final `0 0`")?;
        let (moves, moves_at) = file.number(Gap::Space, "M")?;
        if (size, moves) == (0, 0) {
            if dataset == 1 {
                file.complain("dataset-count", size_at, "there must be at least one dataset");
            }
            break;
        }
        if dataset == Connect::MAX_CASES + 1 {
            file.complain(
                "dataset-count",
                size_at.clone(),
                &format!("there may be at most {} datasets", Connect::MAX_CASES),
            );
        }
        let legal_size = u8::try_from(size).ok().filter(|size| CONTEST_SIZES.contains(size));
        if legal_size.is_none() {
            let message = format!(
                "N = {size}, but N must be from {} to {}",
                CONTEST_SIZES.start(),
                CONTEST_SIZES.end()
            );
            file.complain("board-size", size_at, &message);
        }
        if moves % 2 == 0
            || !usize::try_from(moves).is_ok_and(|moves| CONTEST_MOVES.contains(&moves))
        {
            let message = format!(
                "M = {moves}, but M must be odd and from {} to {}",
                CONTEST_MOVES.start(),
                CONTEST_MOVES.end()
            );
            file.complain("move-count", moves_at, &message);
        }
        legal_size.inspect(|&size| board.restart_contest(size));
        connect_moves(file, legal_size.map(|_| &mut board), dataset, moves)?;
    }
    Some(())
}

/// Without a board, or after an illegal move, only the layout is checked.
fn connect_moves(
    file: &mut StrictReader<'_>,
    mut board: Option<&mut Board>,
    dataset: usize,
    moves: u64,
) -> Option<()> {
    for number in 1..=moves {
        file.label = format!("dataset {dataset}, move {number}");
        let (x, x_at) = file.number(if number == 1 { Gap::LineEnd } else { Gap::Either }, "x")?;
        let (y, y_at) = file.number(Gap::Space, "y")?;
        let hole = Hole::new(x.try_into().unwrap_or(u8::MAX), y.try_into().unwrap_or(u8::MAX));
        if let Some(playing) = &mut board
            && let Err(cause) = playing.play(hole)
        {
            let written = [x, y].map(|value| value.to_string());
            let message =
                describe_illegal_move(playing.width() - 1, number as usize, hole, cause, &written);
            file.complain("illegal-move", x_at.start..y_at.end, &message);
            board = None;
        }
    }
    Some(())
}

pub fn impartial<G: Puzzle>(file: &mut StrictReader<'_>) -> Option<()> {
    let (count, count_at) = file.number(Gap::LineEnd, "T")?;
    if !(1..=G::CONTEST_CASES as u64).contains(&count) {
        file.complain(
            "case-count",
            count_at,
            &format!("T = {count}, but T must be from 1 to {}", G::CONTEST_CASES),
        );
    }
    for case in 1..=count {
        file.label = format!("case {case}");
        let gaps = [Gap::LineEnd].into_iter().chain(std::iter::repeat(Gap::Space));
        let numbers = G::FIELDS.iter().zip(gaps).map(|(field, gap)| file.number(gap, field.name));
        let (values, places): (Vec<_>, Vec<_>) = numbers.collect::<Option<_>>()?;
        for (field, message) in G::contest_objections(&values) {
            file.complain("value-range", places[field].clone(), &message);
        }
    }
    Some(())
}
