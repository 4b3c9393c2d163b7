//! From results back to a request: running cells again.

use crate::catalog::{Catalog, Variant};
use crate::order::unique;
use crate::plan::{MAX_JOBS, Plan, Request};
use crate::store::{Dataset, SeriesKey};
use crate::text::shell_word;
use crate::verdict::{Comparison, Verdict};

/// A request for the cells behind these series. A name that the catalog lacks is passed on, for planning to explain.
pub fn request_for(catalog: &Catalog, keys: &[&SeriesKey], settings: &Request) -> Request {
    let device = |key: &SeriesKey| {
        let only = catalog
            .variants
            .first()
            .filter(|_| catalog.variants.len() == 1);
        let found = catalog
            .variant(&key.device.to_string())
            .ok()
            .or_else(|| catalog.variants_reporting(&key.device).next())
            .or(only);
        found.map_or_else(|| key.device.to_string().replace(' ', "_"), Variant::label)
    };
    let wanted = unique(
        keys.iter()
            .map(|key| [key.model.clone(), key.config.clone(), device(key)]),
    );
    let [models, configs, devices] =
        [0, 1, 2].map(|part| unique(wanted.iter().map(|names| names[part].clone())));
    let wide = Request {
        models,
        configs,
        devices,
        set: settings.set.clone(),
        include_disabled: settings.include_disabled,
        ..Request::default()
    };
    let plan = Plan::draft(
        catalog,
        &Request {
            skip_unsupported: true,
            ..wide.clone()
        },
    );
    let asked_on = |cell: &crate::plan::Cell| {
        cell.moved_from
            .clone()
            .unwrap_or_else(|| cell.device_label())
    };
    let cells: Vec<_> = plan
        .cells
        .iter()
        .filter(|c| wanted.contains(&[c.model.clone(), c.config.clone(), asked_on(c)]))
        .collect();
    if cells.len() == wanted.len() {
        plan.request.exactly(catalog, &cells)
    } else {
        wide
    }
}

/// The command that reruns an A/B run's inconclusive cells with enough repeats, and what to say before it.
pub fn rerun_command(
    catalog: &Catalog,
    comparison: &Comparison,
    [base, head]: [&Dataset; 2],
    settings: &Request,
) -> Option<(String, String)> {
    catalog
        .workflows
        .values()
        .find_map(|workflow| workflow.input_for("{against}"))?;
    let open: Vec<_> = comparison
        .series
        .iter()
        .filter(|s| s.verdict == Verdict::Inconclusive && !s.cell_id.is_empty())
        .collect();
    let (base, head) = (
        base.runs.last().filter(|run| !run.commit.is_empty())?,
        head.runs.last().filter(|run| !run.branch.is_empty())?,
    );
    let needed = open
        .iter()
        .map(|series| series.runs_needed.unwrap_or(5))
        .max()?;
    let mut request = request_for(
        catalog,
        &open.iter().map(|series| &series.key).collect::<Vec<_>>(),
        settings,
    );
    let cells = unique(open.iter().map(|series| &series.cell_id)).len();
    let repeats = needed.min(MAX_JOBS / 2 / cells).max(1);
    (request.against, request.repeat) = (base.commit.clone(), repeats.to_string());
    let short_of = if repeats < needed {
        format!(" It would take about {needed} repeats, but one run holds only {repeats}.")
    } else {
        String::new()
    };
    let purpose = format!(
        "To settle the inconclusive cells, run just those again. That run is judged by itself.{short_of}"
    );
    Some((
        purpose,
        format!(
            "benchmatrix dispatch --branch {} {}",
            shell_word(&head.branch),
            request.flags()
        ),
    ))
}
