//! What a workflow's YAML says about dispatching it.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::error::{Error, Result};

const MAX_DEPTH: usize = 64;
/// With every alias written out.
const MAX_SIZE: usize = 4 << 20;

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
        let yaml = yaml.trim_start_matches('\u{feff}');
        let invalid = |why: String| Error::new(format!("The workflow is not usable YAML: {why}"), "Correct the file.");
        within_limits(yaml).map_err(invalid)?;
        let documents = YamlLoader::load_from_str(yaml).map_err(|error| invalid(error.to_string()))?;
        let root = documents.first().unwrap_or(&Yaml::Null);
        let is_trigger = |event: &Yaml| event.as_str() == Some("workflow_dispatch");
        let declared = root["on"]["workflow_dispatch"]["inputs"].as_hash().into_iter().flatten();
        let input = |(name, input): (&Yaml, &Yaml)| Input {
            name: scalar(name),
            required: scalar(&input["required"]) == "true",
            default: scalar(&input["default"]),
        };
        Ok(Self {
            has_trigger: match &root["on"] {
                Yaml::Hash(events) => events.keys().any(is_trigger),
                Yaml::Array(events) => events.iter().any(is_trigger),
                event => is_trigger(event),
            },
            inputs: declared.map(input).collect(),
            run_name: scalar(&root["run-name"]),
            concurrency: match &root["concurrency"] {
                Yaml::String(group) => Some(Concurrency { group: group.clone(), cancels_running: false }),
                table @ Yaml::Hash(_) => Some(Concurrency {
                    group: scalar(&table["group"]),
                    cancels_running: !matches!(scalar(&table["cancel-in-progress"]).as_str(), "" | "false"),
                }),
                _ => None,
            },
        })
    }

    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.name == name)
    }
}

fn scalar(yaml: &Yaml) -> String {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(flag) => flag.to_string(),
        _ => String::new(),
    }
}

/// The loader recurses and copies aliases, so depth and size are measured first, on the stream of events.
fn within_limits(yaml: &str) -> Result<(), String> {
    let (mut parser, mut size) = (Parser::new_from_str(yaml), 0);
    let (mut open, mut anchored) = (Vec::new(), HashMap::new());
    loop {
        match parser.next_token().map_err(|error| error.to_string())?.0 {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => open.push((anchor, size)),
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|(anchor, start)| (anchor, size - start)))
            }
            Event::Scalar(text, _, anchor, _) => {
                anchored.insert(anchor, text.len());
                size += text.len();
            }
            Event::Alias(anchor) => size += anchored.get(&anchor).unwrap_or(&0),
            _ => {}
        }
        size += 8;
        if open.len() > MAX_DEPTH || size > MAX_SIZE {
            return Err(format!("it is over the limit of {MAX_DEPTH} levels, or of 4 MiB with its aliases"));
        }
    }
}
