//! v3 records, which pass through with their types put in order.

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::record::{Record, number};
use crate::text::plain;

pub fn fits(object: &Value) -> bool {
    object["metric"].is_object()
}

pub fn read(object: &Value) -> Result<Vec<Record>> {
    Ok(vec![record(object)?])
}

pub fn record(object: &Value) -> Result<Record> {
    let misfit = |what: &str| {
        Error::new(
            format!("the v3 record {what}"),
            "See docs/results.md for the format.",
        )
    };
    let mut record = object.clone();
    if record["metric"]["name"].as_str().is_none_or(str::is_empty) {
        return Err(misfit("has no metric.name"));
    }
    for part in ["benchmark", "model", "metric"] {
        if record[part].is_null() {
            record[part] = json!({});
        }
        let Some(members) = record[part].as_object_mut() else {
            return Err(misfit(&format!("has a '{part}' that is no object")));
        };
        match members.get_mut("extra_info") {
            None | Some(Value::Null) => {}
            Some(Value::Object(info)) => info
                .values_mut()
                .for_each(|value| *value = plain(value).into()),
            Some(_) => {
                return Err(misfit(&format!(
                    "has a '{part}.extra_info' that is no object"
                )));
            }
        }
    }
    if !record["runners"].is_null()
        && !record["runners"]
            .as_array()
            .is_some_and(|all| all.iter().all(Value::is_object))
    {
        return Err(misfit("has 'runners' that are no list of objects"));
    }
    let values = &mut record["metric"]["benchmark_values"];
    if !values.is_array() {
        *values = if values.is_null() {
            json!([])
        } else {
            json!([values])
        };
    }
    // Null is how NaN reads. Such a record is kept, and counted as one without a usable value.
    for value in values
        .as_array_mut()
        .into_iter()
        .flatten()
        .filter(|value| !value.is_number() && !value.is_null())
    {
        *value = number(value)
            .ok_or_else(|| misfit(&format!("has the value {value}, which is no number")))?
            .into();
    }
    Ok(Record(record))
}
