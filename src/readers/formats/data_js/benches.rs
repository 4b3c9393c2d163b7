//! Turns what github-action-benchmark kept of a tool's results back into the records that the
//! tool's own reader gives. That is what lets new results continue their series.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::cargo;
use crate::readers::formats::google::GoogleBenchmark;
use crate::readers::formats::{benchmarkdotnet, catch2, custom, go, jmh, pytest};
use crate::readers::namesakes::number_namesakes;
use crate::readers::reader::Reader;
use crate::record::{Record, lenient};
use crate::text;

/// One figure of one run.
pub struct Bench<'a> {
    name: &'a str,
    value: f64,
    unit: &'a str,
    /// Lines of further facts, which differ from tool to tool.
    extra: &'a str,
}

impl<'a> Bench<'a> {
    pub fn of(bench: &'a Value) -> Option<Self> {
        Some(Self {
            name: bench["name"].as_str().filter(|name| !name.is_empty())?,
            value: lenient::number(&bench["value"])?,
            unit: bench["unit"].as_str().unwrap_or_default(),
            extra: bench["extra"].as_str().unwrap_or_default(),
        })
    }

    /// All that a history says to tell it from the others of its run.
    pub fn identity(&self) -> (&'a str, &'a str, &'a str) {
        let procs = |line: &'a str| line.strip_suffix(" procs");
        let workers = self.fact(|line| procs(line).or(line.strip_prefix("threads: ")));

        (self.name, self.unit, workers)
    }

    fn fact(&self, find: impl Fn(&'a str) -> Option<&'a str>) -> &'a str {
        self.extra.lines().find_map(find).unwrap_or_default()
    }
}

/// Whether the tool gives each repetition of a test as a result of the same name.
pub fn has_repeats(tool: &str) -> bool {
    matches!(tool, "go" | "googlecpp")
}

/// The records of one run. People also feed the action converted output under a tool's name, so a
/// result in another unit than the tool's own is taken as it is.
pub fn records(tool: &str, benches: &[Bench]) -> Result<Vec<Record>> {
    match tool {
        "go" => return Ok(of_go(benches)),
        "googlecpp" => return of_google(benches),
        _ => {}
    }

    let as_it_is = |it: &Bench| vec![custom::record(it.name, it.value, it.unit, better(tool))];
    let converted = |bench| of_tool(tool, bench).unwrap_or_else(|| as_it_is(bench));
    let mut records = benches.iter().flat_map(converted).collect_vec();

    number_namesakes(&mut records);
    Ok(records)
}

fn of_tool(tool: &str, bench: &Bench) -> Option<Vec<Record>> {
    let &Bench {
        name, value, unit, ..
    } = bench;

    Some(match (tool, unit) {
        ("cargo", _) => vec![cargo::record(name.trim(), &[value], unit)],
        ("pytest", "iter/sec") => pytest::records(name, &[1.0 / value], value).into(),
        ("catch2", _) => vec![catch2::record(name, catch2::time(value, unit)?)],
        ("benchmarkdotnet", "ns") => vec![benchmarkdotnet::record(name, &[value])],
        ("jmh", _) => vec![of_jmh(bench)],
        _ => return None,
    })
}

fn better(tool: &str) -> Option<Better> {
    match tool {
        "benchmarkjs" | "customBiggerIsBetter" => Some(Better::Higher),
        "julia" | "benchmarkluau" | "customSmallerIsBetter" => Some(Better::Lower),
        _ => None,
    }
}

/// The name is `NAME ( {"size":"10"} )`.
fn of_jmh(bench: &Bench) -> Record {
    let split = bench.name.split_once(" ( ").and_then(|(name, rest)| {
        let parameters = serde_json::from_str(rest.strip_suffix(')')?).ok()?;
        Some((name, parameters))
    });
    let (name, parameters) = split.unwrap_or((bench.name, Value::Null));

    jmh::record(
        &jmh::test_name(name, &parameters),
        &[bench.value],
        bench.unit,
    )
    .with_setting("threads", bench.fact(|line| line.strip_prefix("threads: ")))
}

fn of_google(benches: &[Bench]) -> Result<Vec<Record>> {
    let row = |bench: &Bench| {
        let unit = bench.unit.trim_end_matches("/iter");
        let mut row = json!({ "name": bench.name, "real_time": bench.value, "time_unit": unit });

        let cpu = bench.fact(|line| line.strip_prefix("cpu: ")?.strip_suffix(unit));
        if let Some(cpu) = text::finite(cpu) {
            row["cpu_time"] = cpu.into();
        }
        row
    };

    let rows = benches.iter().map(row).collect_vec();
    GoogleBenchmark.read_object(&json!({ "benchmarks": rows }))
}

/// A name is `NAME`, then perhaps ` (PACKAGE)`, then perhaps ` - UNIT`. A line with several figures
/// is kept whole in the unit of a plain name, or as a result for each figure, or both ways.
fn of_go(benches: &[Bench]) -> Vec<Record> {
    let is_split_after = |at: usize| {
        let next = benches.get(at + 1).map_or("", |next| next.name);
        let ending = next.strip_prefix(benches[at].name);
        benches[at].unit.contains(['\t', ' ']) && ending.is_some_and(|it| it.starts_with(" - "))
    };
    let kept = (0..benches.len()).filter(|&at| !is_split_after(at));
    let by_package = kept.map(|at| &benches[at]).chunk_by(|it| go_package(it));

    let mut records = Vec::new();
    for (path, benches) in &by_package {
        let mut package = go::Package::named(path);

        for bench in benches {
            let test = bench.name.split(' ').next().unwrap_or_default();
            let name = match bench.fact(|line| line.strip_suffix(" procs")) {
                "" => test.into(),
                procs => format!("{test}-{procs}"),
            };
            package.add(&name, &format!("1 {} {}", bench.value, bench.unit));
        }
        records.extend(package.records());
    }
    records
}

fn go_package<'a>(bench: &Bench<'a>) -> &'a str {
    let second_word = bench.name.split(' ').nth(1).unwrap_or_default();
    let in_brackets = second_word.strip_prefix('(');

    in_brackets.map_or("", |path| path.trim_end_matches(')'))
}
