//! Catch2's console reporter.
//!
//! A benchmark has three rows. The time in the first is a forecast for the whole run, and the mean
//! starts the second. With `--benchmark-no-analysis` it has one row, which ends in the mean.
//!
//! ```text
//! benchmark name      samples       iterations    est run time
//!                     mean          low mean      high mean
//!                     std dev       low std dev   high std dev
//! --------------------------------------------------------------
//! sort                          100           149      4.321 ms
//!                        275.424 ns    272.456 ns    287.025 ns
//!                        27.2423 ns     4.0894 ns    64.2933 ns
//! ```

use std::mem;

use itertools::Itertools;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::figures::{is_count, nanoseconds};
use crate::readers::log::{Findings, Log};
use crate::readers::namesakes::number_namesakes;
use crate::readers::reader::Reader;
use crate::record::Record;
use crate::text;

const TOOL: &str = "Catch2";

/// No title or name takes more lines.
const MOST_LINES: usize = 8;
/// A wrapped name stops at most this far before the next column's heading.
const NAME_MARGIN: usize = 8;

pub struct Catch2;

#[derive(Default)]
struct Catch2Log {
    /// The first lines since the latest rule, and those between it and the one before.
    block: Vec<String>,
    previous_block: Vec<String>,
    /// With its sections. Two of them can have benchmarks of one name.
    test_case: String,
    table: Option<Table>,
    failures: Vec<Record>,
    /// How many of the records are of runs that have ended.
    ended: usize,
}

#[derive(Default)]
struct Table {
    name_width: usize,
    has_analysis: bool,
    is_past_header: bool,
    name_lines: Vec<String>,
    /// Those of the benchmark whose first row has come.
    times: Option<Vec<f64>>,
}

impl Reader for Catch2 {
    fn id(&self) -> &'static str {
        "catch2"
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<Catch2Log>::default())
    }
}

impl Log for Catch2Log {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        let line = line.trim_start();

        if is_between_runs(line) {
            self.end_run(found);
        } else if is_rule(line, '-') || is_rule(line, '=') {
            self.previous_block = mem::take(&mut self.block);
            self.close_table_or_header(found);
        } else if is_rule(line, '.') {
            self.test_case = self.previous_block.join(" ");
        } else if line.ends_with(": FAILED:") || line.contains("Benchmark failed (") {
            self.fail();
        } else if let Some(table) = Table::headed_by(line) {
            found.recognize();
            self.table = Some(table);
        } else if let Some(table) = &mut self.table {
            let record = table.read_line(line);
            let in_case = record.map(|it| it.with_setting("test_case", &self.test_case));
            found.records.extend(in_case);
        } else if self.block.len() < MOST_LINES {
            self.block.push(line.into());
        }
        Ok(())
    }

    /// A run without benchmarks prints the same failures, and those are not a benchmark's.
    fn end(&mut self, found: &mut Findings) -> Result<()> {
        self.end_run(found);

        if found.is_known() {
            found.records.append(&mut self.failures);
        }
        Ok(())
    }
}

impl Catch2Log {
    /// Within a run, a benchmark comes again for each value of a `GENERATE`, which is other work.
    fn end_run(&mut self, found: &mut Findings) {
        self.close_table_or_header(found);

        number_namesakes(&mut found.records[self.ended..]);
        self.ended = found.records.len();
    }

    fn close_table_or_header(&mut self, found: &mut Findings) {
        match &mut self.table {
            Some(table) if !table.is_past_header => table.is_past_header = true,
            Some(table) if table.lacks_mean() => {
                found.cut();
                self.table = None;
            }
            _ => self.table = None,
        }
    }

    fn fail(&mut self) {
        self.table = None;

        let failure = Record::failed_test(TOOL, &self.test_case, "FAILED");
        if self.failures.last() != Some(&failure) {
            self.failures.push(failure);
        }
    }
}

impl Table {
    fn headed_by(line: &str) -> Option<Self> {
        let rest = line.strip_prefix("benchmark name")?.trim_start();
        let columns = rest.strip_prefix("samples")?.trim_start();
        let last_column = columns.strip_prefix("iterations")?.trim_start();

        Some(Self {
            name_width: line.len() - rest.len(),
            has_analysis: last_column != "mean",
            ..Self::default()
        })
    }

    /// It goes by the order of the cells, since Catch2 shifts all columns after a failure.
    fn read_line(&mut self, line: &str) -> Option<Record> {
        if !self.is_past_header {
            return None;
        }

        let (record, rest) = self.read_times(line);
        if let Some((name, rest)) = split_at_counts(rest) {
            self.add_to_name(name);
            self.times = Some(Vec::new());
            return record.or(self.read_times(rest).0);
        }

        if self.times.is_none() {
            self.add_to_name(rest);
        }
        record
    }

    /// Takes the times that a line starts with. It gives the record if the mean is among them, and
    /// the rest of the line.
    fn read_times<'a>(&mut self, mut line: &'a str) -> (Option<Record>, &'a str) {
        let lacked_mean = self.lacks_mean();
        let (mean_at, cells) = self.layout();
        let Some(times) = &mut self.times else {
            return (None, line);
        };

        while times.len() < cells
            && let Some((time, rest)) = leading_time(line)
        {
            times.push(time);
            line = rest;
        }

        let mean = times.get(mean_at).copied().filter(|_| lacked_mean);
        self.times.take_if(|times| times.len() == cells);

        let found = mean.map(|mean| record(&unwrapped(&mem::take(&mut self.name_lines)), mean));
        (found, line)
    }

    /// Which of a benchmark's times is the mean, and how many it has.
    fn layout(&self) -> (usize, usize) {
        if self.has_analysis { (1, 7) } else { (0, 1) }
    }

    fn lacks_mean(&self) -> bool {
        let (mean_at, _) = self.layout();
        self.times.as_ref().is_some_and(|it| it.len() <= mean_at)
    }

    /// A line before it is part of the name if this one's first word would not have fitted there.
    /// Otherwise the test printed it.
    fn add_to_name(&mut self, part: &str) {
        let word = part.split(' ').next().unwrap_or_default();
        let is_wrapped = self.name_lines.last().is_some_and(|last| {
            let length = last.chars().count();
            length <= self.name_width && last.len() + word.len() + NAME_MARGIN >= self.name_width
        });

        if !is_wrapped || part.is_empty() || self.name_lines.len() == MOST_LINES {
            self.name_lines.clear();
        }
        if !part.is_empty() {
            self.name_lines.push(part.into());
        }
    }
}

pub fn record(name: &str, nanoseconds: f64) -> Record {
    Record::of_test(TOOL, name, "time", &[nanoseconds]).measured_in("ns", Better::Lower)
}

/// Catch2 writes `m` for minutes.
pub fn time(value: f64, unit: &str) -> Option<f64> {
    nanoseconds(value, if unit == "m" { "min" } else { unit })
}

/// A run's summary, or the next one's banner.
fn is_between_runs(line: &str) -> bool {
    line.starts_with("All tests passed (")
        || line.starts_with("test cases: ")
        || line.ends_with(" host application.")
}

fn is_rule(line: &str, of: char) -> bool {
    line.len() >= 20 && line.chars().all(|c| c == of)
}

/// What stands before and after the counts of samples and iterations.
fn split_at_counts(line: &str) -> Option<(&str, &str)> {
    let last_cell = |text| str::rsplit_once(text, "  ").map(|(rest, it)| (rest.trim_end(), it));

    let (start, time) = match last_cell(line)? {
        (start, cell) if !is_count(cell) => (start, cell),
        _ => (line, ""),
    };
    let (start, iterations) = last_cell(start)?;
    let (name, samples) = last_cell(start)?;

    (is_count(samples) && is_count(iterations)).then_some((name, time))
}

fn leading_time(line: &str) -> Option<(f64, &str)> {
    let (value, rest) = line.split_once(' ')?;
    let (unit, rest) = rest.split_once(' ').unwrap_or((rest, ""));

    Some((time(text::finite(value)?, unit)?, rest.trim_start()))
}

/// Catch2 wraps at a space or a punctuation mark, or else adds a hyphen to a word.
fn unwrapped(lines: &[String]) -> String {
    let mut name = String::new();

    for (line, next) in lines.iter().tuple_windows() {
        let is_mid_word = line.ends_with([':', '/', '.', '-']) || next.starts_with('<');
        match line.strip_suffix('-').filter(|word| !word.contains(' ')) {
            Some(start_of_word) => name += start_of_word,
            None => name.extend([line.as_str(), if is_mid_word { "" } else { " " }]),
        }
    }
    name + lines.last().map_or("", String::as_str)
}
