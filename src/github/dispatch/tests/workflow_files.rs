//! What is read from a workflow's YAML.

use super::scene::CATALOG;
use crate::catalog::{Catalog, Workflow};
use crate::github::Run;
use crate::github::dispatch::concurrency::endangered;
use crate::github::dispatch::form::InputForm;
use crate::github::dispatch::workflow_file::WorkflowFile;
use crate::github::fake::assert_says;

#[test]
fn the_trigger_is_found_in_each_of_its_shapes() {
    let has_trigger = |on: &str| {
        WorkflowFile::parse(&format!("on: {on}"))
            .unwrap()
            .has_trigger
    };

    assert!(has_trigger("workflow_dispatch"));
    assert!(has_trigger("[push, workflow_dispatch]"));
    assert!(has_trigger("{ workflow_dispatch: }"));
    assert!(!has_trigger("{ push: workflow_dispatch }"));
}

#[test]
fn inputs_are_read_through_anchors() {
    let yaml = [
        "\u{feff}'on':",
        "  workflow_call: &in",
        "    inputs: {n: {default: 5, required: true}}",
        "  workflow_dispatch: *in",
    ];
    let file = WorkflowFile::parse(&yaml.join("\r\n")).unwrap();

    let input = file.input("n").unwrap();
    assert!(input.required);
    assert_eq!(input.default, "5");
}

#[test]
fn a_file_that_is_too_deep_or_grows_too_large_is_refused() {
    let doubling: String = (1..40)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    let deepening: String = (1..200)
        .map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1))
        .collect();
    let nested_anchors = "&a [".repeat(60) + &"x".repeat(100_000) + &"]".repeat(60);

    for yaml in [
        nested_anchors,
        format!("a0: &a0 x\n{doubling}"),
        format!("a0: &a0 x\n{deepening}"),
        "- ".repeat(5000),
    ] {
        assert_says(WorkflowFile::parse(&yaml).err().unwrap(), "over the limit");
    }
}

/// How many of three runs at the commit `old` a dispatch at `commit` would cancel.
fn at_risk(workflow: &Workflow, yaml: &str, commit: Option<&str>) -> usize {
    let runs = ["in_progress", "pending", "completed"].map(|status| Run {
        status: Some(status.into()),
        head_sha: Some("old".into()),
        ..Run::default()
    });
    let form = InputForm {
        catalog: &Catalog::parse(CATALOG).unwrap(),
        workflow,
        declared: Some(&WorkflowFile::parse(yaml).unwrap()),
    };

    endangered(&form, commit, runs.into()).len()
}

#[test]
fn the_workflows_concurrency_says_which_runs_are_at_risk() {
    for (rule, expected) in [
        ("{ group: github.ref, cancel-in-progress: true }", 2),
        ("{ group: github.sha, cancel-in-progress: true }", 0),
        ("{ group: github.run_id, cancel-in-progress: true }", 0),
        ("{ group: inputs.nonce, cancel-in-progress: true }", 0),
        ("github.ref", 1),
        ("null", 0),
    ] {
        let yaml = super::scene::workflow_with("nonce") + "concurrency: " + rule;
        let found = at_risk(&Workflow::default(), &yaml, Some("new"));
        assert_eq!(found, expected, "{rule}");
    }
}

#[test]
fn where_the_file_has_no_rule_the_catalog_may_give_one_for_each_commit() {
    let workflow = Workflow {
        cancels_running: true,
        ..Workflow::default()
    };

    assert_eq!(at_risk(&workflow, "", Some("old")), 2);
    assert_eq!(at_risk(&workflow, "", Some("new")), 0);
    assert_eq!(at_risk(&workflow, "", None), 2);
}
