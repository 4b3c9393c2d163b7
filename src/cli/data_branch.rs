//! A folder that is a copy of the data branch: the store, as the repository's `origin` keeps it.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::environment::{env, in_actions};
use super::files;
use crate::error::{Error, Result};
use crate::measure::local::{Git, GitError, Setting};

pub const DATA_BRANCH: &str = "benchmark-data";
/// For a push that is refused although the branch stands still.
const MOST_REFUSALS: u64 = 5;
/// A push that loses has let another job through, and a matrix has at most this many.
const MOST_PUSHES: u64 = 256;
/// Jobs that lost together wait for different parts of this, or they would meet again.
const LONGEST_PAUSE_MS: u64 = 3000;
/// This setting of a copy names its branch. No folder without it is ever reset.
const MARK: &str = "benchmatrix.branch";
/// Git asks this for a password, so the token stays in the environment.
const CREDENTIAL_HELPER: &str =
    r#"!f() { echo username=x-access-token; echo "password=$GITHUB_TOKEN"; }; f"#;
const BOT_NAME: &str = "github-actions[bot]";
const BOT_ADDRESS: &str = "41898282+github-actions[bot]@users.noreply.github.com";

pub struct DataBranch {
    git: Git,
    pub name: String,
}

impl DataBranch {
    /// The copy that the folder is, if it is one.
    pub fn at(folder: &Path) -> Option<Self> {
        let git = Git::at(folder).with(settings());
        let name = git.text(&["config", "--local", MARK]).ok()?;
        Some(Self { git, name })
    }

    /// The copy that the folder is. A new or empty folder becomes one.
    pub fn open(folder: &Path, name: Option<&str>) -> Result<Self> {
        let Some(copy) = Self::at(folder) else {
            return Self::create(folder, name.unwrap_or(DATA_BRANCH));
        };

        let folder = folder.display();
        if let Some(other) = name.filter(|name| *name != copy.name) {
            return Err(Error::new(
                format!("{folder} is a copy of '{}', not of '{other}'", copy.name),
                "Name another folder.",
            ));
        }
        if copy.has_own_changes()? {
            return Err(Error::new(
                format!("Files of the branch have been changed in {folder}"),
                "Commit and push the changes with git, or name another folder.",
            ));
        }
        Ok(copy)
    }

    fn create(folder: &Path, name: &str) -> Result<Self> {
        if std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::new(
                format!("{} is no copy of the data branch", folder.display()),
                "Name a new folder, or one that `benchmatrix pull` made.",
            ));
        }
        let origin = origin()?;

        std::fs::create_dir_all(folder).map_err(|error| files::error_at(folder, error))?;
        let git = Git::around(folder).with(settings());
        git.text(&["init", "--quiet", "--initial-branch", name])?;
        git.text(&["remote", "add", "origin", "--", &origin])?;
        git.text(&["config", "--local", MARK, name])?;

        Ok(Self {
            git,
            name: name.into(),
        })
    }

    /// Edits or commits that the branch lacks, and that a pull would undo.
    fn has_own_changes(&self) -> Result<bool> {
        let has_edits = !self.git(&["status", "--porcelain", "-uno"])?.is_empty();
        let last_seen = self
            .git
            .commit(&format!("refs/remotes/origin/{}", self.name))?;

        Ok(has_edits || self.git.commit("HEAD")? != last_seen)
    }

    /// False where the branch doesn't exist yet. Files that were added here stay.
    pub fn pull(&self) -> Result<bool> {
        let full_name = self.full_name();
        if self.git(&["ls-remote", "origin", &full_name])?.is_empty() {
            return Ok(false);
        }

        self.git(&["fetch", "--quiet", "--depth=1", "origin", &full_name])?;
        self.git(&["reset", "--quiet", "--hard", "FETCH_HEAD"])?;
        Ok(true)
    }

    /// Has `add` write into the newest store, and pushes all that is new in the folder.
    pub fn push<T>(&self, mut add: impl FnMut() -> Result<T>) -> Result<T> {
        let mut pushes = 0;
        let mut refusals = 0;
        self.pull()?;

        loop {
            let added = add()?;
            let Err(error) = self.push_once() else {
                return Ok(added);
            };

            let tip = self.git.commit("HEAD")?;
            let pause = RandomState::new().hash_one(pushes) % LONGEST_PAUSE_MS;
            std::thread::sleep(Duration::from_millis(pause));
            self.pull()?;

            pushes += 1;
            refusals += u64::from(self.git.commit("HEAD")? == tip);
            if refusals == MOST_REFUSALS || pushes == MOST_PUSHES {
                return Err(error);
            }
        }
    }

    /// The copy moves to the commit only once that is pushed, so a refusal loses no file.
    fn push_once(&self) -> Result<()> {
        // The user's own rules may ignore every JSON file.
        self.git(&["add", "--all", "--force"])?;
        if self.git(&["status", "--porcelain"])?.is_empty() {
            return Ok(());
        }

        let pushed = self.commit().and_then(|commit| {
            let update = format!("{commit}:{}", self.full_name());
            self.git(&["push", "--quiet", "origin", &update])?;
            self.git(&["update-ref", "HEAD", &commit])
        });
        self.git(&["reset", "--quiet"])?;
        pushed.map(drop)
    }

    fn commit(&self) -> Result<String> {
        let subject = match env("GITHUB_RUN_ID") {
            Some(run) => format!("Add the results of run {run}"),
            None => "Add results".into(),
        };
        let tree = self.git(&["write-tree"])?;
        let parent = self.git.commit("HEAD")?;

        let mut arguments = vec!["commit-tree", &tree, "-m", &subject];
        arguments.extend(parent.iter().flat_map(|parent| ["-p", parent]));
        self.git(&arguments)
    }

    fn full_name(&self) -> String {
        format!("refs/heads/{}", self.name)
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.git.text(arguments).map_err(|error| match error {
            GitError::Refused(said) => Error::new(
                format!("git failed on the branch '{}': {}", self.name, said.trim()),
                "Check that you may read and push it. A workflow's job needs `contents: write` \
                 to push.",
            ),
            other => other.into(),
        })
    }
}

/// The address of this repository's `origin`, in a form that holds in another folder too.
fn origin() -> Result<String> {
    let here = Git::around(Path::new("."));
    let address = here.ask(&["remote", "get-url", "origin"])?.ok_or_else(|| {
        Error::new(
            "This folder is in no git repository with a remote `origin`",
            "Run it in a checkout of the repository that has the data branch.",
        )
    })?;

    let top = here.path(&["--show-toplevel"])?;
    let local: Option<PathBuf> = top.join(&address).canonicalize().ok();
    Ok(local.map_or(address, |path| path.to_string_lossy().into()))
}

/// Outside a workflow, the user's own name and credentials serve.
fn settings() -> Vec<Setting> {
    // Git would otherwise refuse an origin that is a folder, as it does for a submodule.
    let mut settings = vec![Setting::new("protocol.file.allow", "always")];

    if in_actions() {
        settings.push(Setting::new("user.name", BOT_NAME));
        settings.push(Setting::new("user.email", BOT_ADDRESS));
    }
    if in_actions() && env("GITHUB_TOKEN").is_some() {
        // An empty helper turns off the runner's own, which might keep the token.
        settings.push(Setting::new("credential.helper", ""));
        settings.push(Setting::new("credential.helper", CREDENTIAL_HELPER));
    }
    settings
}
