//! Google Benchmark's table. Its rows are made into those of its JSON, so both give one series.
//!
//! ```text
//! Benchmark            Time             CPU   Iterations UserCounters...
//! BM_copy/64        4.47 ns         4.47 ns    156707426 bytes_per_second=13.3392Gi/s
//! ```

use std::mem;

use itertools::Itertools;
use serde_json::{Value, json};

use super::google::GoogleBenchmark;
use crate::error::Result;
use crate::readers::figures::{is_count, scaled};
use crate::readers::log::{Findings, Log};
use crate::readers::reader::Reader;
use crate::record::PRINTED_SETTING;
use crate::text;

const TIME_UNITS: [&str; 6] = ["ns", "us", "µs", "μs", "ms", "s"];

/// A counter's prefixes, each a thousand times the one before.
const PREFIXES: [&str; 11] = ["a", "f", "p", "n", "u", "m", "", "k", "M", "G", "T"];
const NO_PREFIX: i32 = 6;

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
    /// With `--benchmark_counters_tabular`.
    counters: Vec<String>,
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
        let file = json!({ "context": self.context, "benchmarks": mem::take(&mut self.rows) });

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
        let counters = columns.filter(|name| *name != "UserCounters...");
        Some(Self {
            margin: margin.trim_end().into(),
            has_unit,
            counters: counters.map(Into::into).collect(),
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
        (1..words.len()).find_map(|at| self.measured(&words[..at], &words[at..]))
    }

    fn measured(&self, name: &[&str], figures: &[&str]) -> Option<Value> {
        let (real, cpu, unit, rest) = match figures {
            [real, cpu, rest @ ..] if self.has_unit => (real, cpu, &"ns", rest),
            [real, unit, cpu, same, rest @ ..] if unit == same => (real, cpu, unit, rest),
            _ => return None,
        };
        let (real, cpu) = (text::finite(real)?, text::finite(cpu)?);
        let (iterations, counters) = rest.split_first()?;
        if !TIME_UNITS.contains(unit) || !is_count(iterations) {
            return None;
        }

        let name = name.join(" ");
        let mut row =
            json!({ "name": name, "real_time": real, "cpu_time": cpu, "time_unit": unit });
        // A label follows the counters, and can be any text.
        for (at, word) in counters.iter().enumerate() {
            let in_column = self.counters.get(at).map(|name| (name.as_str(), *word));
            let Some((name, value)) = in_column.or(word.split_once('=')) else {
                break;
            };
            let Some(value) = counter(name, value) else {
                break;
            };
            if row.get(name).is_none() {
                row[name] = value.into();
            }
        }
        Some(row)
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

/// The number in `13.3Gi/s`, `65.536k` or `84.9ns`. Bytes go by 1024 even without the `i`.
fn counter(name: &str, written: &str) -> Option<f64> {
    let figure = written.trim_end_matches("/s").trim_end_matches('s');
    let number = figure.trim_end_matches(char::is_alphabetic);
    let suffix = &figure[number.len()..];

    let prefix = suffix.trim_end_matches('i').replace('K', "k");
    let power = PREFIXES.iter().position(|it| *it == prefix)? as i32 - NO_PREFIX;
    let is_binary = power > 0 && (suffix.ends_with('i') || name == "bytes_per_second");
    let base: f64 = if is_binary { 1024.0 } else { 1000.0 };

    Some(scaled(text::finite(number)?, base.powi(power)))
}
