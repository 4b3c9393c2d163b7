//! `vllm bench serve --save-result`, and the `benchmark_serving.py` before it.

use serde_json::Value;

use crate::error::Result;
use crate::readers::reader::Reader;
use crate::readers::serving;
use crate::record::Record;
use crate::text::plain;
use crate::time;

pub struct VllmServe;

impl Reader for VllmServe {
    fn id(&self) -> &'static str {
        "vllm-serve"
    }

    fn title(&self) -> &'static str {
        "vllm bench serve"
    }

    /// A model that only embeds has no first token.
    fn fits(&self, object: &Value) -> bool {
        let has = |key| object.get(key).is_some();
        let has_run = has("model_id") || has("completed");

        has_run && (has("mean_ttft_ms") || (has("model_id") && has("request_throughput")))
    }

    fn marks(&self) -> &'static [&'static str] {
        &["mean_ttft_ms"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let mut run = serving::read(object);
        run.name_by_id(&plain(&object["model_id"]));

        // It is written `20260131-120000`.
        let date = plain(&object["date"]);
        let spellings = [date.replacen('-', "T", 1), date];
        let date = spellings.into_iter().find(|it| time::parse(it).is_some());
        run.date = date.unwrap_or_default();

        Ok(run.into_records(self.title()))
    }
}
