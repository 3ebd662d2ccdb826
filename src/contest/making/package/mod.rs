//! A whole Kattis problem package. The files beside this one are the parts that every problem
//! shares, and each problem has a `tools/package` folder with its own.

use std::path::Path;

use super::write::TestFolder;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::files::output_folder::{OutputFolder, names_a_zip};
use crate::files::source::shown;
use crate::problems::kit::{ContestFile, ProblemTools};
use crate::rng::StableRng;
use crate::sys::signals::Deferral;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackageFormat {
    Legacy,
    September2025,
}

pub const PACKAGE_FORMATS: [(&str, PackageFormat); 2] =
    [("legacy", PackageFormat::Legacy), ("2025-09", PackageFormat::September2025)];

/// Refuses a folder that the contest tools would, or one that has files already.
pub fn check_destination(path: &Path) -> Fallible {
    let refuse = |message: &str, help: &str| {
        Err(Diagnostic::error(message).within(shown(path)).with_help(Some(help)).into())
    };
    let whole = path.canonicalize().unwrap_or_else(|_| path.into());
    let name = whole.file_name().unwrap_or_default().as_encoded_bytes();
    if names_a_zip(path) {
        Ok(())
    } else if name.is_empty() || !name.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    {
        refuse(
            "a package's folder may have only a to z and 0 to 9 in its name",
            "the contest tools refuse any other name",
        )
    } else if path.symlink_metadata().is_ok()
        && !path.read_dir().is_ok_and(|mut files| files.next().is_none())
    {
        refuse(
            "something is there already, and a package is never mixed with it",
            "name a new or an empty folder",
        )
    } else {
        Ok(())
    }
}

pub fn write_package(
    problem: &ProblemTools,
    format: PackageFormat,
    seed: u64,
    tests: &[ContestFile],
    path: &Path,
) -> Fallible {
    // This takes moments, and half a package would stand in the way of the next attempt.
    let _deferral = Deferral::start();
    let mut folder =
        TestFolder { problem, folder: OutputFolder::create(path)?, answer_extension: "ans" };
    for (index, ContestFile { name, purpose, cases }) in tests.iter().enumerate() {
        let name = format!("data/{}/{name}", if index == 0 { "sample" } else { "secret" });
        folder.write(&name, cases)?;
        let (extension, description) = match format {
            PackageFormat::Legacy => ("desc", format!("{purpose}\n")),
            PackageFormat::September2025 => ("yaml", format!("description: \"{purpose}\"\n")),
        };
        folder.folder.write([(&format!("{name}.{extension}"), description.as_bytes())])?;
    }
    let values = [
        ("@title@", problem.package.title),
        ("@origin@", problem.package.origin),
        ("@uuid@", &uuid(problem.package.title, seed)),
        ("@yes@", problem.words.yes),
        ("@no@", problem.words.no),
    ];
    for (name, template) in templates(problem, format) {
        let text =
            values.iter().fold(template.to_owned(), |text, (key, value)| text.replace(key, value));
        folder.folder.write([(name, text.as_bytes())])?;
    }
    folder.folder.finish()
}

fn templates(problem: &ProblemTools, format: PackageFormat) -> Vec<(&'static str, &'static str)> {
    let own = &problem.package;
    let mut files = vec![
        ("input_validators/strict/build", include_str!("build.sh")),
        ("input_validators/strict/run", include_str!("run.sh")),
        ("input_validators/strict/strict_input.py", include_str!("strict_input.py")),
        ("input_validators/strict/validate.py", own.input_validator),
        ("submissions/accepted/plain.cpp", own.accepted_solution),
        ("submissions/wrong_answer/passes_sample.cpp", own.wrong_solution),
    ];
    files.extend(match format {
        PackageFormat::Legacy => vec![
            ("problem.yaml", include_str!("legacy.yaml")),
            ("problem_statement/problem.en.tex", own.latex_statement),
            // These two are for DOMjudge.
            ("problem.txt", own.plain_statement),
            (".timelimit", "2\n"),
        ],
        PackageFormat::September2025 => vec![
            ("problem.yaml", include_str!("2025-09.yaml")),
            ("statement/problem.en.tex", own.latex_statement),
            ("answer_validators/strict/build", include_str!("build.sh")),
            ("answer_validators/strict/run", include_str!("run.sh")),
            ("answer_validators/strict/validate.py", include_str!("validate_answers.py")),
        ],
    });
    files
}

/// In the form of a random one, and the same for the same problem and seed.
fn uuid(title: &str, seed: u64) -> String {
    let mut rng = StableRng::new(seed, title.bytes().map(u64::from).sum());
    let digit = |place: char| match place {
        'x' => char::from(b"0123456789abcdef"[rng.below(16)]),
        fixed => fixed,
    };
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".chars().map(digit).collect()
}
