//! The traps in the logs of ML runtimes: several runs in one, a cut, and people's names.

use itertools::Itertools;
use serde_json::json;

use super::read;
use super::{EXAMPLES, XCTEST, metrics, records};
use crate::Catalog;
use crate::readers::read_printed;
use crate::record::Record;
use crate::store::{DatasetBuilder, Provenance};
use crate::verdict::prepare_history;

const LOGS: [&str; 8] = [
    "executorch-llm.log",
    "llama-bench.csv",
    "llama-bench.md",
    "mlperf.txt",
    "onnxruntime.log",
    "openvino.log",
    "tflite.log",
    "trtexec.log",
];

/// Each series' metric, with its value in each run.
pub fn series(file: &str) -> Vec<String> {
    let mut builder = DatasetBuilder::default();
    builder
        .read(file.as_bytes(), &Provenance::default())
        .unwrap();
    let dataset = prepare_history(builder.finish(), &Catalog::default(), None);

    let shown = dataset.series.iter().map(|series| {
        let values = series.points.iter().map(|point| point.value).collect_vec();
        format!("{} {values:?}", series.key.metric)
    });
    shown.collect()
}

pub fn settings_of(record: &Record) -> String {
    let settings = record.settings();
    settings
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .join(" ")
}

fn tflite(parameters: &str, latency: u32) -> String {
    format!("STARTING!\n{parameters}\nInference timings in us: Inference (avg): {latency}\n")
}

#[test]
fn a_log_that_is_cut_anywhere_gives_no_figure_that_the_whole_lacks() {
    let figures = |records: Vec<Record>| {
        let measured = records.into_iter().filter(Record::has_values);
        measured
            .map(|it| (it.values(), it.metric.name, it.model.name))
            .collect_vec()
    };

    for name in LOGS {
        let log = EXAMPLES[name].as_bytes();
        let whole = figures(read(log).unwrap().records);

        for end in 0..log.len() {
            let records = read(&log[..end]).map_or(Vec::new(), |it| it.records);
            for figure in figures(records) {
                assert!(whole.contains(&figure), "{name} up to {end}: {figure:?}");
            }
        }
    }
}

#[test]
fn a_run_that_stops_is_a_cut_at_the_end_and_a_failure_before_another() {
    let stopped = "STARTING!\nGraph: [a.tflite]\ncount=1 curr=5\n";
    let whole = tflite("Graph: [b.tflite]", 7);

    let at_end = read(format!("{whole}{stopped}").as_bytes()).unwrap();
    assert_eq!(metrics(&at_end.records), ["latency"]);
    assert!(at_end.caveats.cut.is_some());

    let before = records(&format!("{stopped}{whole}"));
    assert_eq!(metrics(&before), ["FAILURE_REPORT", "latency"]);
    assert_eq!(before[0].model.name, "a.tflite");
}

#[test]
fn figures_before_a_failure_or_without_a_verdict_count_for_nothing() {
    let failed = EXAMPLES["trtexec.log"].replace("PASSED", "FAILED");
    assert_eq!(metrics(&records(&failed)), ["FAILURE_REPORT"; 3]);

    let with_error =
        EXAMPLES["openvino.log"].replacen("[Step 10", "[ ERROR ] No memory\n[Step 10", 1);
    assert_eq!(
        metrics(&records(&with_error))[..2],
        ["FAILURE_REPORT", "median_latency"]
    );

    let undecided = "MLPerf Results Summary\nScenario : Offline\nSamples per second: 5\n";
    assert!(read(undecided.as_bytes()).is_err());
}

#[test]
fn trtexec_gives_its_build_time_only_where_it_times_nothing_else() {
    let built = "[I] Engine built in 42.5 sec.\n";
    let whole = EXAMPLES["trtexec.log"].replacen('\n', &format!("\n{built}"), 1);

    assert_eq!(
        series(&format!("{built}&&&& PASSED TensorRT.trtexec\n")),
        ["build_time [42.5]"]
    );
    assert!(!metrics(&records(&whole)).contains(&"build_time"));
}

#[test]
fn runs_of_one_model_are_samples_unless_anything_in_their_setup_differs() {
    let plain = tflite("Graph: [a/m.tflite]", 10);
    let after_plain = |parameters| series(&(plain.clone() + &tflite(parameters, 30)));

    assert_eq!(
        after_plain("Min num runs: [5]\nGraph: [a/m.tflite]"),
        ["latency [20.0]"]
    );
    assert_eq!(
        after_plain("Graph: [b/m.tflite]"),
        [
            "latency model_folder=a [10.0]",
            "latency model_folder=b [30.0]"
        ]
    );
    assert_eq!(
        after_plain("Graph: [a/m.tflite]\nAllow fp16: [1]"),
        [
            "latency options=Allow fp16: 1 [30.0]",
            "latency options=default [10.0]"
        ]
    );
}

#[test]
fn runs_that_name_no_model_are_never_averaged() {
    let run =
        |ms| format!("Average inference time cost: {ms} ms\nPeak working set size: 9 bytes\n");

    assert_eq!(
        series(&(run(1) + &run(50)))[..2],
        ["latency occurrence=1 [1.0]", "latency occurrence=2 [50.0]"]
    );
}

#[test]
fn the_settings_of_a_log_are_kept() {
    let cases = [
        ("tflite.log", "delegate=GPU"),
        ("tflite.log", "threads=2"),
        ("onnxruntime.log", "provider=cuda threads=4"),
        ("trtexec.log", "options=--fp16 precision=FP32+FP16"),
        ("openvino.log", "device=CPU hint=LATENCY inputs=f32[1,64]"),
        ("openvino.log", "requests=2"),
        ("executorch-llm.log", "prompt_tokens=20"),
    ];

    for (name, expected) in cases {
        let settings = settings_of(&records(&EXAMPLES[name])[0]);
        assert!(settings.contains(expected), "{name}: {settings}");
    }
}

#[test]
fn no_record_names_a_person_or_holds_a_secret() {
    for (name, file) in EXAMPLES.iter() {
        let written = json!(records(file)).to_string();
        for private in ["/pat", "\"pat\\", "Pat\\", "hush", "a:b@"] {
            assert!(!written.contains(private), "{name}: {written}");
        }
    }
}

#[test]
fn an_apps_own_results_displace_the_runners_line() {
    let both = format!("{XCTEST}{}", EXAMPLES["executorch-llm.log"]);
    assert_eq!(records(&both), records(XCTEST));
}

#[test]
fn other_programs_may_use_the_same_words() {
    let printed = "STARTING!\nSize: [3]\nRun failed: no disk\n[Step 1/11] Build\n[ ERROR ] no\n\
        [I] Latency: mean = 3 ms\nThroughput: 5 FPS\nResult is : INVALID\nBenchmarking failed.\n";
    assert_eq!(read_printed(printed.as_bytes(), &[]), Ok(None));
}
