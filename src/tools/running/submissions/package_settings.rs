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
const UNAPPLIED_PATHS: [&str; 7] = [
    "domjudge-problem.ini",
    "submissions/submissions.yaml",
    "include",
    "output_validator",
    "output_validators",
    "static_validator",
    "graders",
];

/// The keys that `run` applies, or that cannot change a mark. Any other key is refused.
const KEYS: [&str; 8] = [
    "problem_format_version",
    "name",
    "uuid",
    "source",
    "license",
    "rights_owner",
    "keywords",
    "limits",
];
const LEGACY_KEYS: [&str; 2] = ["author", "source_url"];
const NEWER_KEYS: [&str; 3] = ["version", "credits", "embargo_until"];
const LIMITS: [&str; 7] = [
    "time_limit",
    "time_resolution",
    "memory",
    "output",
    "validation_time",
    "validation_memory",
    "validation_output",
];
/// These are for the YAML files among the tests.
const TEST_KEYS: [&str; 7] = [
    "description",
    "hint",
    "full_feedback",
    "input_validator_args",
    "input_validator_flags",
    "input_visualizer_args",
    "output_visualizer_args",
];
/// These keys may also be there, but only empty or with their default value.
const DEFAULTS: [(&str, &str); 11] = [
    ("type", "pass-fail"),
    ("validation", "default"),
    ("languages", "all"),
    ("allow_file_writing", "false"),
    ("grading", "default"),
    ("on_reject", "break"),
    ("constants", ""),
    ("validator_flags", ""),
    ("output_validator_flags", ""),
    ("output_validator_args", ""),
    ("args", ""),
];

pub struct PackageSettings {
    pub title: Option<String>,
    pub version: FormatVersion,
    pub time_limit: Option<Duration>,
    pub memory_mebibytes: Option<u32>,
    pub output_mebibytes: Option<u32>,
    /// The least ratio of the time limit to the slowest run that must not time out.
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
        let limits = &yaml["limits"];
        let (own_keys, multiplier) = match version {
            FormatVersion::Legacy => (&LEGACY_KEYS[..], "time_multiplier"),
            FormatVersion::V2025 => (&NEWER_KEYS[..], "time_multipliers"),
        };
        allow_only(file, &yaml, &[&KEYS, own_keys].concat())?;
        allow_only(file, limits, &[&LIMITS[..], &[multiplier]].concat())?;
        allow_only(file, &limits["time_multipliers"], &["ac_to_time_limit"])?;
        for file in files {
            let Ok(name) = file.path().strip_prefix(root) else { continue };
            let has_own_files = name.starts_with("data")
                && name.ancestors().any(|it| has_extension(it, &["files"]));
            if let Some(path) = UNAPPLIED_PATHS.into_iter().find(|path| name.starts_with(path)) {
                return Err(unapplied(file, &format!("`{path}`")));
            } else if has_own_files {
                return Err(unapplied(file, "a test's `.files`"));
            } else if name.starts_with("data") && has_extension(name, &["yaml"]) {
                allow_only(file, &yaml_of(file)?, &TEST_KEYS)?;
            }
        }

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
            output_mebibytes: number(limits, "output")?.map(|limit| limit.ceil() as u32),
            time_multiplier: match version {
                FormatVersion::Legacy => number(limits, "time_multiplier")?.unwrap_or(5.0),
                FormatVersion::V2025 => {
                    number(&limits["time_multipliers"], "ac_to_time_limit")?.unwrap_or(2.0)
                }
            },
            time_resolution: number(limits, "time_resolution")?.unwrap_or(1.0),
        })
    }

    /// The time limit of a package that gives none, from the slowest run that must not time out.
    pub fn derived_time_limit(&self, slowest_seconds: f64) -> Duration {
        let steps = (slowest_seconds * self.time_multiplier / self.time_resolution).ceil();
        Duration::from_secs_f64(steps.max(1.0) * self.time_resolution)
    }
}

fn allow_only(file: &Source, map: &Yaml, keys: &[&str]) -> Fallible {
    let entries = match map {
        Yaml::Hash(entries) => entries,
        Yaml::BadValue | Yaml::Null => return Ok(()),
        _ => return Err(fault(file, "keys and their values are expected here")),
    };
    for (key, value) in entries {
        let key = key.as_str().unwrap_or("?");
        let has_default =
            |&(name, default): &(&str, &str)| name == key && is_default(value, default);
        if !keys.contains(&key) && !DEFAULTS.iter().any(has_default) {
            return Err(unapplied(file, &format!("this `{key}`")));
        }
    }
    Ok(())
}

fn is_default(value: &Yaml, default: &str) -> bool {
    match value {
        Yaml::Null => true,
        Yaml::Boolean(value) => value.to_string() == default,
        Yaml::String(text) => ["", default].contains(&text.trim()),
        Yaml::Array(items) => items.iter().all(|item| is_default(item, default)),
        Yaml::Hash(entries) => entries.is_empty(),
        _ => false,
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
