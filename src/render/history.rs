//! Change points, silent series and noise, for people and for spreadsheets.

use itertools::Itertools;

use super::document::Document;
use super::numbers::{before_and_after, number, percent, quantity, share};
use super::table::{SHORT_REPORT, Table};
use crate::text::{count, short, some_of};
use crate::time::date;
use crate::verdict::{ChangeGroup, DeviceNoise, History, SeriesChange, Trend};

const CHANGES_HEAD: [&str; 11] = [
    "verdict",
    "model",
    "config",
    "device",
    "metric",
    "change",
    "values",
    "date",
    "commits",
    "other series",
    "just then",
];

pub fn history(history: &History) -> Document {
    let causes = causes(history);
    let mut all_changes = all_changes(history);
    let mut changes = count(all_changes.rows.len(), "change");
    if all_changes.rows.len() > causes.rows.len() {
        changes += &format!(" with {}", count(causes.rows.len(), "cause"));
    } else {
        all_changes.rows.clear();
    }

    let silent = silent_series(history);
    let title = format!(
        "{}: {changes}, {} silent",
        count(history.series.len(), "series"),
        silent.rows.len()
    );

    let mut by_series = noise_by_series(history);
    by_series.folded = history.series.len() > SHORT_REPORT;

    Document {
        title,
        lines: history
            .notes
            .iter()
            .cloned()
            .chain(series_notes(history))
            .collect(),
        tables: vec![
            causes,
            all_changes,
            silent,
            noise_by_device(&history.devices, history.runs_a_side),
            by_series,
        ],
        ..Document::default()
    }
}

/// Each note once, after the series that it is about.
fn series_notes(history: &History) -> impl Iterator<Item = String> {
    let noted = history.series.iter().filter(|trend| !trend.note.is_empty());
    let by_note = noted.into_group_map_by(|trend| &trend.note);

    by_note
        .into_iter()
        .sorted_unstable_by_key(|(note, _)| *note)
        .map(|(note, trends)| {
            let name = |trend: &&Trend| format!("{} {}", trend.key.model, trend.key.metric);
            let names = trends
                .iter()
                .map(|trend| name(trend).trim().to_owned())
                .unique();
            format!("{}: {note}", some_of(names, 4))
        })
}

pub fn noise_by_device(devices: &[DeviceNoise], runs_a_side: usize) -> Table {
    let title = format!(
        "Devices, quietest first, with the smallest change that {} a side could show",
        count(runs_a_side, "run")
    );

    let head = ["device", "os", "series", "noise", "smallest change"];
    let rows = devices.iter().map(|device| {
        [
            device.device.clone(),
            device.os.clone(),
            device.series.to_string(),
            share(Some(device.noise)),
            share(Some(device.smallest_change)),
        ]
    });
    Table::new(title, head, rows)
}

/// A row for each cause, which shows its worst series.
fn causes(history: &History) -> Table {
    let rows = history.causes.iter().map(|cause| {
        let verdicts = cause.series[1..].iter().map(|it| it.change.verdict.label());
        let others = verdicts.dedup_with_count();
        let others = others.map(|(series, verdict)| format!("{series} {verdict}"));
        change_row(cause, &cause.series[0], { others }.join(", "))
    });
    Table::new("Changes, newest first", CHANGES_HEAD, rows)
}

fn all_changes(history: &History) -> Table {
    let rows = history.causes.iter().flat_map(|cause| {
        let all = cause.series.iter();
        all.map(|series| change_row(cause, series, String::new()))
    });
    Table::new("Every series of each cause", CHANGES_HEAD, rows).folded()
}

fn change_row(cause: &ChangeGroup, series: &SeriesChange, others: String) -> [String; 11] {
    let SeriesChange { key, unit, change } = series;
    [
        change.verdict.label().into(),
        key.model.clone(),
        key.config.clone(),
        key.place(),
        key.metric.clone(),
        percent(change.change),
        before_and_after([Some(change.before), Some(change.after)], unit),
        cause.time.map(date).unwrap_or_default(),
        format!(
            "{}..{}",
            short(&cause.previous_commit),
            short(&cause.commit)
        ),
        others,
        change.coincides.join("; "),
    ]
}

fn silent_series(history: &History) -> Table {
    let head = [
        "model",
        "config",
        "device",
        "metric",
        "last result",
        "commit",
        "runs since",
    ];

    let rows = history.series.iter().filter_map(|trend| {
        let silence = trend.silent.as_ref()?;
        Some([
            trend.key.model.clone(),
            trend.key.config.clone(),
            trend.key.place(),
            trend.key.metric.clone(),
            silence.since.map(date).unwrap_or_default(),
            short(&silence.commit),
            silence.runs_missed.to_string(),
        ])
    });
    Table::new("Silent", head, rows)
}

fn noise_by_series(history: &History) -> Table {
    let head = [
        "model",
        "config",
        "device",
        "metric",
        "runs",
        "latest",
        "noise",
        "smallest change",
    ];

    // A series with too few runs to have a noise goes last.
    let noise = |trend: &Trend| trend.noise.unwrap_or(f64::NEG_INFINITY);
    let noisiest_first = history
        .series
        .iter()
        .sorted_by(|a, b| noise(b).total_cmp(&noise(a)));

    let rows = noisiest_first.map(|trend| {
        [
            trend.key.model.clone(),
            trend.key.config.clone(),
            trend.key.place(),
            trend.key.metric.clone(),
            trend.runs.to_string(),
            quantity(trend.latest, &trend.unit),
            share(trend.noise),
            share(trend.smallest_change),
        ]
    });
    Table::new("Series, noisiest first", head, rows)
}

pub fn history_csv(history: &History) -> Table {
    let head = [
        "model",
        "config",
        "device",
        "os",
        "metric",
        "runs",
        "latest",
        "noise",
        "smallest_change",
        "changes",
        "silent_since",
    ];
    Table::new("", head, history.series.iter().map(csv_row))
}

fn csv_row(trend: &Trend) -> [String; 11] {
    let changes = trend
        .changes
        .iter()
        .map(|change| format!("{} {}", change.commit, percent(change.change)))
        .join(", ");
    let silent_since = match &trend.silent {
        Some(silence) => silence.since.map_or_else(|| silence.commit.clone(), date),
        None => String::new(),
    };

    [
        trend.key.model.clone(),
        trend.key.config.clone(),
        trend.key.device.to_string(),
        trend.key.os.clone(),
        trend.key.metric.clone(),
        trend.runs.to_string(),
        trend.latest.to_string(),
        number(trend.noise),
        number(trend.smallest_change),
        changes,
        silent_since,
    ]
}
