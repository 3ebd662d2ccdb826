//! A small engine that speaks the engine protocol. Its arguments plant bugs, or change its rules:
//! `cross` lets own links cross, `rotate` chooses OpenSpiel's swap, `early-draws` ends a game that nobody
//! can win, and `omits-empty` leaves out a null and an empty list. `checks-moves` refuses illegal moves.

use std::io::BufRead;

/// A column and a row.
type Hole = (i32, i32);

const JUMPS: [Hole; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

fn has(word: &str) -> bool {
    static WORDS: std::sync::OnceLock<Vec<String>> = std::sync::OnceLock::new();
    WORDS.get_or_init(|| std::env::args().collect()).iter().any(|given| given == word)
}

#[derive(Default)]
struct Position {
    columns: i32,
    rows: i32,
    pegs: [Vec<Hole>; 2],
    links: [Vec<[Hole; 2]>; 2],
    mover: usize,
    /// Where the swapped peg was first.
    vacated: Option<Hole>,
}

fn crosses([a, b]: [Hole; 2], [c, d]: [Hole; 2]) -> bool {
    let side = |a: Hole, b: Hole, c: Hole| ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)).signum();
    let most = if has("touching-blocks") && a != c && a != d && b == d { 0 } else { -1 };
    side(a, b, c) * side(a, b, d) <= most && side(c, d, a) * side(c, d, b) <= most
}

impl Position {
    fn is_blocked(&self, link: [Hole; 2]) -> bool {
        let [from, to] = link;
        (0..2).any(|owner| {
            let is_own = owner == self.mover;
            let is_ignored = is_own && has("cross") || owner == 1 && is_own && has("second-crosses-itself");
            self.links[owner].iter().any(|&other| {
                let is_forgotten = has("one-crossing-missing")
                    && (to.0 - from.0, to.1 - from.1) == (2, -1)
                    && other.contains(&(from.0 + 1, from.1))
                    && other.contains(&(from.0, from.1 - 2));
                let is_unseen = has("border-links-unseen") && other.iter().any(|end| end.1 == self.rows - 1);
                !is_ignored && !is_forgotten && !is_unseen && crosses(link, other)
            })
        })
    }

    fn play(&mut self, hole: Hole) {
        for (index, jump) in JUMPS.into_iter().enumerate() {
            let mut other = (hole.0 + jump.0, hole.1 + jump.1);
            if has("wraps-around") && other.0 >= self.columns {
                other = (other.0 - self.columns, other.1 + 1);
            }
            let is_skipped = has("seven-directions") && index == 7
                || has("swapped-peg-unlinked") && self.vacated.is_some() && other == self.pegs[1].first().copied().unwrap_or(hole);
            if self.pegs[self.mover].contains(&other) && !is_skipped && !self.is_blocked([hole, other]) {
                self.links[self.mover].push([hole, other]);
            }
        }
        self.pegs[self.mover].push(hole);
        self.mover = 1 - self.mover;
    }

    fn swap(&mut self) {
        let (column, row) = self.pegs[0].remove(0);
        self.play(if has("rotate") { (self.rows - 1 - row, column) } else { (row, column) });
        self.vacated = Some((column, row));
    }

    fn has_won(&self, player: usize) -> bool {
        let line = |hole: Hole| if player == 0 { hole.1 } else { hole.0 };
        let goal = if player == 0 || has("square-goal") { self.rows } else { self.columns } - 1;
        let mut reached = Vec::from_iter(self.pegs[player].iter().copied().filter(|&peg| line(peg) == 0));
        let mut next = 0;
        while let Some(&from) = reached.get(next) {
            for to in self.links[player].iter().flat_map(|&[a, b]| [(a, b), (b, a)]).filter(|ends| ends.0 == from).map(|ends| ends.1) {
                if !reached.contains(&to) && !(has("never-turns-back") && line(to) < line(from)) {
                    reached.push(to);
                }
            }
            next += 1;
        }
        reached.iter().any(|&peg| line(peg) == goal) && !(player == 1 && has("second-never-wins"))
    }

    fn is_open(&self, hole: Hole) -> bool {
        let on_side = hole.0 == 0 || hole.0 == self.columns - 1;
        let on_end = hole.1 == 0 || hole.1 == self.rows - 1;
        let is_barred = [on_side, on_end][self.mover] && !(has("corners-open") && on_side && on_end);
        let is_stale = has("swap-leaves-hole-taken") && self.vacated == Some(hole);
        let is_on_board = hole.0 < self.columns && hole.1 < self.rows;
        is_on_board && !is_barred && !is_stale && !self.pegs.iter().any(|pegs| pegs.contains(&hole))
    }

    fn open_holes(&self) -> Vec<Hole> {
        (0..self.columns).flat_map(|column| (0..self.rows).map(move |row| (column, row))).filter(|&hole| self.is_open(hole)).collect()
    }

    fn is_legal(&self, hole: Hole) -> bool {
        let is_over = (0..2).any(|player| self.has_won(player)) && !has("accepts-after-a-win");
        let is_excused = has("accepts-past-the-edge") && hole.0 == self.columns
            || has("accepts-own-peg") && self.pegs[self.mover].contains(&hole);
        !is_over && (is_excused || self.is_open(hole))
    }

    /// Whether a chain of the player's pegs and empty holes could join their borders.
    fn could_win(&self, player: usize) -> bool {
        let mut filled = Position { pegs: self.pegs.clone(), links: self.links.clone(), mover: player, ..*self };
        let open = filled.open_holes();
        let usable = [&open[..], &self.pegs[player]].concat();
        let steps = open.iter().flat_map(|&hole| JUMPS.map(|jump| [hole, (hole.0 + jump.0, hole.1 + jump.1)]));
        let free = Vec::from_iter(steps.filter(|&link| usable.contains(&link[1]) && !filled.is_blocked(link)));
        filled.links[player].extend(free);
        filled.pegs[player] = usable;
        filled.has_won(player)
    }

    fn reply(&self) -> String {
        let winner = (0..2).find(|&player| self.has_won(player));
        let is_drawn_early = has("early-draws") && !self.could_win(0) && !self.could_win(1);
        let open = if winner.is_none() && !is_drawn_early || has("moves-after-a-win") { self.open_holes() } else { Vec::new() };
        let result = match winner {
            Some(_) => "connected",
            None if open.is_empty() && !has("no-draws") => "drawn",
            None => "unfinished",
        };
        let [first, second] = [0, 1].map(|player| {
            let links = Vec::from_iter(self.links[player].iter().map(|link| names(link)));
            format!(r#"{{"pegs":{:?},"links":{links:?}}}"#, names(&self.pegs[player]))
        });
        let links = self.links[0].len() + self.links[1].len();
        format!(
            r#"{{"winner":{},"result":"{result}","links":{},"position":{{"first":{first},"second":{second}}},"legal_moves":{:?}}}"#,
            winner.map_or("null", |player| ["\"first\"", "\"second\""][player]),
            if has("count-in-7-bits") { links % 128 } else { links },
            names(&open),
        )
    }
}

fn names(holes: &[Hole]) -> Vec<String> {
    let letter = |number: i32| char::from(b'a' + number as u8);
    let column = |column: i32| String::from_iter((column >= 26 && !has("one-letter-columns")).then(|| letter(column / 26 - 1)).into_iter().chain([letter(column % 26)]));
    holes.iter().map(|hole| format!("{}{}", column(hole.0), hole.1 + 1)).collect()
}

fn main() {
    let mut position = Position::default();
    for line in std::io::stdin().lock().lines().map(Result::unwrap) {
        let mut words = line.split_whitespace();
        let (columns, rows) = words.next().unwrap().split_once('x').unwrap();
        let links = if has("keeps-links") { position.links } else { Default::default() };
        position = Position { columns: columns.parse().unwrap(), rows: rows.parse().unwrap(), links, ..Position::default() };
        assert!(!has("small-arrays") || position.columns * position.rows <= 500);
        // Only the last move of a line can be illegal.
        let words = Vec::from_iter(words);
        let mut is_legal = true;
        for (number, word) in (1..).zip(&words) {
            match word.find(|next: char| next.is_ascii_digit()).map(|digit| word.split_at(digit)) {
                Some((letters, digits)) => {
                    let column = letters.bytes().fold(0, |sum, letter| 26 * sum + i32::from(letter & 31));
                    let hole = (column - 1, digits.parse::<i32>().unwrap() - 1);
                    is_legal = number < words.len() || !has("checks-moves") || position.is_legal(hole);
                    position.play(hole);
                }
                None if number == 2 => position.swap(),
                None => is_legal = false,
            }
        }
        let mut reply = if is_legal { position.reply() } else { r#"{"illegal":true}"#.into() };
        if has("omits-empty") {
            reply = reply.replace(r#""winner":null,"#, "").replace(r#","legal_moves":[]"#, "");
        }
        if has("winner-now-and-then") {
            reply = if words.len() % 2 == 0 && reply.contains("null") { r#"{"winner":null}"# } else { "{}" }.into();
        }
        if has("fails-on-size-31") && position.columns == 31 {
            reply = r#"{"links":1000}"#.into();
        }
        if has("slow") {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        println!("{reply}");
    }
}
