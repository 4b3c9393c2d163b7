//! The log of OpenVINO's `benchmark_app`, in Python or C++.

use crate::readers::log::Log;
use crate::readers::reader::Reader;
use crate::readers::run_log::{RunLog, Runs, Stage, after, amount_after};
use crate::readers::tool_run::ToolRun;
use crate::text::finite;

const FIRST_STEP: &str = "] Parsing and validating input arguments";
const MEASURING: &str = "] Measuring performance (";
const LAST_STEP: &str = "] Dumping statistics report";

/// The labels that define the workload, and the setting that each gives.
const SETTINGS: [(&str, &str); 7] = [
    ("Execution Devices", "device"),
    ("PERFORMANCE_HINT", "hint"),
    ("INFERENCE_PRECISION_HINT", "precision"),
    ("INFERENCE_NUM_THREADS", "threads"),
    ("NUM_STREAMS", "streams"),
    ("Model batch size", "batch"),
    ("Network batch size", "batch"),
];

#[derive(Default)]
struct OpenVinoRun {
    part: Part,
    /// Each input's type and shape. They are listed again once they have been changed.
    inputs: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Before,
    Setup,
    Inputs,
    Report,
    /// The latencies of each shape, which have the labels of those of the whole run.
    Groups,
    After,
}

pub struct OpenVino;

impl Reader for OpenVino {
    fn id(&self) -> &'static str {
        "openvino"
    }

    fn title(&self) -> &'static str {
        OpenVinoRun::TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<Runs<OpenVinoRun>>::default())
    }
}

impl RunLog for OpenVinoRun {
    const TOOL: &str = "OpenVINO's benchmark_app";
    /// It prints the network's name, which a quantized copy shares and is often the exporter's.
    const NAMES_MODELS: bool = false;

    fn starts_next(&self, line: &str, _: Stage) -> bool {
        line.ends_with(FIRST_STEP) || (self.part == Part::After && is_step(line))
    }

    fn read_line(&mut self, line: &str, run: &mut ToolRun) -> Stage {
        if is_step(line) {
            self.read_step(line, run);
            return Stage::Begun;
        }
        if matches!(self.part, Part::Before | Part::After) {
            return Stage::Unknown;
        }
        if let Some(error) = after(line, "[ ERROR ]") {
            run.fail(error.trim_end_matches([':', '.']));
            return Stage::Ended;
        }

        let text = after(line, "[ INFO ]").unwrap_or(line.trim());
        let (label, value) = text.split_once(':').unwrap_or((text, ""));
        if let Some((_, key)) = SETTINGS.iter().find(|(known, _)| *known == label) {
            run.set(key, bare(value));
        }

        match self.part {
            Part::Report | Part::Groups => self.read_figure(label, text, run),
            _ => self.read_setup(label, text, run),
        }
    }
}

impl OpenVinoRun {
    fn read_step(&mut self, line: &str, run: &mut ToolRun) {
        self.part = Part::Setup;

        if let Some(how) = after(line, MEASURING) {
            let requests = how
                .split(", ")
                .find_map(|it| it.split_once(" inference requests"));
            run.set("requests", requests.map_or("1", |(number, _)| number));
            run.set(
                "api",
                if how.contains(" async") {
                    "async"
                } else {
                    "sync"
                },
            );
        } else if line.ends_with(LAST_STEP) {
            self.part = Part::Report;
            run.set("inputs", self.inputs.join(", "));
        }
    }

    fn read_setup(&mut self, label: &str, text: &str, run: &mut ToolRun) -> Stage {
        match label {
            "NETWORK_NAME" => run.name(after(text, ":").unwrap_or_default()),
            "Model inputs" | "Network inputs" => {
                self.part = Part::Inputs;
                self.inputs.clear();
            }
            "Model outputs" | "Network outputs" => self.part = Part::Setup,

            // `x (node: x) : f32 / [N,C] / [1,64]`
            _ if self.part == Part::Inputs => {
                let described = after(text, ") : ").unwrap_or_default();
                if let Some((kind, rest)) = described.split_once(" / ") {
                    let shape = rest.rsplit(" / ").next().unwrap_or_default();
                    self.inputs.push(format!("{kind}{shape}"));
                }
            }
            _ => {}
        }

        Stage::Unknown
    }

    fn read_figure(&mut self, label: &str, text: &str, run: &mut ToolRun) -> Stage {
        if let Some(rate) = amount_after(text, "Throughput:", "FP") {
            self.part = Part::After;
            run.higher("throughput", Some(rate), "fps");
            return Stage::Ended;
        }
        if label.starts_with("Latency for each") {
            self.part = Part::Groups;
        }

        // Until 2021 the one `Latency` was the median.
        let rank = label
            .strip_suffix(" percentile")
            .filter(|rank| finite(rank).is_some());
        let metric = match (label, rank) {
            _ if self.part == Part::Groups => return Stage::Unknown,
            ("Median" | "Latency", _) => "median_latency".into(),
            ("Average" | "Avg" | "AVG", _) => "latency".into(),
            (_, Some(rank)) => format!("p{rank}_latency"),
            _ => return Stage::Unknown,
        };

        for unit in ["ms", "us"] {
            run.lower(&metric, amount_after(text, ":", unit), unit);
        }
        Stage::Unknown
    }
}

fn is_step(line: &str) -> bool {
    line.ends_with(FIRST_STEP) || line.ends_with(LAST_STEP) || line.contains(MEASURING)
}

/// Without what Python wraps a value in: `['CPU']`, `<Type: 'float16'>`, `PerformanceMode.LATENCY`.
fn bare(value: &str) -> String {
    let value = value.replace("<Type:", "").replace("PerformanceMode.", "");
    value.replace(['[', ']', '\'', '>', ' '], "")
}
