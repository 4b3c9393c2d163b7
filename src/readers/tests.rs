mod general_tools;
mod histories;
mod llama_tables;
mod messy_files;
mod odd_members;
mod patterns;
mod runtimes;
mod servers;
mod table_traps;
mod tables;
mod tools;
mod unread_files;

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Write};
use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::plan::CellRef;
use crate::record::{Info, MetricInfo, Record};
use crate::store::{DatasetBuilder, Provenance};
use crate::testing::{executorch, mutations, seeded};
use crate::{Catalog, Error};

const XCTEST: &str = include_str!("examples/xctest.log");
const LLAMA_BENCH: &str = include_str!("examples/llama-bench.jsonl");
const JETPACK: &str = include_str!("examples/jetpack.json");
const V3: &str = include_str!("examples/v3.jsonl");

/// The texts of the files in `examples/`, by their names. Each is a small made-up result.
static EXAMPLES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/readers/examples");

    let mut examples = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let text = std::fs::read_to_string(entry.path()).unwrap();
        examples.insert(entry.file_name().into_string().unwrap(), text);
    }
    examples
});

const BUNDLE: &str = r#"[
    {"benchmatrix_bundle":1,"runs":[{"id":1},{"id":2}],"details":[{}],"failures":[]},
    {"key":{"model":"m","config":"c","device":"d","os":"o","metric":"x"},
     "steps":[0,1],"values":[1,2],"details":[0],"jobs":[0]}]"#;

/// An archive of these paths and texts.
pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(path, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn records(file: &str) -> Vec<Record> {
    read(file.as_bytes()).unwrap().records
}

fn metrics(records: &[Record]) -> Vec<&str> {
    records.iter().map(|record| &*record.metric.name).collect()
}

fn own_settings(record: &Record) -> String {
    let all = record.benchmark.extra_info.iter();
    let own = all.filter(|(key, _)| Info::named(key).is_none());

    own.map(|(key, value)| format!("{key}={value}")).join(" ")
}

fn summary(record: &Record) -> String {
    let fields = [
        &record.model.name,
        &record.model.config,
        record.device(),
        record.os(),
        &record.metric.name,
        &json!(record.metric.samples).to_string(),
        record.metric_info(MetricInfo::Unit),
        record.metric_info(MetricInfo::Better),
        record.metric_info(MetricInfo::Settings),
        &own_settings(record),
        record.info(Info::Date),
        record.info(Info::Cause),
    ];
    format!("{}\n", fields.join(" | ").trim_end_matches([' ', '|']))
}

#[test]
fn each_format_is_read_by_its_content() {
    for (name, file) in EXAMPLES.iter() {
        insta::assert_snapshot!(
            name.as_str(),
            records(file).iter().map(summary).join(""),
            name
        );
    }
}

#[test]
fn a_v3_record_keeps_the_members_that_are_unknown() {
    let first = json!(records(V3)[0]);
    assert_eq!(first["benchmark"]["extra_info"]["n"], "50");
    assert_eq!(first["own"], 1);

    let nested = json!({
        "benchmark": { "dtype": "bf16" },
        "model": { "origins": ["hub"] },
        "metric": { "name": "x", "target_value": 2.5 },
        "runners": [{ "name": "a", "cpu_count": 8 }, { "name": "b" }],
    });
    let written = json!(records(&nested.to_string())[0]);
    assert_eq!(written["benchmark"]["dtype"], "bf16");
    assert_eq!(written["model"]["origins"], json!(["hub"]));
    assert_eq!(written["metric"]["target_value"], 2.5);
    assert_eq!(written["runners"][0]["cpu_count"], 8);
    assert_eq!(written["runners"][1]["name"], "b");
}

#[test]
fn a_byte_order_mark_crlf_and_chunk_borders_change_nothing() {
    for file in EXAMPLES.values() {
        let saved = format!("\u{feff}\r\n{}\r\n\r\n", file.replace('\n', "\r\n"));
        let in_chunks = BufReader::with_capacity(13, saved.as_bytes());

        assert_eq!(read(in_chunks), read(file.as_bytes()));
    }
}

#[test]
fn colours_and_the_time_stamps_of_a_ci_log_change_nothing() {
    let stamps = [
        "",
        "2026-01-31T12:00:00.1234567Z ",
        "bench (x64)\tRun it\t2026-01-31T12:00:00.1234567Z ",
        "2026-01-31T12:00:00.123456Z 01O ",
        "[2026-01-31T12:00:00.123Z] ",
        "[12:00:00] ",
    ];

    for (file, stamp) in EXAMPLES.values().cartesian_product(stamps) {
        let coloured = |line: &str| line.replace(' ', "\x1b[0m \x1b[1;32m");
        let logged = |line| format!("{stamp}\x1b[2K{}\r\n", coloured(line));
        let log = format!("\u{feff}{}", file.lines().map(logged).join(""));

        assert_eq!(read(log.as_bytes()), read(file.as_bytes()), "{log}");
    }
}

#[test]
fn escapes_and_brackets_in_strings_survive_any_chunk_border() {
    let name = "a long name, with \"}] and \\\\\" in it\\";
    let file = json!([{ "metric": { "name": name } }, { "metric": { "name": "é" } }]).to_string();

    for size in 1..40 {
        let mut objects = Objects::open(BufReader::with_capacity(size, file.as_bytes()));

        for expected in [name, "é"] {
            assert!(objects.advance().unwrap());
            assert_eq!(objects.value().unwrap()["metric"]["name"], expected);
        }
    }
}

#[test]
fn lone_crs_no_break_spaces_and_the_order_of_keys_change_nothing() {
    let pasted = XCTEST.replace('\n', "\r").replace(' ', "\u{a0}");
    assert_eq!(records(&pasted), records(XCTEST));

    let llama = |settings| records(&format!(r#"{{{settings},"n_gen":8,"samples_ts":[1]}}"#));
    assert_eq!(
        llama(r#""n_threads":1,"poll":0"#),
        llama(r#""poll":0,"n_threads":1"#)
    );
}

#[test]
fn under_a_cell_tests_and_settings_stay_apart() {
    let catalog = Catalog::bundled("executorch").unwrap();
    let row = r#"{"model":"MV3","config":"mps","device_name":"apple_iphone_15"}"#;
    let cell = CellRef::parse(&catalog, row).unwrap();

    let all = [LLAMA_BENCH, JETPACK].into_iter().flat_map(records);
    let mut records: Vec<_> = all.map(|record| record.of_cell(&cell)).collect();
    tell_apart(&mut records);

    let expected = [
        "pp64+tg16 @ d32 n_threads=1",
        "pp64+tg16 @ d32 n_threads=2",
        "C.start[n=1] timeNs",
        "C.start[n=1] frameOverrunMs P50",
        "C.start[n=1] frameOverrunMs P90",
        "C.start[n=1] frameOverrunMs P99",
    ];
    assert_eq!(metrics(&records), expected);

    let planned = &executorch("models=mv3&os=ios&configs=mps").cells[0];
    assert_eq!(records[0].info(Info::CellId), planned.id.as_str());
}

#[test]
fn a_bad_file_names_its_fault() {
    let cases = [
        (" \n", "the file is blank"),
        ("Executed 0 tests", "nothing in the file is a measurement"),
        (r#"{"mean": 1}"#, "no known result format"),
        (
            "\n[{\"metric\":\n {\"name\":\"x\"},\n",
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
        (
            r#"{"metric":{"name":"x"},"model":"m"}"#,
            r#"in 'model', invalid type: string "m", expected an object"#,
        ),
        (r#"{"metric":{}}"#, "has no metric.name"),
    ];

    for (file, cause) in cases {
        let error = Error::from(read(file.as_bytes()).unwrap_err());
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_zip_gives_its_result_files_and_names_the_others() {
    let archive = zip(&[("a/v3.json", V3), ("notes.txt", "words"), ("model.pte", "")]);
    let mut errors = FileErrors::default();
    let mut found = Vec::new();

    errors.visit("all.zip", Cursor::new(archive), &mut |path, file| {
        found.push((path.to_owned(), read(file)?.records.len()));
        Ok(Caveats::default())
    });

    assert_eq!(found, [("all.zip/a/v3.json".into(), 2)]);
    assert!(errors.skipped[0].cause.starts_with("all.zip/notes.txt: "));
    assert_eq!((errors.skipped.len(), errors.broken.len()), (1, 0));
}

#[test]
fn a_zip_whose_entry_leads_outside_is_refused_before_any_is_read() {
    let archive = Cursor::new(zip(&[("a.json", V3), ("../b.json", V3)]));
    let outcome = archive::each_file(archive, &|_| true, &mut |name, _| panic!("read {name}"));

    assert!(outcome.unwrap_err().cause.contains("leads outside"));
}

fn mutated_files() -> impl Strategy<Value = Vec<u8>> {
    let texts: Vec<&str> = EXAMPLES
        .values()
        .map(String::as_str)
        .chain([BUNDLE])
        .collect();
    mutations(&texts)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_file_gives_records_or_an_error(file in mutated_files()) {
        let records = read(&file[..]).map(|results| results.records);
        if let Some(records) = records.ok().filter(|records| !records.is_empty()) {
            let written = serde_json::to_vec(&records).unwrap();
            prop_assert_eq!(read(&written[..]).unwrap().records, records);
        }

        let mut builder = DatasetBuilder::default();
        let is_read = builder.read(&file[..], &Provenance::default()).is_ok();
        prop_assert!(is_read || builder.finish().series.is_empty());
    }
}
