//! What a package's YAML files say, and whether `run` can apply it all.

use std::path::Path;
use std::time::Duration;

use yaml_rust2::{Yaml, YamlLoader};

use super::expectation::FormatVersion;
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::names::has_extension;
use crate::tools::files::source::Source;

/// These files and folders, below a package's root, change how its submissions are built or marked.
const UNAPPLIED_PATHS: [&str; 6] = [
    "submissions/submissions.yaml",
    "include",
    "output_validator",
    "output_validators",
    "static_validator",
    "graders",
];
/// So do these keys, in `problem.yaml` or in a YAML file among the tests.
const UNAPPLIED_KEYS: [&str; 5] =
    ["constants", "validator_flags", "output_validator_flags", "output_validator_args", "args"];
/// And these, with any other value.
const USUAL_VALUES: [(&str, &str); 2] = [("type", "pass-fail"), ("validation", "default")];

pub struct PackageSettings {
    pub title: Option<String>,
    pub version: FormatVersion,
    pub time_limit: Option<Duration>,
    pub memory_mebibytes: Option<u32>,
    /// The least ratio of the time limit to the slowest accepted run.
    time_multiplier: f64,
    /// A derived time limit is a multiple of this many seconds.
    time_resolution: f64,
}

impl PackageSettings {
    /// `file` is `problem.yaml`, and `files` are all those of the package. It fails if the package uses
    /// something that `run` would not apply, since the marks could then differ from a judge's.
    pub fn read(file: &Source, root: &Path, files: &[Source]) -> Fallible<Self> {
        let yaml = yaml_of(file)?;
        let version = match &yaml["problem_format_version"] {
            Yaml::BadValue => FormatVersion::Legacy,
            given => match given.as_str().unwrap_or_default().trim_end_matches("-draft") {
                "legacy" | "legacy-icpc" => FormatVersion::Legacy,
                "2023-07" | "2025-09" => FormatVersion::V2025,
                _ => return Err(unapplied(file, "this `problem_format_version`")),
            },
        };
        refuse_unapplied_keys(file, &yaml)?;
        for file in files {
            let Ok(name) = file.path().strip_prefix(root) else { continue };
            let has_own_files = name.starts_with("data")
                && name.ancestors().any(|it| has_extension(it, &["files"]));
            if let Some(path) = UNAPPLIED_PATHS.into_iter().find(|path| name.starts_with(path)) {
                return Err(unapplied(file, &format!("`{path}`")));
            } else if has_own_files {
                return Err(unapplied(file, "a test's `.files`"));
            } else if name.starts_with("data") && has_extension(name, &["yaml"]) {
                refuse_unapplied_keys(file, &yaml_of(file)?)?;
            }
        }

        let limits = &yaml["limits"];
        let number = |map: &Yaml, key: &str| match &map[key] {
            Yaml::BadValue | Yaml::Null => Ok(None),
            Yaml::Integer(number) => positive(&number.to_string(), file, key).map(Some),
            Yaml::Real(number) => positive(number, file, key).map(Some),
            _ => positive("", file, key).map(Some),
        };
        let mut seconds = number(limits, "time_limit")?;
        let domjudges = files.iter().find(|file| file.path() == root.join(".timelimit"));
        if let (None, Some(file)) = (seconds, domjudges) {
            seconds = Some(positive(text_of(file)?.trim(), file, "the time limit")?);
        }
        Ok(Self {
            title: yaml["name"].as_str().or(yaml["name"]["en"].as_str()).map(String::from),
            version,
            time_limit: seconds.map(Duration::from_secs_f64),
            memory_mebibytes: number(limits, "memory")?.map(|limit| limit.ceil() as u32),
            time_multiplier: match version {
                FormatVersion::Legacy => number(limits, "time_multiplier")?.unwrap_or(5.0),
                FormatVersion::V2025 => {
                    number(&limits["time_multipliers"], "ac_to_time_limit")?.unwrap_or(2.0)
                }
            },
            time_resolution: number(limits, "time_resolution")?.unwrap_or(1.0),
        })
    }

    /// The time limit that problemtools gives a package which has none, from its slowest accepted run.
    pub fn derived_time_limit(&self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.time_multiplier / self.time_resolution).ceil();
        Duration::from_secs_f64(steps.max(1.0) * self.time_resolution)
    }
}

fn refuse_unapplied_keys(file: &Source, yaml: &Yaml) -> Fallible {
    let is_set = |key: &&str| match &yaml[*key] {
        Yaml::BadValue | Yaml::Null => false,
        Yaml::String(text) => !text.trim().is_empty(),
        Yaml::Array(items) => !items.is_empty(),
        Yaml::Hash(entries) => !entries.is_empty(),
        _ => true,
    };
    let has_other_value = |(key, usual): &(&str, &str)| {
        let values = yaml[*key].as_vec().map_or(std::slice::from_ref(&yaml[*key]), Vec::as_slice);
        is_set(key) && values.iter().any(|value| value.as_str() != Some(usual))
    };
    let key = UNAPPLIED_KEYS.into_iter().find(is_set);
    match key.or(USUAL_VALUES.into_iter().find(has_other_value).map(|(key, _)| key)) {
        Some(key) => Err(unapplied(file, &format!("this `{key}`"))),
        None => Ok(()),
    }
}

fn unapplied(file: &Source, what: &str) -> Box<Diagnostic> {
    let error = fault(file, &format!("`run` does not apply {what}, so its marks could be wrong"));
    error.with_help(Some("check this package with `verifyproblem` or `bt run`")).into()
}

fn yaml_of(file: &Source) -> Fallible<Yaml> {
    let documents = YamlLoader::load_from_str(&text_of(file)?)
        .map_err(|error| fault(file, &format!("it is not YAML: {error}")))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

pub fn fault(file: &Source, message: &str) -> Box<Diagnostic> {
    Diagnostic::error(printable(message)).within(file).into()
}

fn text_of(file: &Source) -> Fallible<String> {
    Ok(String::from_utf8_lossy(&file.whole_text(1, "a file of settings")?).into_owned())
}

fn positive(number: &str, file: &Source, what: &str) -> Fallible<f64> {
    let number = number.parse().ok().filter(|&number| 0.0 < number && number < 1e9);
    number.ok_or_else(|| fault(file, &format!("{what} must be a positive number")))
}
