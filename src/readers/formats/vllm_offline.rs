//! `--output-json` of `vllm bench latency` and `vllm bench throughput`.

use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::reader::{Reader, number, samples};
use crate::readers::tool_run::{ToolRun, number_occurrences};
use crate::record::Record;
use crate::text::plain;

pub struct VllmOffline;

impl Reader for VllmOffline {
    fn id(&self) -> &'static str {
        "vllm-offline"
    }

    fn title(&self) -> &'static str {
        "vllm bench latency and throughput"
    }

    fn fits(&self, object: &Value) -> bool {
        let has = |key| object.get(key).is_some();
        let is_latency = has("avg_latency") && (has("latencies") || has("percentiles"));

        is_latency
            || ["elapsed_time", "requests_per_second", "tokens_per_second"].map(has) == [true; 3]
    }

    fn marks(&self) -> &'static [&'static str] {
        &["total_num_tokens"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let number = |key| number(&object[key], key).map(Some);
        let mut run = ToolRun::default();

        if object.get("avg_latency").is_none() {
            run.higher(
                "requests_per_second",
                number("requests_per_second")?,
                "requests/s",
            );
            run.higher(
                "tokens_per_second",
                number("tokens_per_second")?,
                "tokens/s",
            );
            run.set("num_requests", plain(&object["num_requests"]));
        } else {
            if let Some(list) = object.get("latencies") {
                run.add(
                    "latency",
                    samples(list, "latencies")?,
                    "s",
                    Some(Better::Lower),
                );
            }
            run.lower("latency", number("avg_latency")?, "s");
        }
        Ok(run.into_records("vllm bench"))
    }

    fn finish(&self, records: Vec<Record>) -> Vec<Record> {
        number_occurrences(records)
    }
}
