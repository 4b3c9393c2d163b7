//! What a job's name tells of its cell.
//!
//! GitHub names a matrix job `job (v1, v2, …)` from the row's non-empty values. If that is over
//! 100 characters, it keeps 97 and adds `...`. For a reusable workflow it then adds ` / callee`.
//!
//! The starter workflow names its jobs itself: `ID job [side [repeat]] (model, config, device)`.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::cell::Cell;
use super::ids::looks_like_id;
use super::matrix::Side;
use super::planned::Plan;
use super::shown::{ShownName, ShownNames};
use crate::catalog::{Args, Workflow, template};
use crate::text;

/// An A/B row ends in side, repeat and commit.
const AB_AXES: usize = 3;
/// What a cut leaves of the punctuation after a value that is itself whole.
const VALUE_ENDS: [char; 2] = [',', ')'];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Export,
    Benchmark,
}

#[derive(Debug, Clone, PartialEq)]
pub struct JobName<'a> {
    pub stage: Stage,
    /// The id of a cell or an export, where the name starts with one.
    pub id: Option<&'a str>,
    pub side: Option<Side>,
    values: ListedValues<'a>,
}

/// What stands in a name's parentheses.
#[derive(Debug, Clone, Copy, PartialEq)]
struct ListedValues<'a> {
    list: &'a str,
    is_cut: bool,
}

/// What one position in a job's name holds if the job is a given cell's.
enum Expected {
    Word(String),
    /// Another planner can have other pools, params and history, so any value will do.
    Anything,
}

impl<'a> JobName<'a> {
    /// None for a job outside the two matrices.
    pub fn parse<'w>(
        name: &'a str,
        workflows: impl IntoIterator<Item = &'w Workflow>,
    ) -> Option<Self> {
        let (head, rest) = name.split_once(" (").unwrap_or((name, ""));
        // The matrix can be in a workflow that another one calls, whose job then comes first.
        let head = head.rsplit(" / ").next()?.trim_end();
        let values = ListedValues::parse(rest.split(" / ").next()?);

        let as_job = |job: &str, stage: Stage| {
            Self::named_by_github(head, values, job, stage)
                .or_else(|| Self::named_by_starter(head, values, job, stage))
        };
        workflows.into_iter().find_map(|workflow| {
            as_job(&workflow.export_job, Stage::Export)
                .or_else(|| as_job(&workflow.benchmark_job, Stage::Benchmark))
        })
    }

    fn named_by_github(
        head: &str,
        values: ListedValues<'a>,
        job: &str,
        stage: Stage,
    ) -> Option<Self> {
        if head != job || values.list.is_empty() {
            return None;
        }

        let mut last_values = values.split().into_iter().rev().take(AB_AXES);
        Some(Self {
            stage,
            id: None,
            side: last_values.find_map(Side::parse),
            values,
        })
    }

    fn named_by_starter(
        head: &'a str,
        values: ListedValues<'a>,
        job: &str,
        stage: Stage,
    ) -> Option<Self> {
        let (id, after_id) = head.split_once(' ')?;
        let axes = after_id.strip_prefix(job)?;
        let is_this_job = axes.is_empty() || axes.starts_with(' ');
        if !is_this_job || !looks_like_id(id) {
            return None;
        }

        Some(Self {
            stage,
            id: Some(id),
            side: axes.split(' ').find_map(Side::parse),
            values,
        })
    }

    /// The index of every cell that the job could belong to. An export job belongs to all the
    /// cells that it builds for.
    pub fn candidates(&self, plan: &Plan) -> Vec<usize> {
        let cells = plan.cells.iter();
        cells.positions(|cell| self.fits(plan, cell)).collect()
    }

    fn fits(&self, plan: &Plan, cell: &Cell) -> bool {
        let is_export = self.stage == Stage::Export;
        if let Some(id) = self.id {
            return cell.id.as_str() == id || (is_export && cell.export == id);
        }

        // Some workflows export once for each cell, and so give their export jobs the whole row.
        let shows_row_of = |stage| self.shows(plan, &expected_values(plan, cell, stage));
        shows_row_of(Stage::Benchmark) || (is_export && shows_row_of(Stage::Export))
    }

    fn shows(&self, plan: &Plan, expected: &[Expected]) -> bool {
        let shown = self.values.split();
        let is_cut = self.values.is_cut;

        let has_right_length = match shown.get(expected.len()) {
            // Only the axes of an A/B run may follow the row, and the side is the first of them.
            Some(extra) => plan.is_ab() && (is_cut || Side::parse(extra).is_some()),
            None => is_cut || shown.len() == expected.len(),
        };

        let agrees = |(index, (value, expected)): (usize, (&&str, &Expected))| match expected {
            Expected::Anything => true,
            Expected::Word(word) if is_cut && index + 1 == shown.len() => {
                word.starts_with(value.trim_end_matches(VALUE_ENDS))
            }
            Expected::Word(word) => word == value,
        };
        has_right_length && shown.iter().zip(expected).enumerate().all(agrees)
    }

    /// Model, config and device by their positions in a row, for a run whose plan isn't known.
    pub fn names(&self, row_template: &Args) -> ShownNames {
        let values = &self.values;
        if self.id.is_some() {
            return ShownNames {
                model: values.name_at(0),
                config: values.name_at(1),
                device: values.name_at(2).with_variant(values.name_at(3)),
            };
        }

        let name_of = |placeholder: &str| {
            let is_it =
                |value: &Value| value.as_str().and_then(template::whole) == Some(placeholder);
            let position = row_template.values().position(is_it);
            position.map_or(ShownName::Absent, |position| values.name_at(position))
        };
        let variant = match name_of("variant") {
            // The cut may have taken a variant with it.
            ShownName::Absent if values.is_cut => ShownName::CutShort(String::new()),
            variant => variant,
        };

        ShownNames {
            model: name_of("model"),
            config: name_of("config"),
            device: name_of("device").with_variant(variant),
        }
    }
}

impl<'a> ListedValues<'a> {
    /// Reads what follows the opening parenthesis.
    fn parse(text: &'a str) -> Self {
        match text.strip_suffix("...") {
            Some(list) => Self { list, is_cut: true },
            None => Self {
                list: text.strip_suffix(')').unwrap_or(text),
                is_cut: false,
            },
        }
    }

    fn split(&self) -> Vec<&'a str> {
        self.list.split(", ").collect()
    }

    fn name_at(&self, index: usize) -> ShownName {
        let values = self.split();
        let value = values.get(index).copied().unwrap_or_default();
        let name = value.trim_end_matches(VALUE_ENDS);
        let is_last = index + 1 == values.len();

        if name.is_empty() {
            ShownName::Absent
        } else if self.is_cut && is_last && name == value {
            ShownName::CutShort(name.into())
        } else {
            ShownName::Whole(name.into())
        }
    }
}

/// What GitHub lists in the name of a cell's job at one stage.
fn expected_values(plan: &Plan, cell: &Cell, stage: Stage) -> Vec<Expected> {
    let mut expected = Vec::new();

    for (key, value) in &cell.row {
        let pattern = plan.row_template.get(key).unwrap_or(&Value::Null);
        if stage == Stage::Export && template::depends_on_device(pattern) {
            continue;
        }

        let can_differ = template::names(pattern).iter().any(|name| {
            *name == "pool" || name.starts_with("params.") || template::OF_JOB.contains(name)
        });
        for word in words(value) {
            expected.push(if can_differ {
                Expected::Anything
            } else {
                Expected::Word(word)
            });
        }
    }
    expected
}

/// A value's share of a job's name. GitHub flattens lists and objects into the one list.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(words).collect(),
        Value::Object(members) => members.values().flat_map(words).collect(),
        other => text::plain(other)
            .split(", ")
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect(),
    }
}
