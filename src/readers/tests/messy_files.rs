//! Files as they come out of a real job: among log lines, cut short or damaged.

use std::io::BufReader;

use serde_json::{Value, json};

use crate::readers::file_results::FileResults;
use crate::readers::{Caveats, Unread, read};
use crate::store::{Dataset, DatasetBuilder, Provenance};

const LOG_LINES: [&str; 14] = [
    "backend: 1 device found",
    "[INFO] loading",
    "[1/3] warming up",
    "[[1, 2], [3, 4]]",
    "\u{1b}[32mok\u{1b}[0m",
    "params = { threads: 4 }",
    "{main} started",
    "template: {% if tools %}{{ bos }}{",
    "an open { brace, and an open \" quote",
    "{'step': 1}",
    "{}",
    r#"{"level":"info","msg":"a } and a ]","metric":"none"}"#,
    r#"sent [{"id":1}, 2] to the host"#,
    "Executed 3 tests",
];

const MEASUREMENT: &str = "Test Case 'S.t' measured [Time, s] average: 1, values: [1.5, 2.5], id\n";

pub fn v3(n: usize) -> Value {
    json!({ "metric": { "name": format!("m{n}"), "benchmark_values": [n] } })
}

fn llama(n: usize) -> Value {
    json!({ "build_commit": "a", "n_gen": n, "samples_ts": [n] })
}

fn google_row(n: usize) -> Value {
    json!({ "name": format!("f{n}"), "real_time": n })
}

fn jetpack_row(n: usize) -> Value {
    json!({ "name": format!("f{n}"), "metrics": { "timeNs": { "runs": [n] } } })
}

/// A way to write the three tests whose values are 1, 2 and 3.
struct Layout {
    start: &'static str,
    tests: [String; 3],
    between: &'static str,
    end: &'static str,
}

impl Layout {
    fn all() -> Vec<Self> {
        let pretty = |start, test: fn(usize) -> Value, end| Self {
            start,
            tests: [1, 2, 3].map(|n| format!("{:#}", test(n))),
            between: ",\n",
            end,
        };
        let lines = |test: fn(usize) -> Value| Self {
            start: "",
            tests: [1, 2, 3].map(|n| test(n).to_string()),
            between: "\n",
            end: "",
        };

        let google = "{\"context\": {},\n\"benchmarks\": [\n";
        let jetpack = "{\"context\": {\"build\": {}},\n\"benchmarks\": [\n";
        vec![
            pretty("[\n", v3, "\n]"),
            pretty("[\n", llama, "\n]"),
            pretty(google, google_row, "\n]\n}"),
            pretty(jetpack, jetpack_row, "\n]\n}"),
            lines(v3),
            lines(llama),
        ]
    }

    fn text(&self) -> String {
        [self.start, &self.tests.join(self.between), self.end].concat()
    }
}

/// Reads by both roads and in small chunks too, and checks that all agree.
fn read_each_way(file: &str) -> Result<FileResults, Unread> {
    let outcome = read(file.as_bytes());
    assert_eq!(read(BufReader::with_capacity(3, file.as_bytes())), outcome);

    let mut streamed = DatasetBuilder::default();
    let caveats = streamed.read(file.as_bytes(), &Provenance::default());
    let expected = outcome.as_ref().map(|results| &results.caveats);
    assert_eq!(caveats.as_ref(), expected, "{file}");

    let mut one_by_one = DatasetBuilder::default();
    for record in outcome.iter().flat_map(|results| results.records.clone()) {
        one_by_one.add_record(record, &Provenance::default());
    }
    assert_eq!(streamed.finish().series, one_by_one.finish().series);
    outcome
}

pub fn results(file: &str) -> FileResults {
    read_each_way(file).unwrap_or_else(|unread| panic!("{unread:?} for {file}"))
}

fn values(results: &FileResults) -> Vec<f64> {
    results.records.iter().flat_map(|it| it.values()).collect()
}

pub fn dataset(file: &str) -> Result<Dataset, Unread> {
    let from = Provenance {
        name: "r.json".into(),
        ..Provenance::default()
    };

    let mut builder = DatasetBuilder::default();
    builder.read(file.as_bytes(), &from)?;
    Ok(builder.finish())
}

#[test]
fn log_lines_around_and_between_tests_are_passed_over() {
    for (layout, log) in itertools::iproduct!(&Layout::all(), LOG_LINES) {
        let Layout { start, end, .. } = layout;
        let [a, b, c] = &layout.tests;
        let comma = layout.between;

        // A tool writes the comma with the next test, so a log line can come right after a brace.
        let files = [
            format!("{log}\n{}\n{log}", layout.text()),
            format!("{start}{log}\n{a}{comma}{log}\n{b}{comma}{c}\n{log}{end}"),
            format!("{start}{a}{log}\n{comma}{b}\r\n{log}\r\n{comma}{c}{end}{log}\n"),
        ];
        for file in files {
            let results = results(&file);
            assert_eq!(values(&results), [1.0, 2.0, 3.0], "{file}");

            let ends_in_brace = file.ends_with('{') || file.ends_with("{\n");
            assert!(results.caveats.cut.is_none() || ends_in_brace, "{file}");
        }
    }
}

#[test]
fn a_record_after_a_logs_prefix_is_read_and_other_json_is_mentioned() {
    let file = format!("12:00 I/bench: {}\n{{\"a\":1}}\n{}", llama(1), v3(2));
    let results = results(&file);

    assert_eq!(values(&results), [2.0, 1.0]);
    let mention = "passed over 1 JSON object of no known format, from line 2";
    assert_eq!(results.caveats.mentions, [mention]);
}

#[test]
fn a_file_cut_at_any_byte_keeps_its_finished_tests_and_says_so() {
    for layout in Layout::all() {
        let text = layout.text();
        let ends = (layout.tests.iter()).map(|test| text.find(test).unwrap() + test.len());
        let ends: Vec<_> = ends.collect();

        for length in 1..text.len() {
            let finished = ends.iter().filter(|&&end| end <= length).count();
            let file = &text[..length];
            let is_whole = layout.start.is_empty() && ends.contains(&file.trim_end().len());

            if finished == 0 {
                let outcome = read_each_way(file);
                assert!(matches!(outcome, Err(Unread::Broken(_))), "{file}");
                continue;
            }
            let results = results(file);
            assert_eq!(values(&results), [1.0, 2.0, 3.0][..finished], "{file}");
            assert_eq!(results.caveats.cut.is_none(), is_whole, "{file}");
        }
    }
}

#[test]
fn a_crash_may_be_followed_by_its_message_and_by_another_run() {
    for layout in Layout::all() {
        let [a, b, _] = &layout.tests;
        let crashed = [layout.start, a, layout.between, &b[..9], "\nAborted\n"].concat();
        let again = format!("{crashed}{}", layout.text());

        for (file, expected) in [(crashed, &[1.0][..]), (again, &[1.0, 1.0, 2.0, 3.0])] {
            let results = results(&file);
            assert_eq!(values(&results), expected, "{file}");
            assert!(results.caveats.cut.is_some(), "{file}");
        }
    }
}

#[test]
fn a_dataset_notes_a_cut_file_and_refuses_a_cut_bundle() {
    let cut = dataset(&format!("[{},\n{}", v3(1), v3(2))).unwrap();
    assert!(cut.notes[0].starts_with("r.json: it was cut short at line 2"));

    let bundle = cut.bundle();
    assert!(dataset(&format!("Packed 2 series\n{bundle}done")).is_ok());
    for length in 1..bundle.trim_end().len() {
        assert!(matches!(dataset(&bundle[..length]), Err(Unread::Broken(_))));
    }
    assert!(dataset(&bundle.replacen("\n{", "\n", 1)).is_err());
}

#[test]
fn a_test_that_loses_any_byte_never_vanishes_in_silence() {
    for layout in Layout::all() {
        let text = layout.text();

        for test in &layout.tests {
            let start = text.find(test).unwrap();
            let is_syntax = |at: &usize| b"{}[]\":,".contains(&text.as_bytes()[*at]);

            for at in (start..start + test.len()).filter(is_syntax) {
                let file = [&text[..at], &text[at + 1..]].concat();
                let is_silent = read_each_way(&file)
                    .is_ok_and(|it| it.records.len() < 3 && it.caveats.cut.is_none());
                assert!(!is_silent, "{file}");
            }
        }
    }
}

#[test]
fn a_result_in_another_shape_or_encoding_is_an_error_beside_others() {
    let wide: String = v3(2).to_string().chars().flat_map(|c| [c, '\0']).collect();
    let others = [
        json!({ "results": [v3(2)] }).to_string(),
        v3(2).to_string().replace('"', "'"),
        wide,
    ];

    for other in others {
        let outcome = read_each_way(&format!("{}\n{other}\n", v3(1)));
        assert!(matches!(outcome, Err(Unread::Broken(_))), "{other}");
    }
}

#[test]
fn an_xctest_log_is_read_past_stray_json_and_up_to_a_cut() {
    for stray in [r#"{"a":1}"#, r#"{"story": "Once"#, "{\"a\": 1,\n b}", "["] {
        let results = results(&format!("{stray}\n{MEASUREMENT}{stray}\n{MEASUREMENT}"));

        assert_eq!(values(&results), [1.5, 2.5, 1.5, 2.5]);
        assert_eq!(results.caveats, Caveats::default());
    }

    for length in "Test Case '".len()..=MEASUREMENT.rfind(']').unwrap() {
        let half = &MEASUREMENT[..length];
        let results = results(&format!("{MEASUREMENT}{half}"));

        assert_eq!(values(&results), [1.5, 2.5]);
        assert!(results.caveats.cut.is_some(), "{half}");
        assert!(matches!(read(half.as_bytes()), Err(Unread::Broken(_))));
    }
}
