//! The picture as SVG.

use std::fmt::{self, Write};

use super::Scene;
use crate::game::{Hole, Link, Player};

const PITCH: usize = 44;
const MARGIN: usize = 56;
const TOP: usize = 84;
const LINE_HEIGHT: usize = 19;
/// A generous width for a character of the captions.
const CHARACTER_WIDTH: usize = 8;
const LEAST_WIDTH: usize = 480;

const INK: &str = "#20242c";
const REFUSED: &str = "#d22d2d";
const DECIDING: &str = "#ffc400";
const PATH: &str = "#2fb560";
/// For each player: the peg and its links, the peg's number, and the endzones.
const COLOURS: [[&str; 3]; 2] = [[INK, "#ffffff", "#b9b3a6"], ["#ffffff", INK, "#fffdf8"]];

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn wrapped(text: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    // A coordinate pair stays in one piece.
    for word in text.replace(", ", ",\u{A0}").split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= most => {
                *line = format!("{line} {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.into_iter().map(|line| line.replace('\u{A0}', " ")).collect()
}

impl Scene {
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg).expect("writing to memory");
        svg
    }

    fn point(&self, hole: Hole) -> (usize, usize) {
        let (column, row) = self.place(hole);
        (MARGIN + column * PITCH, TOP + row * PITCH)
    }

    fn write_svg(&self, svg: &mut String) -> fmt::Result {
        let (columns, rows) = self.extent();
        let title_width = self.title.chars().count().min(100) * CHARACTER_WIDTH + 40;
        let width = (2 * MARGIN + (columns - 1) * PITCH).max(LEAST_WIDTH).max(title_width);
        let players = [Player::Black, Player::White].map(|player| {
            format!(
                "{} ({}) joins {}.",
                self.player_name(player),
                ["dark", "light"][player as usize],
                self.goal(player)
            )
        });
        let legend = format!(
            "{} Green: the winning path. Red dashes: a refused link, with a dot where it is blocked. Yellow: a link that decides the game.",
            players.join(" ")
        );
        let most = (width - 40) / CHARACTER_WIDTH;
        let verdict = wrapped(&self.verdict, most);
        let legend = wrapped(&legend, most);
        let captions_top = TOP + rows * PITCH + 4;
        let height = captions_top + (verdict.len() + legend.len()) * LINE_HEIGHT + 4;

        writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" stroke-linecap="round">"#
        )?;
        writeln!(svg, "<title>{}</title>", escaped(&self.title))?;
        writeln!(svg, r##"<rect width="{width}" height="{height}" fill="#e9dfc8"/>"##)?;
        writeln!(svg, r#"<text x="20" y="24" fill="{INK}">{}</text>"#, escaped(&self.title))?;
        self.write_board(svg)?;
        self.write_links(svg)?;
        self.write_pegs(svg)?;
        for (index, line) in verdict.iter().chain(&legend).enumerate() {
            let y = captions_top + index * LINE_HEIGHT;
            let weight = if index < verdict.len() { "bold" } else { "normal" };
            writeln!(
                svg,
                r#"<text x="20" y="{y}" fill="{INK}" font-weight="{weight}">{}</text>"#,
                escaped(line)
            )?;
        }
        writeln!(svg, "</svg>")
    }

    fn write_board(&self, svg: &mut String) -> fmt::Result {
        let (columns, rows) = self.extent();
        let far = Hole::new(self.board.width() - 1, self.board.height() - 1);
        let sides = [0, far.x].map(|x| (Player::Black, Hole::new(x, 1), Hole::new(x, far.y - 1)));
        let ends = [0, far.y].map(|y| (Player::White, Hole::new(1, y), Hole::new(far.x - 1, y)));
        for (owner, from, to) in sides.into_iter().chain(ends) {
            self.write_line(svg, [from, to], COLOURS[owner as usize][2], 36, "")?;
        }
        writeln!(svg, r##"<g fill="#6b6456" font-size="11" text-anchor="middle">"##)?;
        for column in 0..columns {
            writeln!(
                svg,
                r#"<text x="{}" y="{}">{}</text>"#,
                MARGIN + column * PITCH,
                TOP - 28,
                self.column_label(column)
            )?;
        }
        for row in 0..rows {
            writeln!(
                svg,
                r#"<text x="{}" y="{}">{}</text>"#,
                MARGIN - 32,
                TOP + row * PITCH + 4,
                self.row_label(row)
            )?;
        }
        for (x, y) in self.empty_holes().map(|(hole, _)| self.point(hole)) {
            writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="2"/>"#)?;
        }
        writeln!(svg, "</g>")
    }

    fn write_links(&self, svg: &mut String) -> fmt::Result {
        for link in self.deciding_links() {
            self.write_line(svg, link.ends(), DECIDING, 23, r#" class="deciding""#)?;
        }
        for link in self.path_links() {
            self.write_line(svg, link.ends(), PATH, 13, "")?;
        }
        for link in self.board.links() {
            self.write_line(svg, link.ends(), INK, 5, "")?;
            if self.owner(link.ends()[0]) == Player::White {
                self.write_line(svg, link.ends(), COLOURS[1][0], 3, "")?;
            }
        }
        let refusal = self.refusals();
        for &blocked in &self.blocked {
            writeln!(svg, "<g><title>{}</title>", escaped(&refusal(blocked)))?;
            self.write_line(svg, blocked.link.ends(), REFUSED, 2, r#" stroke-dasharray="3 5""#)?;
            let (x, y) = self.meeting_point(blocked.link, blocked.by);
            writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{REFUSED}"/></g>"#)?;
        }
        Ok(())
    }

    fn write_pegs(&self, svg: &mut String) -> fmt::Result {
        writeln!(svg, r#"<g text-anchor="middle" font-size="10">"#)?;
        for (hole, owner, number) in self.pegs() {
            let (x, y) = self.point(hole);
            let [fill, text, _] = COLOURS[owner as usize];
            if Some(&hole) == self.board.moves().last() {
                writeln!(
                    svg,
                    r#"<circle cx="{x}" cy="{y}" r="16" fill="none" stroke="{INK}" stroke-width="2"/>"#
                )?;
            }
            writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="12" fill="{fill}" stroke="{INK}"/>"#)?;
            writeln!(svg, r#"<text x="{x}" y="{}" fill="{text}">{number}</text>"#, y + 4)?;
        }
        writeln!(svg, "</g>")
    }

    fn write_line(
        &self,
        svg: &mut String,
        ends: [Hole; 2],
        colour: &str,
        width: u8,
        more: &str,
    ) -> fmt::Result {
        let [(x1, y1), (x2, y2)] = ends.map(|end| self.point(end));
        writeln!(
            svg,
            r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}" stroke-width="{width}"{more}/>"#
        )
    }

    fn meeting_point(&self, link: Link, other: Link) -> (f64, f64) {
        let points =
            |link: Link| link.ends().map(|end| self.point(end)).map(|(x, y)| (x as f64, y as f64));
        let [a, b] = points(link);
        let [c, d] = points(other);
        let offset_from_other =
            |p: (f64, f64)| (d.0 - c.0) * (p.1 - c.1) - (d.1 - c.1) * (p.0 - c.0);
        let share = offset_from_other(a) / (offset_from_other(a) - offset_from_other(b));
        (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1))
    }
}
