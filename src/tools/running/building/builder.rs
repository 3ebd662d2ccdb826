//! Turns a submission into a command, as a contest judge would.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::language::{BuildRecipe, C_CHECKS, OwnCommands, SourceHandling};
use super::launch::{Launch, OriginalNames, Runtime, StartCommand};
use super::template::Placeholders;
use crate::common::characters::printable;
use crate::common::diagnostic::Diagnostic;
use crate::tools::files::names::shown;
use crate::tools::running::executing::confinement::{Work, is_available};
use crate::tools::running::executing::kept_errors::KeptErrors;
use crate::tools::running::executing::scratch::Scratch;
use crate::tools::running::executing::supervisor::{RunEnding, RunLimits};
use crate::tools::running::executing::workspace::{Invocation, RunError, Workspace};
use crate::tools::running::submissions::project::{BuildTool, Project, ProjectKind};
use crate::tools::running::submissions::solver::Solver;
use crate::tools::running::submissions::{script, source_text};
use crate::tools::system::permissions::is_executable;

const MAX_OUTPUT_BYTES: u64 = 1 << 24;

/// A mark must not depend on the flags that whoever started `twixt` builds other things with.
const BUILD_ENVIRONMENT: [(&str, Option<&str>); 9] = [
    ("ONLINE_JUDGE", Some("1")),
    ("CPPFLAGS", Some("-DONLINE_JUDGE")),
    ("CFLAGS", None),
    ("CXXFLAGS", None),
    ("LDFLAGS", None),
    ("MAKEFLAGS", None),
    ("RUSTFLAGS", None),
    // Being empty, and not missing, these two override Cargo's settings files as well.
    ("RUSTC_WRAPPER", Some("")),
    ("CARGO_ENCODED_RUSTFLAGS", Some("")),
];

/// How to start a solver, or the messages that say why it cannot be started.
pub type Built = Result<Launch, KeptErrors>;

pub struct BuildOutcome {
    /// The entry point or the build file that was chosen, by the user's name for it.
    pub source: Option<String>,
    pub built: Built,
}

/// What a build is held to.
#[derive(Clone, Copy)]
pub struct BuildLimits {
    /// For all its steps together.
    pub time: Option<Duration>,
    pub memory_bytes: Option<u64>,
    pub disk_bytes: Option<u64>,
    pub is_confined: bool,
}

enum BuildError {
    /// The compiler found fault with the source. Another version of the language may accept it.
    Rejected(Box<KeptErrors>),
    /// The submission is at fault in a way that no other version would mend.
    Refused(String),
    Run(RunError),
}

impl From<String> for BuildError {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub own_commands: OwnCommands<'a>,
    pub limits: BuildLimits,
    /// The solver's own limit, for a command that has `{memory}`.
    pub solver_memory_bytes: Option<u64>,
}

impl Builder<'_> {
    /// Says where its options will not have the effect that the user expects.
    pub fn warn_about(&self, solvers: &[Solver], warn: fn(&Diagnostic)) {
        let recipe = |solver: &Solver| self.own_commands.recipe(solver.command[0].as_ref());
        let is_isolated = |solver: &Solver| solver.is_submission || recipe(solver).is_some();
        if self.limits.is_confined && solvers.iter().any(is_isolated) && !is_available(Work::Build)
        {
            warn(&Diagnostic::warning(match is_available(Work::Solver) {
                true => {
                    "this system's Landlock is too old for builds, so a build can write outside its scratch folder"
                }
                false => {
                    "this system has no Landlock, so a solver can write outside its scratch folder"
                }
            }));
        }
        let is_ready_made = |solver: &&Solver| !solver.is_project && recipe(solver).is_none();
        for solver in solvers.iter().filter(is_ready_made).filter(|_| self.own_commands.sanitizes) {
            let message = "--sanitize has no effect here, since there is no source to build";
            warn(&Diagnostic::warning(message).within(printable(&solver.name)));
        }
    }

    /// Each solver of a run has its own number.
    pub fn build(self, solver: &Solver, number: usize) -> Result<BuildOutcome, RunError> {
        let root = self.workspace.path(&format!("build-{number}"));
        let mut build = Build {
            builder: self,
            scratch: Scratch::create(root).map_err(RunError::TemporaryFolder)?,
            time_used: Duration::ZERO,
            source: None,
            runtime: Runtime::Plain,
            original_names: OriginalNames::default(),
        };
        let mut built = match build.launch(solver) {
            Ok(launch) => Ok(launch),
            Err(BuildError::Rejected(messages)) => Err(*messages),
            Err(BuildError::Refused(reason)) => Err(KeptErrors::of(reason.as_bytes())),
            Err(BuildError::Run(error)) => return Err(error),
        };
        if let Err(messages) = &mut built {
            build.original_names.restore(messages);
        }
        Ok(BuildOutcome { source: build.source, built })
    }
}

/// One solver's build, while it is under way.
struct Build<'a> {
    builder: Builder<'a>,
    scratch: Scratch,
    time_used: Duration,
    source: Option<String>,
    runtime: Runtime,
    original_names: OriginalNames,
}

impl Build<'_> {
    fn launch(&mut self, solver: &Solver) -> Result<Launch, BuildError> {
        if let Some(reason) = &solver.refusal {
            return Err(reason.clone().into());
        }
        let path = Path::new(&solver.command[0]);
        let recipe = self.builder.own_commands.recipe(path).filter(|_| path.is_file());
        let is_isolated = solver.is_submission || recipe.is_some();
        // A bare word is a program on the PATH, even if a file has its name.
        let is_file = path.is_file() && (is_isolated || path.components().count() > 1);
        let start = if solver.is_project {
            self.project(solver)?
        } else if is_file {
            let has_arguments = solver.command.len() > 1;
            let name = if has_arguments { &*path.to_string_lossy() } else { &solver.name };
            self.source = Some(name.to_owned());
            let path = std::path::absolute(path)?;
            self.original_names.add(path.display(), name);
            self.file(&path, recipe)?
        } else {
            StartCommand::program(path)
        };
        Ok(Launch {
            start,
            arguments: solver.command[1..].to_vec(),
            is_isolated,
            runtime: self.runtime,
            original_names: self.original_names.clone(),
        })
    }

    fn file(
        &mut self,
        path: &Path,
        recipe: Option<BuildRecipe<'_>>,
    ) -> Result<StartCommand, BuildError> {
        match (recipe, script::interpreter(path)) {
            (recipe, Some(mut command)) if recipe.is_none() || is_executable(path) => {
                script::check_installed(&command)?;
                let names_python = |word: &OsString| {
                    ["python3", "pypy3"].iter().any(|name| word.to_string_lossy().contains(name))
                };
                let is_python = command.iter().any(names_python)
                    || recipe.is_some_and(|it| it.language.preparation == SourceHandling::Python);
                let script = if is_python {
                    script::python_launcher(
                        path,
                        parent(path),
                        false,
                        &self.scratch.working_folder(),
                    )?
                } else {
                    path.into()
                };
                command.push(script.into());
                Ok(StartCommand::Words(command))
            }
            (Some(recipe), _) => self.sources(&recipe, &[path.into()], false),
            (None, _) if is_executable(path) => Ok(StartCommand::program(path)),
            (None, _) => Err(unknown_kind(path).into()),
        }
    }

    fn project(&mut self, solver: &Solver) -> Result<StartCommand, BuildError> {
        let root = self.scratch.root.join("submitted-files");
        self.original_names.add(root.display(), solver.name.trim_end_matches('/'));
        let project = Project::copy(solver.command[0].as_ref(), root, self.builder.own_commands)?;
        let name = |path: &Path| {
            Some(
                Path::new(&solver.name).join(project.relative(path)).to_string_lossy().into_owned(),
            )
        };
        if let Some((tool, file)) = project.build_file() {
            self.source = name(file);
            if let Some(program) = self.with_tool(&project, tool, file)? {
                return Ok(StartCommand::program(program));
            }
        }
        match project.kind()? {
            ProjectKind::Sources(recipe, files) => {
                self.source = name(&files[0]);
                self.sources(&recipe, &files, true)
            }
            ProjectKind::GoModule { entry, module } => {
                self.source = name(&entry);
                let program = self.scratch.working_folder().join("solver");
                // Without this flag, the modules that Go downloads could not be removed afterwards.
                let mut command = words("go build -modcacherw -o");
                command.extend([program.clone().into(), parent(&entry).into()]);
                self.run(&command, Some(&module))?;
                Ok(StartCommand::program(program))
            }
            ProjectKind::Ready(program) => {
                self.source = name(&program);
                self.file(&program, None)
            }
        }
    }

    /// Runs a project's own build, and returns the program that it made, if it made one.
    fn with_tool(
        &mut self,
        project: &Project<'_>,
        tool: BuildTool,
        file: &Path,
    ) -> Result<Option<PathBuf>, BuildError> {
        let folder = parent(file);
        let sanitizes = self.builder.own_commands.sanitizes;
        match tool {
            BuildTool::Cargo => {
                self.scratch.copy_cargo_settings()?;
                let mut command = words("cargo build --release --quiet --target-dir target");
                if sanitizes {
                    command.extend(words("--config profile.release.overflow-checks=true"));
                    command.extend(words("--config profile.release.debug-assertions=true"));
                }
                self.run(&command, Some(folder))?;
                let made = fs::read_dir(folder.join("target/release"))?.flatten();
                Ok(project.built_program(made.map(|entry| entry.path()).collect())?)
            }
            BuildTool::Make => {
                // A program that was handed in already built must not pass for being up to date.
                for path in project.files_now()? {
                    if script::is_machine_code(&path) {
                        fs::remove_file(path)?;
                    }
                }
                let mut command = words("make");
                if sanitizes {
                    // Make reads this file last, so the flags join whichever compiler the project chose.
                    let checks = self.scratch.temporary_folder().join("checks.mk");
                    fs::write(
                        &checks,
                        format!("override CC += {C_CHECKS}\noverride CXX += {C_CHECKS}\n"),
                    )?;
                    command.extend(["-f".into(), file.into(), "-f".into(), checks.into()]);
                    self.runtime = Runtime::Sanitizer;
                }
                self.run(&command, Some(folder))?;
                let program = project.built_program(project.files_now()?)?;
                if let Some(program) = program.as_ref().filter(|_| sanitizes)
                    && memchr::memmem::find(&fs::read(program)?, b"__asan_init").is_none()
                {
                    let reason = "--sanitize needs a Makefile that compiles with $(CC) or $(CXX)";
                    return Err(reason.to_owned().into());
                }
                Ok(program)
            }
        }
    }

    /// `files` has the entry point first.
    fn sources(
        &mut self,
        recipe: &BuildRecipe<'_>,
        files: &[PathBuf],
        has_own_folder: bool,
    ) -> Result<StartCommand, BuildError> {
        self.runtime = match recipe.language {
            language if language.is_on_jvm => Runtime::Jvm,
            language if language.checks == C_CHECKS && self.builder.own_commands.sanitizes => {
                Runtime::Sanitizer
            }
            _ => Runtime::Plain,
        };
        let prepare = |(number, path): (usize, &PathBuf)| self.compiler_input(recipe, path, number);
        let mut values = Placeholders {
            sources: files.iter().enumerate().map(prepare).collect::<io::Result<_>>()?,
            source_folder: parent(&files[0]).into(),
            folder: self.scratch.working_folder(),
            temporary_folder: self.scratch.temporary_folder(),
        };
        self.compile(recipe, &values)?;
        let Placeholders { sources, source_folder, folder, .. } = &mut values;
        sources.truncate(1);
        if recipe.language.preparation == SourceHandling::Python {
            sources[0] =
                script::python_launcher(&sources[0], source_folder, has_own_folder, folder)?;
        }
        Ok(StartCommand::Template(recipe.start.into(), values))
    }

    /// Tries each version of the language. If none works, the messages shown are those of the one with
    /// fewest errors, which is likeliest to be the version that the source was written for.
    fn compile(
        &mut self,
        recipe: &BuildRecipe<'_>,
        values: &Placeholders,
    ) -> Result<(), BuildError> {
        let mut rejections = Vec::new();
        for (version, template) in &recipe.builds {
            match self.run(&values.fill_in(template, self.builder.solver_memory_bytes), None) {
                Err(BuildError::Rejected(messages)) => rejections.push((*version, messages)),
                outcome => return outcome,
            }
        }
        // An older compiler rejects the version itself, which says nothing about the source.
        let rank = |(version, messages): &(&str, Box<KeptErrors>)| {
            let cause = messages.first_cause.as_deref().unwrap_or_default();
            let is_unknown = cause.contains("-std=") || cause.contains("--edition");
            (is_unknown, messages.cause_count, *version != recipe.language.newest_version)
        };
        match rejections.into_iter().min_by_key(rank) {
            Some((_, messages)) => Err(BuildError::Rejected(messages)),
            None => Ok(()),
        }
    }

    /// The file to give the compiler for `path`, which is a copy if the original would not do.
    fn compiler_input(
        &mut self,
        recipe: &BuildRecipe<'_>,
        path: &Path,
        number: usize,
    ) -> io::Result<PathBuf> {
        let needs_plain_name = match recipe.language.preparation {
            SourceHandling::None | SourceHandling::Python => false,
            SourceHandling::RenameText => {
                path.extension().is_some_and(|last| last.eq_ignore_ascii_case("txt"))
            }
            SourceHandling::Rename | SourceHandling::Java => true,
        };
        if !needs_plain_name && !source_text::is_utf16(path) {
            return Ok(path.into());
        }
        let text = source_text::read(path)?;
        let own_name = Path::new(path.file_name().unwrap_or_default());
        let copy = if recipe.language.preparation == SourceHandling::Java {
            let name = format!("{}.java", source_text::public_class(&text).unwrap_or("Main"));
            // A stack trace has the name alone, as in `(Main.java:7)`.
            self.original_names.add(format!("({name}:"), format!("({}:", own_name.display()));
            // Two packages may have classes of one name, so each copy has a folder.
            format!("copy-{number}/{name}").into()
        } else if needs_plain_name {
            format!("copies/part{number}.{}", recipe.language.extensions[0]).into()
        } else {
            Path::new("copies").join(own_name)
        };
        let copy = self.scratch.root.join(copy);
        self.original_names.add(copy.display(), path.display());
        fs::create_dir_all(parent(&copy))?;
        fs::write(&copy, text).map(|()| copy)
    }

    /// Runs one step of a build, in `folder` or else in the caller's.
    fn run(&mut self, command: &[OsString], folder: Option<&Path>) -> Result<(), BuildError> {
        let BuildLimits { time, memory_bytes, disk_bytes, is_confined } = self.builder.limits;
        let temporary_folder = self.scratch.temporary_folder();
        let own_temporary_folder = [("TMPDIR", temporary_folder.to_str())];
        let invocation = Invocation {
            command,
            wrapper: &[],
            folder,
            scratch: Some(&self.scratch),
            environment: &[&BUILD_ENVIRONMENT[..], &own_temporary_folder].concat(),
            input: Path::new("/dev/null"),
            output_file: None,
            limits: RunLimits {
                time: time.map_or(Duration::MAX, |time| time.saturating_sub(self.time_used)),
                cpu: None,
                memory_bytes,
                runtime_bytes: 0,
                stack_bytes: None,
                output_bytes: MAX_OUTPUT_BYTES,
                disk_bytes,
                confined_as: is_confined.then_some(Work::Build),
            },
        };
        let mut run = match self.builder.workspace.run(&invocation) {
            Ok(run) => run,
            Err(missing @ RunError::CannotStart { .. }) => return Err(missing.to_string().into()),
            Err(error) => return Err(BuildError::Run(error)),
        };
        self.time_used += run.report.duration;
        let mebibytes = |bytes: Option<u64>| bytes.unwrap_or_default() >> 20;
        let passed_limit = match run.report.ending {
            RunEnding::Exited(0) => return Ok(()),
            RunEnding::TimedOut => {
                format!("took more than {:?} (--build-timeout)", time.unwrap_or_default())
            }
            RunEnding::OutOfMemory => {
                format!("used more than {} MiB (--build-memory)", mebibytes(memory_bytes))
            }
            RunEnding::OutOfDisk => {
                format!("wrote more than {} MiB (--disk)", mebibytes(disk_bytes))
            }
            _ if !run.report.errors.start.is_empty() => {
                return Err(BuildError::Rejected(run.report.errors.into()));
            }
            _ => {
                let mut printed = b"the compiler failed\n".to_vec();
                run.output.read_to_end(&mut printed)?;
                return Err(BuildError::Rejected(KeptErrors::of(&printed).into()));
            }
        };
        Err(format!("the build {passed_limit}").into())
    }
}

fn words(command: &str) -> Vec<OsString> {
    command.split(' ').map(OsString::from).collect()
}

/// The folder of a file whose path is absolute.
fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn unknown_kind(path: &Path) -> String {
    match path.extension() {
        Some(extension) => format!(
            "the extension `.{}` is not a known language's; --build and --start add one",
            shown(extension.as_ref())
        ),
        None => {
            "it has no extension that names its language, no `#!` line and no executable bit".into()
        }
    }
}
