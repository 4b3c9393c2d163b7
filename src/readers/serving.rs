//! What the serving benchmarks of vLLM and SGLang have in common: one is a fork of the other.

use serde_json::Value;

use super::reader::samples;
use super::tool_run::ToolRun;
use crate::catalog::Better;
use crate::record::lenient::number;
use crate::text::{finite, members, plain};

const LATENCIES: [&str; 5] = ["ttft", "tpot", "itl", "e2el", "e2e_latency"];

const RATES: [(&str, &str); 6] = [
    ("request_throughput", "requests/s"),
    ("request_goodput", "requests/s"),
    ("input_throughput", "tokens/s"),
    ("output_throughput", "tokens/s"),
    ("total_throughput", "tokens/s"),
    ("total_token_throughput", "tokens/s"),
];

/// How the members start that tell the outcome, or that are read on their own.
const NOT_SETTINGS: [&str; 14] = [
    "accept_length",
    "completed",
    "concurrency",
    "date",
    "duration",
    "failed",
    "max_concurrent_requests",
    "max_output_tokens_per_s",
    "model_id",
    "rtfx",
    "run_number",
    "spec_decode_",
    "tokenizer_id",
    "total_",
];

/// The only settings with a fraction. Any other such number is a reading that someone has added.
const FRACTIONS: [&str; 3] = ["burstiness", "random_range_ratio", "request_rate"];

pub fn read(object: &Value) -> ToolRun {
    let mut run = ToolRun::default();

    for (key, value) in members(object) {
        // Some versions write `request_goodput:`.
        let key = key.trim_end_matches(':');

        if let Some((_, unit)) = RATES.iter().find(|(rate, _)| *rate == key) {
            run.higher(key, number(value), unit);
        } else if is_latency(key) {
            run.add(
                key,
                latencies(key, value, object),
                "ms",
                Some(Better::Lower),
            );
        } else if key == "request_rate" && value.is_null() {
            // A bare `Infinity` has become null.
            run.set(key, "inf");
        } else if is_setting(key, value) {
            run.set(key, value.clone());
        }
    }

    if let Some(cause) = failure(object) {
        run.fail(&cause);
    }
    run
}

/// `mean_ttft_ms`, `median_itl_ms` or `p99.9_e2el_ms`.
fn is_latency(key: &str) -> bool {
    let parts = key.strip_suffix("_ms").and_then(|key| key.split_once('_'));
    let (statistic, latency) = parts.unwrap_or_default();
    let is_percentile = statistic.strip_prefix('p').and_then(finite).is_some();

    (is_percentile || matches!(statistic, "mean" | "median")) && LATENCIES.contains(&latency)
}

/// Both tools write 0 for what they couldn't measure, such as the gap after a single token.
fn latencies(key: &str, value: &Value, object: &Value) -> Vec<f64> {
    let Some(stated) = number(value).filter(|&it| it > 0.0) else {
        return Vec::new();
    };

    let seconds = samples(&object["ttfts"], "ttfts").unwrap_or_default();
    let each: Vec<f64> = seconds.iter().map(|seconds| seconds * 1e3).collect();
    let mean = each.iter().sum::<f64>() / each.len() as f64;

    match key == "mean_ttft_ms" && (mean / stated - 1.0).abs() < 1e-6 {
        true => each,
        false => vec![stated],
    }
}

/// Users add members of their own, such as `framework`, and those tell runs apart too.
fn is_setting(key: &str, value: &Value) -> bool {
    let is_plain = match value {
        Value::String(_) | Value::Bool(_) => true,
        Value::Number(_) => {
            number(value).is_some_and(|it| it.fract() == 0.0) || FRACTIONS.contains(&key)
        }
        _ => key == "max_concurrency",
    };

    is_plain && !key.ends_with("_ms") && !NOT_SETTINGS.iter().any(|start| key.starts_with(start))
}

/// The requests that got through are the quick ones, so their figures flatter the run.
fn failure(object: &Value) -> Option<String> {
    let completed = number(&object["completed"])?;
    let errors = object["errors"].as_array().into_iter().flatten();

    let unanswered = number(&object["num_prompts"]).map_or(0.0, |sent| sent - completed);
    let with_error = errors.filter(|error| !plain(error).is_empty()).count() as f64;
    let stated = number(&object["failed"]).unwrap_or(0.0);
    let failed = stated.max(unanswered).max(with_error);

    if failed > 0.0 {
        return Some(format!(
            "{failed} of {} requests failed",
            failed + completed
        ));
    }
    (completed == 0.0).then(|| "No request was completed".into())
}
