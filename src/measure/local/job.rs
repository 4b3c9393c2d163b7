//! One run of a step, and the words for how it went wrong.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use super::environment::{Place, program_name};
use super::group::fatal_signal;
use crate::measure::executor::Code;
use crate::measure::task::{Command, Step};
use crate::text::{file_safe, short};
use crate::time;

/// POSIX gives a shell this exit code for a command that it didn't find.
const NOT_FOUND: i32 = 127;
/// Enough of a hash to tell the commits of one run apart.
const HASH_DIGITS: usize = 12;

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Export,
    #[strum(to_string = "command")]
    Measure,
}

/// One run of a step.
pub struct Job<'a> {
    pub role: Role,
    /// The cell's id, or the export's.
    pub id: &'a str,
    pub step: &'a Step,
    pub code: &'a Code,
    pub place: &'a Place,
    pub timeout: Duration,
}

impl Job<'_> {
    pub fn log_name(&self) -> String {
        log_name(self.id, self.role, self.code)
    }

    pub fn bad_exit(&self, status: ExitStatus) -> String {
        let role = self.role;

        match (status.code(), fatal_signal(status)) {
            (Some(NOT_FOUND), _) => format!(
                "The {role} exited with {NOT_FOUND}, as for a program that isn't there{}",
                self.what_a_checkout_lacks()
            ),
            (Some(code), _) => format!("The {role} exited with {code}"),
            (None, Some(signal)) => format!("The {role} was ended by {signal}"),
            (None, None) => format!("The {role} ended with {status}"),
        }
    }

    pub fn timed_out(&self) -> String {
        let limit = time::length(self.timeout);
        format!("The {} timed out after {limit}", self.role)
    }

    pub fn not_started(&self, error: &io::Error) -> String {
        let program = program_name(&self.step.command);
        let is_path = program.contains(std::path::is_separator);
        let is_there = is_path && self.place.folder.join(program).exists();

        match error.kind() {
            ErrorKind::NotFound if !self.place.folder.is_dir() => {
                format!("The folder {} is gone", self.place.folder.display())
            }
            ErrorKind::NotFound if is_there => {
                format!("The interpreter that `{program}` names was not found")
            }
            ErrorKind::NotFound if self.is_line_in_one_word() => format!(
                "The program `{program}` was not found. No shell reads the command: give its \
                 words one by one, or put `sh -c` before it"
            ),
            ErrorKind::NotFound if is_path && Path::new(program).is_relative() => {
                let hint = self.what_a_checkout_lacks();
                format!("The program `{program}` was not found{hint}")
            }
            ErrorKind::NotFound => format!("The program `{program}` was not found"),
            _ => format!("The program `{program}` can't be started ({error})"),
        }
    }

    fn is_line_in_one_word(&self) -> bool {
        matches!(&self.step.command, Command::Words(words) if words.len() == 1)
            && program_name(&self.step.command).contains(' ')
    }

    fn what_a_checkout_lacks(&self) -> String {
        match self.code {
            Code::WorkingTree => String::new(),
            Code::Commit(commit) => format!(
                ". Untracked and ignored files aren't in the checkout of {}: build them there, \
                 or reach yours through $BENCH_HOME",
                short(commit)
            ),
        }
    }
}

pub fn log_name(id: &str, what: impl std::fmt::Display, code: &Code) -> String {
    let side = match code {
        Code::WorkingTree => "working-tree",
        Code::Commit(commit) => commit.get(..HASH_DIGITS).unwrap_or(commit),
    };
    file_safe(&format!("{id}.{side}.{what}"))
}
