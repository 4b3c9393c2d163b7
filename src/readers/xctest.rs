//! XCTest logs, Apple's and Linux's. The samples are taken: the average beside them has only three decimals.

use std::io::{BufRead, Read};

use crate::catalog::Better;
use crate::error::{Error, Result};
use crate::readers::objects::unreadable;
use crate::record::{Record, direction};
use crate::text;

/// A longer line is read in pieces of this size. No measurement comes near it.
const MAX_LINE: u64 = 1 << 20;

const CLOCK: &str = "Clock Monotonic Time, s";
const PEAK: &str = "Memory Peak Physical, kB";

/// ExecuTorch's names: methods, XCTest's metric, the v3 metric, its unit, and the factor between the two.
const NAMES: [(&[&str], &str, &str, &str, f64); 6] = [
    (&["load"], CLOCK, "model_load_time(ms)", "ms", 1000.0),
    (
        &["load"],
        PEAK,
        "peak_load_mem_usage(mb)",
        "mb",
        1.0 / 1024.0,
    ),
    (
        &["forward", "prediction"],
        CLOCK,
        "avg_inference_latency(ms)",
        "ms",
        1000.0,
    ),
    (
        &["forward", "prediction"],
        PEAK,
        "peak_inference_mem_usage(mb)",
        "mb",
        1.0 / 1024.0,
    ),
    (&["generate"], CLOCK, "generate_time(ms)", "ms", 1000.0),
    (
        &["generate"],
        "Tokens Per Second, t/s",
        "token_per_sec",
        "tokens/s",
        1.0,
    ),
];

pub fn read(mut source: impl BufRead) -> Result<Vec<Record>> {
    let (mut records, mut line) = (Vec::new(), Vec::new());
    for number in 1.. {
        line.clear();
        if source
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .map_err(unreadable)?
            == 0
        {
            break;
        }
        // A lone CR, or output that two processes wrote at once, puts several test cases on one line.
        for case in String::from_utf8_lossy(&line)
            .split("Test Case '")
            .skip(1)
            .map(|case| case.replace('\u{a0}', " "))
        {
            let Some((test, rest)) = case.split_once("' measured [") else {
                continue;
            };
            let cause = || format!("line {number}: the measurement has no list of values");
            records.push(
                measurement(test, rest)
                    .ok_or_else(|| Error::new(cause(), "The log was cut short: get it again."))?,
            );
        }
    }
    Ok(records)
}

fn measurement(test: &str, rest: &str) -> Option<Record> {
    let (label, rest) = rest.split_once("] average:")?;
    let (values, rest) = rest.split_once("values: [")?.1.split_once(']')?;
    let values: Vec<f64> = values
        .split(',')
        .map(|v| text::finite(v).filter(|v| v.abs() < 1e300))
        .collect::<Option<_>>()?;
    let (name, unit) = label.rsplit_once(", ").unwrap_or((label, ""));
    let better = match rest.split_once("polarity: prefers ") {
        Some((_, word)) if word.starts_with("larger") => Better::Higher,
        Some(_) => Better::Lower,
        None => direction(label),
    };
    let test = test
        .strip_prefix("-[")
        .and_then(|test| test.strip_suffix(']'))
        .unwrap_or(test)
        .replace(' ', ".");
    let Some(own) = ExecuTorchTest::parse(&test) else {
        return Some(
            Record::new("XCTest", &test, "", name, &values)
                .measured_in(unit, better)
                .with_detail("subject", &test),
        );
    };
    let record = match NAMES
        .iter()
        .find(|entry| entry.0.contains(&own.method) && entry.1 == label)
    {
        Some(&(_, _, name, unit, factor)) => {
            let values: Vec<f64> = values.iter().map(|&value| scaled(value, factor)).collect();
            Record::new("ExecuTorch", own.file, "", name, &values)
                .measured_in(unit, direction(name))
        }
        None => Record::new(
            "ExecuTorch",
            own.file,
            "",
            &format!("{} {name}", own.method),
            &values,
        )
        .measured_in(unit, better),
    };
    let settings = serde_json::json!({ "file": own.file, "method": own.method }).to_string();
    Some(
        record
            .on(own.machine, &own.os)
            .with_detail("method", own.method)
            .with_detail("settings", &settings),
    )
}

/// 0.001145 s is 1.145 ms, not 1.1449999999999998: moving the decimal point avoids the binary product's error.
fn scaled(value: f64, factor: f64) -> f64 {
    if factor == 1000.0 {
        text::finite(&format!("{value}e3")).unwrap_or(value * factor)
    } else {
        value * factor
    }
}

/// `test_{method}_{file}_{OS}_{version}_{machine}`, or in older logs `…_{file}_{kind}_{machine}_{OS}_{version}`.
struct ExecuTorchTest<'a> {
    method: &'a str,
    file: &'a str,
    os: String,
    machine: &'a str,
}

impl<'a> ExecuTorchTest<'a> {
    fn parse(test: &'a str) -> Option<Self> {
        let (method, rest) = test.split_once(".test_")?.1.split_once('_')?;
        NAMES.iter().find(|entry| entry.0.contains(&method))?;
        let marks = ["_iOS_", "_iPadOS_", "_macOS_"].into_iter();
        let (at, mark) = marks
            .filter_map(|mark| Some((rest.rfind(mark)?, mark)))
            .max()?;
        let (before, after) = (&rest[..at], &rest[at + mark.len()..]);
        let (version, machine) = after.split_at(
            after
                .find(|c: char| c.is_ascii_alphabetic())
                .unwrap_or(after.len()),
        );
        let os = format!(
            "{} {}",
            mark.trim_matches('_'),
            version.trim_end_matches('_').replace('_', ".")
        );
        let older = before
            .rsplit_once('_')
            .and_then(|(rest, machine)| Some((rest.rsplit_once('_')?.0, machine)));
        let (file, machine) = older
            .filter(|_| machine.is_empty())
            .unwrap_or((before, machine));
        Some(Self {
            method,
            file,
            os,
            machine,
        })
    }
}
