//! The options of Twixt's generator, which `gen` and `stress` share.

use std::ops::RangeInclusive;

use super::options::{name_of, one_of};
use crate::game::CONTEST_SIZES;
use crate::{Generator, Shape};

const SHAPES: [(&str, Shape); 7] = [
    ("mixed", Shape::Mixed),
    ("random", Shape::Random),
    ("near-miss", Shape::NearMiss),
    ("longest", Shape::Longest),
    ("winding", Shape::Winding),
    ("tangle", Shape::Tangle),
    ("playout", Shape::Playout),
];

#[derive(clap::Args)]
pub struct ShapeOptions {
    /// N, or an inclusive range A..B [default: 4..20, or 20 for longest and tangle]
    #[arg(long, value_parser = parse_sizes)]
    size: Option<RangeInclusive<u8>>,
    /// The kind of game [default: mixed]
    #[arg(long, value_name = "NAME", value_parser = one_of(&SHAPES))]
    shape: Option<Shape>,
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<u8>, String> {
    let (least, most) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let size = |size: &str| {
        size.parse::<u32>()
            .map(|size| size.min(255) as u8)
            .map_err(|_| "expected N or A..B, such as 4..20")
    };
    let sizes = size(least)?..=size(most)?;
    Generator::new(0).sizes(sizes.clone()).map(|_| sizes).map_err(|error| error.to_string())
}

impl ShapeOptions {
    pub fn are_given(&self) -> bool {
        self.size.is_some() || self.shape.is_some()
    }

    pub fn keep_to_contest(&self) -> bool {
        let mut sizes = self.size.clone().into_iter().flatten();
        self.shape != Some(Shape::Playout) && sizes.all(|size| CONTEST_SIZES.contains(&size))
    }

    /// Whether a case has one of the sizes that were asked for, if any were.
    #[cfg(unix)]
    pub fn allow(&self, case: &crate::problems::kit::AnyCase) -> bool {
        self.size.as_ref().is_none_or(|sizes| sizes.contains(&case.get::<crate::Game>().size))
    }

    pub fn generator(&self, seed: u64) -> Generator {
        let generator = Generator::new(seed).shape(self.shape.unwrap_or_default());
        self.size
            .clone()
            .map_or(generator.clone(), |sizes| generator.sizes(sizes).expect("checked when parsed"))
    }

    /// For the names of files, such as `winding-n10-12`.
    pub fn name(&self) -> String {
        let sizes = self.size.as_ref().map(|sizes| format!("-n{}-{}", sizes.start(), sizes.end()));
        name_of(&SHAPES, self.shape.unwrap_or_default()).to_owned() + &sizes.unwrap_or_default()
    }
}
