//! XCTest logs, Apple's and Linux's.
//!
//! A measurement is a line like this one. Its values are taken, as the average has three decimals.
//!
//! ```text
//! Test Case '-[Class test]' measured [Time, s] average: 0.001, values: [0.001145, 0.001375]
//! ```

use serde_json::json;

use crate::catalog::Better;
use crate::error::{Error, Result};
use crate::readers::log::{Findings, Log};
use crate::readers::reader::Reader;
use crate::record::{MetricInfo, Record, direction};
use crate::text;

/// A larger value would not stay finite when its unit is converted.
const LARGEST: f64 = 1e300;

const CASE: &str = "Test Case '";
const MEASURED: &str = "' measured [";

const CLOCK: &str = "Clock Monotonic Time, s";
const PEAK_MEMORY: &str = "Memory Peak Physical, kB";
const TOKEN_RATE: &str = "Tokens Per Second, t/s";

pub struct XcTest;

#[derive(Default)]
struct XcTestLog {
    /// The latest line stops on its way to a measurement's label.
    stops_early: bool,
}

impl Reader for XcTest {
    fn id(&self) -> &'static str {
        "xctest"
    }

    fn title(&self) -> &'static str {
        "XCTest"
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<XcTestLog>::default())
    }
}

impl Log for XcTestLog {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        let is_summary = line.trim_start().starts_with("Executed ") && line.contains(" test");
        if is_summary || line.contains(CASE) || line.contains("Test Suite '") {
            found.recognize();
        }
        if !line.is_empty() {
            self.stops_early = cases(line).last().is_some_and(stops_before_label);
        }

        for (test, rest) in cases(line).filter_map(|case| case.split_once(MEASURED)) {
            match Parts::of(rest) {
                Some(parts) => found.add(Measurement::parse(test, &parts)?.record()),
                None => found.cut(),
            }
        }
        Ok(())
    }

    fn end(&mut self, found: &mut Findings) -> Result<()> {
        if self.stops_early {
            found.cut();
        }
        Ok(())
    }
}

/// What follows each [`CASE`]. Two processes that write at once put several on one line.
fn cases(line: &str) -> impl Iterator<Item = &str> {
    line.split(CASE).skip(1)
}

/// Whether the log ends in a test's name, or on the way from there to a measurement's label.
fn stops_before_label(case: &str) -> bool {
    let after_name = case.find('\'').map_or("", |quote| &case[quote..]);
    MEASURED.starts_with(after_name)
}

/// What follows [`MEASURED`].
struct Parts<'a> {
    label: &'a str,
    list: &'a str,
    after_list: &'a str,
}

impl<'a> Parts<'a> {
    /// None where the text stops before its list of values ends.
    fn of(text: &'a str) -> Option<Self> {
        let (label, rest) = text.split_once("] average:")?;
        let (_, rest) = rest.split_once("values: [")?;
        let (list, after_list) = rest.split_once(']')?;

        Some(Self {
            label,
            list,
            after_list,
        })
    }
}

struct Measurement<'a> {
    /// `Class.test`.
    test: String,
    /// `Metric, unit`.
    label: &'a str,
    values: Vec<f64>,
    better: Option<Better>,
}

impl<'a> Measurement<'a> {
    fn parse(test: &str, parts: &Parts<'a>) -> Result<Self> {
        let label = parts.label;
        let value = |text| text::finite(text).filter(|value| value.abs() < LARGEST);
        let Some(values) = parts.list.split(',').map(value).collect() else {
            let cause = "the measurement's values are not all numbers";
            return Err(Error::new(cause, "Check the log, or get it again."));
        };

        let better = match parts.after_list.split_once("polarity: prefers ") {
            Some((_, word)) if word.starts_with("larger") => Some(Better::Higher),
            Some(_) => Some(Better::Lower),
            None => direction(label, ""),
        };

        // Apple writes `-[Class test]`, and Linux `Class.test`.
        let in_brackets = test
            .strip_prefix("-[")
            .and_then(|test| test.strip_suffix(']'));
        Ok(Self {
            test: in_brackets.unwrap_or(test).replace(' ', "."),
            label,
            values,
            better,
        })
    }

    fn record(&self) -> Record {
        let (name, unit) = self.label.rsplit_once(", ").unwrap_or((self.label, ""));
        let Some(test) = ExecuTorchTest::parse(&self.test) else {
            return Record::of_test("XCTest", &self.test, name, &self.values)
                .measured_in(unit, self.better);
        };

        let record = match executorch_metric(test.method, self.label) {
            Some((name, unit)) => {
                let values: Vec<f64> = self.values.iter().map(|&v| converted(v, unit)).collect();
                Record::new("ExecuTorch", test.file, "", name, &values)
                    .measured_in(unit, direction(name, unit))
            }
            None => {
                let name = format!("{} {name}", test.method);
                Record::new("ExecuTorch", test.file, "", &name, &self.values)
                    .measured_in(unit, self.better)
            }
        };

        let settings = json!({ "file": test.file, "method": test.method });
        record
            .on(test.machine, &test.os)
            .with_metric_info(MetricInfo::Method, test.method)
            .with_metric_info(MetricInfo::Settings, &settings.to_string())
    }
}

/// The name and unit under which ExecuTorch's database has one of XCTest's metrics.
fn executorch_metric(method: &str, label: &str) -> Option<(&'static str, &'static str)> {
    Some(match (method, label) {
        ("load", CLOCK) => ("model_load_time(ms)", "ms"),
        ("load", PEAK_MEMORY) => ("peak_load_mem_usage(mb)", "mb"),
        ("forward" | "prediction", CLOCK) => ("avg_inference_latency(ms)", "ms"),
        ("forward" | "prediction", PEAK_MEMORY) => ("peak_inference_mem_usage(mb)", "mb"),
        ("generate", CLOCK) => ("generate_time(ms)", "ms"),
        ("generate", TOKEN_RATE) => ("token_per_sec", "tokens/s"),
        _ => return None,
    })
}

/// XCTest's seconds or kB in ExecuTorch's unit.
fn converted(value: f64, unit: &str) -> f64 {
    match unit {
        // Moving the decimal point gives 1.145 ms, where multiplying gives 1.1449999999999998.
        "ms" => text::finite(&format!("{value}e3")).unwrap_or(value * 1000.0),
        "mb" => value / 1024.0,
        _ => value,
    }
}

/// A test of ExecuTorch's app, whose name is `test_{method}_{file}_{OS}_{version}_{machine}`.
struct ExecuTorchTest<'a> {
    method: &'a str,
    file: &'a str,
    os: String,
    machine: &'a str,
}

impl<'a> ExecuTorchTest<'a> {
    fn parse(test: &'a str) -> Option<Self> {
        let (_, name) = test.split_once(".test_")?;
        let (method, rest) = name.split_once('_')?;
        if !matches!(method, "load" | "forward" | "prediction" | "generate") {
            return None;
        }

        let (at, mark) = ["_iOS_", "_iPadOS_", "_macOS_"]
            .into_iter()
            .filter_map(|mark| Some((rest.rfind(mark)?, mark)))
            .max()?;
        let before_os = &rest[..at];
        let after_os = &rest[at + mark.len()..];

        let first_letter = after_os.find(|c: char| c.is_ascii_alphabetic());
        let (version, machine) = after_os.split_at(first_letter.unwrap_or(after_os.len()));
        let version = version.trim_end_matches('_').replace('_', ".");

        let (file, machine) = match machine {
            "" => older_file_and_machine(before_os).unwrap_or((before_os, "")),
            _ => (before_os, machine),
        };
        Some(Self {
            method,
            file,
            os: format!("{} {version}", mark.trim_matches('_')),
            machine,
        })
    }
}

/// Older logs have `{file}_{kind}_{machine}` before the OS.
fn older_file_and_machine(before_os: &str) -> Option<(&str, &str)> {
    let (rest, machine) = before_os.rsplit_once('_')?;
    let (file, _kind) = rest.rsplit_once('_')?;
    Some((file, machine))
}
