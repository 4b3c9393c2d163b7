//! Verdicts for people and for spreadsheets.

use super::numbers::{amount, interval, number, percent};
use super::{Document, Table};
use crate::text;
use crate::verdict::{Comparison, Judged, Verdict};

/// `40 series: 1 regressed, 39 unchanged`.
pub fn headline(comparison: &Comparison) -> String {
    text::headline(
        "series",
        comparison
            .counts
            .iter()
            .map(|&(verdict, n)| (verdict.label(), n))
            .collect(),
    )
}

pub fn comparison(comparison: &Comparison) -> Document {
    let row = |s: &Judged| {
        let values = match (s.base, s.head) {
            (None, None) => String::new(),
            (base, head) => format!(
                "{} → {} {}",
                base.map_or("none".into(), amount),
                head.map_or("none".into(), amount),
                s.unit
            )
            .trim_end()
            .into(),
        };
        let runs = if s.baseline.is_empty() {
            String::new()
        } else {
            format!("{} against {}", s.head_runs, s.baseline)
        };
        let key = s.key.clone();
        [
            s.verdict.label().into(),
            key.model,
            key.config,
            s.key.place(),
            key.metric,
            percent(s.change),
            interval(s.interval),
            values,
            runs,
            s.advice(),
        ]
    };
    let table = |title: &str, verdicts: &[Verdict]| {
        let own: Vec<_> = comparison
            .series
            .iter()
            .filter(|series| verdicts.contains(&series.verdict))
            .map(row)
            .collect();
        let title = if title.is_empty() {
            String::new()
        } else {
            format!("{title} ({})", own.len())
        };
        Table::new(
            title,
            [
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
            ],
            own,
        )
    };
    /// A report this short is read whole.
    const SHORT: usize = 12;
    let fold = comparison.series.len() > SHORT;
    Document {
        title: headline(comparison),
        lines: comparison.notes.clone(),
        tables: vec![
            table(
                "",
                &[
                    Verdict::Regressed,
                    Verdict::Failed,
                    Verdict::Missing,
                    Verdict::Improved,
                ],
            ),
            table("Inconclusive", &[Verdict::Inconclusive]).folded(fold),
            table("New", &[Verdict::New]).folded(fold),
            table("Unchanged", &[Verdict::Unchanged]).folded(fold),
        ],
        command: None,
    }
}

pub fn comparison_csv(comparison: &Comparison) -> Table {
    let row = |s: &Judged| {
        let (key, [low, high]) = (
            s.key.clone(),
            [0, 1].map(|end| number(s.interval.map(|ends| ends[end]))),
        );
        let [base_runs, head_runs, history_runs] =
            [s.base_runs, s.head_runs, s.history_runs].map(|n| n.to_string());
        let [change, base, head] = [s.change, s.base, s.head].map(number);
        let (verdict, unit) = (s.verdict.label().into(), s.unit.clone());
        [
            key.model,
            key.config,
            key.device.to_string(),
            key.os,
            key.metric,
            verdict,
            change,
            low,
            high,
            base,
            head,
            unit,
            base_runs,
            head_runs,
            history_runs,
            s.advice(),
        ]
    };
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
    Table::new("", head, comparison.series.iter().map(row))
}
