//! Takes one run of a job at a time, and sees to it that all its runs measure the same thing.

use super::executor::{Code, Executor, Failure, Log, Stop};
use super::job::Job;
use super::output::{self, Reading};
use crate::record::{Info, Record};

/// In bytes. Searching more for results can take longer than the command, so it is done only once.
const LONG_OUTPUT: usize = 256 << 10;

pub struct Meter<'a> {
    pub job: &'a Job,
    has_given_results: bool,
    /// The code whose runs were timed whole, each with its last log.
    timed: Vec<(Code, Log)>,
}

impl<'a> Meter<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            has_given_results: false,
            timed: Vec::new(),
        }
    }

    /// The records have the job's names, and no stamp yet.
    pub fn run(&mut self, executor: &mut impl Executor, code: &Code) -> Result<Vec<Record>, Stop> {
        let mut output = executor.measure(&self.job.task, code)?;
        if output.stdout.len() > LONG_OUTPUT && self.timed.iter().any(|(timed, _)| timed == code) {
            output.stdout.clear();
        }

        let records = match output::read(&output, &self.job.patterns).map_err(Stop::Failed)? {
            Reading::Results(records) => {
                self.has_given_results = true;
                records
            }
            Reading::Timed(_) if self.has_given_results => {
                return Err(Stop::Failed(no_results(output.log)));
            }
            Reading::Timed(records) => {
                self.timed.retain(|(other, _)| other != code);
                self.timed.push((code.clone(), output.log));
                records
            }
        };

        let seconds = format!("{:.3}", output.wall_time.as_secs_f64());
        let own = |record| self.job.own(record).with_info(Info::Seconds, &seconds);
        Ok(records.into_iter().map(own).collect())
    }

    /// The failure of code that was timed whole, once a later run has shown that the command is
    /// meant to give results. Its earlier runs then measured nothing.
    pub fn failure_in_hindsight(&self, code: &Code) -> Option<Failure> {
        let (_, log) = self.timed.iter().find(|(timed, _)| timed == code)?;
        self.has_given_results.then(|| no_results(log.clone()))
    }
}

fn no_results(log: Log) -> Failure {
    Failure {
        cause: "The command gave no results, though another run of it did".into(),
        log,
    }
}
