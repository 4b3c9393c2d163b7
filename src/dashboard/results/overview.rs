//! The overview: every series that passes the filter, as a grid, a headline and a CSV file.

use itertools::Itertools;

use super::analysis::Analysis;
use super::filter::Filter;
use super::status::SeriesStatus;
use crate::dashboard::grid::{Grid, RowHead, Square, Tone};
use crate::dashboard::remark::Remark;
use crate::record::SeriesKey;
use crate::render::{Table, number};
use crate::store::FailedRun;
use crate::text;

/// `24 series: 1 regressed, 23 steady`. A cell that has only ever failed counts as one.
pub fn headline(analysis: &Analysis, filter: &Filter) -> String {
    let shown = analysis
        .shown(filter)
        .into_iter()
        .map(|it| it.standing.status());
    let failed = analysis
        .shown_unmeasured(filter)
        .into_iter()
        .map(|_| SeriesStatus::Failed);

    let parts = shown.chain(failed).sorted().dedup_with_count();
    text::headline(
        "series",
        parts
            .map(|(count, status)| (status.label(), count))
            .collect(),
    )
}

/// What `history` and `alerts` say beside their tables.
pub fn notes(analysis: &Analysis) -> Vec<Remark> {
    let of_history = &analysis.history.notes;
    let only_of_alerts = analysis
        .alerts
        .notes
        .iter()
        .filter(|it| !of_history.contains(it));

    let all = of_history.iter().cloned();
    let all = all.chain(only_of_alerts.map(|note| format!("Alerts: {note}")));
    all.map(Remark::Info).collect()
}

/// Cells that have only ever failed come first.
pub fn grid(analysis: &Analysis, filter: &Filter) -> Grid {
    let mut grid = Grid::default();

    for FailedRun { key, cause, .. } in analysis.shown_unmeasured(filter) {
        let row = RowHead::new(&key.model, &key.config, "no result yet");
        let place = Some(key.place()).filter(|place| !place.is_empty());
        grid.put(
            row,
            place.as_deref().unwrap_or("any device"),
            failure_square(cause),
        );
    }

    for shown in analysis.shown(filter) {
        let key = &shown.series.key;
        let row = RowHead::new(&key.model, &key.config, &key.metric);
        let square = shown.standing.square(shown.series, shown.trend);
        grid.put(row, &key.place(), square);
    }
    grid
}

fn failure_square(cause: &str) -> Square {
    Square {
        tone: Tone::Bad,
        label: SeriesStatus::Failed.label().into(),
        detail: cause.into(),
        ..Square::default()
    }
}

pub fn csv_table(analysis: &Analysis, filter: &Filter) -> Table {
    let head = ["latest", "unit", "verdict", "detail", "level", "noise"];

    let unmeasured = analysis.shown_unmeasured(filter);
    let failed = unmeasured.into_iter().map(|failure| {
        let fields = ["", "", SeriesStatus::Failed.label(), &failure.cause, "", ""];
        (&failure.key, fields.map(String::from))
    });
    let measured = analysis.shown(filter).into_iter().map(|it| {
        let fields = [
            it.trend.latest.to_string(),
            it.trend.unit.clone(),
            it.standing.status().label().into(),
            it.standing.describe(),
            it.level.value.to_string(),
            number(it.trend.noise),
        ];
        (&it.series.key, fields)
    });
    named_rows(head, failed.chain(measured))
}

/// A table for a spreadsheet, in which each row starts with its series' names.
pub fn named_rows<'a, const N: usize>(
    head: [&'static str; N],
    rows: impl Iterator<Item = (&'a SeriesKey, [String; N])>,
) -> Table {
    let row = |(key, fields): (&SeriesKey, [String; N])| {
        let device = key.device.to_string();
        let names = [
            &*key.model,
            &key.config,
            &device,
            &key.os,
            key.shown_metric(),
        ];
        names.map(String::from).into_iter().chain(fields).collect()
    };

    Table {
        head: ["model", "config", "device", "os", "metric"]
            .into_iter()
            .chain(head)
            .collect(),
        rows: rows.map(row).collect(),
        ..Table::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, during, filter};

    #[test]
    fn the_headline_and_the_csv_count_what_passes_the_filter() {
        let headline = |query| headline(&ANALYSIS, &filter(query));
        assert!(headline("").contains(": 1 regressed, 1 failed, 1 silent, 1 improved, "));
        assert_eq!(headline("model=nope"), "0 series");
        assert_eq!(headline("verdict=regressed"), "1 series: 1 regressed");

        let csv = csv_table(&ANALYSIS, &filter("")).csv();
        assert_eq!(csv.lines().count(), 1 + ANALYSIS.all().count());
        assert!(csv.lines().nth(1).unwrap().contains(",ms,regressed,"));
    }

    #[test]
    fn a_cell_without_a_result_leads_the_grid_and_counts_everywhere() {
        let analysis = during("2026-02-28", "2026-03-01");
        let all = filter("");

        assert!(grid(&analysis, &all).lines()[0].ends_with("✕ failed"));
        assert!(headline(&analysis, &all).contains(": 1 failed, "));
        assert!(
            csv_table(&analysis, &all)
                .csv()
                .contains(",,,failed,The model did not load")
        );
        assert_eq!(grid(&analysis, &filter("model=nope")).row_count(), 0);
    }
}
