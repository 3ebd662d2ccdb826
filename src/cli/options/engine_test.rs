//! The options for games that test an engine, which `gen` and `stress` share.

use super::one_of;
use super::records::SWAPS;
use super::shapes::ShapeOptions;
use crate::cli::console::Failure;
use crate::game::{OwnLinks, SwapKind};
use crate::tools::engine_testing::games::EngineTestGames;
use crate::tools::replaying::row::OWN_LINKS;

#[derive(clap::Args)]
#[command(next_help_heading = "For engines")]
pub struct EngineTestOptions {
    /// Use the engine protocol: whole games as move lists, answered in JSON. --size is then in holes: N, WxH, A..B or A..BxC..D [default: 24]
    #[arg(long, conflicts_with_all = ["shape", "problem"])]
    pub records: bool,
    /// Whether a player's own links block [default: block]
    #[arg(long, value_name = "RULE", value_parser = one_of(&OWN_LINKS), requires = "records")]
    own_links: Option<OwnLinks>,
    /// Start some games with a swap, which mirrors the peg unless KIND says otherwise
    #[arg(long, value_name = "KIND", value_parser = one_of(&SWAPS), requires = "records")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "mirror")]
    swap: Option<SwapKind>,
}

impl EngineTestOptions {
    pub fn games(
        &self,
        shapes: &ShapeOptions,
        seed: impl FnOnce() -> u64,
    ) -> Result<EngineTestGames, Failure> {
        let sizes = shapes.board_sizes()?;
        let own_links = self.own_links.unwrap_or(OwnLinks::Block);
        Ok(EngineTestGames { seed: seed(), sizes, own_links, swap: self.swap })
    }
}
