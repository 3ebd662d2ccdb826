//! How each language is built and started. A new one is a row of [`LANGUAGES`].

use std::path::Path;

use crate::tools::running::submissions::script;

/// What must be done to a source file before its compiler or interpreter sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceHandling {
    None,
    /// The compiler is particular about names, and gets a copy with a plain one.
    Rename,
    /// The interpreter refuses a name that ends in `.txt`, so such a file is copied.
    RenameText,

    /// The compiler gets a copy in UTF-8 that is named after its public class.
    Java,
    /// The interpreter gets a launcher, which keeps neighbours from hiding the standard library.
    Python,
}

pub struct Language {
    /// The first is the usual one.
    pub extensions: &'static [&'static str],
    /// The command that builds. `{version}` stands for each of `versions` in turn, until one works.
    pub build: &'static str,
    pub versions: &'static [&'static str],
    /// The one of `versions` whose messages are shown if none works, and none has fewer errors.
    pub newest_version: &'static str,
    /// What `--sanitize` adds to the command that builds.
    pub checks: &'static str,
    pub start: &'static str,
    pub preparation: SourceHandling,
    /// The word and the bracket that start a program. Where there are none, a program's
    /// entry point is the file that no other names.
    pub entry_marks: &'static [&'static str],
    /// Whether the compiler must be given every file of a program, and not only its entry point.
    pub takes_all_files: bool,
    pub is_on_jvm: bool,
}

/// With these flags, the first finding of either sanitizer ends the program.
pub const C_CHECKS: &str =
    "-g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

const COMPILED: Language = Language {
    extensions: &[],
    build: "",
    versions: &[""],
    newest_version: "",
    checks: "",
    start: "{program}",
    preparation: SourceHandling::None,
    entry_marks: &["main("],
    takes_all_files: true,
    is_on_jvm: false,
};

const INTERPRETED: Language = Language { entry_marks: &[], takes_all_files: false, ..COMPILED };

/// The serial collector is the one that judges use, and it needs far less memory than the default.
/// Java ignores `TMPDIR`, so it is told of the temporary folder beside its working folder.
macro_rules! java {
    ($rest:literal) => {
        concat!("java -XX:+UseSerialGC -XX:-UsePerfData -Xss{runtime_stack}k -Xmx{memory}m -Djava.io.tmpdir=../tmp -DONLINE_JUDGE=true ", $rest)
    };
}

pub static LANGUAGES: [Language; 9] = [
    Language {
        extensions: &["c"],
        build: "gcc -O2 -w -DONLINE_JUDGE -std={version} -iquote {source_folder} -o {program} -x c {source} -lm",
        versions: &["gnu17", "gnu2x", "gnu89"],
        newest_version: "gnu2x",
        checks: C_CHECKS,
        ..COMPILED
    },
    Language {
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        build: "g++ -O2 -w -DONLINE_JUDGE -std={version} -pthread -iquote {source_folder} -o {program} -x c++ {source}",
        versions: &["gnu++2b", "gnu++2a", "gnu++17", "gnu++11", "gnu++98"],
        newest_version: "gnu++2b",
        checks: C_CHECKS,
        ..COMPILED
    },
    Language {
        extensions: &["rs"],
        build: "rustc -O -A warnings --cfg ONLINE_JUDGE --edition {version} --crate-name solver -o {program} {source}",
        versions: &["2021", "2024", "2015"],
        newest_version: "2024",
        checks: "-C overflow-checks=on -C debug-assertions=on",
        takes_all_files: false,
        ..COMPILED
    },
    Language {
        extensions: &["java"],
        build: "javac -J-XX:-UsePerfData -nowarn -encoding UTF-8 -d {folder} {source}",
        start: java!("-cp {folder} {class}"),
        preparation: SourceHandling::Java,
        is_on_jvm: true,
        ..COMPILED
    },
    Language {
        extensions: &["kt"],
        build: "kotlinc -J-XX:-UsePerfData -J-Djava.io.tmpdir={temporary_folder} -nowarn -include-runtime -d {program}.jar {source}",
        start: java!("-jar {program}.jar"),
        is_on_jvm: true,
        preparation: SourceHandling::Rename,
        ..COMPILED
    },
    Language {
        extensions: &["cs"],
        build: "mcs -optimize -warn:0 -define:ONLINE_JUDGE -r:System.Numerics -out:{program}.exe {source}",
        start: "mono {program}.exe",
        entry_marks: &["Main("],
        ..COMPILED
    },
    Language {
        extensions: &["go"],
        build: "go build -o {program} {source}",
        preparation: SourceHandling::Rename,
        ..COMPILED
    },
    Language {
        extensions: &["py", "py3"],
        build: r#"python3 -I -c 'import sys; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")' {source}"#,
        start: "python3 -B {source}",
        preparation: SourceHandling::Python,
        ..INTERPRETED
    },
    Language {
        extensions: &["js", "mjs", "cjs"],
        build: "node --check {source}",
        start: "node --stack-size={runtime_stack} {source}",
        preparation: SourceHandling::RenameText,
        ..INTERPRETED
    },
];

/// A file whose language is the user's own, by `--build` or `--start`.
static USERS_OWN: Language = Language { versions: &[], ..INTERPRETED };

/// How one file is built and started.
#[derive(Clone)]
pub struct BuildRecipe<'a> {
    pub language: &'static Language,
    /// The commands to try in turn, each with the version that it is for.
    pub builds: Vec<(&'static str, String)>,
    pub start: &'a str,
}

/// The user's own commands, each with the extension that it is for.
#[derive(Clone, Copy)]
pub struct OwnCommands<'a> {
    pub builds: &'a [(String, String)],
    pub starts: &'a [(String, String)],
    /// Whether the usual commands build with the language's run-time checks.
    pub sanitizes: bool,
}

/// The extension in lower case, except that `.C` is C++ where `.c` is C. Notepad's `.txt` after
/// another extension is passed over.
fn extension(path: &Path) -> Option<String> {
    let last = path.extension()?.to_str()?;
    let stem = Path::new(path.file_stem()?);
    match last {
        "C" => Some(last.into()),
        _ if last.eq_ignore_ascii_case("txt") && stem.extension().is_some() => extension(stem),
        _ => Some(last.to_lowercase()),
    }
}

/// Kattis goes by the `#!` line too.
fn asks_for_python_2(path: &Path) -> bool {
    let mut words = script::interpreter(path).into_iter().flatten();
    words.any(|word| word.to_string_lossy().contains("python2"))
        && script::is_on_path(&"python2".into())
}

impl<'a> OwnCommands<'a> {
    /// The recipe for a file of this name, if it is a source file.
    pub fn recipe(self, path: &Path) -> Option<BuildRecipe<'a>> {
        let extension = extension(path)?;
        let known = LANGUAGES.iter().find(|language| language.extensions.contains(&&*extension));
        // A command for `cpp` serves `cc` too, unless `cc` has its own.
        let written = path.extension()?.to_str()?;
        let keys = [written, &extension].into_iter().chain(known.map(|known| known.extensions[0]));
        let own = |commands: &'a [(String, String)]| {
            keys.clone().find_map(|key| Some(&*commands.iter().rfind(|own| own.0 == key)?.1))
        };
        let own_build = own(self.builds);
        let own_start = own(self.starts);
        let language = known.or(own_build.or(own_start).map(|_| &USERS_OWN))?;
        let is_users_choice = own_build.or(own_start).is_some();
        if language.preparation == SourceHandling::Python
            && !is_users_choice
            && asks_for_python_2(path)
        {
            return Some(BuildRecipe {
                language: &USERS_OWN,
                builds: Vec::new(),
                start: "python2 -B {source}",
            });
        }
        let builds = match own_build {
            Some(build) => vec![("", build.to_owned())],
            // A check of the syntax may not suit another interpreter.
            None if own_start.is_some() && language.start.contains("{source}") => Vec::new(),
            None => {
                let checks = if self.sanitizes { language.checks } else { "" };
                let build = format!("{} {checks}", language.build);
                let for_version = |&version| (version, build.replace("{version}", version));
                language.versions.iter().map(for_version).collect()
            }
        };
        Some(BuildRecipe { language, builds, start: own_start.unwrap_or(language.start) })
    }
}
