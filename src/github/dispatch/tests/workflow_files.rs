//! What is read from a workflow's YAML.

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
