//! The `mlperf_log_summary.txt` of MLPerf Inference's LoadGen.

use crate::readers::log::Log;
use crate::readers::reader::Reader;
use crate::readers::run_log::{RunLog, Runs, Stage};
use crate::readers::tool_run::ToolRun;
use crate::text::finite;

const TITLE: &str = "MLPerf Results Summary";

/// Each label in lower case, with its metric and unit.
const RATES: [(&str, &str, &str); 7] = [
    ("samples per second", "samples_per_second", "samples/s"),
    (
        "completed samples per second",
        "samples_per_second",
        "samples/s",
    ),
    (
        "scheduled samples per second",
        "scheduled_samples_per_second",
        "samples/s",
    ),
    ("tokens per second", "tokens_per_second", "tokens/s"),
    (
        "tokens per second (inferred)",
        "tokens_per_second",
        "tokens/s",
    ),
    (
        "completed tokens per second",
        "tokens_per_second",
        "tokens/s",
    ),
    (
        "completed tokens per second (inferred)",
        "tokens_per_second",
        "tokens/s",
    ),
];

const SETTINGS: [&str; 4] = ["sut name", "mode", "target_qps", "samples_per_query"];

#[derive(Default)]
struct MlperfRun {
    is_begun: bool,
    scenario: String,
    /// The headline figures come before the verdict on them, and wait here for it.
    headlines: Vec<(String, f64)>,
    is_valid: bool,
}

pub struct Mlperf;

impl Reader for Mlperf {
    fn id(&self) -> &'static str {
        "mlperf"
    }

    fn title(&self) -> &'static str {
        MlperfRun::TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<Runs<MlperfRun>>::default())
    }
}

impl RunLog for MlperfRun {
    const TOOL: &str = "MLPerf";
    const NAMES_MODELS: bool = false;

    fn starts_next(&self, line: &str, _: Stage) -> bool {
        line.ends_with(TITLE)
    }

    fn read_line(&mut self, line: &str, run: &mut ToolRun) -> Stage {
        if line.ends_with(TITLE) {
            self.is_begun = true;
            return Stage::Begun;
        }
        let Some((label, value)) = line.rsplit_once(':').filter(|_| self.is_begun) else {
            return Stage::Unknown;
        };

        // A logger may have put its own words before the label.
        let label = label.rsplit([':', ']']).next().unwrap_or_default();
        let label = label.trim().to_ascii_lowercase();
        let value = value.trim();
        let first_word = value.split(' ').next().unwrap_or_default();

        if label == "result is" && !value.is_empty() {
            self.read_verdict(first_word, run);
            return Stage::Ended;
        }
        if label == "scenario" && self.scenario.is_empty() {
            self.scenario = value.replace(' ', "");
        } else if SETTINGS.contains(&label.as_str()) {
            run.set(&label.replace(' ', "_"), value);
        } else if let Some(number) = finite(first_word) {
            match self.is_valid {
                true => self.add(&label, number, run),
                false => self.headlines.push((label, number)),
            }
        }
        Stage::Unknown
    }
}

impl MlperfRun {
    fn read_verdict(&mut self, verdict: &str, run: &mut ToolRun) {
        self.is_valid = verdict == "VALID";
        if !self.is_valid {
            return run.fail(&format!("The result of {} is {verdict}", self.scenario));
        }

        for (label, number) in &self.headlines {
            self.add(label, *number, run);
        }
    }

    /// The scenario is part of the name, since no figure of one compares with another's.
    fn add(&self, label: &str, number: f64, run: &mut ToolRun) {
        let scenario = &self.scenario;

        if let Some((_, metric, unit)) = RATES.iter().find(|(known, ..)| *known == label) {
            run.higher(&format!("{scenario} {metric}"), Some(number), unit);
        }
        // Offline sends everything at once, so its latencies are those of the queue.
        if let Some(metric) = latency(label).filter(|_| scenario != "Offline") {
            run.lower(&format!("{scenario} {metric}"), Some(number), "ns");
        }
    }
}

/// `p90_latency` for `90th percentile latency (ns)`. A mean has no prefix.
fn latency(label: &str) -> Option<String> {
    let (statistic, rest) = label.strip_suffix("(ns)")?.split_once(' ')?;

    let metric = match rest {
        _ if rest.contains("first token") => "ttft",
        _ if rest.contains("output token") => "tpot",
        _ => "latency",
    };
    match finite(statistic.trim_end_matches("th")) {
        Some(50.0) => Some(format!("median_{metric}")),
        Some(rank @ (90.0 | 99.0)) => Some(format!("p{rank}_{metric}")),
        _ => (statistic == "mean").then(|| metric.into()),
    }
}
