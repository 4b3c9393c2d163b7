//! What a job's name tells of its cell.
//!
//! GitHub names a matrix job `job (v1, v2, …)` from the row's non-empty values, cuts that to 97 characters and `...`
//! if it is over 100, and then adds ` / callee` for a reusable workflow. The starter workflow names its jobs itself:
//! `ID job [side [repeat]] (model, config, device)`.

use serde::Serialize;
use serde_json::Value;

use super::{Cell, Plan, Side};
use crate::catalog::{Args, Workflow, device_label, template};
use crate::text;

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
    /// What stands in the parentheses.
    values: &'a str,
    cut: bool,
}

/// The names that a job shows. One that was cut short ends in `…`; one that was cut off is None.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shown {
    pub model: Option<String>,
    pub config: Option<String>,
    pub device: Option<String>,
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
        let rest = rest.split(" / ").next()?;
        let (values, cut) = rest
            .strip_suffix("...")
            .map_or((rest.strip_suffix(')').unwrap_or(rest), false), |v| {
                (v, true)
            });
        let stages = |w: &'w Workflow| {
            [
                (&w.export_job, Stage::Export),
                (&w.benchmark_job, Stage::Benchmark),
            ]
        };
        workflows
            .into_iter()
            .flat_map(stages)
            .find_map(|(job, stage)| {
                if head == job && !values.is_empty() {
                    let side = values.rsplit(", ").take(3).find_map(Side::parse);
                    return Some(Self {
                        stage,
                        id: None,
                        side,
                        values,
                        cut,
                    });
                }
                let (id, rest) = head.split_once(' ')?;
                let axes = rest
                    .strip_prefix(job.as_str())
                    .filter(|axes| axes.is_empty() || axes.starts_with(' '))?;
                let is_id = id
                    .rsplit_once('-')
                    .is_some_and(|(_, hash)| hash.len() == 10);
                is_id.then(|| Self {
                    stage,
                    id: Some(id),
                    side: axes.split(' ').find_map(Side::parse),
                    values,
                    cut,
                })
            })
    }

    /// Every cell that the job could belong to. An export job belongs to all the cells that it builds for.
    pub fn candidates(&self, plan: &Plan) -> Vec<usize> {
        let fits = |cell: &Cell| match (self.id, self.stage) {
            (Some(id), Stage::Benchmark) => cell.id.as_str() == id,
            (Some(id), Stage::Export) => cell.export == id || cell.id.as_str() == id,
            (None, Stage::Benchmark) => self.shows(plan, cell, |_| true),
            (None, Stage::Export) => {
                self.shows(plan, cell, |_| true)
                    || self.shows(plan, cell, |value| !template::depends_on_device(value))
            }
        };
        plan.cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| fits(cell))
            .map(|(index, _)| index)
            .collect()
    }

    /// Whether the name shows the cell's row. Another planner can deal other pools, so any pool will do.
    fn shows(&self, plan: &Plan, cell: &Cell, in_matrix: fn(&Value) -> bool) -> bool {
        let shown: Vec<&str> = self.values.split(", ").collect();
        let mut wanted: Vec<Option<String>> = Vec::new();
        for (key, value) in &cell.row {
            let template = plan.row_template.get(key).unwrap_or(&Value::Null);
            let is_free = template::names(template)
                .iter()
                .any(|name| *name == "pool" || name.starts_with("params."));
            if in_matrix(template) {
                wanted.extend(
                    words(value)
                        .into_iter()
                        .map(|word| (!is_free).then_some(word)),
                );
            }
        }
        let agrees = |(index, (shown, wanted)): (usize, (&&str, &Option<String>))| match wanted {
            None => true,
            Some(wanted) if self.cut && index + 1 == self.values.split(", ").count() => {
                wanted.starts_with(shown.trim_end_matches([',', ')']))
            }
            Some(wanted) => wanted == shown,
        };
        let axes = shown
            .get(wanted.len())
            .is_none_or(|extra| plan.repeats() > 0 && (self.cut || Side::parse(extra).is_some()));
        (self.cut || shown.len() >= wanted.len())
            && axes
            && shown.iter().zip(&wanted).enumerate().all(agrees)
    }

    /// Model, config and device by their places in a row, for a run whose plan isn't known.
    pub fn shown(&self, row_template: &Args) -> Shown {
        let values: Vec<&str> = self.values.split(", ").collect();
        let at = |index: usize| {
            let value = values.get(index)?;
            let is_cut = self.cut && index + 1 == values.len() && !value.ends_with([',', ')']);
            let value = value.trim_end_matches([',', ')']);
            (!value.is_empty()).then(|| format!("{value}{}", if is_cut { "…" } else { "" }))
        };
        if self.id.is_some() {
            let variant = at(3).unwrap_or_default();
            return Shown {
                model: at(0),
                config: at(1),
                device: at(2).map(|device| device_label(&device, &variant)),
            };
        }
        let role = |role: &str| {
            at(row_template
                .values()
                .position(|v| v.as_str().and_then(template::whole) == Some(role))?)
        };
        let device = role("device").map(|device| match role("variant") {
            None if self.cut && !device.ends_with('…') => format!("{device}+…"),
            variant => device_label(&device, &variant.unwrap_or_default()),
        });
        Shown {
            model: role("model"),
            config: role("config"),
            device,
        }
    }
}

/// A value's share of a job name.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(words).collect(),
        Value::Object(members) => members.values().flat_map(words).collect(),
        other => text::plain(other)
            .split(", ")
            .filter(|word| !word.is_empty())
            .map(Into::into)
            .collect(),
    }
}
