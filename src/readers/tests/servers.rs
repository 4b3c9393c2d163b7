//! The traps in the JSON of vLLM, SGLang and lm-eval.

use serde_json::{Value, json};

use super::runtimes::{series, settings_of};
use super::{EXAMPLES, metrics, records};
use crate::record::Info;

fn served(changes: Value) -> String {
    let mut run = json!({
        "date": "20260131-120000", "model_id": "m", "num_prompts": 10, "completed": 10,
        "request_rate": 1.0, "mean_ttft_ms": 5.0,
    });
    run.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    format!("{run}\n")
}

#[test]
fn a_serving_run_with_any_failed_request_is_a_failure() {
    let cases = [
        (json!({ "failed": 1, "completed": 9 }), "1 of 10"),
        (json!({ "completed": 0, "mean_ttft_ms": 0 }), "10 of 10"),
        (
            json!({ "num_prompts": null, "errors": ["", "reset"], "completed": 1 }),
            "1 of 2",
        ),
        (json!({ "num_prompts": null, "completed": 0 }), "No request"),
    ];

    for (changes, cause) in cases {
        let records = records(&served(changes));
        assert_eq!(metrics(&records), ["FAILURE_REPORT"]);
        assert!(records[0].failure_cause().contains(cause), "{cause}");
    }
}

#[test]
fn a_rate_and_a_users_own_member_split_series_and_an_outcome_does_not() {
    let file = [
        json!({ "framework": "a", "total_tokens": 7, "watts": 1.5 }),
        json!({ "framework": "a", "total_tokens": 8, "watts": 2.5, "date": "20260131-120100" }),
        json!({ "framework": "a", "request_rate": "inf" }),
        json!({ "framework": "b" }),
    ];

    let expected = [
        "mean_ttft_ms framework=a request_rate=1 [5.0, 5.0]",
        "mean_ttft_ms framework=a request_rate=inf [5.0]",
        "mean_ttft_ms framework=b request_rate=1 [5.0]",
    ];
    assert_eq!(series(&file.map(served).concat()), expected);
}

#[test]
fn sglang_keeps_the_lengths_of_random_prompts_only() {
    let records = records(&EXAMPLES["sglang.jsonl"]);

    assert!(settings_of(&records[0]).contains("random_input_len=64 request_rate=inf"));
    assert!(!settings_of(records.last().unwrap()).contains("random"));
}

#[test]
fn lm_eval_keeps_its_date_commit_and_shots() {
    let first = &records(&EXAMPLES["lm-eval.json"])[0];

    assert_eq!(first.info(Info::Date), "1769860800");
    assert_eq!(first.info(Info::BuildCommit), "1a2b3c4");
    assert!(settings_of(first).contains("model=acme/tiny num_fewshot=5"));
}
