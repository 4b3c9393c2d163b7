//! Change points, silent series and noise, for people and for spreadsheets.

use super::numbers::{amount, number, percent, share};
use super::{Document, Table};
use crate::order::Order;
use crate::text::{self, count, short};
use crate::time::date;
use crate::verdict::{History, Trend};

fn names(trend: &Trend) -> [String; 4] {
    [
        trend.key.model.clone(),
        trend.key.config.clone(),
        trend.key.place(),
        trend.key.metric.clone(),
    ]
}

pub fn history(history: &History) -> Document {
    let mut changes: Vec<_> = history
        .series
        .iter()
        .flat_map(|trend| trend.changes.iter().map(move |change| (trend, change)))
        .collect();
    changes.order_by_key(|(_, change)| std::cmp::Reverse(change.time));
    let changes = changes.iter().map(|(trend, c)| {
        let ([model, config, device, metric], when) =
            (names(trend), c.time.map(date).unwrap_or_default());
        let commits = format!("{}..{}", short(&c.previous_commit), short(&c.commit));
        let values = format!("{} → {}", amount(c.before), amount(c.after));
        [
            c.verdict.label().into(),
            model,
            config,
            device,
            metric,
            percent(c.change),
            values,
            when,
            commits,
            c.coincides.join("; "),
        ]
    });
    let changes = Table::new(
        "Changes, newest first",
        [
            "verdict",
            "model",
            "config",
            "device",
            "metric",
            "change",
            "values",
            "date",
            "commits",
            "just then",
        ],
        changes,
    );
    let silent = history.series.iter().filter_map(|trend| {
        let ([model, config, device, metric], silence) = (names(trend), trend.silent.as_ref()?);
        Some([
            model,
            config,
            device,
            metric,
            silence.since.map(date).unwrap_or_default(),
            short(&silence.commit).into(),
            silence.runs_missed.to_string(),
        ])
    });
    let silent = Table::new(
        "Silent",
        [
            "model",
            "config",
            "device",
            "metric",
            "last result",
            "commit",
            "runs since",
        ],
        silent,
    );
    let devices = history.devices.iter().map(|d| {
        [
            d.device.clone(),
            d.os.clone(),
            d.series.to_string(),
            share(Some(d.noise)),
            share(Some(d.smallest_change)),
        ]
    });
    let mut noisiest: Vec<_> = history.series.iter().collect();
    noisiest.order_by(|a, b| b.noise.unwrap_or(-1.0).total_cmp(&a.noise.unwrap_or(-1.0)));
    let series = noisiest.iter().map(|trend| {
        let [model, config, device, metric] = names(trend);
        [
            model,
            config,
            device,
            metric,
            trend.runs.to_string(),
            amount(trend.latest),
            share(trend.noise),
            share(trend.smallest_change),
        ]
    });
    let by_device = format!(
        "Devices, quietest first, with the smallest change that {} a side could show",
        count(history.runs_a_side, "run")
    );
    Document {
        title: format!(
            "{}: {}, {} silent",
            count(history.series.len(), "series"),
            count(changes.rows.len(), "change"),
            silent.rows.len()
        ),
        lines: history.notes.clone(),
        tables: vec![
            changes,
            silent,
            Table::new(
                by_device,
                ["device", "os", "series", "noise", "smallest change"],
                devices,
            ),
            Table::new(
                "Series, noisiest first",
                [
                    "model",
                    "config",
                    "device",
                    "metric",
                    "runs",
                    "latest",
                    "noise",
                    "smallest change",
                ],
                series,
            )
            .folded(history.series.len() > 12),
        ],
        command: None,
    }
}

pub fn history_csv(history: &History) -> Table {
    let row = |t: &Trend| {
        let changes = text::some_of(
            t.changes
                .iter()
                .map(|c| format!("{} {}", c.commit, percent(c.change))),
            usize::MAX,
        );
        let (key, silent) = (
            t.key.clone(),
            t.silent
                .as_ref()
                .map(|s| s.since.map_or_else(|| s.commit.clone(), date))
                .unwrap_or_default(),
        );
        [
            key.model,
            key.config,
            key.device.to_string(),
            key.os,
            key.metric,
            t.runs.to_string(),
            t.latest.to_string(),
            number(t.noise),
            number(t.smallest_change),
            changes,
            silent,
        ]
    };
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
    Table::new("", head, history.series.iter().map(row))
}
