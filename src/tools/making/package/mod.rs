//! A whole Kattis problem package. The files beside this one are the parts that every problem
//! shares, and each problem has a `tools/package` folder with its own.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::write::TestFolder;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::engine::rng::StableRng;
use crate::tools::files::archive;
use crate::tools::files::names::shown;
use crate::tools::files::writing::file_set::HIDDEN_PREFIX;
use crate::tools::files::writing::output_folder::names_a_zip;
use crate::tools::problems::{ContestFile, ProblemTools};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackageFormat {
    Legacy,
    September2025,
}

pub const PACKAGE_FORMATS: [(&str, PackageFormat); 2] =
    [("legacy", PackageFormat::Legacy), ("2025-09", PackageFormat::September2025)];

/// Refuses a folder that the contest tools would, or without `may_replace` one that holds
/// something other than a package.
pub fn check_destination(path: &Path, may_replace: bool) -> Fallible {
    let refuse = |message: &str, help: &str| {
        Err(Diagnostic::error(message).within(shown(path)).with_help(Some(help)).into())
    };
    let whole = path.canonicalize().unwrap_or_else(|_| path.into());
    let name = whole.file_name().unwrap_or_default().as_encoded_bytes();
    let is_draft = |file: DirEntry| file.file_name().to_string_lossy().starts_with(HIDDEN_PREFIX);
    // A run that was killed may have left its drafts, and the folders that it made for them.
    let is_left_over = |file: DirEntry| file.file_type().is_dir() || is_draft(file);
    let is_empty = || WalkDir::new(path).into_iter().flatten().all(is_left_over);
    let is_plain =
        !name.is_empty() && name.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    let has_settings = || {
        let members = || archive::list(path, |name| name == Path::new("problem.yaml"));
        path.join("problem.yaml").is_file()
            || names_a_zip(path) && members().is_some_and(|found| !found.is_empty())
    };
    if !names_a_zip(path) && !is_plain {
        refuse(
            "a package's folder may have only a to z and 0 to 9 in its name",
            "the contest tools refuse any other name",
        )
    } else if path.exists() && !may_replace && !has_settings() && !is_empty() {
        refuse(
            "something is there already, and a package is never mixed with it",
            "name a new or an empty folder",
        )
    } else {
        Ok(())
    }
}

pub fn write_package(
    format: PackageFormat,
    seed: u64,
    tests: &[ContestFile],
    tests_folder: &mut TestFolder<'_>,
) -> Fallible {
    let problem = tests_folder.problem;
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
        tests_folder.folder.add(name, text.as_bytes())?;
    }
    for (index, ContestFile { name, purpose, cases }) in tests.iter().enumerate() {
        let name = format!("data/{}/{name}", if index == 0 { "sample" } else { "secret" });
        tests_folder.write(&name, cases)?;
        let (extension, description) = match format {
            PackageFormat::Legacy => ("desc", format!("{purpose}\n")),
            PackageFormat::September2025 => ("yaml", format!("description: \"{purpose}\"\n")),
        };
        tests_folder.folder.add(&format!("{name}.{extension}"), description.as_bytes())?;
    }
    Ok(())
}

fn templates(problem: &ProblemTools, format: PackageFormat) -> Vec<(&'static str, &'static str)> {
    let own = &problem.package;
    let settings = match format {
        PackageFormat::Legacy => include_str!("legacy.yaml"),
        PackageFormat::September2025 => include_str!("2025-09.yaml"),
    };
    // The settings come first, so that whatever a killed run leaves is known for a package.
    let mut files = vec![
        ("problem.yaml", settings),
        ("input_validators/strict/build", include_str!("build.sh")),
        ("input_validators/strict/run", include_str!("run.sh")),
        ("input_validators/strict/strict_input.py", include_str!("strict_input.py")),
        ("input_validators/strict/validate.py", own.input_validator),
        ("submissions/accepted/plain.cpp", own.accepted_solution),
        ("submissions/wrong_answer/passes_sample.cpp", own.wrong_solution),
    ];
    files.extend(match format {
        PackageFormat::Legacy => vec![
            ("problem_statement/problem.en.tex", own.latex_statement),
            // These two are for DOMjudge.
            ("problem.txt", own.plain_statement),
            (".timelimit", "2\n"),
        ],
        PackageFormat::September2025 => vec![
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
