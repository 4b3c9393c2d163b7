//! `llama-bench`, which writes an object or a row for each test. `llama/` reads them.

use serde_json::Value;

use crate::error::Result;
use crate::readers::llama::{Tables, dated_by_invocation, record};
use crate::readers::llama_settings::READER;
use crate::readers::log::Log;
use crate::readers::reader::Reader;
use crate::record::Record;

pub struct LlamaBench;

impl Reader for LlamaBench {
    fn id(&self) -> &'static str {
        READER
    }

    fn title(&self) -> &'static str {
        "llama-bench"
    }

    fn fits(&self, object: &Value) -> bool {
        object.get("samples_ts").is_some()
    }

    fn marks(&self) -> &'static [&'static str] {
        &["samples_ts", "avg_ts", "samples_ns"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        Ok(vec![record(object)?])
    }

    fn finish(&self, records: Vec<Record>) -> Vec<Record> {
        dated_by_invocation(records)
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<Tables>::default())
    }
}
