//! v3 records, which pass through.

use serde_json::Value;

use crate::error::Result;
use crate::readers::reader::Reader;
use crate::record::Record;

pub struct V3;

impl Reader for V3 {
    /// A record that came as v3 is its writer's own, so it is not marked.
    fn id(&self) -> &'static str {
        ""
    }

    fn title(&self) -> &'static str {
        "v3 records"
    }

    fn fits(&self, object: &Value) -> bool {
        Record::fits(object)
    }

    fn marks(&self) -> &'static [&'static str] {
        &["benchmark_values"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        Ok(vec![Record::from_json(object)?])
    }
}
