//! Google Benchmark's table. Its rows are made into those of its JSON, so both give one series.
//!
//! ```text
//! Benchmark            Time             CPU   Iterations UserCounters...
//! BM_copy/64        4.47 ns         4.47 ns    156707426 bytes_per_second=13.3392Gi/s
//! ```

use std::collections::HashSet;
use std::mem;

use itertools::Itertools;
use serde_json::{Value, json};

use super::google::GoogleBenchmark;
use crate::error::Result;
use crate::readers::figures::is_count;
use crate::readers::google_counters::counters;
use crate::readers::log::{Findings, Log};
use crate::readers::reader::Reader;
use crate::record::PRINTED_SETTING;
use crate::text;

const TIME_UNITS: [&str; 6] = ["ns", "us", "µs", "μs", "ms", "s"];

/// An aggregate's row has the repetitions in place of the iterations, from version 1.5 on.
const MOST_REPETITIONS: f64 = 100.0;

pub struct GoogleConsole;

#[derive(Default)]
struct ConsoleLog {
    /// The two lines before, which are the date and the program where a preamble starts.
    recent: [String; 2],
    context: Value,
    header: Option<Header>,
    rows: Vec<Value>,
}

#[derive(Default)]
struct Header {
    /// What stands before each line of a table that was pasted into a comment.
    margin: String,
    /// The oldest versions have nanoseconds, and say so only here.
    has_unit: bool,
    /// The counters' headings as they are spaced, with `--benchmark_counters_tabular`.
    headings: String,
}

impl Reader for GoogleConsole {
    fn id(&self) -> &'static str {
        GoogleBenchmark.id()
    }

    fn title(&self) -> &'static str {
        GoogleBenchmark.title()
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<ConsoleLog>::default())
    }
}

impl Log for ConsoleLog {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        let line = line.trim_start();

        if line.starts_with("Run on (") {
            self.finish_table(found)?;
            self.context = context(&self.recent);
        } else if let Some(header) = Header::of(line) {
            self.finish_table(found)?;
            self.header = Some(header);
            found.recognize();
        } else if let Some(header) = &self.header {
            self.rows.extend(header.row(line));
        } else if line.starts_with("BM_") {
            self.rows.extend(Header::default().row(line));
        }

        if !line.is_empty() {
            self.recent.swap(0, 1);
            line.clone_into(&mut self.recent[1]);
        }
        Ok(())
    }

    fn end(&mut self, found: &mut Findings) -> Result<()> {
        self.finish_table(found)
    }
}

impl ConsoleLog {
    fn finish_table(&mut self, found: &mut Findings) -> Result<()> {
        let rows = with_run_types(mem::take(&mut self.rows));
        let file = json!({ "context": self.context, "benchmarks": rows });

        for record in GoogleBenchmark.read_object(&file)? {
            found.add(record.with_setting(PRINTED_SETTING, "table"));
        }
        found.mentions.extend(GoogleBenchmark.mentions(&file));
        Ok(())
    }
}

impl Header {
    fn of(line: &str) -> Option<Self> {
        let (margin, rest) = line.split_once("Benchmark ")?;
        let mut columns = rest.split_whitespace();

        let has_unit = match columns.next_array()? {
            ["Time", "CPU", "Iterations"] => false,
            ["Time(ns)", "CPU(ns)", "Iterations"] => true,
            _ => return None,
        };
        let (_, headings) = rest.split_once("Iterations")?;
        Some(Self {
            margin: margin.trim_end().into(),
            has_unit,
            headings: headings
                .trim_end_matches("UserCounters...")
                .trim_end()
                .into(),
        })
    }

    fn row(&self, line: &str) -> Option<Value> {
        let line = line.strip_prefix(&self.margin).unwrap_or(line);
        let quoted = |message: &str| message.trim_matches('\'').to_owned();

        if let Some((name, why)) = line.split_once(" ERROR OCCURRED: ") {
            let name = name.trim();
            return Some(
                json!({ "name": name, "error_occurred": true, "error_message": quoted(why) }),
            );
        }
        if let Some((name, why)) = line.split_once(" SKIPPED: ") {
            let name = name.trim();
            return Some(json!({ "name": name, "skipped": true, "skip_message": quoted(why) }));
        }

        // A name can hold spaces, so it ends where the figures start.
        let words = line.split_whitespace().collect_vec();
        (1..words.len()).find_map(|at| self.measured(line, &words[..at], &words[at..]))
    }

    fn measured(&self, line: &str, name: &[&str], figures: &[&str]) -> Option<Value> {
        let (real, cpu, unit, rest) = match figures {
            [real, cpu, rest @ ..] if self.has_unit => (real, cpu, &"ns", rest),
            [real, unit, cpu, same, rest @ ..] if unit == same => (real, cpu, unit, rest),
            _ => return None,
        };
        let (real, cpu) = (text::finite(real)?, text::finite(cpu)?);
        let (iterations, later_words) = rest.split_first()?;
        if !TIME_UNITS.contains(unit) || !is_count(iterations) {
            return None;
        }

        let name = name.join(" ");
        let mut row = json!({
            "name": name, "real_time": real, "cpu_time": cpu, "time_unit": unit,
            "iterations": text::finite(iterations),
        });
        let tail = last_words(line, later_words.len());
        for (name, value) in counters(&self.headings, tail) {
            if row.get(&name).is_none() {
                row[name] = value.into();
            }
        }
        Some(row)
    }
}

/// The table doesn't mark its aggregates, and `BM_median` can be a test.
fn with_run_types(mut rows: Vec<Value>) -> Vec<Value> {
    let name = |row: &Value| text::plain(&row["name"]);
    let names: HashSet<_> = rows.iter().map(name).collect();

    for row in &mut rows {
        let is_aggregate = is_aggregate(&name(row), row, &names);
        row["run_type"] = json!(if is_aggregate {
            "aggregate"
        } else {
            "iteration"
        });
    }
    rows
}

fn is_aggregate(name: &str, row: &Value, names: &HashSet<String>) -> bool {
    let Some((test, kind)) = name.rsplit_once('_').filter(|(test, _)| *test != "BM") else {
        return false;
    };
    let has = |kind: &str| names.contains(&format!("{test}{kind}"));
    let has_aggregates = has("_mean") && has("_stddev");
    let is_of_repetitions = row["iterations"]
        .as_f64()
        .is_some_and(|it| it <= MOST_REPETITIONS);

    match kind {
        "mean" | "median" | "stddev" => is_of_repetitions || has_aggregates || has(""),
        // A program can add aggregates of its own.
        _ => is_of_repetitions && has_aggregates && has(""),
    }
}

/// Older versions name no program.
fn context([first, second]: &[String; 2]) -> Value {
    let (date, program) = match second.strip_prefix("Running ") {
        Some(program) => (first, program),
        None => (second, ""),
    };
    let date = Some(date).filter(|date| date.contains(':'));

    json!({ "date": date, "executable": program })
}

/// With the white space before them.
fn last_words(line: &str, count: usize) -> &str {
    let mut start = line;
    for _ in 0..count {
        start = start
            .trim_end_matches(|c: char| !c.is_whitespace())
            .trim_end();
    }
    &line[start.len()..]
}
