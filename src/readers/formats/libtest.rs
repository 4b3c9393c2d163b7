//! Rust's built-in benchmarks, and Criterion's `--output-format bencher`.
//!
//! ```text
//! test sort::small ... bench:       1,234.50 ns/iter (+/- 56.00) = 149 MB/s
//! ```

use crate::error::Result;
use crate::readers::cargo::{self, TOOL};
use crate::readers::log::{Findings, Log};
use crate::readers::namesakes::number_namesakes_in_log;
use crate::readers::reader::{Reader, no_number};
use crate::record::{Info, Record};
use crate::text;

pub struct Libtest;

#[derive(Default)]
struct LibtestLog {
    program: String,
    /// The test that has started. What it prints can stand between its name and its outcome.
    test: Option<String>,
    failures: Vec<Record>,
}

impl Reader for Libtest {
    fn id(&self) -> &'static str {
        "libtest"
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<LibtestLog>::default())
    }
}

impl Log for LibtestLog {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        if let Some(program) = cargo::program_started_in(line) {
            self.program = program.into();
        }

        let mut outcome = line.trim_start();
        if let Some((test, rest)) = started_test(outcome) {
            self.test = Some(test.into());
            outcome = rest;
        }
        self.read_outcome(outcome, found)
    }

    /// `cargo test` prints the same lines, and its failures are not a benchmark's.
    fn end(&mut self, found: &mut Findings) -> Result<()> {
        if found.is_known() {
            number_namesakes_in_log(&mut found.records);
            found.records.append(&mut self.failures);

            if self.test.is_some() {
                found.cut();
            }
        }
        Ok(())
    }
}

impl LibtestLog {
    fn read_outcome(&mut self, outcome: &str, found: &mut Findings) -> Result<()> {
        let Some(test) = &self.test else {
            return Ok(());
        };
        let is_over = |word: &&str| outcome.starts_with(word);

        if let Some((value, unit)) = figure(outcome) {
            let value = text::finite(&value.replace(',', "")).ok_or_else(|| no_number(value))?;
            found.add(cargo::record(test, &[value], unit).with_info(Info::Program, &self.program));
        } else if outcome.ends_with("FAILED") || cargo::is_failure(outcome) {
            let failure = Record::failed_test(TOOL, test, "the test failed");
            self.failures.push(failure);
        } else if outcome != "ok" && !["ignored", "test result: "].iter().any(is_over) {
            return Ok(());
        }

        self.test = None;
        Ok(())
    }
}

/// The test's name, and the rest of its line.
fn started_test(line: &str) -> Option<(&str, &str)> {
    let (test, rest) = line.strip_prefix("test ")?.rsplit_once(" ...")?;
    Some((test.trim(), rest.trim_start()))
}

/// The value and its unit.
fn figure(outcome: &str) -> Option<(&str, &str)> {
    let (_, figures) = outcome.rsplit_once("bench:")?;
    let (figure, _spread) = figures.split_once("(+/-")?;

    figure.trim().rsplit_once(' ')
}
