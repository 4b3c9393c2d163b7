//! What a workflow's YAML says about dispatching it.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::text::members;

const TRIGGER: &str = "workflow_dispatch";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct WorkflowFile {
    pub has_trigger: bool,
    pub inputs: Vec<Input>,
    pub run_name: String,
    pub concurrency: Option<Concurrency>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    pub name: String,
    pub required: bool,
    pub default: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Concurrency {
    pub group: String,
    /// An expression counts as true.
    pub cancels_running: bool,
}

impl WorkflowFile {
    pub fn parse(yaml: &str) -> Result<Self> {
        let root = super::yaml::parse(yaml.trim_start_matches('\u{feff}')).map_err(|why| {
            Error::new(
                format!("The workflow is not usable YAML: {why}"),
                "Correct the file.",
            )
        })?;
        let input = |(name, input): (&String, &Value)| Input {
            name: name.clone(),
            required: scalar(&input["required"]).eq_ignore_ascii_case("true"),
            default: scalar(&input["default"]),
        };
        Ok(Self {
            has_trigger: match &root["on"] {
                Value::Array(events) => events.iter().any(|event| event == TRIGGER),
                events => events == TRIGGER || events.get(TRIGGER).is_some(),
            },
            inputs: members(&root["on"][TRIGGER]["inputs"]).map(input).collect(),
            run_name: scalar(&root["run-name"]),
            concurrency: match &root["concurrency"] {
                Value::String(group) => Some(Concurrency {
                    group: group.clone(),
                    cancels_running: false,
                }),
                table @ Value::Object(_) => Some(Concurrency {
                    group: scalar(&table["group"]),
                    cancels_running: !matches!(
                        &*scalar(&table["cancel-in-progress"]),
                        "" | "false" | "False" | "FALSE"
                    ),
                }),
                _ => None,
            },
        })
    }

    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.name == name)
    }
}

fn scalar(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
