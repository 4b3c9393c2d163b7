//! CSV as people and spreadsheets write it.

use itertools::Itertools;

use super::read;
use super::runtimes::series;
use super::{metrics, records};
use crate::Error;
use crate::readers::{Unread, read_printed};
use crate::record::{Info, Record};

const PLAIN: &str = "model,latency_ms\na b,1234.5\nc,0.25\n";

fn refusal(file: &str) -> String {
    Error::from(read(file.as_bytes()).unwrap_err()).cause
}

fn values(file: &str) -> Vec<f64> {
    records(file).iter().flat_map(Record::values).collect()
}

fn dated(dates: &[&str]) -> String {
    let rows = dates.iter().map(|date| format!("\"{date}\",1\n"));
    format!("date,latency_ms\n{}", rows.format(""))
}

#[test]
fn separators_marks_quotes_and_titles_change_nothing() {
    for saved in [
        "model;latency_ms\na b;1234,5\nc;0,25",
        "sep=;\nmodel;latency_ms\na b;1.234,50\nc;,25\n",
        "model\tlatency_ms\t\na b\t1 234,5\t\nc\t2,5E-01\t\n",
        "model|latency_ms\na b|1'234.5\nc|0.25\n",
        "\"model\",\"latency_ms\"\n\"a b\",\"1,234.5\"\n\"c\n\",\"0.25\"\n",
        "model,latency_ms\n-,[ms]\na b,1234.5\nc,0.25\n",
        "model, latency_ms\n\"a b\", \"1234.5\"\n c , 0.25 \n",
        "Our results,,\n,,\nmodel,latency_ms,\na b,1234.5,\n,,\nc,0.25,\nTotal,1234.75,\n",
        ",model,latency_ms\n0,a b,1234.5\n# again\n,model,latency_ms\n0,c,0.25\n",
    ] {
        assert_eq!(records(saved), records(PLAIN), "{saved}");
    }
}

#[test]
fn a_number_that_reads_two_ways_is_settled_by_another_or_refused() {
    assert_eq!(values("name;time_ms\na;1.234\nb;0,5\n"), [1234.0, 0.5]);
    assert_eq!(values("name;time_ms\na;1.234\nb;0.5\n"), [1.234, 0.5]);
    assert_eq!(values("name,time_ms\na,\"1,234\"\nb,0.5\n"), [1234.0, 0.5]);
    assert_eq!(values("name,time_ms\na,1.234\n"), [1.234]);

    assert!(refusal("name;time_ms\na;1.234\n").contains("'1.234' can be 1.234 or 1234"));
    assert!(refusal("name,time_ms\na,\"1,234\"\n").starts_with("line 2: column 'time_ms'"));
}

#[test]
fn spellings_of_a_date_agree() {
    let first_date = |dates: &[&str]| records(&dated(dates))[0].info(Info::Date).to_owned();
    let expected = first_date(&["2026-02-01T13:05:00Z"]);

    for dates in [
        &["2026/2/1 13:05"][..],
        &["01.02.2026 13:05:00"],
        &["01/02/2026 13:05", "13/02/2026 0:00"],
        &["2/1/26 1:05 PM", "2/13/26 12:00 AM"],
        &["February 1, 2026 1:05pm"],
        &["1-Feb-26 13:05"],
        &["Sun Feb 1 14:05:00 2026 +0100"],
        &["46054.545138889"],
        &["1769951100"],
    ] {
        assert_eq!(first_date(dates), expected, "{dates:?}");
    }

    assert!(refusal(&dated(&["01/02/2026"])).contains("can be 2026-02-01 or 2026-01-02"));
    assert!(refusal(&dated(&["13/02/2026", "02/13/2026"])).contains("some the month"));
    assert!(refusal(&dated(&["2026-02-01", "soon"])).contains("line 3: 'soon' is no date"));
}

#[test]
fn dates_and_commits_make_runs_and_other_rows_are_samples() {
    let by_date = "date,time_ms\n2026-02-02,3\n2026-02-01,1\n2026-02-01,2\n";
    assert_eq!(series(by_date), ["time_ms [1.5, 3.0]"]);

    assert_eq!(series("commit,size\nfff,1\naaa,2\n"), ["size [1.0, 2.0]"]);
    assert_eq!(series("name,time\n,ms\na,1\n"), ["time (ms) [1.0]"]);
    assert_eq!(series("seed,time_ms\n1,1\n2,2\n"), ["time_ms [1.5]"]);
    assert_eq!(series("time_ms\n1\n2,5\n"), ["time_ms [1.75]"]);
    assert_eq!(series("name,value\nload,1 s\nload,500 ms\n").len(), 1);
}

#[test]
fn a_column_of_numbers_is_a_setting_by_its_name_or_its_place() {
    assert_eq!(
        series("time_ms,threads\n1,2\n3,4\n"),
        ["time_ms threads=2 [1.0]", "time_ms threads=4 [3.0]"]
    );

    let results = read(&b"depth,time_ms,time_std,widgets\n1,5,1,7\n"[..]).unwrap();
    assert_eq!(metrics(&results.records), ["time_ms", "widgets"]);
    assert!(results.caveats.mentions[0].ends_with("not as metrics: depth"));
}

#[test]
fn a_faulty_table_names_its_line_and_cause() {
    for (rest, cause) in [
        ("d,1,5\n", "line 4: the row has 3 cells, and the header 2"),
        (
            "d,fast\n",
            "line 4: column 'latency_ms': 'fast' is no number",
        ),
        ("d,1.2.3\n", "'1.2.3' is no number"),
        ("\"d,1\n", "line 4: a quote is opened"),
        ("caf\u{fffd},1\n", "line 4: the table is not in UTF-8"),
    ] {
        let refusal = refusal(&format!("{PLAIN}{rest}"));
        assert!(refusal.contains(cause), "{refusal}");
    }

    assert!(refusal("name,time_ms,time_ms\na,1,2\n").contains("two columns called 'time_ms'"));
    assert!(refusal("metric,value\na,1\n,2\n").contains("line 3: the row has no 'metric'"));
}

#[test]
fn a_gap_is_mentioned_and_a_failed_row_is_a_failure() {
    let file = "model,status,time_ms\na,ok,1\nb,ok,N/A\nc,FAILED,3\n";
    let results = read(file.as_bytes()).unwrap();

    assert_eq!(metrics(&results.records), ["time_ms", "FAILURE_REPORT"]);
    assert!(results.caveats.mentions[0].contains("1 cell with no value, from line 3"));
}

#[test]
fn other_tables_and_lines_with_commas_are_no_results() {
    for file in [
        "city,people\nA,5\n",
        "model,config,device,metric,verdict,head\na,,,time,unchanged,5\n",
        "model,owner\nr2d2,b\n",
        "time: 5 ms, memory: 3 MB\ntime: 6 ms, memory: 4 MB\n",
        "| model | time_ms |\n|---|---|\n| a | 1 |\n",
    ] {
        assert!(
            matches!(read(file.as_bytes()), Err(Unread::Foreign(_))),
            "{file}"
        );
    }
}

#[test]
fn a_program_that_prints_its_data_is_still_timed() {
    let printed = |text: &str| read_printed(text.as_bytes(), &[]).unwrap();

    assert!(printed("name,age\na,5\n").is_none());
    assert!(printed("date,sales\n01/02/2026,5\n").is_none());
    assert!(printed(&format!("Starting\n{PLAIN}Done\n")).is_some());
}
