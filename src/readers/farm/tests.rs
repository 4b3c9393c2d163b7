use std::cell::RefCell;

use serde_json::{Value, json};

use super::*;
use crate::Catalog;
use crate::error::Error;
use crate::plan::CellRef;
use crate::readers::tests::zip;
use crate::record::{FailureKind, Info, Record};

const JOB: &str = "benchmark-on-device (mv3, xnnpack_q8, samsung_galaxy_s22, public, arn) / job";
const IOS_LOG: &str = "Test Case '-[T test_forward_m_pte_iOS_17_2_iPhone15_4]' measured \
    [Clock Monotonic Time, s] average: 0.001, values: [0.001145]";

fn download(url: &str) -> Result<Vec<u8>, Error> {
    let results = r#"[{"metric": "token_per_sec", "actualValue": 30}]"#;
    match url {
        "log" => Ok(b"echo The benchmark cell is $ID\n\xe2\x82 The benchmark cell is c-1".into()),
        "announcing log" => Ok(b"The benchmark config is own_id".into()),
        "ios log" => Ok(IOS_LOG.into()),
        "archive" => Ok(zip(&[("logs/benchmark_results.json", results)])),
        "other archive" => Ok(zip(&[("other.json", results)])),
        _ => Err(Error::new("the host answered with 404", "")),
    }
}

fn report(arn: &str, result: &str) -> Value {
    json!({ "name": "Galaxy", "arn": arn, "os": "14", "result": result })
}

fn artifact(arn: &str, kind: &str, url: &str) -> Value {
    json!({ "job_arn": arn, "type": kind, "s3_url": url, "job_conclusion": "PASSED" })
}

struct Collected {
    records: Vec<Record>,
    warnings: Vec<String>,
    fetched: Vec<String>,
}

fn collect(file: &Value, app: App, config_files: &[ConfigFile]) -> Collected {
    let listing = Listing::read(file.to_string().as_bytes(), app).unwrap();
    let fetched = RefCell::new(Vec::new());
    let fetch = |url: &str| {
        fetched.borrow_mut().push(url.to_owned());
        download(url)
    };

    let harvests = listing
        .phones
        .iter()
        .map(|phone| phone.harvest(app, &fetch));
    let catalog = Catalog::bundled("executorch").unwrap();
    let (records, warnings) = listing.records(&catalog, harvests.collect(), config_files);
    Collected {
        records,
        warnings,
        fetched: fetched.take(),
    }
}

#[test]
fn a_phones_results_get_its_name_and_the_jobs_cell_and_no_video_is_fetched() {
    let mut private = report("a", "PASSED");
    private["is_private_instance"] = true.into();
    let artifacts = [
        artifact("a", "TESTSPEC_OUTPUT", "log"),
        artifact("a", "CUSTOMER_ARTIFACT", "archive"),
        artifact("a", "VIDEO", "video"),
    ];
    let file = json!({ "git_job_name": JOB, "job_reports": [private], "artifacts": artifacts });

    let Collected {
        records, fetched, ..
    } = collect(&file, App::Android, &[]);

    let record = &records[0];
    assert_eq!(
        [&record.model.name, &record.model.config],
        ["mv3", "xnnpack_q8"]
    );
    assert_eq!(
        [record.device(), record.os()],
        ["Galaxy (private)", "Android 14"]
    );
    assert_eq!(record.info(Info::CellId), "c-1");
    assert_eq!(record.values(), [30.0]);
    assert_eq!(fetched, ["log", "archive"]);
}

#[test]
fn each_phones_trouble_is_a_failure_of_its_own() {
    let mut reports = vec![report("failed", "FAILED")];
    reports.extend(["none", "wrong", "gone"].map(|arn| report(arn, "PASSED")));
    let artifacts = [
        artifact("wrong", "CUSTOMER_ARTIFACT", "other archive"),
        artifact("gone", "CUSTOMER_ARTIFACT", "absent"),
    ];
    let file = json!({ "git_job_name": JOB, "job_reports": reports, "artifacts": artifacts });

    let records = collect(&file, App::Android, &[]).records;

    let causes: Vec<_> = records.iter().map(Record::failure_cause).collect();
    let expected = [
        "Device Farm's result is FAILED",
        "The device has no archive",
        "The archive has no benchmark_results.json",
        "The archive gave no result: the host answered with 404",
    ];
    assert_eq!(causes, expected);
    assert_eq!(records[0].info(Info::JobConclusion), "FAILED");
    assert_eq!(records[1].info(Info::JobConclusion), "FAILURE");
}

#[test]
fn a_job_that_died_early_is_one_failure_on_the_device_of_its_name() {
    let records = collect(&json!({ "git_job_name": JOB }), App::Android, &[]).records;

    assert_eq!(records.len(), 1);
    assert_eq!(records[0].failure_kind(), Some(FailureKind::Job));
    assert_eq!(records[0].device(), "samsung_galaxy_s22");
}

#[test]
fn a_bare_array_is_named_by_the_config_file_that_its_log_announces() {
    let file = json!([
        artifact("a", "TESTSPEC_OUTPUT", "announcing log"),
        artifact("a", "TESTSPEC_OUTPUT", "ios log"),
    ]);
    let config_file = ConfigFile {
        id: "own_id".into(),
        cell: CellRef::named("edsr", Default::default()),
    };

    let named = collect(&file, App::Ios, &[config_file]);
    assert_eq!(named.records[0].model.name, "edsr");
    assert_eq!(named.records[0].os(), "iOS 17.2");
    assert_eq!(named.warnings, [""; 0]);

    let unnamed = collect(&file, App::Ios, &[]);
    assert_eq!(unnamed.records[0].model.name, "m_pte");
    assert!(unnamed.warnings[0].contains("no config file for 'own_id'"));
}

#[test]
fn another_apps_listing_and_a_result_file_are_refused() {
    let cause = |file: &str| {
        Listing::read(file.as_bytes(), App::Ios)
            .err()
            .unwrap()
            .cause
    };

    assert!(cause(r#"[{"job_arn": "a", "app_type": "ANDROID_APP"}]"#).contains("not an IOS_APP"));
    assert!(cause(r#"{"metric": {}}"#).contains("not a Device Farm listing"));
    assert!(cause("a log").contains("not a Device Farm listing"));
}
