//! The picture as text. Links are lines of braille dots, and colour only repeats what shapes say.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::Scene;
use crate::game::{HoleSet, Link, Player};

const DIM: Style = Style::new().dimmed();
const REFUSED: Style = AnsiColor::Red.on_default();
const PATH: Style = AnsiColor::Green.on_default().bold();
const PLAYER_STYLES: [Style; 2] = [AnsiColor::Cyan.on_default(), AnsiColor::Yellow.on_default()];
const PEGS: [char; 2] = ['●', '○'];
const ENDZONE_HOLES: [char; 2] = ['▪', '▫'];

#[derive(Clone, Copy, Default)]
struct Glyph {
    text: Option<char>,
    /// A braille pattern, two dots wide and four high.
    dots: u8,
    style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stroke {
    Dotted,
    Thin,
    Thick,
}

struct Canvas {
    rows: Vec<Vec<Glyph>>,
    /// Characters from one hole to the next, across and down.
    pitch: (usize, usize),
}

impl Canvas {
    /// Room for the row labels and the column labels.
    const ORIGIN: (usize, usize) = (5, 1);

    fn cell_of(&self, (column, row): (usize, usize)) -> (usize, usize) {
        (Self::ORIGIN.0 + column * self.pitch.0, Self::ORIGIN.1 + row * self.pitch.1)
    }

    fn write(&mut self, (x, y): (usize, usize), text: &str, style: Style) {
        for (cell, character) in self.rows[y][x..].iter_mut().zip(text.chars()) {
            *cell = Glyph { text: Some(character), dots: 0, style };
        }
    }

    fn line(&mut self, ends: [(usize, usize); 2], stroke: Stroke, style: Style) {
        const DOT_BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let [from, to] = ends.map(|end| self.cell_of(end)).map(|(x, y)| (2 * x + 1, 4 * y + 2));
        let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
        let nib: &[_] =
            if stroke == Stroke::Thick { &[(0, 0), (1, 0), (0, 1), (1, 1)] } else { &[(0, 0)] };
        for step in (0..=steps).step_by(if stroke == Stroke::Dotted { 3 } else { 1 }) {
            let between =
                |from: usize, to: usize| (from * (steps - step) + to * step + steps / 2) / steps;
            for (left, up) in nib {
                let x = between(from.0, to.0) - left;
                let y = between(from.1, to.1) - up;
                let cell = &mut self.rows[y / 4][x / 2];
                *cell = Glyph { text: None, dots: cell.dots | DOT_BITS[y % 4][x % 2], style };
            }
        }
    }

    fn print(&self, out: &mut String, has_colour: bool) {
        for row in &self.rows {
            let used = row
                .iter()
                .rposition(|cell| cell.text.is_some() || cell.dots != 0)
                .map_or(0, |last| last + 1);
            for run in row[..used].chunk_by(|a, b| !has_colour || a.style == b.style) {
                let style = if has_colour { run[0].style } else { Style::new() };
                let braille =
                    |dots: u8| char::from_u32(0x2800 + u32::from(dots)).filter(|_| dots != 0);
                let _ = write!(out, "{style}");
                out.extend(run.iter().map(|cell| cell.text.or(braille(cell.dots)).unwrap_or(' ')));
                let _ = write!(out, "{style:#}");
            }
            out.push('\n');
        }
    }
}

fn styled(text: &str, style: Style, has_colour: bool) -> String {
    if has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
}

impl Scene {
    /// With ANSI colours, which the command strips where they are not wanted.
    /// Only the latest `max_refusals` refused links are listed, and those that decide the game.
    pub fn to_terminal(&self, max_refusals: usize) -> String {
        self.to_text(max_refusals, true)
    }

    /// Lists every refused link if there are few, and otherwise only those that decide the game.
    pub fn to_brief_terminal(&self) -> String {
        const FEW: usize = 6;
        self.to_terminal(if self.blocked.len() <= FEW { FEW } else { 0 })
    }

    pub(super) fn to_text(&self, max_refusals: usize, has_colour: bool) -> String {
        let mut out = format!("{}\n\n", self.title);
        self.canvas().print(&mut out, has_colour);
        out.push('\n');
        for player in [Player::Black, Player::White] {
            let index = player as usize;
            let name = self.player_name(player);
            let goal = self.goal(player);
            let peg = styled(&PEGS[index].to_string(), PLAYER_STYLES[index], has_colour);
            let _ = writeln!(out, "{peg} {name}, {goal} ({} endzone)", ENDZONE_HOLES[index]);
        }
        let path = styled("⠶⠶⠶", PATH, has_colour);
        let refused = styled("⠂⠐ ⠂", REFUSED, has_colour);
        let _ = writeln!(out, "⠒⠒⠒ link   {path} winning path   {refused} refused link\n");
        let (earlier, latest) =
            self.blocked.split_at(self.blocked.len().saturating_sub(max_refusals));
        let deciding = earlier.iter().filter(|blocked| self.deciding.contains(blocked));
        let listed = Vec::from_iter(deciding.chain(latest));
        let unlisted = self.blocked.len() - listed.len();
        if unlisted > 0 {
            let _ = writeln!(
                out,
                "{unlisted} refusals are not listed; `twixt show --verbose` lists all"
            );
        }
        let refusal = self.refusals();
        for &blocked in listed {
            out.extend(["refused: ", &refusal(blocked), "\n"]);
        }
        if !self.path.is_empty() {
            let names: Vec<_> = self.path.iter().map(|&hole| self.hole_name(hole)).collect();
            let _ = writeln!(out, "winning path: {}", names.join(" "));
        }
        out + &self.verdict + "\n"
    }

    fn canvas(&self) -> Canvas {
        let (columns, rows) = self.extent();
        let pitch = match columns.max(rows) {
            ..=9 => (8, 4),
            10..=13 => (6, 3),
            _ => (5 + usize::from(self.board.moves().len() >= 999), 2),
        };
        let blank_row = vec![Glyph::default(); Canvas::ORIGIN.0 + columns * pitch.0];
        let mut canvas =
            Canvas { rows: vec![blank_row; Canvas::ORIGIN.1 + (rows - 1) * pitch.1 + 1], pitch };
        for column in 0..columns {
            canvas.write((canvas.cell_of((column, 0)).0, 0), &self.column_label(column), DIM);
        }
        for row in 0..rows {
            canvas.write(
                (0, canvas.cell_of((0, row)).1),
                &format!("{:>2}", self.row_label(row)),
                DIM,
            );
        }
        for (hole, endzone) in self.empty_holes() {
            let (mark, style) = endzone.map_or(('·', DIM), |owner| {
                (ENDZONE_HOLES[owner as usize], PLAYER_STYLES[owner as usize])
            });
            canvas.write(canvas.cell_of(self.place(hole)), &mark.to_string(), style);
        }

        let mut draw = |link: Link, stroke, style| {
            canvas.line(link.ends().map(|end| self.place(end)), stroke, style)
        };
        self.blocked.iter().for_each(|blocked| draw(blocked.link, Stroke::Dotted, REFUSED));
        self.board.links().for_each(|link| {
            draw(link, Stroke::Thin, PLAYER_STYLES[self.owner(link.ends()[0]) as usize])
        });
        self.path_links().for_each(|link| draw(link, Stroke::Thick, PATH));

        let path = HoleSet::from_iter(self.path.iter().copied());
        for (hole, owner, number) in self.pegs() {
            let style = if path.contains(hole) { PATH } else { PLAYER_STYLES[owner as usize] };
            canvas.write(
                canvas.cell_of(self.place(hole)),
                &format!("{}{number}", PEGS[owner as usize]),
                style,
            );
        }
        canvas
    }
}
