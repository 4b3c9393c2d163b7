//! Runs the binary in an empty folder, with no environment but what a test gives it.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Sandbox {
    folder: TempDir,
}

/// What a finished command left.
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Sandbox {
    pub fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// `args` is split at spaces. `FIXTURES` in it stands for the first release's files.
    pub fn run(&self, args: &str, env: &[(&str, &str)]) -> Finished {
        let fixtures = in_repository("tests/fixtures/0.1.0");
        let fixtures = fixtures.to_str().unwrap();

        let output = Command::new(env!("CARGO_BIN_EXE_benchmatrix"))
            .args(args.split(' ').map(|arg| arg.replace("FIXTURES", fixtures)))
            .current_dir(&self.folder)
            .env_clear()
            .envs(env.iter().copied())
            .output()
            .unwrap();

        Finished {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The stdout of a command that must succeed.
    pub fn ok(&self, args: &str) -> String {
        let finished = self.run(args, &[]);
        assert_eq!(finished.code, 0, "{args}: {}", finished.stderr);
        finished.stdout
    }

    /// Each command after a prompt, followed by what it prints.
    pub fn transcript(&self, commands: &[&str]) -> String {
        let entry = |args: &&str| format!("$ benchmatrix {args}\n{}\n", self.ok(args));
        commands.iter().map(entry).collect()
    }
}
