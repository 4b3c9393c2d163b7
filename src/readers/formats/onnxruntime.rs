//! The summary that `onnxruntime_perf_test` prints.

use itertools::Itertools;

use crate::readers::log::Log;
use crate::readers::reader::Reader;
use crate::readers::run_log::{RunLog, Runs, Stage, after, amount_after, number_after};
use crate::readers::tool_run::ToolRun;

const PROGRAM: &str = "onnxruntime_perf_test";
const THREADS: &str = "Setting intra_op_num_threads to";
const SESSION: &str = "Session creation time cost:";
const AVERAGES: [&str; 2] = [
    "Average inference time cost:",
    "Average inference time cost total:",
];

const PERCENTILES: [(&str, &str); 3] = [
    ("P50 Latency:", "median_latency"),
    ("P90 Latency:", "p90_latency"),
    ("P99 Latency:", "p99_latency"),
];

#[derive(Default)]
struct OnnxRuntimeRun {
    has_average: bool,
}

pub struct OnnxRuntime;

impl Reader for OnnxRuntime {
    fn id(&self) -> &'static str {
        "onnxruntime"
    }

    fn title(&self) -> &'static str {
        OnnxRuntimeRun::TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<Runs<OnnxRuntimeRun>>::default())
    }
}

impl RunLog for OnnxRuntimeRun {
    const TOOL: &str = "onnxruntime_perf_test";
    const NAMES_MODELS: bool = false;

    fn starts_next(&self, line: &str, stage: Stage) -> bool {
        let has = |label: &&str| line.contains(label);
        let starts = || [PROGRAM, THREADS, SESSION].iter().any(has) || failure(line).is_some();

        stage > Stage::Unknown && (starts() || (self.has_average && AVERAGES.iter().any(has)))
    }

    fn read_line(&mut self, line: &str, run: &mut ToolRun) -> Stage {
        if let Some(cause) = failure(line) {
            run.fail(&format!("Run failed: {cause}"));
            return Stage::Ended;
        }
        if let Some(seconds) = amount_after(line, SESSION, "s") {
            run.lower("load_time", Some(seconds), "s");
            return Stage::Begun;
        }
        if let Some(average) = AVERAGES.iter().find_map(|it| amount_after(line, it, "ms")) {
            self.has_average = true;
            run.lower("latency", Some(average), "ms");
            run.set_defaults(&["provider", "threads"]);
            return Stage::Begun;
        }

        if self.has_average {
            return read_figure(line, run);
        }
        read_setting(line, run);
        Stage::Unknown
    }
}

/// The tool puts no space after the colon, as other programs that fail in these words do.
fn failure(line: &str) -> Option<&str> {
    line.strip_prefix("Run failed:")
        .filter(|cause| !cause.is_empty() && !cause.starts_with(' '))
}

/// Only a log that repeats the command names the model and the provider.
fn read_setting(line: &str, run: &mut ToolRun) {
    run.set("threads", after(line, THREADS).unwrap_or_default());

    let command = after(line, PROGRAM).unwrap_or_default();
    let words = command
        .split_whitespace()
        .map(|word| word.trim_matches(['"', '\'']));
    for (before, word) in [""].into_iter().chain(words).tuple_windows() {
        match before {
            "-e" => run.set("provider", word),
            "-c" => run.set("concurrency", word),
            "-u" | "-p" => {}
            _ if word.ends_with(".onnx") || word.ends_with(".ort") => run.name_by_file(word),
            _ => {}
        }
    }
}

fn read_figure(line: &str, run: &mut ToolRun) -> Stage {
    run.higher(
        "throughput",
        number_after(line, "inferences per second:"),
        "inferences/s",
    );
    for (label, metric) in PERCENTILES {
        run.lower(metric, amount_after(line, label, "s"), "s");
    }

    let memory = amount_after(line, "Peak working set size:", "bytes");
    run.lower("peak_memory", memory, "B");
    memory.map_or(Stage::Unknown, |_| Stage::Ended)
}
