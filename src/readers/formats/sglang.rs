//! SGLang's `bench_serving`, which adds a line of JSON to its file for each run.

use serde_json::Value;

use crate::error::Result;
use crate::readers::reader::Reader;
use crate::readers::serving;
use crate::readers::tool_run::number_occurrences;
use crate::record::{Record, lenient};
use crate::text::plain;

const MARK: &str = "total_output_tokens_retokenized";

/// Of the hundreds of settings that newer versions copy from the server, these define the workload.
const OF_SERVER: [&str; 5] = ["tp_size", "dp_size", "pp_size", "dtype", "quantization"];

pub struct Sglang;

impl Reader for Sglang {
    fn id(&self) -> &'static str {
        "sglang"
    }

    fn title(&self) -> &'static str {
        "SGLang"
    }

    fn fits(&self, object: &Value) -> bool {
        object.get(MARK).is_some()
    }

    fn marks(&self) -> &'static [&'static str] {
        &[MARK]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let mut run = serving::read(&without_unused_lengths(object));
        run.config = plain(&object["dataset_name"]);

        // The file doesn't say how many were sent, so only a comparison can show a shortfall.
        run.higher(
            "completed",
            lenient::number(&object["completed"]),
            "requests",
        );

        let server = &object["server_info"];
        let server = server.get("server_args").unwrap_or(server);
        run.name_by_id(&plain(&server["model_path"]));
        for key in OF_SERVER {
            run.set(key, plain(&server[key]));
        }

        Ok(run.into_records(self.title()))
    }

    fn finish(&self, records: Vec<Record>) -> Vec<Record> {
        number_occurrences(records)
    }
}

/// The lengths for random prompts are written whichever data set was used.
fn without_unused_lengths(object: &Value) -> Value {
    let mut object = object.clone();

    if object["dataset_name"] == "sharegpt"
        && let Some(members) = object.as_object_mut()
    {
        members.retain(|key, _| !key.starts_with("random_"));
    }
    object
}
