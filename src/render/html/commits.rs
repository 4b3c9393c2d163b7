//! The commits that a bisection measured, oldest first, with each of their runs.

use itertools::Itertools;

use super::markup::Markup;
use super::names::series_name;
use super::page::Chart;
use super::rows::{Row, gap, scale};
use super::shapes::{ACROSS, MIDDLE, dot, vertical};
use crate::record::Commit;
use crate::record::{Bisection, Probe, ShownUnit};
use crate::render::axis::Axis;
use crate::render::bisection::{of_last_sitting, role};
use crate::render::numbers::quantity_in;
use crate::text::{count, short};
use crate::verdict::median;

/// The axis spans at least 10% of the series' level, so that slight noise doesn't fill it.
const LEAST_SPAN: f64 = 0.1;

/// `commits` are those from the good one to the bad one.
pub fn bisection_charts(bisection: &Bisection, commits: &[Commit]) -> Vec<Chart> {
    let values = bisection.runs.iter().filter_map(|probe| probe.value);
    let ruler = Ruler {
        bisection,
        unit: ShownUnit::suiting(&bisection.unit, values.clone()),
        axis: Axis::new(values, LEAST_SPAN, ACROSS),
    };
    let ticks = ruler.axis.times(ruler.unit.factor).ticks();

    let runs = bisection.runs.iter();
    let by_commit = runs.into_group_map_by(|probe| probe.commit.as_str());
    let runs_of = |commit: &Commit| by_commit.get(commit.hash.as_str());

    let mut parts = vec![scale(&ruler.unit.name, &ticks)];
    for stretch in commits.chunk_by(|a, b| runs_of(a).is_none() && runs_of(b).is_none()) {
        parts.push(match runs_of(&stretch[0]) {
            Some(probes) => ruler.row(&stretch[0], probes).drawn(&ticks),
            None => gap(&format!("{} not measured", count(stretch.len(), "commit"))),
        });
    }

    let mut legend = "A dot is a run, and the line is the commit's median.".to_owned();
    if !bisection.runs.iter().map(|it| it.sitting).all_equal() {
        legend += " Hollow dots are from an earlier sitting, perhaps on another machine.";
    }
    vec![Chart {
        title: series_name(&bisection.series),
        drawing: Markup::from_iter(parts),
        legend,
        folded: false,
    }]
}

struct Ruler<'a> {
    bisection: &'a Bisection,
    unit: ShownUnit,
    axis: Axis,
}

impl Ruler<'_> {
    fn row(&self, commit: &Commit, probes: &[&Probe]) -> Row {
        let role = role(self.bisection, &commit.hash);
        let mut shapes = probes.iter().filter_map(|it| self.dot(it)).collect_vec();

        let values = of_last_sitting(probes);
        let level = (!values.is_empty()).then(|| median(&values));
        shapes.extend(level.map(|level| vertical("median", self.axis.at(level), [15.0, 85.0])));

        let figure = level.map_or("failed".into(), |level| quantity_in(level, &self.unit));
        Row {
            name: format!("{} {}", short(&commit.hash), commit.subject),
            finding: format!("{role} {figure}").trim().into(),
            tone: role,
            shapes,
        }
    }

    fn dot(&self, probe: &Probe) -> Option<Markup> {
        let value = probe.value?;
        let is_earlier = probe.sitting < self.bisection.runs.last()?.sitting;
        let class = if is_earlier { "run earlier" } else { "run" };

        let tooltip = quantity_in(value, &self.unit);
        Some(dot(class, self.axis.at(value), MIDDLE, &tooltip))
    }
}
