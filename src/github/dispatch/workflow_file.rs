//! What a workflow's YAML says about dispatching it.

use serde_json::Value;

use super::yaml;
use crate::error::{Error, Result};
use crate::text::members;

const TRIGGER: &str = "workflow_dispatch";

pub struct WorkflowFile {
    pub has_trigger: bool,
    pub inputs: Vec<DeclaredInput>,
    /// The template of a run's title.
    pub run_name: String,
    pub concurrency: Option<Concurrency>,
}

pub struct DeclaredInput {
    pub name: String,
    pub required: bool,
    pub default: String,
}

#[derive(Clone)]
pub struct Concurrency {
    pub group: String,
    /// `cancel-in-progress` as it is written. Like the group, it can be an expression.
    pub cancels_running: String,
}

impl WorkflowFile {
    /// Each key can take several shapes. One that GitHub would refuse is read as absent here.
    pub fn parse(text: &str) -> Result<Self> {
        let root = yaml::parse(text.trim_start_matches('\u{feff}')).map_err(|why| {
            let cause = format!("The workflow is not usable YAML: {why}");
            Error::new(cause, "Correct the file.")
        })?;

        let inputs = members(&root["on"][TRIGGER]["inputs"]).map(|(name, input)| DeclaredInput {
            name: name.clone(),
            required: scalar(&input["required"]).eq_ignore_ascii_case("true"),
            default: scalar(&input["default"]).into(),
        });

        Ok(Self {
            has_trigger: has_trigger(&root["on"]),
            inputs: inputs.collect(),
            run_name: scalar(&root["run-name"]).into(),
            concurrency: concurrency(&root["concurrency"]),
        })
    }

    pub fn input(&self, name: &str) -> Option<&DeclaredInput> {
        self.inputs.iter().find(|input| input.name == name)
    }
}

fn has_trigger(on: &Value) -> bool {
    match on {
        Value::Array(events) => events.iter().any(|event| event == TRIGGER),
        Value::Object(events) => events.contains_key(TRIGGER),
        event => event == TRIGGER,
    }
}

fn concurrency(value: &Value) -> Option<Concurrency> {
    match value {
        Value::String(group) => Some(Concurrency {
            group: group.clone(),
            cancels_running: String::new(),
        }),
        Value::Object(_) => Some(Concurrency {
            group: scalar(&value["group"]).into(),
            cancels_running: scalar(&value["cancel-in-progress"]).into(),
        }),
        _ => None,
    }
}

fn scalar(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
