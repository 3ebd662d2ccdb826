//! The games that are tried in place of one on which an engine fails.

use super::games::EngineGames;
use crate::game::Hole;
use crate::game::sketch::Sketch;

/// Lighter sketches than `best`, boldest first, on the boards that `games` allows.
pub fn lighter_sketches(best: &Sketch, games: &EngineGames) -> Vec<Sketch> {
    let growth = best.start.width() - games.sizes.rows;
    let mut growths = vec![0, growth / 2, growth.saturating_sub(1)];
    growths.dedup();
    let cropped = growths.into_iter().filter_map(|growth| cropped(best, games, growth));
    let sketches = best.with_fewer_pegs().into_iter().chain(cropped);
    sketches.filter(|sketch| sketch.weight() < best.weight()).collect()
}

/// The same pegs on a smaller board, made by cutting out empty rows and columns.
fn cropped(sketch: &Sketch, games: &EngineGames, growth: u8) -> Option<Sketch> {
    let start = games.empty_board(growth);
    let swapped = sketch
        .swap
        .iter()
        .flat_map(|&(first, kind)| [first, kind.destination(first, sketch.start.width())]);
    let holes = Vec::from_iter(sketch.pegs.iter().map(|&(hole, _)| hole).chain(swapped));
    let cut_rows =
        lines_to_cut(sketch.start.width(), start.width(), holes.iter().map(|hole| hole.x))?;
    let cut_columns =
        lines_to_cut(sketch.start.height(), start.height(), holes.iter().map(|hole| hole.y))?;
    let closed_up =
        |line: u8, cut: &[u8]| line - cut.iter().filter(|&&gone| gone < line).count() as u8;
    let moved =
        |hole: Hole| Hole::new(closed_up(hole.x, &cut_rows), closed_up(hole.y, &cut_columns));
    Some(Sketch {
        start,
        swap: sketch.swap.map(|(first, kind)| (moved(first), kind)),
        pegs: sketch.pegs.iter().map(|&(hole, owner)| (moved(hole), owner)).collect(),
    })
}

/// Which empty lines to cut to get from `lines` to `kept`. Those furthest from any peg go first,
/// since a link can span an empty line. The borders stay.
fn lines_to_cut(lines: u8, kept: u8, used: impl Iterator<Item = u8> + Clone) -> Option<Vec<u8>> {
    let distance = |line: u8| used.clone().map(|used| used.abs_diff(line)).min().unwrap_or(u8::MAX);
    let is_spanned = |line: u8| [line - 1, line + 1].iter().all(|&next| distance(next) == 0);
    let mut empty = Vec::from_iter((1..lines - 1).filter(|&line| distance(line) > 0));
    empty.sort_by_cached_key(|&line| (is_spanned(line), std::cmp::Reverse(distance(line))));
    empty.get(..usize::from(lines - kept)).map(<[u8]>::to_vec)
}
