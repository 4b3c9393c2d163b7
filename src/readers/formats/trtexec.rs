//! The log of TensorRT's `trtexec`, from version 7 on.

use itertools::Itertools;

use crate::readers::log::Log;
use crate::readers::reader::Reader;
use crate::readers::run_log::{RunLog, Runs, Stage, after, amount_after};
use crate::readers::tool_run::ToolRun;
use crate::time;

const RUNNING: &str = "&&&& RUNNING TensorRT.trtexec";

/// The lines of options that define the workload, and the setting that each gives.
const SETTINGS: [(&str, &str); 4] = [
    ("Precision", "precision"),
    ("Batch", "batch"),
    ("Streams", "streams"),
    ("Inference Streams", "streams"),
];

/// How the flags start that name files, or say how long to measure and what to print.
const NOT_OPTIONS: [&str; 12] = [
    "--avgRuns",
    "--dump",
    "--duration",
    "--export",
    "--iterations",
    "--loadEngine",
    "--onnx",
    "--percentile",
    "--saveEngine",
    "--timingCacheFile",
    "--verbose",
    "--warmUp",
];

#[derive(Default)]
struct TrtexecRun {
    /// The log has the run's first line, and so should have its last.
    is_from_start: bool,
    is_in_summary: bool,
    /// Version 7 has a heading for each metric, and a line for each statistic.
    heading: Option<&'static str>,
    shapes: Vec<String>,
    build_seconds: Option<f64>,
    /// The latest error, which is the cause if the run fails.
    error: String,
}

pub struct Trtexec;

impl Reader for Trtexec {
    fn id(&self) -> &'static str {
        "trtexec"
    }

    fn title(&self) -> &'static str {
        TrtexecRun::TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<Runs<TrtexecRun>>::default())
    }
}

impl RunLog for TrtexecRun {
    const TOOL: &str = "trtexec";
    const NAMES_MODELS: bool = true;

    fn starts_next(&self, line: &str, _: Stage) -> bool {
        line.contains(RUNNING) || (self.is_in_summary && after(line, "[I]").is_some_and(is_summary))
    }

    fn read_line(&mut self, line: &str, run: &mut ToolRun) -> Stage {
        if let Some(command) = after(line, RUNNING) {
            self.is_from_start = true;
            read_command(command, run);
            return Stage::Begun;
        }
        if line.contains("&&&& FAILED TensorRT.trtexec") {
            run.fail(format!("It ended in FAILED. {}", self.error).trim_end_matches(['.', ' ']));
            return Stage::Ended;
        }
        if line.contains("&&&& PASSED TensorRT.trtexec") {
            // With `--skipInference`, the build is all that it measures.
            if !run.has_figures() {
                run.lower("build_time", self.build_seconds, "s");
            }
            return Stage::Ended;
        }

        if let Some(error) = after(line, "[E]") {
            self.error = error.into();
        }
        let Some(text) = after(line, "[I]") else {
            return Stage::Unknown;
        };

        if is_summary(text) {
            self.is_in_summary = true;
            run.date = date(line).unwrap_or_default();
            run.set("shapes", self.shapes.join(","));
            run.set_defaults(&["shapes", "options"]);
        }
        if self.is_in_summary {
            return self.read_figures(text, run);
        }
        self.build_seconds = amount_after(text, "Engine built in", "sec").or(self.build_seconds);
        self.read_option(text, run);
        Stage::Unknown
    }
}

impl TrtexecRun {
    fn read_option(&mut self, text: &str, run: &mut ToolRun) {
        let (label, value) = text.split_once(": ").unwrap_or_default();

        if let Some((_, key)) = SETTINGS.iter().find(|(known, _)| *known == label) {
            run.set(key, value);
        }
        match label {
            "Model" | "Load engine" => run.name_by_file(value),
            "Selected Device" => run.device = value.into(),
            "Input inference shape" | "Input inference shape " => self.shapes.push(value.into()),
            _ => {}
        }
    }

    /// H2D, D2H and End-to-End lines say `Latency` too, so only a whole label counts.
    fn read_figures(&mut self, text: &str, run: &mut ToolRun) -> Stage {
        let (label, _) = text.split_once(':').unwrap_or((text, ""));
        let mut add = |statistic: &str, metric: &str, label: &str| {
            run.lower(
                &format!("{statistic}{metric}"),
                amount_after(text, label, "ms"),
                "ms",
            );
        };

        match (label, self.heading) {
            ("Latency" | "GPU Compute Time", _) => {
                let metric = if label == "Latency" {
                    "latency"
                } else {
                    "gpu_time"
                };
                add("", metric, "mean =");
                add("median_", metric, "median =");
                add("p99_", metric, "percentile(99%) =");
            }
            ("mean", Some(metric)) => add("", metric, ":"),
            ("median", Some(metric)) => add("median_", metric, ":"),
            ("percentile", Some(metric)) if text.contains(" ms at 99%") => add("p99_", metric, ":"),

            // Version 7 prints 0 for a model with an explicit batch.
            ("Throughput" | "throughput", _) => {
                let rate = amount_after(text, ":", "qps").filter(|&rate| rate > 0.0);
                run.higher("throughput", rate, "qps");
            }
            ("Host Latency" | "Host latency", _) => self.heading = Some("latency"),
            ("GPU Compute", _) => self.heading = Some("gpu_time"),
            ("Enqueue Time", _) => self.heading = None,
            _ => {}
        }

        match run.has("median_gpu_time") && !self.is_from_start {
            true => Stage::Ended,
            false => Stage::Begun,
        }
    }
}

fn is_summary(text: &str) -> bool {
    matches!(
        text,
        "=== Performance summary ===" | "Host Latency" | "Host latency"
    )
}

fn read_command(command: &str, run: &mut ToolRun) {
    let flags = command
        .split_whitespace()
        .filter(|word| word.starts_with("--"));

    for (flag, value) in flags.clone().filter_map(|flag| flag.split_once('=')) {
        if matches!(flag, "--onnx" | "--loadEngine") {
            run.name_by_file(value);
        }
    }

    let options = flags.filter(|flag| !NOT_OPTIONS.iter().any(|start| flag.starts_with(start)));
    run.set("options", options.sorted().join(" "));
}

/// A line starts with `[01/31/2026-12:00:00]`, in any locale.
fn date(line: &str) -> Option<String> {
    let (stamp, _) = after(line, "[")?.split_once(']')?;
    let (month, day, year, clock) = stamp.split(['/', '-']).collect_tuple()?;
    let date = format!("{year}-{month}-{day}T{clock}");

    time::parse(&date).map(|_| date)
}
