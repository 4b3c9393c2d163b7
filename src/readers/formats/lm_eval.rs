//! The `results*.json` of EleutherAI's lm-evaluation-harness.

use serde_json::Value;

use crate::catalog::{Args, Better};
use crate::error::Result;
use crate::readers::reader::Reader;
use crate::readers::tool_run::ToolRun;
use crate::record::{Record, direction, lenient};
use crate::text::{members, plain, some_of};
use crate::time;

/// The arguments that can name the model. An adapter comes with the model that it adapts.
const MODEL_ARGS: [&str; 6] = ["peft", "delta", "pretrained", "model", "path", "engine"];
const NO_METRICS: [&str; 6] = [
    "alias",
    "name",
    "samples",
    "sample_len",
    "sample_count",
    " ",
];

/// For files from before `higher_is_better`: how the harness's own metrics start.
const LOWER: [&str; 4] = [
    "bits_per_byte",
    "brier",
    "likelihood_diff",
    "pct_stereotype",
];
const HIGHER: [&str; 8] = ["acc", "bleu", "chrf", "em", "exact", "mc", "qem", "rouge"];
/// How the scores of SQuAD end, such as `NoAns_f1`.
const HIGHER_ENDS: [&str; 2] = ["_exact", "_f1"];

/// How many scores a mention names.
const MOST_NAMED: usize = 3;

pub struct LmEval;

impl Reader for LmEval {
    fn id(&self) -> &'static str {
        "lm-eval"
    }

    fn title(&self) -> &'static str {
        "lm-eval"
    }

    fn fits(&self, object: &Value) -> bool {
        object["results"].is_object() && object["versions"].is_object()
    }

    fn marks(&self) -> &'static [&'static str] {
        &["group_subtasks", "n-shot", "bootstrap_iters"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let mut records = Vec::new();

        for (task, results) in members(&object["results"]) {
            let mut run = run_of(task, object);
            for (key, value) in scores(results) {
                let metric = key.split(',').next().unwrap_or_default();
                let name = format!("{task} {}", key.trim_end_matches(",none"));
                run.add(
                    &name,
                    lenient::number(value),
                    "",
                    better(metric, task, object),
                );
            }
            records.extend(run.into_records(self.title()));
        }
        Ok(records)
    }

    fn mentions(&self, object: &Value) -> Vec<String> {
        let mut names = Vec::new();
        for (task, results) in members(&object["results"]) {
            let missing = scores(results).filter(|(_, value)| lenient::number(value).is_none());
            names.extend(missing.map(|(key, _)| format!("{task} {key}")));
        }

        let mention = format!("no finite score for {}", some_of(&names, MOST_NAMED));
        (!names.is_empty()).then_some(mention).into_iter().collect()
    }
}

fn scores(results: &Value) -> impl Iterator<Item = (&String, &Value)> {
    members(results).filter(|(key, _)| !NO_METRICS.contains(&&***key) && !key.contains("_stderr"))
}

fn run_of(task: &str, object: &Value) -> ToolRun {
    let config = &object["config"];
    let mut run = ToolRun::default();

    let mut args = model_args(&config["model_args"]);
    let model = MODEL_ARGS.iter().find_map(|key| args.shift_remove(*key));
    let others = [
        &object["model_name"],
        &config["model_name"],
        &object["config_general"]["model_name"],
    ];
    let mut names = model.iter().chain(others).map(plain);
    run.name_by_id(&names.find(|name| !name.is_empty()).unwrap_or_default());

    for (key, value) in args.iter().filter(|(_, value)| !value.is_object()) {
        run.set(key, plain(value));
    }
    let shots = object["n-shot"].get(task).unwrap_or(&config["num_fewshot"]);
    run.set("num_fewshot", plain(shots));
    run.set("task_version", plain(&object["versions"][task]));
    run.set("backend", plain(&config["model"]));
    run.set("limit", config["limit"].clone());
    run.set("gen_kwargs", plain(&config["gen_kwargs"]));
    run.set("chat_template", !plain(&object["chat_template"]).is_empty());
    run.set_defaults(&["dtype", "revision", "gen_kwargs"]);

    let seconds = time::parse(&plain(&object["date"]));
    run.date = seconds.map(|it| it.to_string()).unwrap_or_default();
    run.build = commit(&plain(&object["git_hash"])).into();
    run
}

/// They are an object, or `pretrained=gpt2,dtype=float16`.
fn model_args(written: &Value) -> Args {
    if let Some(args) = written.as_object() {
        return args.clone();
    }

    let text = plain(written);
    let pairs = text.split(',').filter_map(|pair| pair.split_once('='));
    pairs
        .map(|(key, value)| (key.trim().into(), value.trim().into()))
        .collect()
}

/// The hash in what `git describe --always` gave, which may be `v0.4.0-12-g1a2b3c4` or a bare tag.
fn commit(described: &str) -> &str {
    let hash = described.rsplit("-g").next().unwrap_or_default();
    let is_hash = hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());

    if is_hash { hash } else { "" }
}

fn better(metric: &str, task: &str, object: &Value) -> Option<Better> {
    let listed = object["configs"][task]["metric_list"].as_array();
    let listed = listed
        .into_iter()
        .flatten()
        .find(|it| it["metric"] == metric);
    let stated = object["higher_is_better"][task][metric].as_bool();
    let starts_as = |starts: &[&str]| starts.iter().any(|start| metric.starts_with(start));

    match stated.or_else(|| listed?["higher_is_better"].as_bool()) {
        Some(true) => Some(Better::Higher),
        Some(false) => Some(Better::Lower),
        None if starts_as(&LOWER) => Some(Better::Lower),
        None if HIGHER_ENDS.iter().any(|end| metric.ends_with(end)) => Some(Better::Higher),
        None => direction(metric, "").or(starts_as(&HIGHER).then_some(Better::Higher)),
    }
}

#[test]
fn all_scores_of_squad_are_better_high() {
    for metric in ["exact", "f1", "NoAns_f1", "NoAns_exact", "best_exact"] {
        assert_eq!(better(metric, "squad2", &Value::Null), Some(Better::Higher));
    }
}
