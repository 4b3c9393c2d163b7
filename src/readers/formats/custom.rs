//! github-action-benchmark's custom JSON: `[{"name": "startup", "unit": "ms", "value": 12}]`.

use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::namesakes::number_namesakes;
use crate::readers::reader::Reader;
use crate::record::{Record, lenient};
use crate::text::plain;

pub struct Custom;

impl Reader for Custom {
    fn id(&self) -> &'static str {
        "custom"
    }

    fn title(&self) -> &'static str {
        "github-action-benchmark's custom JSON"
    }

    fn fits(&self, object: &Value) -> bool {
        let is_number = |value: &Value| value.is_null() || lenient::number(value).is_some();
        let has_name = object["name"].as_str().is_some_and(|name| !name.is_empty());

        has_name && object["unit"].is_string() && object.get("value").is_some_and(is_number)
    }

    /// The workflow says which way is better, and the file doesn't.
    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let value = lenient::number(&object["value"]).unwrap_or(f64::NAN);
        let name = plain(&object["name"]);

        Ok(vec![record(&name, value, &plain(&object["unit"]), None)])
    }

    fn finish(&self, mut records: Vec<Record>) -> Vec<Record> {
        number_namesakes(&mut records);
        records
    }
}

/// The name is the metric's, since it often says what was measured.
pub fn record(name: &str, value: f64, unit: &str, better: Option<Better>) -> Record {
    Record::new("custom", "", "", name, &[value]).measured_in(unit.trim(), better)
}
