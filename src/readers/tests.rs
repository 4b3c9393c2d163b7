use proptest::prelude::*;

use super::*;
use crate::plan::CellRef;
use crate::record::*;
use crate::report::*;
use crate::store::{DatasetBuilder, Provenance};
use crate::testing::{executorch, mutations, seeded};

const FILES: [&str; 7] = [
    r#"[{"metric":"token_per_sec","actualValue":31.5,"benchmarkModel":{"name":"m","backend":"b"},"deviceInfo":{"device":"maker","arch":"X1","os":"Android 14"}},
        {"metric":"load_status","actualValue":35,"benchmarkModel":{"name":"m"}}, {"metric":"load_status","actualValue":0,"benchmarkModel":{"name":"m"}},
        {"metric":"model_load_time(ms)","actual":2,"benchmarkModel":{"name":"old"},"device":"maker","arch":"X0 / 12"},
        {"metric":"model_load_time(ms)","actual":2,"benchmarkModel":{"name":"bad"}}, {"metric":"load_status","actual":32,"benchmarkModel":{"name":"bad"}}]"#,
    "[farm] start
a.mm:1: Test Case '-[T test_prediction_m_mlpackage_iPadOS_17_5_iPad14_3]' measured [Clock Monotonic Time, s] average: 0.001, values: [0.001145, 0.001375], id
a.mm:1: Test Case '-[T test_load_m_iPhone_iPhone14,2_iOS_17.6.1]' measured [Memory Peak Physical, kB] average: 2048, values: [2048.0]
a.mm:1: Test Case '-[T test_load_m_iPhone_iPhone14,2_iOS_17.6.1]' measured [Memory Physical, kB] average: -16, values: [-16.384]
a.swift:1: Test Case 'Suite.testScroll' measured [Frames [ui] (Scroll), n] average: 60, values: [60.0], polarity: prefers larger, x",
    r#"{"model_filename":"d/m.gguf","cpu_info":"cpu","n_threads":1,"n_batch":2048,"n_prompt":64,"n_gen":16,"n_depth":32,"avg_ts":9,"samples_ts":[404.886,433.186]}
       {"model_filename":"d/m.gguf","cpu_info":"cpu","n_threads":2,"n_batch":2048,"n_prompt":64,"n_gen":16,"n_depth":32,"avg_ts":9,"samples_ts":[800]}"#,
    r#"{"context":{"build":{"model":"Phone","version":{"sdk":33}}},"benchmarks":[{"name":"start","className":"C","params":{"n":"1"},
        "metrics":{"timeNs":{"median":9,"runs":[1.5,2.5]}},"sampledMetrics":{"frameOverrunMs":{"P50":9,"runs":[[-1,2],[3]]}}}]}"#,
    r#"{"context":{"host_name":"h"},"benchmarks":[{"name":"f/8","run_type":"iteration","iterations":5,"real_time":1.5,"time_unit":"us","items_per_second":7},
        {"name":"f/8","run_type":"iteration","real_time":2.5,"time_unit":"us"},{"name":"f/8_cv","run_name":"f/8","run_type":"aggregate","real_time":NaN},
        {"name":"g","run_type":"iteration","error_occurred":true,"error_message":"no GPU","real_time":0}]}"#,
    r#"{"timestamp":"2026-01-02","workflow_id":"7","own":1,"benchmark":{"extra_info":{"n":50}},"model":{"name":"a"},"metric":{"name":"x","benchmark_values":[9007199254740993]}}
       [{"model":{"name":"b"},"metric":{"name":"y","benchmark_values":["2.5"]},"runners":[{"name":"r","type":"os"}]}]"#,
    r#"[{"benchmatrix_bundle":1,"runs":[{"id":1},{"id":2}],"details":[{}],"failures":[]},
        {"key":{"model":"m","config":"c","device":"d","os":"o","metric":"x"},"steps":[0,1],"values":[1,2],"details":[0],"jobs":[0]}]"#,
];

fn lines(records: &[Record]) -> String {
    let line = |r: &Record| {
        let values = r.0["metric"]["benchmark_values"].to_string();
        [
            r.model(),
            r.config(),
            r.device(),
            r.os(),
            r.metric(),
            &values,
            r.detail("unit"),
            r.detail("better"),
            r.info("cause"),
        ]
        .join(" | ")
    };
    records
        .iter()
        .map(|record| line(record).trim_end_matches([' ', '|']).to_owned() + "\n")
        .collect()
}

#[test]
fn each_format_is_read_by_its_content() {
    insta::assert_snapshot!(
        FILES[..6]
            .iter()
            .map(|file| lines(&read(file.as_bytes()).unwrap()))
            .collect::<Vec<_>>()
            .join("\n")
    );
    let v3 = &read(FILES[5].as_bytes()).unwrap()[0];
    assert_eq!((v3.info("n"), &v3.0["own"]), ("50", &1.into()));
}

#[test]
fn a_byte_order_mark_crlf_and_chunk_borders_change_nothing() {
    for file in &FILES[..6] {
        let saved = format!("\u{feff}\r\n{}\r\n\r\n", file.replace('\n', "\r\n"));
        assert_eq!(
            read(std::io::BufReader::with_capacity(13, saved.as_bytes())),
            read(file.as_bytes())
        );
    }
}

#[test]
fn escapes_and_brackets_in_strings_survive_any_chunk_border() {
    let name = "a long name, with \"}] and \\\\\" in it\\";
    let file = serde_json::json!([{ "metric": { "name": name } }, { "metric": { "name": "é" } }])
        .to_string();
    for size in 1..40 {
        let records = read(std::io::BufReader::with_capacity(size, file.as_bytes())).unwrap();
        assert_eq!(
            records.iter().map(Record::metric).collect::<Vec<_>>(),
            [name, "é"]
        );
    }
}

#[test]
fn lone_crs_no_break_spaces_and_the_order_of_keys_change_nothing() {
    let pasted = FILES[1].replace('\n', "\r").replace("Peak ", "Peak\u{a0}");
    assert_eq!(read(pasted.as_bytes()), read(FILES[1].as_bytes()));
    let llama = |settings| read(format!(r#"{{{settings},"n_gen":8,"samples_ts":[1]}}"#).as_bytes());
    assert_eq!(
        llama(r#""n_threads":1,"poll":0"#),
        llama(r#""poll":0,"n_threads":1"#)
    );
}

#[test]
fn under_a_cell_tests_and_settings_stay_apart() {
    let cell = CellRef::parse(
        &crate::Catalog::bundled("executorch").unwrap(),
        r#"{"model":"MV3","config":"mps","device_name":"apple_iphone_15"}"#,
    )
    .unwrap();
    let mut records: Vec<_> = [2, 3]
        .iter()
        .flat_map(|&n| read(FILES[n].as_bytes()).unwrap())
        .map(|record| record.of_cell(&cell))
        .collect();
    tell_apart(&mut records);
    let names: Vec<_> = records.iter().map(Record::metric).collect();
    assert_eq!(
        names,
        [
            "pp64+tg16 @ d32 n_threads=1",
            "pp64+tg16 @ d32 n_threads=2",
            "C.start[n=1] timeNs",
            "C.start[n=1] frameOverrunMs"
        ]
    );
    assert_eq!(
        records[0].info("cell_id"),
        executorch("models=mv3&os=ios&configs=mps").cells[0]
            .id
            .as_str()
    );
}

#[test]
fn a_bad_file_names_its_fault() {
    for (file, cause) in [
        (" \n", "the file is blank"),
        ("Executed 0 tests", "nothing in the file is a measurement"),
        (r#"{"mean": 1}"#, "no known result format"),
        (
            "\n[{\"metric\":{\"name\":\"x\"}},\n",
            "line 3: the JSON ends in the middle",
        ),
        (
            "{\"metric\":{\"name\":\"x\"}}\n{\"a\":\n tru}",
            "line 3: this is not valid JSON",
        ),
        (
            r#"{"metric":{"name":"x","benchmark_values":["1,5"]}}"#,
            r#"the value "1,5", which is no number"#,
        ),
    ] {
        let error = crate::Error::from(read(file.as_bytes()).unwrap_err());
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_cell_runs_only_if_both_sides_were_built_and_a_failure_has_its_sides_commit() {
    let plan = executorch("models=mv3&os=android&against=aaa&head=bbb&repeat=2");
    let built = [
        plan.export_names(&plan.cells[0]),
        plan.export_names(&plan.cells[1])[1..].into(),
    ]
    .concat();
    let (rows, failures) = ready(&plan, &built);
    assert_eq!(rows, plan.rows_of(&plan.cells[0]));
    assert_eq!(
        failures
            .iter()
            .map(|f| (f.config(), f.info("side"), &f.0["head_sha"]))
            .collect::<Vec<_>>(),
        [("qnn_q8", "base", &"aaa".into())]
    );
}

#[test]
fn a_result_that_fits_two_cells_is_unplaced_and_a_later_attempt_wins() {
    let plan = executorch(
        "models=mv3&configs=mps&devices=apple_iphone_15,apple_iphone_15+ios_18,apple_iphone_15+private",
    );
    let measured = |device| Record::new("", "mv3", "mps", "x", &[1.0]).on(device, "");
    let (mut failed, mut retried) = (
        Record::failure("", FailureKind::Job, "died")
            .with_info("cell_id", plan.cells[2].id.as_str()),
        measured("Apple iPhone 15 (private)"),
    );
    (failed.0["run_attempt"], retried.0["run_attempt"]) = (1.into(), 2.into());
    let report = Report::new(
        &plan,
        &[Source {
            path: "f".into(),
            records: vec![measured("Apple iPhone 15"), failed, retried],
        }],
        &[],
        Vec::new(),
    );
    assert_eq!(
        report
            .cells
            .iter()
            .map(|cell| cell.outcome)
            .collect::<Vec<_>>(),
        [Outcome::Missing, Outcome::Missing, Outcome::Measured]
    );
    assert!(report.unplaced[0].reason.contains("several cells"));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_file_gives_records_or_an_error(file in mutations(&FILES)) {
        if let Ok(records) = read(&file[..]) {
            let written = serde_json::to_vec(&records).unwrap();
            prop_assert_eq!(read(&written[..]).unwrap(), records);
        }
        let mut reader = DatasetBuilder::default();
        let is_read = reader.read(&file[..], &Provenance::default()).is_ok();
        prop_assert!(is_read || reader.finish().series.is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn outcomes_add_up_to_the_plan(picks in prop::collection::vec((0..12usize, 0..4usize), 0..30)) {
        let plan = executorch("models=mv3,mv2&devices=apple_iphone_15,samsung_galaxy_s22");
        let record = |&(cell, kind): &(usize, usize)| {
            let record = match [FailureKind::Job, FailureKind::Device, FailureKind::Export].get(kind) {
                Some(&kind) => Record::failure("", kind, "cause"),
                None => Record::new("", "", "", "x", &[1.0]),
            };
            record.with_info("cell_id", plan.cells.get(cell).map_or("stray", |cell| cell.id.as_str()))
        };
        let report = Report::new(&plan, &[Source { path: "f".into(), records: picks.iter().map(record).collect() }], &[], Vec::new());
        prop_assert_eq!(report.counts.values().sum::<usize>(), plan.jobs);
        prop_assert_eq!(report.unplaced.iter().map(|own| own.records).sum::<usize>(), picks.iter().filter(|pick| pick.0 >= plan.jobs).count());
        for (index, cell) in plan.cells.iter().enumerate() {
            let own = report.cells.iter().find(|own| own.id == cell.id.as_str()).unwrap();
            prop_assert_eq!(own.outcome == Outcome::Missing, picks.iter().all(|pick| pick.0 != index));
            prop_assert_eq!(own.outcome >= Outcome::PartlyMeasured, picks.contains(&(index, 3)));
        }
    }
}
