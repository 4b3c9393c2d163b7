//! A repository and a cache in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::measure::executor::{Code, Executor, Failure, Stop};
use crate::measure::local::git::REPOSITORY_VARIABLES;
use crate::measure::local::{Cache, LocalExecutor, Options, Repository};
use crate::measure::task::{Command, Step, Task};

pub struct Scene {
    _folder: TempDir,
    pub root: PathBuf,
    /// Where the user is. Its path has a space.
    pub here: PathBuf,
    pub cache: Cache,
}

impl Scene {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let scene = Self {
            _folder: folder,
            here: root.join("my repo"),
            cache: Cache {
                folder: root.join("the cache"),
                most_bytes: u64::MAX,
            },
            root,
        };

        shell(&scene.root, "git init -q -b main 'my repo'");
        scene
    }

    pub fn sh(&self, script: &str) -> String {
        shell(&self.here, script)
    }

    /// Runs a script, and commits all that there is then.
    pub fn commit(&self, script: &str) -> Code {
        let commit = "git add -A; git commit -q --allow-empty -m change";
        self.sh(&format!("{script}\n{commit}"));
        Code::Commit(self.sh("git rev-parse HEAD"))
    }

    /// Runs a script beside the repository, and then moves the user to a folder there.
    pub fn move_to(&mut self, folder: &str, script: &str) {
        shell(&self.root, script);
        self.here = self.root.join(folder);
    }

    pub fn repository(&self) -> Repository {
        Repository::around(&self.here).unwrap()
    }

    pub fn executor(&self) -> LocalExecutor {
        self.executor_with(Options::default())
    }

    pub fn executor_with(&self, options: Options) -> LocalExecutor {
        LocalExecutor::with_cache(self.repository(), options, self.cache.clone()).unwrap()
    }

    /// What a line prints, in a run of its own.
    pub fn printed(&self, line: &str, code: &Code) -> String {
        printed(&mut self.executor(), &task(line), code)
    }

    pub fn failure(&self, task: &Task, code: &Code) -> Failure {
        failure(self.executor().measure(task, code))
    }

    /// A task whose export is counted.
    pub fn exporting(&self, export: &str, measure: &str) -> Task {
        let counter = self.root.join("builds");
        let export = format!("echo >>'{}'; {export}", counter.display());

        Task {
            export: Some(step(&export)),
            ..task(measure)
        }
    }

    pub fn builds(&self) -> usize {
        fs::read(self.root.join("builds")).map_or(0, |lines| lines.len())
    }

    /// When each file and folder of the user's was written, with those in `.git`.
    pub fn times(&self) -> BTreeMap<PathBuf, SystemTime> {
        let entries = WalkDir::new(&self.here).into_iter().map(Result::unwrap);
        let time = |entry: &walkdir::DirEntry| entry.metadata().unwrap().modified().unwrap();

        entries.map(|it| (it.path().into(), time(&it))).collect()
    }
}

pub fn shell(folder: &Path, script: &str) -> String {
    let settings = "'user.name=A' 'user.email=a@example.com' 'protocol.file.allow=always'";
    let mut command = std::process::Command::new("sh");
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }

    let output = command
        .args(["-ec", script])
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_PARAMETERS", settings)
        .output()
        .unwrap();

    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{script}: {said}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

pub fn step(line: &str) -> Step {
    Step {
        command: Command::Shell(line.into()),
        variables: Vec::new(),
    }
}

pub fn task(line: &str) -> Task {
    Task {
        id: "cell".into(),
        export_id: "export".into(),
        export: None,
        measure: step(line),
        timeout: Duration::from_secs(600),
    }
}

pub fn printed(executor: &mut LocalExecutor, task: &Task, code: &Code) -> String {
    executor.prepare(task, code).unwrap();
    let output = executor.measure(task, code).unwrap();

    String::from_utf8(output.stdout).unwrap().trim().into()
}

pub fn failure<T: std::fmt::Debug>(outcome: Result<T, Stop>) -> Failure {
    match outcome {
        Err(Stop::Failed(failure)) => failure,
        other => panic!("not a failure: {other:?}"),
    }
}

pub fn hash(code: &Code) -> &str {
    match code {
        Code::Commit(hash) => hash,
        Code::WorkingTree => panic!("not a commit"),
    }
}
