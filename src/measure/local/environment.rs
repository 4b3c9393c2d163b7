//! The program, folder and variables that a command starts with.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process;

use super::git::REPOSITORY_VARIABLES;
use super::turn::DEPTH_VARIABLE;
use crate::measure::task::{Command, Step};

/// The environment's size moves the stack, and that alone can change a program's speed (Mytkowicz
/// and others, "Producing wrong data without doing anything obviously wrong!", 2009). So the paths
/// that differ between the sides are padded to this many bytes.
const PATH_BYTES: usize = 512;

/// Where a side's commands work.
#[derive(Clone)]
pub struct Place {
    pub folder: PathBuf,
    pub export: PathBuf,
}

/// What is the same for all commands of a run.
pub struct Environment {
    home: PathBuf,
    depth: u16,
    /// Variables of an outer run, or of a git hook.
    unwanted: Vec<OsString>,
}

impl Environment {
    pub fn new(home: &Path, depth: u16) -> Self {
        let is_unwanted = |name: &str| {
            name == "CELL" || name.starts_with("BENCH_") || REPOSITORY_VARIABLES.contains(&name)
        };
        let names = std::env::vars_os().map(|(name, _)| name);

        Self {
            home: home.into(),
            depth,
            unwanted: names
                .filter(|name| name.to_str().is_some_and(is_unwanted))
                .collect(),
        }
    }

    pub fn command(&self, step: &Step, place: &Place, results: &Path) -> process::Command {
        let mut command = program(&step.command, &place.folder);
        for name in &self.unwanted {
            command.env_remove(name);
        }

        let path_bytes = place.folder.as_os_str().len() + place.export.as_os_str().len();
        let padding = "x".repeat(PATH_BYTES.saturating_sub(path_bytes));

        command
            .current_dir(&place.folder)
            .envs(step.variables.iter().cloned())
            .env("PWD", &place.folder)
            .env("BENCH_HOME", &self.home)
            .env("BENCH_EXPORT", &place.export)
            .env("BENCH_RESULTS", results)
            .env("BENCHMATRIX_PADDING", padding)
            .env(DEPTH_VARIABLE, self.depth.saturating_add(1).to_string());
        command
    }
}

fn program(command: &Command, folder: &Path) -> process::Command {
    let arguments = match command {
        Command::Shell(line) => vec!["-c", line],
        Command::Words(words) => words.iter().skip(1).map(String::as_str).collect(),
    };

    // Unix looks a relative path up after the change of folder, and Windows before it.
    let name = program_name(command);
    let mut program = if cfg!(windows) && name.contains(['/', '\\']) {
        process::Command::new(folder.join(name))
    } else {
        process::Command::new(name)
    };
    program.args(arguments);
    program
}

pub fn program_name(command: &Command) -> &str {
    match command {
        Command::Shell(_) => "sh",
        Command::Words(words) => words.first().map_or("", String::as_str),
    }
}

/// This machine's name, without its domain, which on a laptop changes with the network.
pub fn host_name() -> String {
    let full = gethostname::gethostname();
    let full = full.to_string_lossy();

    let name = full.split('.').next().filter(|name| !name.is_empty());
    name.unwrap_or("localhost").into()
}
