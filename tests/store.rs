//! `collect --store`: what goes in comes out as the same runs, once and whole.
#![cfg(not(target_arch = "wasm32"))]

#[path = "command_line/sandbox.rs"]
#[expect(dead_code, reason = "other tests use the rest of it")]
mod sandbox;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use sandbox::{Sandbox, in_repository};

const JOB: [(&str, &str); 2] = [("GITHUB_RUN_ID", "7"), ("GITHUB_SHA", "abc1234")];
const LATER_JOB: [(&str, &str); 2] = [("GITHUB_RUN_ID", "8"), ("GITHUB_SHA", "def5678")];
const NOON: i64 = 1_769_860_800;
const DAY: i64 = 86_400;

fn record(value: f64, more: Value) -> Value {
    let mut record = json!({ "metric": { "name": "time(ms)", "benchmark_values": [value] } });
    for (key, value) in more.as_object().unwrap() {
        record[key] = value.clone();
    }
    record
}

fn google(value: f64, date: &str) -> Value {
    let test = json!({ "name": "BM", "iterations": 9, "real_time": value, "time_unit": "ms" });
    json!({ "context": { "date": date }, "benchmarks": [test] })
}

impl Sandbox {
    fn put(&self, name: &str, json: Value) {
        self.write(name, &json.to_string());
    }

    fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.ok(args)).unwrap()
    }

    /// Gives the first path that it prints.
    fn store(&self, args: &str, env: &[(&str, &str)]) -> String {
        let finished = self.run(&format!("collect {args} --store s"), env);
        assert_eq!(finished.code, 0, "{args}: {}", finished.stderr);
        finished.stdout.lines().next().unwrap().into()
    }

    fn stored_files(&self) -> BTreeMap<String, String> {
        let entries = walkdir::WalkDir::new(self.path("s")).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        let paths = files.map(|entry| entry.path().display().to_string());
        paths.map(|path| (path.clone(), self.read(&path))).collect()
    }

    /// The value of each run of the first series, oldest first.
    fn runs(&self, paths: &str) -> Vec<f64> {
        let bundle = self.json(&format!("pack {paths}"));
        serde_json::from_value(bundle[1]["values"].clone()).unwrap()
    }
}

#[test]
fn dated_records_stay_a_run_for_each_time_and_commit() {
    for (gap, env) in [(DAY, &[][..]), (DAY, &JOB), (60, &JOB)] {
        let sandbox = Sandbox::new();
        let night = |n: i64| record(5.0 - n as f64, json!({ "timestamp": NOON + n * gap }));
        sandbox.put("r.json", (0..4).map(night).collect());

        sandbox.store("r.json", env);
        assert_eq!(sandbox.runs("s"), [5.0, 4.0, 3.0, 2.0]);

        let before = sandbox.stored_files();
        sandbox.store("r.json", &LATER_JOB);
        assert_eq!(sandbox.stored_files(), before);
    }
}

#[test]
fn dated_results_of_several_calls_in_one_job_are_several_runs() {
    let sandbox = Sandbox::new();
    for minute in 0..3 {
        sandbox.put("r.json", google(10.0, &format!("2026-01-31T12:0{minute}Z")));
        let path = sandbox.store("r.json", &JOB);

        assert_eq!(path.starts_with("s/7/"), minute == 0, "{path}");
        assert_eq!(sandbox.store("r.json", &JOB), path);
    }
    assert_eq!(sandbox.runs("s"), [10.0; 3]);
}

#[test]
fn a_time_is_the_records_then_the_flags_then_the_files() {
    let time = |content: Value, flags: &str| {
        let sandbox = Sandbox::new();
        sandbox.put("r.json", content);
        sandbox.store(&format!("r.json{flags}"), &[]);
        sandbox.json("collect s")[0]["timestamp"].clone()
    };
    let stamped = record(1.0, json!({ "timestamp": "2026-01-31 13:00:00 +0100" }));
    let dated = google(1.0, "2026-01-31T13:00:00+01:00");

    assert_eq!(time(stamped, " --time 20260201T120000Z"), NOON);
    assert_eq!(time(dated.clone(), " --time 2026-02-01T13+01"), NOON + DAY);
    assert_eq!(time(dated, ""), NOON);
}

#[test]
fn the_files_of_one_call_stay_a_run_each_in_their_order() {
    let undated: fn(f64) -> Value = |value| record(value, json!({}));
    let same_dated: fn(f64) -> Value = |value| google(value, "2026-01-31");

    for (content, flags) in [(undated, ""), (same_dated, ""), (undated, " --side base")] {
        let sandbox = Sandbox::new();
        for (number, value) in [(8, 3.0), (9, 1.0), (10, 1.0), (11, 2.0)] {
            sandbox.put(&format!("{number}.json"), content(value));
        }

        sandbox.store(&format!("10.json 11.json 8.json 9.json{flags}"), &JOB);
        sandbox.store(&format!("9.json 10.json 11.json 8.json{flags}"), &JOB);
        sandbox.store(&format!("11.json{flags}"), &JOB);
        assert_eq!(sandbox.runs("s"), [3.0, 1.0, 1.0, 2.0]);
    }
}

#[test]
fn the_files_of_a_sweep_stay_one_run() {
    let sandbox = Sandbox::new();
    for rate in [1, 4] {
        let benchmark = json!({ "benchmark": { "extra_info": { "rate": rate } } });
        sandbox.put(&format!("{rate}.json"), record(10.0, benchmark));
    }

    sandbox.store("1.json 4.json", &JOB);
    let bundle = sandbox.json("pack s");
    assert_eq!(bundle[0]["runs"].as_array().unwrap().len(), 1);
    assert_eq!(sandbox.json("collect s").as_array().unwrap().len(), 2);
}

#[test]
fn identical_repeats_of_one_job_are_runs_of_their_sides() {
    for cell in [
        "",
        r#" --cell {"model":"m","config":"c","side":"head","repeat":9}"#,
    ] {
        let sandbox = Sandbox::new();
        for repeat in 1..=5 {
            for (side, value) in [("Base", 10.0), ("HEAD", 20.0)] {
                sandbox.put("r.json", record(value, json!({})));
                let args = format!("r.json --side {side} --repeat {repeat}{cell}");
                sandbox.store(&args, &JOB);
            }
        }

        let mut runs = sandbox.runs("s");
        runs.sort_by(f64::total_cmp);
        assert_eq!(runs, [[10.0; 5], [20.0; 5]].concat());

        let comparison = sandbox.json("compare --base s --head s --format json");
        assert_eq!(comparison["series"][0]["verdict"], "regressed");

        let printed = sandbox.json(&format!("collect r.json --side Base --repeat 2{cell}"));
        let info = &printed[0]["benchmark"]["extra_info"];
        assert_eq!([&info["side"], &info["repeat"]], ["base", "2"]);
    }
}

#[test]
fn two_commits_of_a_run_stay_and_are_mended() {
    let sandbox = Sandbox::new();
    sandbox.put("r.json", record(10.0, json!({})));
    let add = |commit| sandbox.store(&format!("r.json --commit {commit} --time {NOON}"), &JOB);

    let path = add("aaaaaaa");
    assert_ne!(add("bbbbbbb"), path);
    let whole = sandbox.stored_files();

    let text = sandbox.read(&path);
    for damaged in ["", "[]", &text[..40], &text.replace("10.0", "19.0")] {
        sandbox.write(&path, damaged);
        add("aaaaaaa");
        assert_eq!(sandbox.stored_files(), whole);
    }

    // Without `--time`, it takes the time that the damaged file still tells.
    sandbox.write(&path, &text[..text.len() - 5]);
    sandbox.store("r.json --commit aaaaaaa", &JOB);
    assert_eq!(sandbox.stored_files(), whole);
}

#[test]
fn a_file_of_the_first_release_is_kept_or_mended_and_never_doubled() {
    let name = "3/1-mlpsmall-cc23bd3c18-5a456320.json";
    let original = in_repository("tests/fixtures/0.1.0/store").join(name);
    let text = std::fs::read_to_string(original).unwrap();
    let path = format!("s/{name}");

    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("s/3")).unwrap();
    sandbox.write(&path, &text);
    sandbox.write("r.json", &text);
    let runs = sandbox.runs("s");

    assert_eq!(sandbox.store("r.json", &JOB), path);
    assert_eq!(
        sandbox.stored_files().into_values().collect::<String>(),
        text
    );

    sandbox.write(&path, &text[..99]);
    sandbox.store("r.json", &JOB);
    assert_eq!(sandbox.stored_files().len(), 1);
    assert_eq!(sandbox.runs("s"), runs);
}

#[test]
fn what_is_stored_suits_the_uploader_and_is_the_same_series() {
    let sandbox = Sandbox::new();
    let more = json!({
        "model": { "name": "m", "extra_info": { "layers": 4 } },
        "runners": [{ "name": "", "type": "Linux", "extra_info": { "spot": true } }],
    });
    let broken = json!({ "metric": { "name": "broken", "benchmark_values": [1, null] } });
    sandbox.put("r.json", json!([record(10.0, more), broken]));

    let finished = sandbox.run("collect r.json --store s", &JOB);
    assert!(finished.stderr.contains("not finite: broken"));

    let stored: Value = serde_json::from_str(&sandbox.read(finished.stdout.trim())).unwrap();
    assert_eq!(stored[0]["benchmark"]["name"], "benchmarks");
    assert_eq!(stored[0]["model"]["extra_info"]["layers"], "4");
    assert_eq!(stored[0]["runners"][0]["name"], "(unnamed)");
    assert_eq!(stored[0]["runners"][0]["extra_info"]["spot"], "true");
    assert_eq!(stored[1]["metric"]["benchmark_values"], json!([]));

    let history = sandbox.json("history s r.json --format json");
    assert_eq!(history["series"].as_array().unwrap().len(), 1);
    assert_eq!(history["series"][0]["runs"], 2);
}
