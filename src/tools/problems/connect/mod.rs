//! What only the contest tools need of Twixt.

pub mod case;
pub mod mistaken_solver;
pub mod mistakes;
pub mod strong;
mod test_set;
mod validate;

use self::case::{GameCase, game_cases};

use crate::game::CONTEST_DATASETS;
use crate::game::text::PAIRS_PER_LINE;
use crate::generate::{Generator, Shape};
use crate::problems::connect::framer::DATASET;
use crate::problems::connect::reader::game_of;
use crate::tools::problems::{Answered, FileRules, ProblemTools, TestMaker, Words, package_texts};

pub const TOOLS: ProblemTools = ProblemTools {
    words: Words { no: "no", yes: "yes", case: DATASET, unit: "moves" },
    file: FileRules {
        max_cases: CONTEST_DATASETS,
        opening_and_closing: |_| [String::new(), "0 0\n".to_owned()],
        validator: validate::suite,
        case: |judged, index| GameCase::laid_out(game_of(&judged.numbers(index)), PAIRS_PER_LINE),
        case_as_written: |judged, index| {
            let pairs =
                judged.numbers_per_line(index).map_or(PAIRS_PER_LINE, |numbers| numbers / 2);
            GameCase::laid_out(game_of(&judged.numbers(index)), pairs)
        },
    },
    tests: TestMaker {
        generate: |seed, indices| game_cases(Generator::new(seed).games(indices)),
        stress_file,
        test_set: test_set::files,
    },
    package: package_texts!("Connect", "ACM Mid-Central USA Regional Contest 2005"),
    mistakes: mistakes::catalogue,
};

fn stress_file(seed: u64, round: u64) -> Vec<Answered> {
    use Shape::*;
    const SHAPES: [Shape; 10] =
        [Mixed, Winding, Longest, Mixed, Tangle, NearMiss, Dense, Random, Winding, Mixed];
    let shape = SHAPES[(round % 10) as usize];
    // Some files are short, and a tangle is slow to make.
    let cases = if shape == Tangle { 1 + round / 10 % 3 } else { CONTEST_DATASETS as u64 };
    let first = round * CONTEST_DATASETS as u64;
    game_cases(Generator::new(seed).shape(shape).games(first..first + cases))
}
