//! The overview: every series that passes the filter, as a grid, a headline and a CSV file.

use itertools::Itertools;
use serde_json::Value;

use super::analysis::{AnalysedSeries, Analysis};
use super::filter::SeriesFilter;
use super::status::series_id;
use crate::catalog::{Args, Catalog};
use crate::dashboard::grid::{Grid, RowHead, Square, Tone};
use crate::github::request_for;
use crate::plan::Request;
use crate::record::SeriesKey;
use crate::render::Table;
use crate::text;

/// `24 series: 1 regressed, 23 steady`.
pub fn headline(analysis: &Analysis, filter: &SeriesFilter) -> String {
    let shown = analysis.shown(filter);
    let statuses = shown.iter().map(|analysed| analysed.standing.status);
    let parts = statuses
        .dedup_with_count()
        .map(|(count, status)| (status.label(), count));

    text::headline("series", parts.collect())
}

/// Cells that have only ever failed come first.
pub fn grid(analysis: &Analysis, filter: &SeriesFilter) -> Grid {
    let mut grid = Grid::default();

    for failure in &analysis.unmeasured {
        let key = &failure.key;
        if filter.admits(key) {
            let row = RowHead::new(&key.model, &key.config, "no result yet");
            grid.put(row, &key.place(), failure_square(&failure.cause));
        }
    }

    for analysed in analysis.shown(filter) {
        let key = &analysed.series.key;
        let row = RowHead::new(&key.model, &key.config, &key.metric);
        grid.put(row, &key.place(), analysed.square.clone());
    }
    grid
}

fn failure_square(cause: &str) -> Square {
    Square {
        tone: Tone::Bad,
        label: "failed".into(),
        detail: cause.into(),
        ..Square::default()
    }
}

pub fn csv_table(analysis: &Analysis, filter: &SeriesFilter) -> Table {
    let head = [
        "model", "config", "device", "os", "metric", "latest", "unit", "verdict", "detail",
    ];
    let row = |analysed: AnalysedSeries| {
        let key = analysed.series.key.clone();
        [
            key.model,
            key.config,
            key.device.to_string(),
            key.os,
            key.metric,
            analysed.trend.latest.to_string(),
            analysed.trend.unit.clone(),
            analysed.standing.status.label().into(),
            analysed.standing.reason.clone(),
        ]
    };

    let shown = analysis.shown(filter);
    Table::new("overview", head, shown.into_iter().map(row))
}

/// The shown series whose ids are ticked, or all of them if none is.
pub fn to_run_again(analysis: &Analysis, filter: &SeriesFilter, ids: &[String]) -> Vec<SeriesKey> {
    let shown = analysis.shown(filter);
    let keys = shown.iter().map(|analysed| &analysed.series.key);

    keys.filter(|key| ids.is_empty() || ids.contains(&series_id(key)))
        .cloned()
        .collect()
}

/// The request that measures these series.
pub fn request_to_measure(catalog: &Catalog, keys: &[SeriesKey]) -> Request {
    request_for(catalog, &keys.iter().collect_vec(), &Request::default())
}

/// A request as a widget's attributes, which is the `detail` of `bench-request`.
pub fn attributes(request: &Request) -> Args {
    let pairs = request.pairs().into_iter();
    pairs
        .map(|(key, value)| (key.into(), Value::from(value)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, CATALOG, analyse, filter};

    #[test]
    fn the_headline_and_the_csv_count_what_passes_the_filter() {
        let headline = |query| headline(&ANALYSIS, &filter(query));
        assert!(headline("").contains(": 1 regressed, 1 failed, 1 silent, 1 improved, "));
        assert_eq!(headline("model=nope"), "0 series");

        let csv = csv_table(&ANALYSIS, &filter("")).csv();
        assert_eq!(csv.lines().count(), 1 + ANALYSIS.all().count());
        assert!(csv.lines().nth(1).unwrap().contains(",ms,regressed,"));
    }

    #[test]
    fn a_cell_without_a_result_leads_the_grid() {
        let last_two_nights = analyse("from=2026-02-28");

        let lines = grid(&last_two_nights, &filter("")).lines();
        assert!(lines[0].ends_with("✕ failed"));
        assert_eq!(grid(&last_two_nights, &filter("model=nope")).row_count(), 0);
    }

    #[test]
    fn the_ticked_series_become_a_request() {
        let all = to_run_again(&ANALYSIS, &filter(""), &[]);
        assert_eq!(all.len(), ANALYSIS.all().count());

        let ticked = to_run_again(&ANALYSIS, &filter(""), &[series_id(&all[0])]);
        let attributes = attributes(&request_to_measure(&CATALOG, &ticked));
        assert_eq!(
            text::settings(&attributes),
            "models=mv3 devices=apple_iphone_15+public configs=xnnpack_q8"
        );
    }
}
