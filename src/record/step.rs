//! A step of someone's own workflow, which stands in for a cell where there is no catalog.

use itertools::Itertools;
use serde_json::Value;

use super::info::Info;
use super::series_key::SeriesKey;
use super::v3::Record;
use crate::error::{Error, Result};
use crate::text;

/// `bench (os=linux python=3.12)`. It takes the device's place in the name of each series.
#[derive(Debug, Clone, PartialEq)]
pub struct StepName(String);

impl StepName {
    /// `row` is a matrix row as JSON. It is empty or null for a job without a matrix.
    pub fn new(name: &str, row: &str) -> Result<Self> {
        let name = name.trim();
        if name.is_empty() {
            return Err(Error::new(
                "The step has no name",
                "Give it one with --name.",
            ));
        }

        let row = match (row.trim(), serde_json::from_str(row)) {
            ("", _) | (_, Ok(Value::Null)) => Value::Null,
            (_, Ok(row @ Value::Object(_))) => row,
            _ => {
                let next = "Pass it as `toJSON(matrix)` gives it, such as {\"os\": \"linux\"}.";
                return Err(Error::new("The row is not a JSON object", next));
            }
        };

        let members = text::members(&row).sorted_by_key(|(key, _)| *key);
        Ok(Self(match text::settings(members).as_str() {
            "" => name.into(),
            settings => format!("{name} ({settings})"),
        }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Makes the records this step's.
    ///
    /// A tool just reports its machine, and hosted runners change CPU from job to job. So a tool's
    /// name for the device stays only where it tells several apart.
    pub fn claim(&self, records: &mut [Record]) {
        let of_tools = records.iter().filter(|record| record.is_from_a_tool());
        let machines = of_tools.map(Record::device).filter(|it| !it.is_empty());
        let is_one_machine = { machines }.all_equal();

        for record in records {
            let device = record.device().to_owned();

            if device.is_empty() || (is_one_machine && record.is_from_a_tool()) {
                *record = std::mem::take(record).with_info(Info::Instance, &device);
                record.runner_mut().name.clone_from(&self.0);
            } else {
                record.runner_mut().name = format!("{}: {device}", self.0);
            }
        }
    }

    pub fn has_series(&self, key: &SeriesKey) -> bool {
        let device = key.device.to_string();
        let rest = device.strip_prefix(&self.0);

        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
    }
}

#[test]
fn a_row_is_spelled_one_way_and_its_series_are_its_own() {
    let name = |row| StepName::new("bench", row);
    let step = name(r#"{"python": "3.10", "os": "linux"}"#).unwrap();
    assert_eq!(step.as_str(), "bench (os=linux python=3.10)");
    assert_eq!(["", "null", "{}"].map(name), [""; 3].map(name));
    assert!(name("[1]").is_err() && name("linux").is_err());

    let measured = Record::new("", "m", "", "time", &[1.0]);
    let of_tool = |device| {
        let record = measured.clone().with_info(Info::Reader, "tool");
        record.on(device, "")
    };
    let devices = |mut records: Vec<Record>| {
        name("").unwrap().claim(&mut records);
        let keys = records.iter().map(SeriesKey::of).collect_vec();

        assert!(keys.iter().all(|key| name("").unwrap().has_series(key)));
        assert!(!keys.iter().any(|key| step.has_series(key)));
        keys.iter().map(SeriesKey::place).join(", ")
    };

    let chosen = measured.clone().on("gpu", "");
    assert_eq!(devices(vec![of_tool("EPYC"), chosen]), "bench, bench: gpu");
    assert_eq!(
        devices(vec![of_tool("a"), of_tool("b")]),
        "bench: a, bench: b"
    );
}
