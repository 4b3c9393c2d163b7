//! What a command left, as records: its result file, else its stdout, else its time and memory.

use std::io::Cursor;

use super::executor::{Failure, Log, Output};
use crate::catalog::{Better, Pattern};
use crate::error::Error;
use crate::readers::{self, FileErrors, FileResults};
use crate::record::Record;

/// How many characters of the end of its output a failure shows. A table has room for no more.
const SHOWN_END: usize = 200;

pub enum Reading {
    Results(Vec<Record>),
    /// The command gave none, so these are its own time and memory.
    Timed(Vec<Record>),
}

pub fn read(output: &Output, patterns: &[Pattern]) -> Result<Reading, Failure> {
    let failure = |cause: String| Failure {
        cause,
        log: output.log.clone(),
    };

    let found = match &output.results {
        Some(file) => from_file(file, patterns).map(Some),
        None => from_stdout(&output.stdout, patterns),
    };
    let records = match found {
        Ok(Some(records)) => records,
        Ok(None) => return Ok(Reading::Timed(timed(output))),
        Err(error) => return Err(failure(error.cause)),
    };

    if let Some(reported) = records.iter().find(|record| record.is_failure()) {
        return Err(failure(format!(
            "The command reported a failure: {}",
            reported.failure_cause()
        )));
    }
    if !records
        .iter()
        .any(|record| record.has_values() && !record.has_broken_sample())
    {
        return Err(failure("The command's results have no finite value".into()));
    }
    Ok(Reading::Results(records))
}

/// A file that was cut short is a failure too: its tests would not be those of the other runs.
fn from_file(file: &[u8], patterns: &[Pattern]) -> Result<Vec<Record>, Error> {
    let mut records = Vec::new();
    let mut errors = FileErrors::default();

    errors.visit_named("BENCH_RESULTS", Cursor::new(file), &mut |_, content| {
        let results = readers::read_with(content, patterns)?;
        records.extend(results.records);
        Ok(results.caveats)
    });
    errors
        .broken
        .into_iter()
        .chain(errors.cut)
        .next()
        .map_or(Ok(records), Err)
}

/// None for output of no known format.
fn from_stdout(stdout: &[u8], patterns: &[Pattern]) -> Result<Option<Vec<Record>>, Error> {
    let whole = |results: FileResults| results.caveats.cut.map_or(Ok(results.records), Err);

    let records =
        readers::read_printed(stdout, patterns).and_then(|found| found.map(whole).transpose());
    records.map_err(|error| error.about("The command's output"))
}

fn timed(output: &Output) -> Vec<Record> {
    let record = |metric, value, unit| {
        Record::new("", "", "", metric, &[value]).measured_in(unit, Better::Lower)
    };

    let time = record("wall time", output.wall_time.as_secs_f64(), "s");
    let memory = output
        .peak_memory
        .map(|bytes| record("peak memory", bytes as f64, "B"));
    [time].into_iter().chain(memory).collect()
}

impl Failure {
    /// The cause, where the log is, and how it ends.
    pub fn describe(&self) -> String {
        let Log { end, path } = &self.log;
        let mut text = self.cause.clone();

        if !path.is_empty() {
            text += &format!(". The log is {path}");
        }
        if !end.is_empty() {
            text += &format!(". It ends: {}", last_characters(&end.join(" ⏎ ")));
        }
        text
    }
}

fn last_characters(text: &str) -> String {
    match text.char_indices().nth_back(SHOWN_END) {
        Some((start, _)) => format!("…{}", &text[start..]),
        None => text.into(),
    }
}
