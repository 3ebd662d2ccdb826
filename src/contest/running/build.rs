//! Turns a submission into a command, as a contest judge would.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::language::{BuildRecipe, OwnCommands, Preparation};
use super::process::{Invocation, RunError, Workspace};
use super::project::{Project, ProjectKind, files_in};
use super::solver::Solver;
use super::template::Placeholders;
use super::{script, source_text};
use crate::files::source::shown;
use crate::sys::kept_errors::KeptErrors;
use crate::sys::permissions::has_run_bit;
use crate::sys::supervisor::{RunEnding, RunLimits};

const BUILD_LIMITS: RunLimits = RunLimits {
    time: Duration::from_secs(120),
    cpu: None,
    memory_bytes: None,
    stack_bytes: None,
    output_bytes: 1 << 24,
};

/// How a solver is started.
#[derive(Clone)]
pub struct Launch {
    pub command: Vec<OsString>,
    /// Whether each run gets a fresh scratch folder. A user's own command keeps the caller's.
    pub is_isolated: bool,
}

/// How to start a solver, or the messages that say why it cannot be started.
pub type Built = Result<Launch, KeptErrors>;

enum BuildError {
    /// The submission is at fault.
    Refused(KeptErrors),
    Run(RunError),
}

impl From<String> for BuildError {
    fn from(reason: String) -> Self {
        Self::Refused(KeptErrors::of(reason.as_bytes()))
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        error.to_string().into()
    }
}

/// Builds one solver.
pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub own_commands: OwnCommands<'a>,
    pub memory_bytes: Option<u64>,
    /// Where everything that the build writes goes. It does not exist yet.
    pub folder: PathBuf,
}

impl Builder<'_> {
    pub fn build(&self, solver: &Solver) -> Result<Built, RunError> {
        fs::create_dir_all(self.temporary_folder()).map_err(RunError::TemporaryFolder)?;
        match self.launch(solver) {
            Ok(launch) => Ok(Ok(launch)),
            Err(BuildError::Refused(messages)) => Ok(Err(messages)),
            Err(BuildError::Run(error)) => Err(error),
        }
    }

    fn temporary_folder(&self) -> PathBuf {
        self.folder.join("temporary-files")
    }

    fn launch(&self, solver: &Solver) -> Result<Launch, BuildError> {
        let path = Path::new(&solver.command[0]);
        let recipe = self.own_commands.recipe(path).filter(|_| path.is_file());
        let is_isolated = solver.is_from_folder || recipe.is_some() || solver.is_project;
        // A bare word is a program on the PATH, even if a file has its name.
        let is_file = path.is_file() && (is_isolated || path.components().count() > 1);
        let mut command = if solver.is_project {
            self.project(path)?
        } else if is_file {
            self.file(&std::path::absolute(path)?, recipe)?
        } else {
            vec![path.into()]
        };
        command.extend_from_slice(&solver.command[1..]);
        Ok(Launch { command, is_isolated })
    }

    fn file(
        &self,
        path: &Path,
        recipe: Option<BuildRecipe<'_>>,
    ) -> Result<Vec<OsString>, BuildError> {
        match (recipe, script::interpreter(path)) {
            (recipe, Some(mut command)) if recipe.is_none() || has_run_bit(path) => {
                script::check_installed(&command)?;
                let is_python = command.iter().any(|word| {
                    ["python3", "pypy3"].iter().any(|name| word.to_string_lossy().contains(name))
                }) || recipe
                    .is_some_and(|recipe| recipe.language.preparation == Preparation::Python);
                let script = if is_python {
                    script::python_launcher(path, false, &self.folder)?
                } else {
                    path.into()
                };
                command.push(script.into());
                Ok(command)
            }
            (Some(recipe), _) => self.sources(&recipe, &[path.into()], false),
            (None, _) if has_run_bit(path) => Ok(vec![path.into()]),

            (None, _) => Err(unknown_kind(path).into()),
        }
    }

    fn project(&self, submission: &Path) -> Result<Vec<OsString>, BuildError> {
        let project = Project::copy(submission, self.folder.join("submitted-files"))?;
        let mut built = Vec::new();
        if let Some(folder) = project.folder_with(&["Cargo.toml"]) {
            self.run(
                &["cargo", "build", "--release", "--quiet", "--target-dir", "target"]
                    .map(OsString::from),
                Some(folder),
            )?;
            built.extend(
                fs::read_dir(folder.join("target/release"))?.flatten().map(|entry| entry.path()),
            );
        } else if let Some(folder) = project.folder_with(&["Makefile", "makefile", "GNUmakefile"]) {
            // A program that was handed in already built must not pass for being up to date.
            files_in(folder)?
                .iter()
                .filter(|path| script::is_machine_code(path))
                .try_for_each(fs::remove_file)?;
            self.run(&["make".into()], Some(folder))?;
            built = files_in(folder)?;
        }
        if let Some(program) = project.built_program(built)? {
            return Ok(vec![program.into()]);
        }
        match project.kind(self.own_commands)? {
            ProjectKind::Sources(recipe, files) => self.sources(&recipe, &files, true),
            ProjectKind::Ready(program) => self.file(&program, None),
        }
    }

    /// `files` has the entry point first.
    fn sources(
        &self,
        recipe: &BuildRecipe<'_>,
        files: &[PathBuf],
        has_own_folder: bool,
    ) -> Result<Vec<OsString>, BuildError> {
        let prepare = |(number, path): (usize, &PathBuf)| self.compiler_input(recipe, path, number);
        let mut sources = files.iter().enumerate().map(prepare).collect::<io::Result<Vec<_>>>()?;
        let fill_in = |template: &str, sources: &[PathBuf]| {
            Placeholders { sources, folder: &self.folder, memory_bytes: self.memory_bytes }
                .fill_in(template)
        };
        // If no version builds it, the newest one's messages are the ones to show.
        let mut first_refusal = None;
        for build in &recipe.builds {
            match self.run(&fill_in(build, &sources), None) {
                Err(BuildError::Refused(messages)) => _ = first_refusal.get_or_insert(messages),
                Err(error) => return Err(error),
                Ok(()) => {
                    first_refusal = None;
                    break;
                }
            }
        }
        if let Some(messages) = first_refusal {
            return Err(BuildError::Refused(messages));
        }
        if recipe.language.preparation == Preparation::Python {
            sources = vec![script::python_launcher(&files[0], has_own_folder, &self.folder)?];
        }
        Ok(fill_in(recipe.start, &sources[..1]))
    }

    fn compiler_input(
        &self,
        recipe: &BuildRecipe<'_>,
        path: &Path,
        number: usize,
    ) -> io::Result<PathBuf> {
        let extension = recipe.language.extensions.first().unwrap_or(&"");
        let needs_copy = match recipe.language.preparation {
            Preparation::None | Preparation::Python => false,
            Preparation::RenameText => {
                path.extension().is_some_and(|last| last.eq_ignore_ascii_case("txt"))
            }
            Preparation::Rename | Preparation::Java => true,
        };
        if !needs_copy {
            return Ok(path.into());
        }
        let text = source_text::read(path)?;
        let copy = match recipe.language.preparation {
            // Two packages may have classes of one name, so each copy has a folder.
            Preparation::Java => {
                format!("copy-{number}/{}.java", source_text::public_class(&text).unwrap_or("Main"))
            }
            _ => format!("copies/part{number}.{extension}"),
        };
        let copy = self.folder.join(copy);
        fs::create_dir_all(copy.parent().unwrap_or(&self.folder))?;
        fs::write(&copy, text).map(|()| copy)
    }

    /// Runs one step of a build, in `folder` or else in the caller's.
    fn run(&self, command: &[OsString], folder: Option<&Path>) -> Result<(), BuildError> {
        let temporary_folder = self.temporary_folder();
        let go_cache = self.workspace.path("go-cache");
        let environment = [
            ("TMPDIR", temporary_folder.as_os_str()),
            ("GOCACHE", go_cache.as_os_str()),
            ("ONLINE_JUDGE", OsStr::new("1")),
            ("CPPFLAGS", OsStr::new("-DONLINE_JUDGE")),
        ];
        let input = Path::new("/dev/null");
        let invocation = Invocation {
            command,
            folder,
            environment: &environment,
            input,
            output_file: None,
            limits: BUILD_LIMITS,
        };
        let mut run = match self.workspace.run(&invocation) {
            Ok(run) => run,
            Err(missing @ RunError::CannotStart { .. }) => return Err(missing.to_string().into()),
            Err(error) => return Err(BuildError::Run(error)),
        };
        match run.report.ending {
            RunEnding::Exited(0) => Ok(()),
            RunEnding::TimedOut => {
                Err(format!("the build took more than {:?}", BUILD_LIMITS.time).into())
            }
            _ if !run.report.errors.start.is_empty() => Err(BuildError::Refused(run.report.errors)),
            _ => {
                let mut printed = b"the compiler failed\n".to_vec();
                run.output.read_to_end(&mut printed)?;
                Err(BuildError::Refused(KeptErrors::of(&printed)))
            }
        }
    }
}

fn unknown_kind(path: &Path) -> String {
    match path.extension() {
        Some(extension) => format!(
            "the extension `.{}` is not a known language's; --build and --start add one",
            shown(extension.as_ref())
        ),
        None => "it has no extension that names its language, no `#!` line and no run bit".into(),
    }
}
