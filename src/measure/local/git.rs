//! Calls git, so that it runs no hook and changes nothing that it wasn't asked to.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{group, interrupt};
use crate::error::Error;

/// They tie git to one repository, and are set in a hook. From `git rev-parse --local-env-vars`,
/// without those that carry settings.
pub const REPOSITORY_VARIABLES: [&str; 14] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "submodule.recurse=false",
];

#[derive(Debug)]
pub enum GitError {
    NotStarted(io::Error),
    /// With what git said.
    Refused(String),
    Interrupted,
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        match error {
            GitError::NotStarted(error) => Self::new(
                format!("git can't be started ({error})"),
                "Install git, and put it on the PATH.",
            ),
            GitError::Refused(said) => Self::new(
                format!("git failed: {}", said.trim()),
                "Check that `git status` works here.",
            ),
            GitError::Interrupted => Self::new("git was interrupted", "Run the command again."),
        }
    }
}

#[derive(Clone)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

/// Git in one repository.
#[derive(Clone)]
pub struct Git {
    pub folder: PathBuf,
    /// Relative to the folder. Without it, git looks in the folders above too.
    git_dir: Option<&'static str>,
    settings: Vec<Setting>,
}

impl Git {
    /// In the repository that the folder is somewhere in.
    pub fn around(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            git_dir: None,
            settings: Vec::new(),
        }
    }

    /// In the checkout whose top this is, and never in one around it.
    pub fn at(top: &Path) -> Self {
        Self {
            git_dir: Some(".git"),
            ..Self::around(top)
        }
    }

    /// In a repository's own folder, such as `.git/modules/NAME`, whose checkout may be gone.
    pub fn inside(git_dir: &Path) -> Self {
        Self {
            git_dir: Some("."),
            ..Self::around(git_dir)
        }
    }

    /// The settings travel in the environment, since some are secrets.
    pub fn with(mut self, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.settings.extend(settings);
        self
    }

    pub fn bytes<S: AsRef<OsStr>>(&self, arguments: &[S]) -> Result<Vec<u8>, GitError> {
        let child = self.command().args(arguments).spawn();
        let child = child.map_err(GitError::NotStarted)?;
        let id = child.id();

        let waited = interrupt::unless_interrupted(|| child.wait_with_output());
        let Some(output) = waited.map_err(GitError::NotStarted)? else {
            group::end_process(id);
            return Err(GitError::Interrupted);
        };

        let output = output.map_err(GitError::NotStarted)?;
        if output.status.success() {
            Ok(output.stdout)
        } else if interrupt::has_come() {
            Err(GitError::Interrupted)
        } else {
            let said = String::from_utf8_lossy(&output.stderr);
            Err(GitError::Refused(said.into()))
        }
    }

    pub fn text(&self, arguments: &[&str]) -> Result<String, GitError> {
        let output = self.bytes(arguments)?;
        Ok(String::from_utf8_lossy(&output).trim_end().into())
    }

    /// None where git's answer is no.
    pub fn ask(&self, arguments: &[&str]) -> Result<Option<String>, GitError> {
        match self.text(arguments) {
            Err(GitError::Refused(_)) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// The path that `rev-parse` gives for these arguments.
    pub fn path(&self, arguments: &[&str]) -> Result<PathBuf, GitError> {
        let output = self.bytes(&[&["rev-parse"], arguments].concat())?;
        let line = output.strip_suffix(b"\n").unwrap_or(&output);

        Ok(self.folder.join(path_from(line)))
    }

    /// The full hash of the commit that a name stands for.
    pub fn commit(&self, name: &str) -> Result<Option<String>, GitError> {
        let verify = |name: &str| self.ask(&["rev-parse", "--verify", "--quiet", name]);
        if name.starts_with('-') {
            return Ok(None);
        }

        // It takes two steps, since a name such as `:/fix` would take a suffix for its own.
        match verify(name)? {
            Some(object) if !object.starts_with('^') => verify(&format!("{object}^{{commit}}")),
            _ => Ok(None),
        }
    }

    /// The settings from a source, such as `--local`. One that can't be read has none.
    pub fn settings(&self, source: &[&str]) -> Result<Vec<Setting>, GitError> {
        let listed = self.ask(&[&["config", "--null", "--list"], source].concat())?;

        let setting = |entry: &str| {
            let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
            Setting::new(key, value)
        };
        let listed = listed.unwrap_or_default();
        Ok(listed.split_terminator('\0').map(setting).collect())
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder);
        if let Some(git_dir) = self.git_dir {
            command.args(["--git-dir", git_dir, "--work-tree", "."]);
        }
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }

        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        self.pass_settings(&mut command);

        command
            .env("GIT_OPTIONAL_LOCKS", "0")
            // A new checkout gets its tags as one file, which only this format has.
            .env("GIT_DEFAULT_REF_FORMAT", "files")
            // An address in a commit's .gitmodules is not the user's own word.
            .env("GIT_PROTOCOL_FROM_USER", "0")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn pass_settings(&self, command: &mut Command) {
        let inherited = std::env::var("GIT_CONFIG_COUNT").ok();
        let inherited: usize = inherited.and_then(|it| it.parse().ok()).unwrap_or(0);

        for (index, setting) in (inherited..).zip(&self.settings) {
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), &setting.key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), &setting.value)
                .env("GIT_CONFIG_COUNT", (index + 1).to_string());
        }
    }
}

impl Setting {
    pub fn new(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            value: value.into(),
        }
    }
}

/// A key's value. As in git, the last one counts.
pub fn value_of<'a>(settings: &'a [Setting], key: &str) -> Option<&'a str> {
    let setting = settings.iter().rfind(|setting| setting.key == key)?;
    Some(&setting.value)
}

/// A path as git prints it, which on Unix need not be UTF-8.
pub fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
