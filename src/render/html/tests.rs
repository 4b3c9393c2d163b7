use std::io::Cursor;

use itertools::Itertools;
use regex_lite::Regex;
use serde_json::{Value, json};

use super::{Chart, alert_charts, bisection_charts, verdict_charts};
use crate::catalog::Catalog;
use crate::record::Commit;
use crate::record::{Bisection, Outcome, Probe, SeriesKey};
use crate::render::{self, Document, Folds, NextCommand, Table};
use crate::store::{DAY, Dataset, DatasetBuilder, Provenance};
use crate::verdict::{self, Compared, Comparison, Judged, MetricRules, Verdict};

/// One night for each value.
fn dataset(values: &[f64]) -> Dataset {
    let record = |(night, value): (usize, &f64)| {
        json!({
            "timestamp": (night as i64 + 1) * DAY,
            "head_sha": format!("{night:07}"),
            "model": { "name": "m" },
            "metric": { "name": "latency(ms)", "benchmark_values": [value] },
        })
    };
    let records: Value = values.iter().enumerate().map(record).collect();

    let mut builder = DatasetBuilder::default();
    let file = Cursor::new(records.to_string());
    builder.read(file, &Provenance::default()).unwrap();
    builder.finish()
}

/// A series with a tolerance of 10% for each change and interval.
fn comparison(changes: &[(Option<f64>, Option<[f64; 2]>)]) -> Comparison {
    let catalog = Catalog::default();
    let compared = Compared {
        base: Some(dataset(&[10.0])),
        head: dataset(&[12.0]),
        history: Dataset::default(),
    };
    let real = verdict::compare(&compared.prepare(&catalog, None), MetricRules::of(&catalog));

    let series = changes.iter().map(|&(change, interval)| Judged {
        verdict: change.map_or(Verdict::New, |_| Verdict::Regressed),
        change,
        interval,
        ..real.series[0].clone()
    });
    Comparison {
        series: series.collect(),
        ..real
    }
}

/// The attribute, in percent, of each shape of a class.
fn places(chart: &Chart, class: &str, attribute: &str) -> Vec<f64> {
    let pattern = format!(r#"class="{class}"[^>]* {attribute}="([^%"]+)%""#);
    let drawing = chart.drawing.to_string();

    let regex = Regex::new(&pattern).unwrap();
    let found = regex.captures_iter(&drawing);
    found.map(|it| it[1].parse().unwrap()).collect()
}

/// What is left without the drawings and the tags.
fn words(chart: &Chart) -> String {
    let markup = Regex::new("<svg.*?</svg>|<[^>]*>").unwrap();
    let drawing = chart.drawing.to_string();

    let text = markup.replace_all(&drawing, " ");
    text.split_whitespace().join(" ")
}

#[test]
fn intervals_and_tolerances_share_one_axis() {
    let changes = [(Some(0.3), Some([0.2, 0.4])), (Some(-0.1), None)];
    let chart = &verdict_charts(&comparison(&changes))[0];

    // The axis has ±44% between 3 and 97.
    assert_eq!(places(chart, "band", "x"), [39.3, 39.3]);
    assert_eq!(places(chart, "interval", "x1"), [71.4, 39.3]);
    assert_eq!(places(chart, "interval", "x2"), [92.7, 39.3]);
    assert_eq!(places(chart, "change", "cx"), [82.0, 39.3]);
    assert!(words(chart).contains("regressed +30.0% (+20.0% to +40.0%)"));
}

#[test]
fn a_change_off_the_axis_is_an_arrow_and_no_dot() {
    let chart = &verdict_charts(&comparison(&[(Some(4.0), Some([3.0, 5.0]))]))[0];

    assert_eq!(places(chart, "arrow", "x"), [97.0]);
    assert!(places(chart, "change", "cx").is_empty());
}

#[test]
fn a_row_has_only_its_own_name_and_a_failure_has_a_row() {
    let mut comparison = comparison(&[(Some(0.2), None), (None, None)]);
    comparison.series[1].key.model = "other".into();
    comparison.series[1].verdict = Verdict::Failed;
    let chart = &verdict_charts(&comparison)[0];

    assert_eq!(words(chart), "latency(ms) m regressed +20.0% other failed");
    assert_eq!(places(chart, "change", "cx").len(), 1);
}

#[test]
fn a_long_comparison_says_how_many_it_does_not_draw() {
    let chart = &verdict_charts(&comparison(&[(Some(0.2), None); 65]))[0];

    assert_eq!(places(chart, "change", "cx").len(), 60);
    assert!(words(chart).ends_with("and 5 more series, in the tables"));
}

#[test]
fn without_a_base_the_values_are_bars_from_zero() {
    let mut comparison = comparison(&[(None, None); 2]);
    comparison.series[1].head = Some(6.0);
    let chart = &verdict_charts(&comparison)[0];

    assert_eq!(places(chart, "bar", "x"), [3.0, 3.0]);
    assert_eq!(places(chart, "bar", "width"), [94.0, 47.0]);
}

#[test]
fn an_alerts_step_lies_between_its_last_good_night_and_its_first_bad_one() {
    let level = |night: usize| if night < 70 { 10.0 } else { 13.0 };
    let values = (0..80).map(|night| level(night) + 0.02 * (night % 5) as f64);
    let catalog = Catalog::default();
    let nights = dataset(&values.collect_vec());
    let alerts = verdict::alerts(nights, MetricRules::of(&catalog), None);
    let chart = &alert_charts(&alerts)[0];

    // The earliest nights are left out.
    let across = places(chart, "night", "cx");
    let step = places(chart, "step", "x1")[0];
    assert_eq!(across.len(), 55);
    assert!(across[44] < step && step < across[45]);

    let down = places(chart, "night", "cy");
    assert!((down[44] - places(chart, "old", "y1")[0]).abs() < 2.0);
    assert!((down[45] - places(chart, "new", "y1")[0]).abs() < 2.0);
    assert!(chart.title.ends_with("confirmed, 0000069..0000070"));
}

#[test]
fn a_bisection_shows_its_runs_its_failures_and_what_it_skipped() {
    let commit = |number: usize| Commit {
        hash: format!("c{number}"),
        subject: "Edit".into(),
    };
    let probe = |number: usize, value: Option<f64>, sitting: u32| Probe {
        commit: commit(number).hash,
        value,
        sitting,
        ..Probe::default()
    };
    let bisection = Bisection {
        outcome: Outcome::Found,
        commits: vec!["c5".into()],
        good: "c0".into(),
        series: SeriesKey::default(),
        unit: "ms".into(),
        runs: vec![
            probe(0, Some(15.0), 0),
            probe(0, Some(10.0), 1),
            probe(4, None, 1),
            probe(5, Some(20.0), 1),
        ],
        ..Bisection::default()
    };
    let chart = &bisection_charts(&bisection, &(0..6).map(commit).collect_vec())[0];

    assert_eq!(
        words(chart),
        "ms c0 Edit good 10.00 ms 3 commits not measured c4 Edit failed c5 Edit culprit 20.00 ms"
    );
    assert_eq!(places(chart, "median", "x1"), [3.0, 97.0]);
    assert_eq!(places(chart, "run earlier", "cx"), [50.0]);
}

#[test]
fn users_text_stays_text_everywhere() {
    let text = "\"><i>&\n::error::##[x]";
    let mut comparison = comparison(&[(Some(0.2), None)]);
    comparison.series[0].key.model = text.into();
    comparison.notes.push(text.into());

    let links = [["javascript:x".into()], [r#"https://a.test/"><i>"#.into()]];
    let mut document = Document {
        title: text.into(),
        command: Some(NextCommand {
            purpose: text.into(),
            line: text.into(),
        }),
        ..render::comparison(&comparison)
    };
    let table = Table::new(text, ["link"], links).ending_in_links();
    document.tables.push(table);
    let html = document.html(&verdict_charts(&comparison), Folds::Open);

    for harm in ["<i>", "\n::", "##[", "href=\"javascript"] {
        assert!(!html.contains(harm), "{harm}");
    }
    assert!(html.contains("<pre>&quot;&gt;&lt;i&gt;&amp;&#10;::error::&#35;&#35;[x]</pre>"));
}
