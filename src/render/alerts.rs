//! Alerts, for people and for spreadsheets.

use itertools::Itertools;

use super::document::{Document, NextCommand};
use super::numbers::{before_and_after, number, percent, quantity};
use super::table::Table;
use crate::record::SeriesKey;
use crate::text::{count, headline, short};
use crate::time::date;
use crate::verdict::{Alert, AlertSeries, AlertState, Alerts, Lapse};

/// An alert shows this many of its series, unless all are asked for.
const SERIES_SHOWN: usize = 3;
/// The latest changes of a machine are shown beside the open alerts.
const MACHINE_CHANGES_SHOWN: usize = 3;

/// `command` says what to do about the first open alert.
pub fn alerts(alerts: &Alerts, command: Option<NextCommand>) -> Document {
    let open = alerts.open().collect_vec();
    let closed = alerts.alerts[open.len()..].iter();
    let states = alerts.alerts.iter().map(|alert| alert.state).sorted();
    let counts = states
        .dedup_with_count()
        .map(|(n, state)| (state.label(), n));

    let machines = closed.clone().filter(|alert| is_a_machines_level(alert));
    let machines = machines.take(MACHINE_CHANGES_SHOWN).collect_vec();
    let is_listed = |alert: &&Alert| machines.iter().any(|it| std::ptr::eq(*it, *alert));
    let closed = closed.filter(|alert| !is_listed(alert));
    let more_series = open.iter().any(|alert| alert.series.len() > SERIES_SHOWN);
    let all_series = if more_series { &open[..] } else { &[] };

    let title = match headline("alert", counts.collect()) {
        _ if alerts.alerts.is_empty() => "No alerts".into(),
        all if open.is_empty() => format!("None open of {all}"),
        all => all,
    };
    let title = match alerts.lapses.len() {
        0 => title,
        cells => format!("{title}; {} newly failed or silent", count(cells, "cell")),
    };
    Document {
        title,
        lines: alerts.notes.clone(),
        tables: vec![
            lapses(&alerts.lapses),
            overview("Open", &open),
            series_of("Their worst series", &open, SERIES_SHOWN),
            overview("Not the code", &machines),
            series_of("All their series", all_series, usize::MAX).folded(),
            overview("Closed, newest first", &closed.collect_vec()).folded(),
        ],
        command,
    }
}

/// Whether some series is still nearer to where the machine moved it than to where it was.
fn is_a_machines_level(alert: &Alert) -> bool {
    let stays = |it: &AlertSeries| (it.current - it.after).abs() < (it.current - it.before).abs();
    alert.state == AlertState::MachineChanged && alert.series.iter().any(stays)
}

fn lapses(lapses: &[Lapse]) -> Table {
    let rows = lapses.iter().map(|lapse| {
        [
            lapse.state.label().into(),
            lapse.model.clone(),
            lapse.config.clone(),
            lapse.device.clone(),
            lapse.why.clone(),
        ]
    });
    Table::new(
        "New in the latest night",
        ["state", "model", "config", "device", "why"],
        rows,
    )
}

fn overview(title: &str, alerts: &[&Alert]) -> Table {
    let head = [
        "id", "state", "date", "commits", "series", "worst", "culprit", "why",
    ];

    let rows = alerts.iter().map(|alert| {
        let worst = alert.worst();
        [
            alert.id.clone(),
            alert.state.label().into(),
            alert.time.map(date).unwrap_or_default(),
            alert.range.clone(),
            match alert.series.len() {
                _ if alert.state.is_open() => alert.series.len().to_string(),
                1 => name(worst),
                all => format!("{} and {} more", name(worst), all - 1),
            },
            percent(worst.change),
            culprit(alert),
            alert.why.clone(),
        ]
    });
    Table::new(title, head, rows)
}

pub(super) fn name(series: &AlertSeries) -> String {
    format!("{} {}", series.key.model, series.key.metric)
        .trim()
        .into()
}

fn culprit(alert: &Alert) -> String {
    let found = alert.culprits().map(|(series, it)| {
        let share = if it.is_partial { "partly " } else { "" };
        let commit = format!("{share}{} {}", short(&it.commit), it.subject);
        with_series(alert, &series.key, commit)
    });

    let unsettled = alert.bisection.iter().filter(|it| it.culprit().is_none());
    let unsettled = unsettled.filter_map(|it| {
        let finding = match it.commits.len() {
            0 if it.is_final => "not reproduced".into(),
            0 => return None,
            commits => format!("one of {}", count(commits, "commit")),
        };
        Some(with_series(alert, &it.series, finding))
    });
    found.chain(unsettled).join("; ")
}

/// A bisection speaks only for the series that it followed.
fn with_series(alert: &Alert, key: &SeriesKey, finding: String) -> String {
    match name_among(alert, key) {
        Some(name) => format!("for {name}: {finding}"),
        None => finding,
    }
}

/// What tells one series from the alert's others. None where it has no others.
pub fn name_among(alert: &Alert, key: &SeriesKey) -> Option<String> {
    let names = |key: &SeriesKey| {
        [
            key.model.clone(),
            key.config.clone(),
            key.place(),
            key.metric.clone(),
        ]
    };
    let differs = |(part, name): &(usize, String)| {
        !name.is_empty() && alert.series.iter().any(|it| names(&it.key)[*part] != *name)
    };

    let telling = names(key).into_iter().enumerate().filter(differs);
    let name = telling.map(|(_, name)| name).join(", ");
    (alert.series.len() > 1).then_some(name)
}

pub(super) fn series_of(title: &str, alerts: &[&Alert], most: usize) -> Table {
    let head = [
        "id", "model", "config", "device", "metric", "change", "values", "now", "note",
    ];

    let row = |alert: &Alert, series: &AlertSeries| {
        let key = &series.key;
        let now = quantity(series.current, &series.unit);
        [
            alert.id.clone(),
            key.model.clone(),
            key.config.clone(),
            key.place(),
            key.metric.clone(),
            percent(series.change),
            before_and_after(series.levels(), &series.unit),
            match series.state {
                _ if series.is_silent => "silent".into(),
                state if state.is_open() => now,
                state => format!("{now} ({})", state.label()),
            },
            series.note.clone(),
        ]
    };
    let rows = alerts.iter().flat_map(|alert| {
        let shown = alert.series.iter().take(most);
        shown.map(|series| row(alert, series))
    });
    Table::new(title, head, rows)
}

/// A row for each series of each alert.
pub fn alerts_csv(alerts: &Alerts) -> Table {
    let head = [
        "id", "state", "good", "bad", "date", "culprit", "model", "config", "device", "os",
        "metric", "before", "after", "current", "unit", "change", "why",
    ];

    let row = |alert: &Alert, series: &AlertSeries| {
        let key = &series.key;
        [
            alert.id.clone(),
            alert.state.label().replace(' ', "_"),
            alert.good.clone(),
            alert.bad.clone(),
            alert.time.map(date).unwrap_or_default(),
            series.culprits.iter().map(|it| &it.commit).join(" "),
            key.model.clone(),
            key.config.clone(),
            key.device.to_string(),
            key.os.clone(),
            key.metric.clone(),
            series.before.to_string(),
            series.after.to_string(),
            series.current.to_string(),
            series.unit.clone(),
            number(series.change),
            alert.why.clone(),
        ]
    };
    let all = alerts.alerts.iter();
    let rows = all.flat_map(|alert| alert.series.iter().map(|series| row(alert, series)));
    Table::new("", head, rows)
}
