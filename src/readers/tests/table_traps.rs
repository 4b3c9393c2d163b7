//! Tables that would give a wrong answer if each row were taken at face value.

use super::runtimes::series;
use super::{metrics, read, records};
use crate::Error;

fn mentions(file: &str) -> String {
    read(file.as_bytes()).unwrap().caveats.mentions.join("\n")
}

fn refusal(file: &str) -> String {
    Error::from(read(file.as_bytes()).unwrap_err()).cause
}

fn models(file: &str) -> Vec<String> {
    records(file).into_iter().map(|it| it.model.name).collect()
}

#[test]
fn a_column_that_names_the_input_keeps_rows_apart() {
    for column in ["input_size", "Message size (KB)", "sparsity", "setting qps"] {
        let file = format!("time_ms,{column}\n1,2\n9,4\n");
        assert_eq!(series(&file).len(), 2, "{column}");
        assert_eq!(metrics(&records(&file)), ["time_ms"; 2], "{column}");
    }
    assert_eq!(series("id,time_ms\nread,1\nwrite,9\n").len(), 2);
}

#[test]
fn unlike_rows_are_not_averaged_in_silence() {
    for (file, column) in [
        ("model,qps,time_ms\na,1,5\na,50,5\n", "'qps'"),
        ("id,time_ms\nconv1,5\nconv2,5\n", "'id'"),
        ("url,time_ms\nx://a,5\nx://b,5\n", "'url'"),
        ("run,time_ms\n1,1\n1,9\n", "'time_ms'"),
    ] {
        assert!(
            mentions(file).contains(&format!("differ in {column}.")),
            "{file}"
        );
    }

    for file in [
        "id,time_ms\n1,5\n2,6\n",
        "run,time_ms\n1,1\n2,9\n",
        "metric,value\na,1\nb,9\n",
    ] {
        assert_eq!(mentions(file), "", "{file}");
    }
}

#[test]
fn merged_cells_and_totals_are_no_models() {
    let merged = "model,batch,time_ms\na,1,1\n,2,2\nb,1,3\n,2,4\nAverage,,2.5\nMax,,4\n";

    assert_eq!(models(merged), ["a", "a", "b", "b"]);
    assert!(mentions(merged).contains("'model' of 2 rows"));
    assert!(mentions(merged).contains("totals from line 6"));
    assert_eq!(models("name,time_ms\nadd,1\nmax,2\n"), ["add", "max"]);
    assert!(refusal("model,time_ms\na,1\n,2\n").contains("line 3: the row has no 'model'"));
}

#[test]
fn each_way_to_say_that_a_run_failed_makes_a_failure() {
    for (column, good, bad) in [
        ("status", "OK", "killed"),
        ("status", "", "Cancelled"),
        ("result", "pass", "Timed out"),
        ("exit_code", "0", "137"),
        ("success", "TRUE", "FALSE"),
        ("error_occurred", "", "true"),
        ("error", "", "no such file"),
    ] {
        let file = format!("model,time_ms,{column}\na,5,{good}\na,1,{bad}\n");
        assert_eq!(
            metrics(&records(&file)),
            ["time_ms", "FAILURE_REPORT"],
            "{file}"
        );
        assert_eq!(records(&file)[0].values(), [5.0]);
    }

    assert!(refusal("time_ms,status\n1,running\n").contains("'running' is no known status"));
    assert_eq!(
        metrics(&records("time_ms,passed\n1,12\n")),
        ["time_ms", "passed"]
    );
}

#[test]
fn a_value_keeps_its_unit_however_that_is_written() {
    for (file, value, unit) in [
        ("name,memory\na,96 B\n", 96.0, "B"),
        ("name,wall time\na,2:03.5\n", 123.5, "s"),
        ("name,real_time,time_unit\na,7,us\n", 7.0, "us"),
    ] {
        let record = &records(file)[0];
        assert_eq!(record.values(), [value]);
        assert_eq!(record.metric.extra_info["unit"], unit);
    }

    assert_eq!(series("size,params,time_ms\n7B,7 B,1\n").len(), 1);
    assert!(mentions("time_ms,wall time\n1,2m3s\n").ends_with("not as metrics: wall time"));
    assert!(mentions("name,time_ms\na,1\nb,#DIV/0!\n").contains("1 cell with no value"));
}

#[test]
fn a_header_whose_names_all_have_units_is_no_row_of_units() {
    let file = "time_ms,Memory (MB)\n1,2\n";
    assert_eq!(metrics(&records(file)), ["time_ms", "Memory (MB)"]);
}

#[test]
fn the_csv_of_a_tool_that_has_json_is_not_read() {
    for file in [
        "command,mean,stddev,median,user,system,min,max\nls,1,0,1,1,0,1,1\n",
        "\"Benchmark\",\"Mode\",\"Threads\",\"Samples\",\"Score\"\na,avgt,1,5,2\n",
        "name,iterations,real_time,cpu_time,time_unit\na,5,1,1,ns\n",
        "Type,Method,Job,AnalyzeLaunchVariance,Mean,Error\nA,b,c,False,1 ms,0.1 ms\n",
    ] {
        assert!(records(file).is_empty());
        assert!(mentions(file).contains("give its JSON"));
    }
}

#[test]
fn people_and_their_machines_are_left_out() {
    assert_eq!(
        records("time_ms,Tester,Owner,Run by,hostname\n1,Pat,Pat,Pat,pats-laptop\n"),
        records("time_ms\n1\n")
    );
}
