//! `go test -bench`, with or without `-json`.
//!
//! A result is a name, a count of iterations, and pairs of a value and its unit. The name ends in
//! the number of processors, unless that is 1.
//!
//! ```text
//! BenchmarkSort/small-8    159657    7386 ns/op    48 B/op    2 allocs/op
//! ```

use std::collections::HashSet;
use std::mem;

use itertools::Itertools;
use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::figures::is_count;
use crate::readers::log::{Findings, Log};
use crate::readers::reader::Reader;
use crate::record::{Info, Record};
use crate::text::plain;

const TOOL: &str = "go test";

/// Each of Go's own units, with its metric. Any other unit is its metric's name too.
const METRICS: [(&str, &str, Better); 4] = [
    ("ns/op", "time", Better::Lower),
    ("B/op", "memory", Better::Lower),
    ("allocs/op", "allocations", Better::Lower),
    ("MB/s", "throughput", Better::Higher),
];

pub struct Go;

/// The results of one package.
#[derive(Default)]
pub struct Package {
    path: String,
    cpu: String,
    rows: Vec<Row>,
}

struct Row {
    name: String,
    figures: Vec<(f64, String)>,
}

#[derive(Default)]
struct GoLog {
    package: Package,
    /// The test that has started. What it prints stands between its name and its figures.
    running: Option<String>,
    /// The latest line is a result that stops before its figures.
    stops_early: bool,
    failures: Vec<Record>,
    has_package_failed: bool,
    /// `-json` gives a line in several events.
    output: String,
}

impl Reader for Go {
    fn id(&self) -> &'static str {
        "go"
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<GoLog>::default())
    }
}

impl Log for GoLog {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        match output_of_event(line) {
            Some(output) => {
                self.output += &output;
                if output.ends_with('\n') {
                    let output = mem::take(&mut self.output);
                    output.lines().for_each(|it| self.read_text(it, found));
                }
            }
            None => self.read_text(line, found),
        }
        Ok(())
    }

    /// A run without benchmarks prints the same failures, and those are not a benchmark's.
    fn end(&mut self, found: &mut Findings) -> Result<()> {
        self.finish_package(found);

        if found.is_known() {
            found.records.append(&mut self.failures);
            if self.stops_early {
                found.cut();
            }
        }
        Ok(())
    }
}

impl GoLog {
    fn read_text(&mut self, line: &str, found: &mut Findings) {
        let line = self.untangled(line.trim());
        let line = line.as_str();
        let Some(first) = line.split_whitespace().next() else {
            return;
        };
        let rest = line[first.len()..].trim_start();
        self.stops_early = false;

        if let Some(test) = test_after("--- FAIL: ", line) {
            self.fail(without_procs(test), found);
        } else if let Some(test) = test_after("--- SKIP: ", line).filter(|it| is_benchmark(it)) {
            found.mentions.push(format!("{test} was skipped"));
        } else if is_benchmark(first) {
            let has_figures = self.package.add(first, rest);
            self.running = (!has_figures).then(|| first.into());
            self.stops_early = !has_figures && (rest.is_empty() || line.contains('\t'));
        } else if is_count(first) && line.contains(" ns/op") {
            if let Some(test) = self.running.take() {
                self.package.add(&test, line);
            }
        } else {
            self.read_frame(first, rest, line.contains('\t'), found);
        }
    }

    /// What a benchmark prints without a line end runs into its name, or into its count.
    fn untangled(&self, line: &str) -> String {
        let mut cells = line.split('\t').collect_vec();
        if self.package.path.is_empty() || cells.len() < 2 {
            return line.into();
        }

        if let Some(time_at) = cells[1..].iter().position(|cell| cell.ends_with(" ns/op")) {
            let count = cells[time_at];
            let printed = count.trim_end_matches(|c: char| c.is_ascii_digit());
            if printed.len() < count.len() && !is_benchmark(count) {
                cells[time_at] = &count[printed.len()..];
            }
        }

        let last_word = cells[0].split_whitespace().last().unwrap_or_default();
        let name = last_word.find("Benchmark").map(|at| &last_word[at..]);
        if let Some(name) = name.filter(|_| !cells[0].contains("--- ")) {
            cells[0] = name;
        }
        cells.join("\t")
    }

    /// The lines before and after a package's results.
    fn read_frame(&mut self, key: &str, value: &str, has_tab: bool, found: &mut Findings) {
        match key {
            "goos:" | "ok" if key == "goos:" || has_tab => self.finish_package(found),
            "pkg:" => {
                self.finish_package(found);
                self.package.path = value.into();
            }
            "cpu:" => self.package.cpu = value.into(),
            // A panic or a build error names no test.
            "FAIL" if has_tab => {
                if !self.has_package_failed {
                    self.fail(value.split_whitespace().next().unwrap_or(TOOL), found);
                }
                self.finish_package(found);
            }
            _ => {}
        }
    }

    fn fail(&mut self, test: &str, found: &mut Findings) {
        if is_benchmark(test) {
            found.recognize();
        }
        self.has_package_failed = true;
        self.failures.push(Record::failed_test(TOOL, test, "FAIL"));
    }

    fn finish_package(&mut self, found: &mut Findings) {
        found.records.extend(mem::take(&mut self.package).records());
        self.running = None;
        self.has_package_failed = false;
    }
}

impl Package {
    pub fn named(path: &str) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// Adds a result, by what follows its name. False if that is none.
    pub fn add(&mut self, name: &str, rest: &str) -> bool {
        let mut words = rest.split_whitespace();
        if !words.next().is_some_and(is_count) {
            return false;
        }

        let figure = |(value, unit): (&str, &str)| Some((value.parse().ok()?, unit.to_owned()));
        let figures = words.tuples().map_while(figure).collect_vec();
        if figures.first().is_none_or(|(_, unit)| is_count(unit)) {
            return false;
        }

        let name = name.into();
        self.rows.push(Row { name, figures });
        true
    }

    pub fn records(&self) -> Vec<Record> {
        let procs_in_use = self.procs_in_use();
        let mut records = Vec::new();

        for Row { name, figures } in &self.rows {
            let split = split_number(name).filter(|(_, procs)| procs_in_use.contains(procs));
            let (test, procs) = split.unwrap_or((name, "1"));

            records.extend(figures.iter().map(|(value, unit)| {
                record(test, *value, unit)
                    .with_setting("package", &self.path)
                    .with_setting("procs", procs)
                    .with_info(Info::Instance, &self.cpu)
            }));
        }
        records
    }

    /// `size-8` can be a name of its own. So a number counts as the processors only if it ends all
    /// names, or one of a function, which can't have a hyphen.
    fn procs_in_use(&self) -> HashSet<&str> {
        let numbers = self.rows.iter().map(|row| split_number(&row.name));
        let of_all = numbers.clone().map(|it| Some(it?.1)).all_equal_value();
        let of_functions = numbers.flatten().filter(|(name, _)| !name.contains('/'));

        let procs = of_functions.map(|(_, procs)| procs);
        procs.chain(of_all.ok().flatten()).collect()
    }
}

fn record(test: &str, value: f64, unit: &str) -> Record {
    let own = METRICS.iter().find(|(own_unit, ..)| *own_unit == unit);
    let metric = own.map_or(unit, |(_, metric, _)| metric);

    Record::of_test(TOOL, test, metric, &[value]).measured_in(unit, own.map(|&(.., it)| it))
}

fn output_of_event(line: &str) -> Option<String> {
    if !line.starts_with("{\"Time\":") && !line.starts_with("{\"Action\":") {
        return None;
    }
    let event: Value = serde_json::from_str(line).ok()?;
    Some(plain(&event["Output"]))
}

/// As Go has it: `Benchmarking` is a word, and no benchmark.
fn is_benchmark(name: &str) -> bool {
    let rest = name.strip_prefix("Benchmark");
    rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn test_after<'a>(mark: &str, line: &'a str) -> Option<&'a str> {
    line.split_once(mark)?.1.split_whitespace().next()
}

fn split_number(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('-').filter(|(_, end)| is_count(end))
}

fn without_procs(name: &str) -> &str {
    split_number(name).map_or(name, |(test, _)| test)
}
