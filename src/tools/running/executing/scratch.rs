//! The folder that one run or one build may write to.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

/// Toolchains that are installed in the user's home folder must still find themselves when `HOME`
/// is another. Each row has a variable, and its usual value below the real home.
const TOOLCHAIN_FOLDERS: [(&str, &str); 4] = [
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("PYTHONUSERBASE", ".local"),
];

/// These name folders that programs write to. Without them, programs use folders below `HOME`.
const CACHE_VARIABLES: [&str; 9] = [
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "CARGO_HOME",
    "CCACHE_DIR",
    "GOCACHE",
    "GOMODCACHE",
    "GOPATH",
];

/// It holds a working folder, a home folder and a temporary folder, side by side.
pub struct Scratch {
    pub root: PathBuf,
}

impl Scratch {
    pub fn create(root: PathBuf) -> io::Result<Self> {
        let scratch = Self { root };
        for folder in [scratch.working_folder(), scratch.home(), scratch.temporary_folder()] {
            fs::create_dir_all(folder)?;
        }
        Ok(scratch)
    }

    /// Whether an entry of the root is one of the three that it starts with.
    pub fn is_own_folder(path: &Path) -> bool {
        ["work", "home", "tmp"].iter().any(|name| path.ends_with(name)) && path.is_dir()
    }

    pub fn working_folder(&self) -> PathBuf {
        self.root.join("work")
    }

    fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub fn temporary_folder(&self) -> PathBuf {
        self.root.join("tmp")
    }

    /// Gives a command this folder's `HOME` and `TMPDIR`.
    pub fn set_environment(&self, command: &mut Command) {
        for (variable, usual) in TOOLCHAIN_FOLDERS {
            if let Some(folder) = users_folder(variable, usual) {
                command.env(variable, folder);
            }
        }
        for variable in CACHE_VARIABLES {
            command.env_remove(variable);
        }
        command.env("HOME", self.home()).env("TMPDIR", self.temporary_folder());
        // ccache has a folder of its own for temporary files, whatever `TMPDIR` says.
        command.envs(
            ["XDG_RUNTIME_DIR", "CCACHE_TEMPDIR"].map(|name| (name, self.temporary_folder())),
        );
    }

    /// Cargo writes to its home, so a build has its own. The user's settings, such as a mirror to
    /// download from, still apply there.
    pub fn copy_cargo_settings(&self) -> io::Result<()> {
        let settings = users_folder("CARGO_HOME", ".cargo").map(|home| home.join("config.toml"));
        let Some(settings) = settings.filter(|settings| settings.is_file()) else { return Ok(()) };
        let own = self.home().join(".cargo");
        fs::create_dir_all(&own)?;
        fs::copy(settings, own.join("config.toml")).map(drop)
    }
}

fn users_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let below_home = || Some(Path::new(&std::env::var_os("HOME")?).join(usual));
    std::env::var_os(variable).map(PathBuf::from).or_else(below_home)
}
