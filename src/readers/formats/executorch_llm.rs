//! The line `PyTorchObserver {…}` of ExecuTorch's LLM runners.
//!
//! It is read as a log and not as JSON, since a model can generate any half of an object around it.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::readers::log::{Findings, Log};
use crate::readers::reader::Reader;
use crate::readers::run_log::after;
use crate::readers::tool_run::ToolRun;
use crate::record::lenient;
use crate::text::plain;

const TOOL: &str = "ExecuTorch's LLM runner";

/// September 2001, in seconds. An earlier stamp counts from when the device was switched on.
const EARLIEST_DATE: f64 = 1e9;

pub struct ExecutorchLlm;

impl Reader for ExecutorchLlm {
    fn id(&self) -> &'static str {
        "executorch-llm"
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::new(Self))
    }

    /// ExecuTorch's apps print the line too, beside their own account of the same runs.
    fn is_last_resort(&self) -> bool {
        true
    }
}

impl Log for ExecutorchLlm {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        // PyTorch's own benchmarks print other JSON after the same word.
        let json = after(line, "PyTorchObserver ").filter(|json| json.contains("_token"));
        let Some(json) = json else {
            return Ok(());
        };

        found.recognize();
        match serde_json::Deserializer::from_str(&with_nulls(json))
            .into_iter()
            .next()
        {
            Some(Ok(stats)) => found
                .records
                .extend(run_of(&stats).into_records("ExecuTorch")),
            Some(Err(error)) if error.is_eof() => found.cut(),
            _ => {
                let cause = "the JSON after PyTorchObserver is damaged";
                return Err(Error::new(cause, "Keep other output off that line."));
            }
        }
        Ok(())
    }
}

/// Some versions print a rate of nothing over no time as C++ spells it.
fn with_nulls(json: &str) -> String {
    [":inf", ":nan", ":-nan"]
        .iter()
        .fold(json.into(), |json: String, word| {
            json.replace(word, ":null")
        })
}

fn run_of(stats: &Value) -> ToolRun {
    let positive = |key: &str| lenient::number(&stats[key]).filter(|&it| it > 0.0);
    let per_second = positive("SCALING_FACTOR_UNITS_PER_SECOND").unwrap_or(1e3);

    // A stamp that was never set is 0.
    let milliseconds = |from, to| {
        let length = (positive(to)? - positive(from)?) * (1e3 / per_second);
        (length > 0.0).then_some(length)
    };
    let rate = |tokens, from, to| Some(positive(tokens)? / milliseconds(from, to)? * 1e3);

    let decode = rate("generated_tokens", "prompt_eval_end_ms", "inference_end_ms");
    let prefill = rate("prompt_tokens", "inference_start_ms", "prompt_eval_end_ms");
    let first_token = milliseconds("inference_start_ms", "first_token_ms");
    let load = milliseconds("model_load_start_ms", "model_load_end_ms");

    let mut run = ToolRun::default();
    run.higher("decode", decode, "tokens/s");
    run.higher("prefill", prefill, "tokens/s");
    if !run.has_figures() {
        run.fail("No token was timed");
    }
    run.lower("ttft", first_token, "ms");
    run.lower("load_time", load, "ms");
    run.set("prompt_tokens", plain(&stats["prompt_tokens"]));

    let start = positive("inference_start_ms").map(|start| (start / per_second).floor());
    let start = start.filter(|&start| start > EARLIEST_DATE);
    run.date = start.map(|it| it.to_string()).unwrap_or_default();
    run
}
