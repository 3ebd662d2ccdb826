//! `check`: marks a solver's output, for a user or for another tool's judge.

mod args;
mod collector;
mod for_judge;
mod for_user;

pub use self::args::CheckArgs;
use self::args::Files;
use self::for_judge::check_for_judge;
use self::for_user::check_for_user;
use super::console::{Exit, Failure, report};
use super::options::protocol::ProtocolArguments;
use crate::tools::checking::answers::Strictness;
use crate::tools::checking::check::Check;

pub fn run(args: &CheckArgs, judge: &ProtocolArguments) -> Result<Exit, Failure> {
    let threads = args.threads.get();
    let pipeline = args.problem.pipeline(&threads);
    let check = Check {
        problem: args.problem.tools(),
        pipeline: &pipeline,
        wants_cases: args.save.is_some(),
        warn: args.protocol.is_none().then_some(report),
    };
    let strictness = if args.exact { Strictness::all(true) } else { judge.strictness };
    match (args.protocol, Files::new(args)) {
        (None, Ok(files)) => check_for_user(args, &check, files, strictness),
        (_, files) => check_for_judge(args, &check, files, strictness, judge),
    }
}
