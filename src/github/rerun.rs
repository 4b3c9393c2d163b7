//! From results back to a request: running cells again.

use itertools::Itertools;

use crate::catalog::{Catalog, Variant};
use crate::plan::{Cell, CellId, DEFAULT_REPEATS, MAX_JOBS, MAX_REPEATS, Plan, Request};
use crate::record::SeriesKey;
use crate::store::Dataset;
use crate::text::shell_word;
use crate::verdict::{Alert, AlertSeries, Comparison, Judged, Verdict};

/// Each repeat of a cell that is not paired is two jobs, the base's and the head's.
const JOBS_A_REPEAT: usize = 2;

/// What results tell of a cell.
#[derive(Debug, Clone, PartialEq)]
pub struct MeasuredCell {
    /// Of any of its series.
    pub key: SeriesKey,
    /// Empty where the results have none.
    pub id: String,
}

impl MeasuredCell {
    pub fn new(key: &SeriesKey, id: &str) -> Self {
        Self {
            key: key.clone(),
            id: id.into(),
        }
    }

    /// Two pools can report one name, and a tool can report a name that the catalog lacks. So the
    /// id comes first.
    fn variant<'c>(&self, catalog: &'c Catalog) -> Option<&'c Variant> {
        let SeriesKey {
            model,
            config,
            device,
            os,
            ..
        } = &self.key;
        let model = catalog.known_model(model).unwrap_or(model);
        let has_id =
            |it: &&Variant| CellId::of(model, config, &it.device, &it.name).as_str() == self.id;

        let by_id = catalog.variants.iter().find(has_id);
        by_id
            .or_else(|| catalog.variant(&device.to_string()).ok())
            .or_else(|| {
                catalog
                    .variants_reporting(device)
                    .min_by_key(|it| !is_named_after(it, os))
            })
            .or_else(|| catalog.variants.iter().exactly_one().ok())
    }
}

/// As `ios_18_public` is after `iOS 18.0.1`.
fn is_named_after(variant: &Variant, os: &str) -> bool {
    let letters = |text: &str| {
        text.to_ascii_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let release = letters(os.split('.').next().unwrap_or_default());

    !release.is_empty() && letters(&variant.name).contains(&release)
}

/// A cell as a request would name it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct WantedCell {
    model: String,
    config: String,
    device: String,
}

impl WantedCell {
    /// A name that the catalog lacks is passed on, for planning to explain.
    fn of_measured(catalog: &Catalog, cell: &MeasuredCell) -> Self {
        let key = &cell.key;
        let reported = || key.device.to_string().replace(' ', "_");

        Self {
            model: key.model.clone(),
            config: key.config.clone(),
            device: cell.variant(catalog).map_or_else(reported, Variant::label),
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

/// A request for these cells, with the params and `include-disabled` of `settings`.
pub fn request_for(catalog: &Catalog, measured: &[MeasuredCell], settings: &Request) -> Request {
    let wanted: Vec<_> = measured
        .iter()
        .map(|cell| WantedCell::of_measured(catalog, cell))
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

/// A request for the cell of an alert's worst series. It names no commits.
pub fn request_for_alert(catalog: &Catalog, alert: &Alert) -> Request {
    let AlertSeries { key, cell_id, .. } = alert.worst();
    request_for(
        catalog,
        &[MeasuredCell::new(key, cell_id)],
        &Request::default(),
    )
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
        let can_send = |placeholder| {
            let mut workflows = catalog.workflows.values();
            workflows.any(|workflow| workflow.input_for(placeholder).is_some())
        };
        if !can_send("{against}") {
            return None;
        }
        let base = base.runs.last().filter(|run| !run.commit.is_empty())?;
        let head = head.runs.last().filter(|run| !run.branch.is_empty())?;

        let open: Vec<_> = comparison
            .series
            .iter()
            .filter(|series| series.verdict == Verdict::Inconclusive && !series.cell_id.is_empty())
            .collect();
        let needed = open.iter().map(|series| runs_needed(series)).max()?;

        let cell_of = |series: &&Judged| MeasuredCell::new(&series.key, &series.cell_id);
        let cells: Vec<_> = open.iter().map(cell_of).collect();
        let mut request = Request {
            against: base.commit.clone(),
            ..request_for(catalog, &cells, settings)
        };
        if can_send("{head}") {
            request.head.clone_from(&settings.head);
        }

        let repeats = if is_paired(&Plan::draft(catalog, &request)) {
            let has_room = open.iter().all(|series| has_room(catalog, series));
            (!has_room).then_some(needed.min(MAX_REPEATS))
        } else {
            let cells = open.iter().unique_by(|series| &series.cell_id).count();
            Some(needed.min(MAX_JOBS / JOBS_A_REPEAT / cells).max(1))
        };
        request.repeat = repeats.map(|it| it.to_string()).unwrap_or_default();

        let branch = shell_word(&head.branch);
        Some(Self {
            purpose: purpose(needed, repeats.unwrap_or(needed)),
            command: format!("benchmatrix dispatch --branch {branch} {}", request.flags()),
        })
    }
}

/// The runs that the series had were too few, whatever the estimate says.
fn runs_needed(series: &Judged) -> usize {
    let estimate = series.runs_needed.unwrap_or(DEFAULT_REPEATS);
    estimate.max(series.head_runs.min(series.base_runs) + 1)
}

fn is_paired(plan: &Plan) -> bool {
    !plan.cells.is_empty() && plan.cells.iter().all(|cell| plan.is_paired(cell))
}

/// Whether measuring until sure may take as many rounds as the series needs.
fn has_room(catalog: &Catalog, series: &Judged) -> bool {
    let commands = catalog.commands_for(&series.key.model, &series.key.config);
    runs_needed(series) <= commands.most_rounds()
}

fn purpose(needed: usize, repeats: usize) -> String {
    let purpose =
        "To settle the inconclusive cells, run just those again. That run is judged by itself.";
    if repeats >= needed {
        return purpose.into();
    }
    format!("{purpose} It would take about {needed} repeats, but one run holds only {repeats}.")
}
