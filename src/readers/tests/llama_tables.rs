//! llama-bench's CSV and Markdown, beside its JSON.

use super::read;
use super::runtimes::series;
use super::{EXAMPLES, metrics, records};
use crate::Error;
use crate::record::{Info, PRINTED_SETTING};

const JSON: &str = r#"{"build_commit":"1a2b3c4","cpu_info":"Acme","backends":"CPU","n_threads":4,
    "model_filename":"m.gguf","flash_attn":true,"use_mmap":true,"tensor_split":"0.00","n_prompt":0,
    "n_gen":16,"n_depth":8,"test_time":"2026-01-31T12:00:00Z","samples_ts":[40.25]}
"#;
const CSV: &str = "\
build_commit,cpu_info,backends,model_filename,n_threads,flash_attn,use_mmap,tensor_split,\
n_prompt,n_gen,n_depth,test_time,avg_ts,stddev_ts
1a2b3c4,Acme,CPU,m.gguf,4,1,1,0.00,0,16,8,2026-01-31T12:00:00Z,40.25,0
";
const HEADER: &str = "| model | size | backend | threads | fa | test | t/s |\n";
const ROW: &str = "| llama | 1 GiB | CPU | 4 | 1 | tg16 @ d8 | 40.25 ± 0.00 |\n";
const BUILD: &str = "\nbuild: 1a2b3c4 (7)\n";

#[test]
fn csv_gives_the_record_of_the_json_however_it_is_saved() {
    let resaved = CSV.replace(',', ";").replace("0.", "0,");

    assert_eq!(records(CSV), records(JSON));
    assert_eq!(records(&resaved), records(JSON));
    assert_eq!(records(&CSV.replace(',', "\t")), records(JSON));
}

#[test]
fn markdown_gives_the_test_config_and_commit_of_the_json() {
    let [table] = &records(&[HEADER, ROW, BUILD].concat())[..] else {
        panic!("not one record");
    };
    let json = &records(JSON)[0];
    let squeezed = [HEADER, &ROW.replace(' ', ""), BUILD].concat();
    let overdone = [HEADER, &ROW.replace("|\n", "||\n"), BUILD].concat();
    assert_eq!(records(&squeezed)[0].values(), [40.25]);
    assert_eq!(records(&overdone)[0].values(), [40.25]);

    assert_eq!(table.setting(PRINTED_SETTING), "table");
    assert_eq!(table.metric.name, json.metric.name);
    assert_eq!(table.model.config, json.model.config);
    assert_eq!(table.info(Info::BuildCommit), json.info(Info::BuildCommit));
}

#[test]
fn a_test_that_is_printed_in_two_ways_counts_once() {
    assert_eq!(records(&[HEADER, ROW, CSV, BUILD].concat()), records(JSON));
    assert_eq!(records(&[HEADER, ROW, JSON, BUILD].concat()), records(JSON));
}

#[test]
fn a_row_again_is_a_sample_and_a_table_again_is_another_series() {
    let slower = ROW.replace("40.25", "20.25");

    assert_eq!(
        series(&[HEADER, ROW, &slower, BUILD].concat()),
        ["tg16 @ d8 [30.25]"]
    );
    assert_eq!(
        series(&[HEADER, ROW, BUILD, HEADER, &slower, BUILD].concat()).len(),
        2
    );
}

#[test]
fn rows_that_may_be_missing_are_never_passed_over() {
    let unfinished = read([HEADER, ROW].concat().as_bytes()).unwrap();
    assert!(unfinished.caveats.mentions[0].contains("rows may be missing"));

    let cut = read([HEADER, ROW, "| llama | 1 G"].concat().as_bytes()).unwrap();
    assert!(cut.caveats.cut.is_some());

    let crashed = records(&[HEADER, ROW, "a.c:1: GGML_ASSERT(n) failed\n"].concat());
    assert_eq!(metrics(&crashed), ["tg16 @ d8", "FAILURE_REPORT"]);
}

#[test]
fn a_row_that_does_not_fit_its_header_is_refused() {
    let csv = EXAMPLES["llama-bench.csv"].replacen("gpu_info,", "", 1);
    let markdown = HEADER.replace(" fa |", "") + ROW;

    for file in [csv, markdown] {
        let error = Error::from(read(file.as_bytes()).unwrap_err());
        assert!(error.cause.starts_with("line 2: the row has"), "{error}");
    }
}
