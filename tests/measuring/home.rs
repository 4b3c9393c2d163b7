//! A user's home folder and repository, and ways to run the binary there.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_benchmatrix");

/// A home folder, with a repository of one commit in it.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir(home.path("repo")).unwrap();

        home.sh("git init -q -b main; echo 1 >a; git add a; git commit -qm a");
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path("repo"))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.0.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs shell lines in the repository, and gives what they print.
    pub fn sh(&self, script: &str) -> String {
        let mut command = self.command("sh");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "A")
                .env(format!("GIT_{role}_EMAIL"), "a@example.com");
        }
        succeed(command.args(["-ec", script])).trim_end().into()
    }

    /// The same, with the binary and the programs in `~/bin` first on the PATH.
    pub fn sh_with_programs(&self, script: &str) -> String {
        let folder = Path::new(BINARY).parent().unwrap().display();
        self.sh(&format!("PATH=\"$HOME/bin:{folder}:$PATH\"; {script}"))
    }

    /// Writes a script that can be run.
    pub fn program(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();

        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Commits a catalog whose model `m` takes as long as the file `cost` says, and gives the hash.
    /// Each run adds a line to `~/runs`, and first runs `~/before`, if that exists.
    pub fn with_benchmark(&self) -> String {
        let catalog = "version = 1\ncommands.measure = 'sh measure.sh'\nconfigs.plain = {}\n\
            devices.here = {}\nfamilies = [{ models = ['m'] }]\n";
        let script = r#"echo >>"$HOME/runs"; [ ! -e "$HOME/before" ] || . "$HOME/before"
            cost=$(cat cost) && [ "$cost" -gt 0 ] || exit 7
            echo "{\"metric\": {\"name\": \"latency(ms)\", \"benchmark_values\": [$cost]}}""#;

        fs::write(self.path("repo/benchmatrix.toml"), catalog).unwrap();
        fs::write(self.path("repo/measure.sh"), script).unwrap();
        self.commit("100")
    }

    pub fn commit(&self, cost: &str) -> String {
        self.sh(&format!(
            "echo {cost} >cost; git add .; git commit -q --allow-empty -m 'Cost {cost}'"
        ));
        self.sh("git rev-parse HEAD")
    }

    /// `args` is split at spaces.
    pub fn benchmatrix(&self, args: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(args.split(' '));
        command
    }

    pub fn json(&self, args: &str) -> Value {
        serde_json::from_str(&succeed(
            &mut self.benchmatrix(&format!("{args} --format json")),
        ))
        .unwrap()
    }

    /// What a command says that must be refused.
    pub fn refusal(&self, args: &str) -> String {
        let output = self.benchmatrix(args).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Sends Ctrl-C during the run of this number, and gives what was printed.
    pub fn interrupt(&self, args: &str, run: usize) -> Value {
        let hang = format!(
            r#"[ "$(wc -l <"$HOME/runs")" -ne {run} ] || {{ touch "$HOME/started"; sleep 600; }}"#
        );
        fs::write(self.path("before"), hang).unwrap();

        let child = self.start(&mut self.benchmatrix(&format!("{args} --format json")));
        send(&child, Signal::INT);
        let output = child.wait_with_output().unwrap();

        assert_eq!(output.status.code(), Some(130));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Measures a line once.
    pub fn run(&self, flags: &[&str], line: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(["run", "--warmup", "0"]).args(flags);
        command.args(["--", "sh", "-c", line]);
        command
    }

    /// Returns once the command has made the file `started`.
    pub fn start(&self, command: &mut Command) -> Child {
        let mut child = command.spawn().unwrap();
        self.wait_for("started", &mut child);
        child
    }

    pub fn wait_for(&self, file: &str, child: &mut Child) {
        while !self.path(file).exists() {
            assert_eq!(child.try_wait().unwrap(), None, "it ended without {file}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

pub fn stop(mut child: Child, signal: Signal) -> Option<i32> {
    send(&child, signal);
    child.wait().unwrap().code()
}
