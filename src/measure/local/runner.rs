//! Runs a step in its place, and says what came of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::disk;
use super::environment::Environment;
use super::job::{Job, Role};
use super::logs::Logs;
use super::process::{self, Ending, Stream};
use super::{interrupt, stderr};
use crate::error::Error;
use crate::measure::executor::{Failure, Output, Stop};

/// Of stdout and of a result file: as much as an archive may hold for the readers.
const MOST_BYTES: usize = 256 << 20;

pub struct Runner {
    environment: Environment,
    logs: Logs,
    /// Holds the result files.
    scratch: PathBuf,
    echoes_exports: bool,
    runs: u64,
    has_dropped_stdout: bool,
}

impl Runner {
    pub fn new(environment: Environment, logs: Logs, scratch: &Path, echo: bool) -> Self {
        Self {
            environment,
            logs,
            scratch: scratch.into(),
            echoes_exports: echo,
            runs: 0,
            has_dropped_stdout: false,
        }
    }

    pub fn run(&mut self, job: &Job) -> Result<Output, Stop> {
        self.runs += 1;
        let results = self.scratch.join(format!("results-{:010}", self.runs));

        let outcome = self.run_with(job, &results);
        // What can't be removed now goes with the scratch folder.
        let _ = disk::remove(&results);

        if let Err(Stop::Failed(_)) = outcome {
            self.logs.keep(&job.log_name());
        }
        outcome
    }

    /// Gives a failure that no command's output explains a log too.
    pub fn fail(&mut self, name: &str, cause: String, details: &str) -> Stop {
        let written = self.logs.start(name).and_then(|mut file| {
            file.add(details.as_bytes());
            self.logs.finish(file)
        });
        self.logs.keep(name);

        match written {
            Ok(log) => Stop::Failed(Failure { cause, log }),
            Err(stop) => stop,
        }
    }

    fn run_with(&mut self, job: &Job, results: &Path) -> Result<Output, Stop> {
        let command = self.environment.command(job.step, job.place, results);
        let mut log = self.logs.start(&job.log_name())?;
        let mut stdout = (job.role == Role::Measure).then(Vec::new);
        let echoes = self.echoes_exports && job.role == Role::Export;
        let mut is_mid_line = false;

        let ending = process::run(command, job.timeout, &mut |stream, bytes| {
            log.add(bytes);
            if stream == Stream::Stdout {
                add_or_drop(&mut stdout, bytes);
            }
            if echoes {
                stderr::copy(bytes);
                is_mid_line = !bytes.ends_with(b"\n");
            }
        });
        if is_mid_line {
            stderr::copy(b"\n");
        }

        let log = self.logs.finish(log)?;
        let failed = |cause| {
            let log = log.clone();
            Stop::Failed(Failure { cause, log })
        };
        let exit = match ending.map_err(cannot_watch)? {
            Ending::Exited(exit) if exit.status.success() => exit,
            // A system that shuts down sends its signal to the command as well.
            Ending::Exited(_) if interrupt::has_come() => return Err(Stop::Interrupted),
            Ending::Exited(exit) => return Err(failed(job.bad_exit(exit.status))),
            Ending::TimedOut => return Err(failed(job.timed_out())),
            Ending::NotStarted(error) => return Err(failed(job.not_started(&error))),
            Ending::Interrupted => return Err(Stop::Interrupted),
        };

        let results = match job.role {
            Role::Measure => read_results(results).map_err(failed)?,
            Role::Export => None,
        };
        if job.role == Role::Measure && stdout.is_none() && results.is_none() {
            self.warn_of_dropped_stdout();
        }

        Ok(Output {
            results,
            stdout: stdout.unwrap_or_default(),
            wall_time: exit.wall_time,
            peak_memory: exit.peak_memory,
            log,
        })
    }

    fn warn_of_dropped_stdout(&mut self) {
        if !std::mem::replace(&mut self.has_dropped_stdout, true) {
            stderr::say(&format!(
                "warning: A command printed over {} MiB, so no results are read from its output. \
                 If it has any, write them to $BENCH_RESULTS.",
                MOST_BYTES >> 20
            ));
        }
    }
}

/// Output that is too long is dropped whole, since a part of it could pass for all the results.
fn add_or_drop(kept: &mut Option<Vec<u8>>, bytes: &[u8]) {
    kept.take_if(|kept| kept.len() + bytes.len() > MOST_BYTES);

    if let Some(kept) = kept {
        kept.extend_from_slice(bytes);
    }
}

/// The result file, if there is one, or the cause of a failure.
fn read_results(path: &Path) -> Result<Option<Vec<u8>>, String> {
    let unreadable = |error| format!("The file at $BENCH_RESULTS can't be read ({error})");

    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => return Ok(None),
        metadata => metadata.map_err(unreadable)?,
    };
    if !metadata.is_file() {
        return Err("What the command left at $BENCH_RESULTS is not a plain file".into());
    }
    if metadata.len() > MOST_BYTES as u64 {
        let most = MOST_BYTES >> 20;
        return Err(format!("The file at $BENCH_RESULTS is over {most} MiB"));
    }

    let mut content = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    let read = file.take(metadata.len()).read_to_end(&mut content);
    read.map_err(unreadable)?;
    Ok(Some(content))
}

fn cannot_watch(error: io::Error) -> Stop {
    Stop::Broken(Error::new(
        format!("A command can't be run ({error})"),
        "Check the limits on processes, open files and memory.",
    ))
}
