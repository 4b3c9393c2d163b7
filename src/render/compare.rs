//! Verdicts, for people and for spreadsheets.

use super::document::Document;
use super::numbers::{before_and_after, interval, number, percent};
use super::table::{SHORT_REPORT, Table};
use crate::text;
use crate::verdict::{Comparison, Judged, Verdict};

/// The verdicts that someone has to look at. They share the first table, which is never folded.
const NEWS: [Verdict; 4] = [
    Verdict::Regressed,
    Verdict::Failed,
    Verdict::Missing,
    Verdict::Improved,
];

/// `40 series: 1 regressed, 39 unchanged`.
pub fn headline(comparison: &Comparison) -> String {
    let counts = comparison.counts.iter();
    let parts = counts.map(|&(verdict, series)| (verdict.label(), series));

    text::headline("series", parts.collect())
}

pub fn comparison(comparison: &Comparison) -> Document {
    Document {
        title: headline(comparison),
        lines: comparison.notes.clone(),
        tables: vec![
            series_with(&NEWS, comparison),
            section("Inconclusive", Verdict::Inconclusive, comparison),
            section("New", Verdict::New, comparison),
            section("Unchanged", Verdict::Unchanged, comparison),
        ],
        ..Document::default()
    }
}

fn section(title: &str, verdict: Verdict, comparison: &Comparison) -> Table {
    let table = series_with(&[verdict], comparison);

    Table {
        title: format!("{title} ({})", table.rows.len()),
        folded: comparison.series.len() > SHORT_REPORT,
        ..table
    }
}

fn series_with(verdicts: &[Verdict], comparison: &Comparison) -> Table {
    let head = [
        "verdict",
        "model",
        "config",
        "device",
        "metric",
        "change",
        "95% interval",
        "values",
        "runs",
        "note",
    ];

    let is_wanted = |series: &&Judged| verdicts.contains(&series.verdict);
    let rows = comparison.series.iter().filter(is_wanted).map(|series| {
        [
            series.verdict.label().into(),
            series.key.model.clone(),
            series.key.config.clone(),
            series.key.place(),
            series.key.shown_metric().into(),
            percent(series.change),
            interval(series.interval),
            values(series),
            runs(series),
            series.advice(),
        ]
    });
    Table::new("", head, rows)
}

/// `10.20 → 11.90 ms`.
pub fn values(series: &Judged) -> String {
    if series.base.is_none() && series.head.is_none() {
        return String::new();
    }
    before_and_after([series.base, series.head], &series.unit)
}

/// How many runs of the head were set against what.
fn runs(series: &Judged) -> String {
    if series.baseline.is_empty() {
        return String::new();
    }
    format!("{} against {}", series.head_runs, series.baseline)
}

pub fn comparison_csv(comparison: &Comparison) -> Table {
    let head = [
        "model",
        "config",
        "device",
        "os",
        "metric",
        "verdict",
        "change",
        "low",
        "high",
        "base",
        "head",
        "unit",
        "base_runs",
        "head_runs",
        "history_runs",
        "note",
    ];
    Table::new("", head, comparison.series.iter().map(csv_row))
}

fn csv_row(series: &Judged) -> [String; 16] {
    [
        series.key.model.clone(),
        series.key.config.clone(),
        series.key.device.to_string(),
        series.key.os.clone(),
        series.key.metric.clone(),
        series.verdict.label().into(),
        number(series.change),
        number(series.interval.map(|[low, _]| low)),
        number(series.interval.map(|[_, high]| high)),
        number(series.base),
        number(series.head),
        series.unit.clone(),
        series.base_runs.to_string(),
        series.head_runs.to_string(),
        series.history_runs.to_string(),
        series.advice(),
    ]
}
