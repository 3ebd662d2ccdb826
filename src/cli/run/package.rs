//! `run` on a problem package.

use std::io::Read;

use super::args::RunArgs;
use crate::cli::console::Failure;
use crate::cli::hint::problem_by_layout;
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, counted};
use crate::problems::{PROBLEMS, Problem};
use crate::tools::running::marking::contest::Entry;
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::test_file::TestFile;
use crate::tools::running::submissions::package::Package;

/// The first lines of a test are within this many bytes.
const LAYOUT_BYTES: u64 = 4096;

/// Takes a package out of the solvers, and fills in the options that it gives and the user did not.
pub fn take_from(args: &mut RunArgs) -> Result<Option<Package>, Failure> {
    let mut packages = Vec::new();
    for argument in std::mem::take(&mut args.solvers) {
        match Package::open(argument.as_ref())? {
            Some(package) => packages.push(package),
            None => args.solvers.push(argument),
        }
    }
    let Some(package) = packages.pop() else { return Ok(None) };
    if !packages.is_empty() {
        return Err(Failure::new("each package has its own tests, so run them one at a time"));
    }
    if args.problem.given.is_none() {
        args.problem.given = Some(problem_of(&package)?.name.into());
    }
    // A judge's time limit is on CPU time.
    args.solver.cpu_limit = args.solver.cpu_limit.or(package.settings.time_limit);
    args.solver.memory = args.solver.memory.or(package.settings.memory_mebibytes);
    args.solver.output = package.settings.output_mebibytes;
    Ok(Some(package))
}

/// A package's title names its problem. If a setter has changed that, its first test shows it.
fn problem_of(package: &Package) -> Result<&'static Problem, Failure> {
    let has_title = |problem: &&Problem| {
        package.settings.title.as_deref() == Some(problem.tools().package.title)
    };
    if let Some(problem) = PROBLEMS.into_iter().find(has_title) {
        return Ok(problem);
    }
    let test = &package.tests[0];
    let mut start = Vec::new();
    let read = test.text().and_then(|text| text.take(LAYOUT_BYTES).read_to_end(&mut start));
    read.map_err(|error| Box::new(Diagnostic::unreadable(error).within(test)))?;
    let unknown = "the package is for no problem that twixt knows by its title or its first test";
    problem_by_layout(&start).ok_or_else(|| Failure::new(format!("{unknown}; --problem names one")))
}

/// Which submissions have results that their folder does not allow.
pub fn summary(entries: &[Entry], tests: &[TestFile]) -> String {
    let mut text = String::new();
    let mut submissions = 0;
    for entry in entries {
        let Some(expectation) = entry.solver.expectation else { continue };
        submissions += 1;
        if let Some((verdict, test)) = Standing::breach(entry, expectation) {
            let name = printable(&entry.solver.name);
            let place = test
                .map(|test| format!(" on {}", printable(&tests[test].name)))
                .unwrap_or_default();
            text += &format!(
                "{name} is in `{}`, but its verdict is {verdict}{place}\n",
                expectation.folder
            );
        }
    }
    if text.is_empty() {
        let all = counted(submissions, "submission");
        return format!("Each of the package's {all} has the verdict that its folder names.\n");
    }
    text
}
