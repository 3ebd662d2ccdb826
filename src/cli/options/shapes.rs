//! The options of Twixt's generator, which `gen` and `stress` share.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::one_of;
use super::records::{TIMES_SIGNS, parse_holes};
use crate::cli::console::Failure;
use crate::common::characters::printable;
use crate::game::CONTEST_SIZES;
use crate::generate::{Generator, Shape};
use crate::tools::engine_testing::games::BoardSizes;

static SHAPES: LazyLock<Vec<(&str, Shape)>> =
    LazyLock::new(|| Shape::ALL.iter().map(|&shape| (shape.name(), shape)).collect());

#[derive(clap::Args)]
pub struct ShapeOptions {
    /// N, or an inclusive range A..B [default: 4..20, or 20 for longest, tangle and dense]
    #[arg(long)]
    size: Option<String>,
    /// The kind of game [default: mixed]
    #[arg(long, value_name = "NAME", value_parser = one_of(&SHAPES))]
    shape: Option<Shape>,
}

/// Contest games, as far as the options choose them.
pub struct ContestGames {
    pub sizes: Option<RangeInclusive<u8>>,
    shape: Shape,
}

fn range_ends(text: &str) -> Option<(&str, &str)> {
    text.split_once("..=").or(text.split_once(".."))
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<u8>, String> {
    let (least, most) = range_ends(text).unwrap_or((text, text));
    let size = |size: &str| {
        size.parse::<u32>()
            .map(|size| size.min(255) as u8)
            .map_err(|_| "expected N or A..B, such as 4..20")
    };
    let sizes = size(least)?..=size(most)?;
    Generator::new(0).sizes(sizes.clone()).map(|_| sizes).map_err(|error| error.to_string())
}

pub fn parse_lengths(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = range_ends(text).unwrap_or((text, text));
    match (least.parse::<u32>(), most.parse::<u32>()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least as usize..=most as usize),
        _ => Err("expected M or A..B, smallest first, such as 41..99".into()),
    }
}

/// `A..B` is a range of squares. `A..BxC..D` is one of columns and one of rows, each perhaps a single number.
fn parse_board_sizes(text: &str) -> Result<BoardSizes, String> {
    let least_and_growth = |range: &str| {
        let (least, most) = range_ends(range).unwrap_or((range, range));
        let ([least, _], [most, _]) = (parse_holes(least)?, parse_holes(most)?);
        let growth = most.checked_sub(least).ok_or("a range goes smallest first, such as 5..24")?;
        Ok::<_, String>((least, growth))
    };
    match Vec::from_iter(text.split(TIMES_SIGNS))[..] {
        [sides] => least_and_growth(sides)
            .map(|(side, growth)| BoardSizes { growth, ..BoardSizes::only(side, side) }),
        [columns, rows] => {
            let ((columns, growth), (rows, row_growth)) =
                (least_and_growth(columns)?, least_and_growth(rows)?);
            Ok(BoardSizes { columns, rows, growth, row_growth: Some(row_growth) })
        }
        _ => Err("expected N, WxH, A..B or A..BxC..D, such as 5..9x7..12".into()),
    }
}

impl ShapeOptions {
    pub fn are_given(&self) -> bool {
        self.size.is_some() || self.shape.is_some()
    }

    /// `--size` counts holes with `--records`, and is N without, so it is read only here.
    fn read_size<T>(&self, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, Failure> {
        let read = |text| {
            parse(text).map_err(|cause| {
                Failure::new(format!("invalid value '{}' for '--size': {cause}", printable(text)))
            })
        };
        self.size.as_deref().map(read).transpose()
    }

    pub fn board_sizes(&self) -> Result<BoardSizes, Failure> {
        Ok(self.read_size(parse_board_sizes)?.unwrap_or(BoardSizes::only(24, 24)))
    }

    pub fn contest_games(&self) -> Result<ContestGames, Failure> {
        Ok(ContestGames {
            sizes: self.read_size(parse_sizes)?,
            shape: self.shape.unwrap_or_default(),
        })
    }
}

impl ContestGames {
    pub fn keep_to_contest(&self) -> bool {
        let mut sizes = self.sizes.clone().into_iter().flatten();
        self.shape != Shape::Playout && sizes.all(|size| CONTEST_SIZES.contains(&size))
    }

    /// Whether White moves last in some of them.
    #[cfg(unix)]
    pub fn let_white_win(&self) -> bool {
        self.shape == Shape::Playout
    }

    pub fn generator(&self, seed: u64) -> Generator {
        let generator = Generator::new(seed).shape(self.shape);
        self.sizes
            .clone()
            .map_or(generator.clone(), |sizes| generator.sizes(sizes).expect("checked when parsed"))
    }

    /// For the names of files, such as `winding-n10-12`.
    pub fn name(&self) -> String {
        let sizes = self.sizes.as_ref().map(|sizes| format!("-n{}-{}", sizes.start(), sizes.end()));
        self.shape.name().to_owned() + &sizes.unwrap_or_default()
    }
}
