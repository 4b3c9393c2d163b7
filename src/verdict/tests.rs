use proptest::prelude::*;
use serde_json::{Value, json};

use super::estimate::{band, smallest_step, two_samples, without_worst};
use super::*;
use crate::Catalog;
use crate::store::*;
use crate::testing::{SMALL, seeded};
use crate::text::stable_hash;

const STEADY: [f64; 5] = [10.0, 10.1, 9.9, 10.05, 9.95];

#[test]
fn statistics_agree_with_scipy() {
    let scipy: Value =
        serde_json::from_str(include_str!("../../tests/fixtures/scipy.json")).unwrap();
    let list = |name: &str| serde_json::from_value::<Vec<f64>>(scipy[name].clone()).unwrap();
    let (base, head, series) = (list("base"), list("head"), list("series"));
    let (student, band) = (
        two_samples(&base, &head, &[], 0.0).unwrap(),
        band(&series, 20.0, 0.0),
    );
    for (name, own) in [
        (
            "student",
            vec![student.p, student.interval[0], student.interval[1]],
        ),
        ("yuen", vec![without_worst(&base, &head, 0.0).unwrap().p]),
        ("band", vec![band.p, band.interval[0]]),
        ("ranks", stats::ranks(&series)),
        (
            "quantiles",
            [0.1, 0.5, 0.75]
                .map(|share| stats::quantile(&stats::sorted(&series), share))
                .into(),
        ),
        ("autocorrelation", vec![stats::autocorrelation(&series)]),
        ("adjusted", stats::adjusted(&list("p_values"))),
        (
            "t_quantiles",
            [1.0, 2.0, 8.5, 200.0]
                .map(|freedom| stats::t_quantile(0.975, freedom))
                .into(),
        ),
        ("smallest_step", vec![smallest_step(0.1, 5, 0.0)]),
    ] {
        let agree = own.len() == list(name).len()
            && own
                .iter()
                .zip(list(name))
                .all(|(own, theirs)| (own - theirs).abs() < 1e-8);
        assert!(agree, "{name}: {own:?} against {}", scipy[name]);
    }
}

fn records(first: usize, values: &[f64]) -> Vec<Value> {
    let record = |(run, value): (usize, &f64)| {
        json!({ "timestamp": 86_400 * run, "workflow_id": run, "head_sha": format!("{run:07}"), "model": { "name": "m", "backend": "c" },
            "metric": { "name": "time", "benchmark_values": [value] }, "runners": [{ "name": "phone", "type": "Android 14" }] })
    };
    (first..).zip(values).map(record).collect()
}

fn with(mut records: Vec<Value>, path: &[&str], value: Value) -> Vec<Value> {
    records
        .iter_mut()
        .for_each(|record| *path.iter().fold(record, |part, key| &mut part[key]) = value.clone());
    records
}

fn dataset(records: &[Value]) -> Dataset {
    let mut reader = DatasetBuilder::default();
    if !records.is_empty() {
        reader
            .read(
                json!(records).to_string().as_bytes(),
                &Provenance::default(),
            )
            .unwrap();
    }
    reader.finish()
}

fn judge(rules: &str, [history, base, head]: [&[Value]; 3]) -> Vec<Judged> {
    let catalog = Catalog::parse(&format!("{SMALL}{rules}")).unwrap();
    let base = (!base.is_empty()).then(|| dataset(base));
    compare(
        base.as_ref(),
        &dataset(head),
        &dataset(history),
        MetricRules {
            catalog: &catalog,
            tolerance: None,
        },
    )
    .series
}

fn ab(base: &[f64], head: &[f64]) -> Judged {
    judge("", [&[], &records(1, base), &records(101, head)]).remove(0)
}

fn trend(rules: &str, records: &[Value]) -> Trend {
    let catalog = Catalog::parse(&format!("{SMALL}{rules}")).unwrap();
    history(
        &dataset(records),
        MetricRules {
            catalog: &catalog,
            tolerance: None,
        },
        5,
    )
    .series
    .remove(0)
}

/// Skewed noise of about 3% around each level.
fn noisy(seed: usize, levels: &[(usize, f64)]) -> Vec<f64> {
    let chance = |n: usize| {
        (stable_hash(&[&seed.to_string(), &n.to_string()]) >> 11) as f64 / (1u64 << 53) as f64
    };
    levels
        .iter()
        .flat_map(|&(runs, level)| vec![level; runs])
        .enumerate()
        .map(|(n, level)| level * (1.0 + 0.1 * chance(n).powi(2)))
        .collect()
}

#[test]
fn verdicts_follow_the_evidence() {
    let times = |factor: f64| STEADY.map(|value| value * factor);
    assert_eq!(
        [1.2, 0.8, 1.001].map(|factor| ab(&STEADY, &times(factor)).verdict),
        [Verdict::Regressed, Verdict::Improved, Verdict::Unchanged]
    );
    assert!((ab(&STEADY, &times(1.2)).change.unwrap() - 0.2).abs() < 1e-9);
    let open = ab(&[8.0, 12.0, 10.0], &[9.0, 13.0, 11.5]);
    assert!(
        open.verdict == Verdict::Inconclusive && open.more_runs > Some(20),
        "{open:?}"
    );
    assert_eq!(
        ab(&[10.0, 10.1, 9.9, 10.0, 25.0], &times(1.3)).verdict,
        Verdict::Regressed,
        "one hot phone hides nothing"
    );
}

#[test]
fn constants_zeros_negatives_and_single_runs_make_sense() {
    let cases: [(&[f64], &[f64], _, _); 6] = [
        (&[5.0; 3], &[5.0; 3], Verdict::Unchanged, Some(0.0)),
        (&[5.0; 3], &[10.0; 3], Verdict::Regressed, Some(1.0)),
        (&[0.0; 3], &[0.0; 3], Verdict::Unchanged, Some(0.0)),
        (&[0.0; 3], &[2.0; 3], Verdict::Regressed, None),
        (&[-4.0; 3], &[-8.0; 3], Verdict::Improved, Some(1.0)),
        (&[5.0], &[10.0], Verdict::Inconclusive, Some(1.0)),
    ];
    for (base, head, verdict, change) in cases {
        let judged = ab(base, head);
        assert_eq!(
            (
                judged.verdict,
                judged.change.map(|change| (change * 1e6).round() / 1e6)
            ),
            (verdict, change),
            "{base:?} {head:?}"
        );
    }
    assert!(
        ab(&[5.0], &[10.0])
            .note
            .contains("no way to know the noise")
    );
}

#[test]
fn samples_of_one_run_are_one_piece_of_evidence() {
    let side = |run, level: f64| {
        with(
            records(run, &[0.0]),
            &["metric", "benchmark_values"],
            json!(STEADY.map(|value| value * level)),
        )
    };
    assert_eq!(
        judge("", [&[], &side(1, 1.0), &side(2, 1.5)])[0].verdict,
        Verdict::Inconclusive
    );
}

#[test]
fn direction_and_tolerance_come_from_the_metric_and_the_catalog() {
    let faster = |name: &str, rules| {
        let named =
            |first, values: &[f64]| with(records(first, values), &["metric", "name"], name.into());
        judge(
            rules,
            [
                &[],
                &named(1, &STEADY),
                &named(9, &STEADY.map(|value| value * 1.1)),
            ],
        )[0]
        .verdict
    };
    assert_eq!(
        [
            faster("token_per_sec", ""),
            faster("throughput(tokens/sec)", ""),
            faster("score", "metrics.score.better = 'higher'")
        ],
        [Verdict::Improved; 3]
    );
    assert_eq!(
        [
            faster("score", ""),
            faster("score", "metrics.'*'.tolerance = '50%'")
        ],
        [Verdict::Regressed, Verdict::Unchanged]
    );
}

#[test]
fn one_run_is_judged_by_the_history_since_its_last_change() {
    let history = records(1, &noisy(1, &[(30, 20.0), (30, 10.0)]));
    let tonight = |value| {
        judge(
            "",
            [&history, &records(70, &[10.2]), &records(71, &[value])],
        )
        .remove(0)
    };
    assert_eq!(
        (
            tonight(14.0).verdict,
            tonight(14.0).history_runs,
            tonight(10.2).verdict
        ),
        (Verdict::Regressed, 30, Verdict::Unchanged)
    );
    let stored = [history.clone(), records(71, &[14.0])].concat();
    assert_eq!(
        judge("", [&stored, &[], &records(71, &[14.0])])[0].history_runs,
        30,
        "the head is no part of its own baseline"
    );
    assert_ne!(
        judge("", [&history, &records(70, &[15.0]), &records(71, &[15.1])])[0].verdict,
        Verdict::Regressed,
        "the base had moved already"
    );
}

#[test]
fn an_absent_series_is_failed_missing_or_new() {
    let (base, head) = (records(1, &STEADY), records(9, &STEADY));
    let failed = with(
        with(
            records(9, &[0.0]),
            &["metric", "name"],
            "FAILURE_REPORT".into(),
        ),
        &["runners"],
        json!([{ "name": "phone", "type": "Android" }]),
    );
    assert_eq!(
        judge("", [&[], &base, &failed])
            .iter()
            .map(|s| (s.verdict, s.change))
            .collect::<Vec<_>>(),
        [(Verdict::Failed, None)]
    );
    for (runner, why) in [
        (
            json!({ "name": "phone", "type": "Android 15" }),
            "each OS version",
        ),
        (
            json!({ "name": "phone (private)", "type": "Android 14" }),
            "private and public",
        ),
    ] {
        let judged = judge(
            "",
            [
                &[],
                &base,
                &with(head.clone(), &["runners"], json!([runner])),
            ],
        );
        assert_eq!(
            (judged[0].verdict, judged[1].verdict),
            (Verdict::Missing, Verdict::New)
        );
        assert!(judged[1].note.contains(why));
    }
    assert_eq!(
        judge("baselines = [{ commit = '0000009' }]", [&[], &base, &head])[0].verdict,
        Verdict::New
    );
}

#[test]
fn change_points_have_their_commits_and_coincidences() {
    let values = noisy(2, &[(40, 10.0), (30, 13.0), (30, 10.0)]);
    let info = |part: &[f64], first, args: &str, phone: &str| {
        with(
            records(first, part),
            &["benchmark", "extra_info"],
            json!({ "config_args": args, "instance_arn": phone }),
        )
    };
    let all = [
        info(&values[..40], 1, r#"{"q":8}"#, "a"),
        info(&values[40..70], 41, r#"{"q":4}"#, "a"),
        info(&values[70..], 71, r#"{"q":4}"#, "b"),
    ]
    .concat();
    let said = |trend: Trend| {
        trend
            .changes
            .iter()
            .map(|c| {
                format!(
                    "{}..{} {}",
                    c.previous_commit,
                    c.commit,
                    c.coincides.concat()
                )
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        said(trend("", &all)),
        [
            "0000040..0000041 the config's args changed: q 8 → 4",
            "0000070..0000071 the physical device changed: a → b"
        ]
    );
    assert_eq!(
        said(trend("baselines = [{ commit = '0000041' }]", &all)).len(),
        1
    );
    assert_eq!(
        trend("", &records(1, &[5.0, 5.0, 5.0, 6.0, 6.0, 6.0])).changes[0].commit,
        "0000004"
    );
    let later = with(records(1, &[1.0; 104]), &["model", "name"], "z".into());
    assert_eq!(
        trend("", &[all, later].concat())
            .silent
            .map(|silence| silence.runs_missed),
        Some(4)
    );
}

#[test]
fn a_weak_move_counts_less_where_the_whole_report_leans_its_way() {
    let report = |lean: bool| {
        let others = (0..18).map(|n| (0.5, if lean || n % 2 == 0 { 1.0 } else { -1.0 }));
        decide::standing_out(
            &[(1e-6, 1.0), (0.01, 1.0)]
                .into_iter()
                .chain(others)
                .collect::<Vec<_>>(),
        )[..2]
            .to_vec()
    };
    assert_eq!([report(false), report(true)], [[true, true], [true, false]]);
}

#[test]
fn streaming_reads_the_same_at_any_buffer_size_and_keeps_count_of_lines() {
    let odd = with(records(4, &[2.0]), &["workflow_id"], "4".into());
    let all = with(
        [records(1, &[1.0; 3]), odd, records(5, &[3.0; 3])].concat(),
        &["model", "name"],
        "é".into(),
    );
    let pretty = format!("{:#}", json!(all));
    for size in (5..2000).step_by(37) {
        let read = |text: &str| {
            let mut reader = DatasetBuilder::default();
            reader
                .read(
                    std::io::BufReader::with_capacity(size, text.as_bytes()),
                    &Provenance::default(),
                )
                .map(|()| reader.finish())
        };
        assert_eq!(
            read(&pretty).unwrap().series[0].values(),
            [1.0, 1.0, 1.0, 2.0, 3.0, 3.0, 3.0]
        );
        let deep = format!(
            r#"{pretty}{{"metric":{{"name":"x"}},"a":{}{}}}"#,
            "[".repeat(70),
            "]".repeat(70)
        );
        let cause = crate::Error::from(read(&deep).unwrap_err()).cause;
        assert!(
            cause.starts_with(&format!(
                "line {}: the JSON is nested",
                pretty.lines().count()
            )),
            "{cause}"
        );
    }
}

#[test]
fn reading_ahead_changes_nothing_however_the_lines_fall() {
    let values: Vec<f64> = (1..=3000).map(f64::from).collect();
    let mut all = records(1, &values);
    all[1500]["workflow_id"] = "1501".into();
    // It opens a line and reads as a record, but is part of one.
    let decoy = format!("{{\"x\":\n{},", records(9000, &[1.0])[0]);
    for start in ["{", &decoy] {
        let lines: String = all
            .iter()
            .map(|record| format!("{start}{}\n", &record.to_string()[1..]))
            .collect();
        let mut reader = DatasetBuilder::default();
        reader
            .read(lines.as_bytes(), &Provenance::default())
            .unwrap();
        assert_eq!(reader.finish().series[0].values(), values);
        let broken = DatasetBuilder::default()
            .read(format!("{lines}oops").as_bytes(), &Provenance::default())
            .unwrap_err();
        assert!(
            crate::Error::from(broken)
                .cause
                .starts_with(&format!("line {}:", lines.lines().count() + 1))
        );
    }
}

#[test]
fn a_streamed_record_may_hold_anything_else_up_to_the_limit_of_depth() {
    let read = |depth: usize| {
        let deep = format!("{}{}", "[".repeat(depth - 2), "]".repeat(depth - 2));
        let other = r#""x":{"a":[true,-1,0.5,"\n",null],"name":"no"},"runners":[{"name":"a\u00e9"},{"name":"b"}]"#;
        let record = format!(
            r#"{{{other},"repo":null,"metric":{{"y":{deep},"name":"t","benchmark_values":[1,-4]}}}}"#
        );
        let mut reader = DatasetBuilder::default();
        reader
            .read(record.repeat(2).as_bytes(), &Provenance::default())
            .map(|()| reader.finish())
    };
    let series = &read(64).unwrap().series[0];
    assert_eq!(
        (
            &*series.key.device.machine,
            &*series.key.metric,
            series.values()
        ),
        ("aé", "t", vec![-1.5])
    );
    assert!(read(65).is_err());
}

#[test]
fn flat_series_seldom_raise_an_alarm() {
    let stepped = (0..200)
        .filter(|&seed| !changes::change_points(&noisy(seed, &[(120, 1.0)]), 0.025).is_empty())
        .count();
    let side = |seed: usize, first| {
        (0..20usize)
            .flat_map(|n| {
                with(
                    records(first, &noisy(seed * 20 + n, &[(5, 1.0)])),
                    &["model", "name"],
                    n.to_string().into(),
                )
            })
            .collect::<Vec<_>>()
    };
    let is_alarm =
        |judged: &Judged| matches!(judged.verdict, Verdict::Regressed | Verdict::Improved);
    let alarmed = (0..40)
        .filter(|&seed| {
            judge("", [&[], &side(seed, 1), &side(seed + 99, 9)])
                .iter()
                .any(is_alarm)
        })
        .count();
    assert!(
        stepped <= 6 && alarmed <= 4,
        "{stepped} of 200 series, {alarmed} of 40 reports"
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn order_unit_repeats_and_bundling_change_nothing(seed in 0..1000usize, step in 0.8..1.3f64, order in Just((0..60usize).collect::<Vec<_>>()).prop_shuffle()) {
        let values = noisy(seed, &[(30, 1.0), (30, step)]);
        let (all, milli) = (records(1, &values), values.iter().map(|value| value * 1000.0).collect::<Vec<_>>());
        let shuffled: Vec<_> = order.iter().chain(&order[..9]).map(|&index| all[index].clone()).collect();
        prop_assert_eq!(&dataset(&shuffled), &dataset(&all));
        prop_assert_eq!(&dataset(&serde_json::from_str::<Vec<Value>>(&dataset(&all).bundle()).unwrap()), &dataset(&all));
        prop_assert_eq!(ab(&values[25..30], &values[30..35]).verdict, ab(&milli[25..30], &milli[30..35]).verdict);
        let commits = |values: &[f64]| trend("", &records(1, values)).changes.into_iter().map(|change| change.commit).collect::<Vec<_>>();
        prop_assert_eq!(commits(&values), commits(&milli));
    }
}
