//! From results back to a request: running cells again.

use itertools::Itertools;

use crate::catalog::{Catalog, Variant};
use crate::plan::{Cell, DEFAULT_REPEATS, MAX_JOBS, Plan, Request};
use crate::record::SeriesKey;
use crate::store::Dataset;
use crate::text::shell_word;
use crate::verdict::{Comparison, Verdict};

/// Each repeat of a cell is two jobs, the base's and the head's.
const JOBS_A_REPEAT: usize = 2;

/// A cell as a request would name it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct WantedCell {
    model: String,
    config: String,
    device: String,
}

impl WantedCell {
    /// A name that the catalog lacks is passed on, for planning to explain.
    fn of_series(catalog: &Catalog, key: &SeriesKey) -> Self {
        let reported = key.device.to_string();
        let variant = catalog
            .variant(&reported)
            .ok()
            .or_else(|| catalog.variants_reporting(&key.device).next())
            .or_else(|| catalog.variants.iter().exactly_one().ok());

        Self {
            model: key.model.clone(),
            config: key.config.clone(),
            device: variant.map_or_else(|| reported.replace(' ', "_"), Variant::label),
        }
    }

    /// A cell that another variant took over counts for the one that was asked for.
    fn of_cell(cell: &Cell) -> Self {
        let moved_from = cell.moved_from.clone();
        Self {
            model: cell.model.clone(),
            config: cell.config.clone(),
            device: moved_from.unwrap_or_else(|| cell.device_label()),
        }
    }
}

/// A request for the cells behind these series, with the params and `include-disabled` of
/// `settings`.
pub fn request_for(catalog: &Catalog, keys: &[&SeriesKey], settings: &Request) -> Request {
    let wanted: Vec<_> = keys
        .iter()
        .map(|key| WantedCell::of_series(catalog, key))
        .unique()
        .collect();

    let names = |name: fn(&WantedCell) -> &String| wanted.iter().map(name).unique().cloned();
    let product = Request {
        models: names(|cell| &cell.model).collect(),
        configs: names(|cell| &cell.config).collect(),
        devices: names(|cell| &cell.device).collect(),
        set: settings.set.clone(),
        include_disabled: settings.include_disabled,
        ..Request::default()
    };

    let lenient = Request {
        skip_unsupported: true,
        ..product.clone()
    };
    let plan = Plan::draft(catalog, &lenient);
    let is_wanted = |cell: &&Cell| wanted.contains(&WantedCell::of_cell(cell));
    let cells: Vec<_> = plan.cells.iter().filter(is_wanted).collect();

    // Where a wanted cell can't be planned, the product is the request that will say why.
    if cells.len() != wanted.len() {
        return product;
    }
    plan.request.exactly(catalog, &cells)
}

/// An A/B run that would settle what an earlier one left inconclusive.
pub struct Rerun {
    /// What to say before the command.
    pub purpose: String,
    pub command: String,
}

impl Rerun {
    /// None where nothing is inconclusive, the results don't say which code ran, or the catalog
    /// has no workflow for an A/B run.
    pub fn of(
        catalog: &Catalog,
        comparison: &Comparison,
        base: &Dataset,
        head: &Dataset,
        settings: &Request,
    ) -> Option<Self> {
        let mut workflows = catalog.workflows.values();
        if !workflows.any(|workflow| workflow.input_for("{against}").is_some()) {
            return None;
        }
        let base = base.runs.last().filter(|run| !run.commit.is_empty())?;
        let head = head.runs.last().filter(|run| !run.branch.is_empty())?;

        let open: Vec<_> = comparison
            .series
            .iter()
            .filter(|series| series.verdict == Verdict::Inconclusive && !series.cell_id.is_empty())
            .collect();
        let needs = open.iter().map(|series| series.runs_needed);
        let needed = needs.map(|runs| runs.unwrap_or(DEFAULT_REPEATS)).max()?;

        let cells = open.iter().unique_by(|series| &series.cell_id).count();
        let repeats = needed.min(MAX_JOBS / JOBS_A_REPEAT / cells).max(1);

        let keys: Vec<_> = open.iter().map(|series| &series.key).collect();
        let request = Request {
            against: base.commit.clone(),
            repeat: repeats.to_string(),
            ..request_for(catalog, &keys, settings)
        };

        let branch = shell_word(&head.branch);
        Some(Self {
            purpose: purpose(needed, repeats),
            command: format!("benchmatrix dispatch --branch {branch} {}", request.flags()),
        })
    }
}

fn purpose(needed: usize, repeats: usize) -> String {
    let purpose =
        "To settle the inconclusive cells, run just those again. That run is judged by itself.";
    if repeats >= needed {
        return purpose.into();
    }
    format!("{purpose} It would take about {needed} repeats, but one run holds only {repeats}.")
}
