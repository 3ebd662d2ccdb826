//! The options for reading records, which `replay` and `show` share.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::one_of;
use crate::game::{Board, OwnLinks, SwapKind};
use crate::records::{RecordFormat, RecordOptions};
use crate::tools::replaying::row::OWN_LINKS;

/// What may stand between the columns and the rows of a size.
pub const TIMES_SIGNS: [char; 3] = ['x', 'X', '×'];

pub const SWAPS: [(&str, SwapKind); 2] =
    [("mirror", SwapKind::Mirror), ("rotate", SwapKind::Rotate)];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum InputFormat {
    /// Moves such as `f6 swap m16`, with a game on each line or a move on each line
    List,
    /// T1j's `.T1`
    T1j,
    /// Twixt Commentator's `.T1` or lists: capitals are columns 27 to 52, and own links cross
    Commentator,
    /// Little Golem's `.tsgf`, or standard SGF
    Sgf,
    /// Little Golem's JSON
    Json,
    /// OpenSpiel's action numbers, with a game on each line
    Openspiel,
    /// The contest's datasets
    Suite,
}

/// Takes `suite` out of the values of `--from`, for a command that reads only records.
pub fn without_suite(from: clap::Arg) -> clap::Arg {
    let formats =
        InputFormat::value_variants().iter().filter(|&&format| format != InputFormat::Suite);
    let names = PossibleValuesParser::new(formats.filter_map(ValueEnum::to_possible_value));
    from.value_parser(names.try_map(|name| InputFormat::from_str(&name, false)))
}

#[derive(clap::Args)]
pub struct RulesOptions {
    /// The input's format [default: recognised by its content]
    #[arg(long, value_enum, value_name = "FORMAT")]
    pub from: Option<InputFormat>,
    /// In a record, whether a player's own links block [default: as its format has it]
    #[arg(long, value_name = "RULE", value_parser = one_of(&OWN_LINKS))]
    pub own_links: Option<OwnLinks>,
    /// What the word `swap` does to the first peg [default: mirror]
    #[arg(long, value_name = "KIND", value_parser = one_of(&SWAPS))]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "mirror")]
    swap: Option<SwapKind>,
    /// Holes a side, for a record that does not say: N, or WxH [default: 24]
    #[arg(long, value_parser = parse_holes)]
    size: Option<[u8; 2]>,
}

impl RulesOptions {
    pub fn get(&self) -> RecordOptions {
        let format = self.from.and_then(|format| match format {
            InputFormat::List => Some(RecordFormat::MoveList),
            InputFormat::T1j => Some(RecordFormat::T1j),
            InputFormat::Commentator => Some(RecordFormat::Commentator),
            InputFormat::Sgf => Some(RecordFormat::Sgf),
            InputFormat::Json => Some(RecordFormat::Json),
            InputFormat::Openspiel => Some(RecordFormat::OpenSpiel),
            InputFormat::Suite => None,
        });
        RecordOptions {
            format,
            size: self.size,
            own_links: self.own_links,
            swap: self.swap.unwrap_or_default(),
        }
    }
}

/// Columns and rows.
pub fn parse_holes(text: &str) -> Result<[u8; 2], String> {
    let (columns, rows) = text.split_once(TIMES_SIGNS).unwrap_or((text, text));
    let side = |side: &str| {
        side.parse::<u32>()
            .map(|holes| holes.min(255) as u8)
            .map_err(|_| "expected N or WxH, such as 24 or 20x30")
    };
    let size = [side(columns)?, side(rows)?];
    Board::new(size[0], size[1], OwnLinks::Block).map(|_| size).map_err(|error| error.to_string())
}
