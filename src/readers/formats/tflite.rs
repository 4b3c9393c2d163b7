//! The log of `benchmark_model`, of TensorFlow Lite and LiteRT.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::readers::log::Log;
use crate::readers::reader::Reader;
use crate::readers::run_log::{RunLog, Runs, Stage, after, number_after};
use crate::readers::tool_run::ToolRun;

/// Older versions start it with `Average i`.
const SUMMARY: &str = "nference timings in us:";
const VERBOSITY: &str = "Log parameter values verbosely";

/// Words in the labels of parameters that say how long to measure or what to print, and not what.
const NOT_OPTIONS: [&str; 6] = [
    VERBOSITY,
    " runs",
    "Num runs",
    "Benchmark name",
    "Output prefix",
    "File",
];

#[derive(Default)]
struct TfliteRun {
    options: BTreeSet<String>,
    delegates: BTreeSet<String>,
    /// The latest `count=` line. Before the summary, that is the one after the warm-up's.
    counts: String,
}

pub struct Tflite;

impl Reader for Tflite {
    fn id(&self) -> &'static str {
        "tflite"
    }

    fn title(&self) -> &'static str {
        TfliteRun::TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<Runs<TfliteRun>>::default())
    }
}

impl RunLog for TfliteRun {
    const TOOL: &str = "TFLite";
    const NAMES_MODELS: bool = true;

    fn starts_next(&self, line: &str, stage: Stage) -> bool {
        let starts_anew = || {
            let is_setup = line.contains("Initialized session in") || parameter(line).is_some();
            is_setup || line.contains(SUMMARY)
        };
        line.ends_with("STARTING!") || (stage == Stage::Ended && starts_anew())
    }

    fn read_line(&mut self, line: &str, run: &mut ToolRun) -> Stage {
        if let Some((label, value)) = parameter(line) {
            return self.read_parameter(label, value, run);
        }
        // TensorFlow's own tool has a summary in the same words, with no `Init`.
        if line.contains(SUMMARY) && !line.contains("with stats:") {
            return self.read_summary(line, run);
        }

        if line.contains("count=") && line.contains(" curr=") {
            self.counts = line.into();
        } else if let Some(rest) = after(line, "Explicitly applied ") {
            self.delegates
                .extend(rest.split(' ').next().map(Into::into));
        } else if line.ends_with("Benchmarking failed.") {
            run.fail("Benchmarking failed");
        } else if line.contains("emory footprint") && run.has("latency") {
            run.lower("init_memory", number_after(line, "init="), "MB");
            run.lower("overall_memory", number_after(line, "overall="), "MB");
            run.lower("peak_memory", number_after(line, "monitoring:"), "MB");
            return Stage::Ended;
        }
        Stage::Unknown
    }
}

impl TfliteRun {
    fn read_parameter(&mut self, label: &str, value: &str, run: &mut ToolRun) -> Stage {
        match label {
            "Graph" if value.ends_with("lite") => {
                run.name_by_file(value);
                return Stage::Begun;
            }
            "Graph" => run.name_by_file(value),
            VERBOSITY => return Stage::Begun,
            "Num threads" | "#threads used for CPU inference" => run.set("threads", value),
            _ if value.is_empty() || NOT_OPTIONS.iter().any(|word| label.contains(word)) => {}
            _ => {
                self.options.insert(format!("{label}: {value}"));
            }
        }
        Stage::Unknown
    }

    fn read_summary(&self, line: &str, run: &mut ToolRun) -> Stage {
        let labels = ["Inference (avg):", "Inference:", "no stats:"];
        let stated = labels.iter().find_map(|label| number_after(line, label));
        let Some(latency) = stated.or_else(|| self.average_for(line)) else {
            return Stage::Begun;
        };

        run.lower("latency", Some(latency), "us");
        run.lower(
            "median_latency",
            number_after(&self.counts, "median="),
            "us",
        );
        run.lower(
            "first_latency",
            number_after(line, "First inference:"),
            "us",
        );
        run.lower("load_time", number_after(line, "Init:"), "us");

        run.set("delegate", self.delegates.iter().join("+"));
        run.set("options", self.options.iter().join(", "));
        run.set_defaults(&["threads", "delegate", "options"]);
        Stage::Ended
    }

    /// Where the summary stops at its last number, the line before it has the same.
    fn average_for(&self, summary: &str) -> Option<f64> {
        number_after(&self.counts, "avg=")
            .filter(|_| summary.trim_end().ends_with("Inference (avg):"))
    }
}

/// `Use gpu` and `1` for `INFO: Use gpu: [1]`.
fn parameter(line: &str) -> Option<(&str, &str)> {
    let (before, value) = line.strip_suffix(']')?.split_once(": [")?;
    let label = before.rsplit(": ").next()?;

    Some((label.trim(), value))
}
