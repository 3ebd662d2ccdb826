//! One source file of a project, and what its text says about the others.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::source_text;
use crate::tools::running::building::language::{BuildRecipe, OwnCommands, SourceHandling};

pub struct SourceFile<'a> {
    /// From the project's root.
    pub name: PathBuf,
    pub recipe: BuildRecipe<'a>,
    /// Whether it defines `main`, or is in a language that needs none.
    pub can_start: bool,
    /// The words of each statement that brings in another file.
    imports: Vec<Vec<String>>,
    /// Every word in it, comments too.
    words: HashSet<String>,
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let is_separator = |character: char| !character.is_alphanumeric() && !"_-".contains(character);
    text.split(is_separator).filter(|word| !word.is_empty()).map(String::from)
}

impl<'a> SourceFile<'a> {
    pub fn read(root: &Path, name: &Path, own: OwnCommands<'a>) -> Option<Self> {
        let path = root.join(name);
        let recipe = own.recipe(&path)?;
        let text = source_text::read(&path).ok()?;
        let language = recipe.language;
        let code =
            source_text::without_comments(&text, language.preparation == SourceHandling::Python);
        let keywords = match language.entry_marks {
            [] => &["import", "require", "from"][..],
            _ => &["include"],
        };
        let statements = code.lines().map(|line| Vec::from_iter(words(line)));
        let imports =
            statements.filter(|words| words.iter().any(|word| keywords.contains(&&**word)));
        let is_mark = |pair: &[&str]| {
            language.entry_marks.iter().any(|mark| mark.strip_suffix(pair[1]) == Some(pair[0]))
        };
        let can_start = match language.entry_marks {
            [] => !name.ends_with("__init__.py") && !name.ends_with("setup.py"),
            _ => source_text::tokens(&text).windows(2).any(is_mark),
        };
        Some(Self {
            name: name.into(),
            can_start,
            imports: imports.collect(),
            words: words(&text).collect(),
            recipe,
        })
    }

    fn stem(&self) -> &str {
        self.name.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        self.name.parent().unwrap_or(Path::new(""))
    }

    /// Whether it is one of the project's own tests. A plain `test.py` or `Test.java` is not taken
    /// for one, since people give a first program that name too.
    pub fn is_test(&self) -> bool {
        let stem = self.stem();
        let is_test_folder = |part: &OsStr| {
            let last_word = part.to_str().and_then(|name| name.rsplit('.').next());
            matches!(last_word, Some("test" | "tests" | "Tests" | "__tests__"))
        };
        let has_ending = |ending: &&str| stem.len() > ending.len() && stem.ends_with(ending);
        self.folder().iter().any(is_test_folder)
            || stem.starts_with("test_")
            || ["_test", "_tests", "Test", "Tests", ".test", ".spec"].iter().any(has_ending)
            || self.imports.iter().flatten().any(|word| word == "unittest" || word == "pytest")
    }

    /// Whether this file imports or includes `other`. A name alone reaches only into this file's
    /// own folder and those above it, so that one student's import never hides another's file.
    pub fn imports(&self, other: &Self) -> bool {
        let is_near = self.folder().starts_with(other.folder());
        let folder = other.folder().file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let extension = other.name.extension().and_then(|it| it.to_str()).unwrap_or_default();
        // In C, `#include "rule.h"` does not bring in `rule.c`.
        let needs_extension = !other.recipe.language.entry_marks.is_empty();
        let may_be_a_test = matches!(self.stem(), "test" | "tests") && !needs_extension;
        let names_other = |statement: &Vec<String>| {
            let has = |wanted: &str| statement.iter().any(|word| word == wanted);
            let is_index = other.stem() == "index" && has(folder);
            (is_index || has(other.stem()) && (is_near || has(folder)))
                && (!needs_extension || has(extension))
        };
        self.name != other.name && !may_be_a_test && self.imports.iter().any(names_other)
    }

    /// Whether this file has the name of `other`, or of a folder that `other` is in, anywhere.
    pub fn mentions(&self, other: &Self) -> bool {
        let folders = other.folder().iter().filter_map(|folder| folder.to_str());
        let stem = Some(other.stem()).filter(|stem| !stem.eq_ignore_ascii_case("main"));
        folders.chain(stem).any(|name| self.words.contains(name))
    }
}
