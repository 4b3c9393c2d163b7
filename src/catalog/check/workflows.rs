//! Checks of `[workflows]`.

use super::names::is_name;
use super::placeholders::Placeholders;
use super::references::expect_platform;
use crate::catalog::assembled::Catalog;
use crate::catalog::finding::Findings;
use crate::catalog::format::Workflow;
use crate::catalog::template;

pub fn check_workflows(catalog: &Catalog, findings: &mut Findings) {
    let of_requests = Placeholders::of_requests(catalog);

    for (name, workflow) in &catalog.workflows {
        if !is_name(&workflow.file) {
            findings.error(
                &["workflows", name, "file"],
                format!("Workflow '{name}' names no file"),
                r#"Set `file` to its name under .github/workflows, like "benchmark.yml"."#,
            );
        }

        for platform in &workflow.platforms {
            let path = ["workflows", name, "platforms"];
            expect_platform(catalog, platform, &path, findings);
        }

        for (input, value) in &workflow.inputs {
            let path = ["workflows", name, "inputs", input];
            if value.contains('{') && template::whole(value).is_none() {
                let cause = "An input can't mix text and placeholders";
                findings.error(&path, cause, "Use one or the other.");
            }
            of_requests.check_text(value, &path, findings);
        }

        if workflow.paired {
            check_pairing(catalog, name, workflow, findings);
        }
    }
}

/// A plan doesn't know which workflow makes it, so a cell has the same rows in all that cover it.
fn check_pairing(catalog: &Catalog, name: &str, paired: &Workflow, findings: &mut Findings) {
    for (other_name, other) in &catalog.workflows {
        if !other.paired && paired.overlaps(other) {
            findings.error(
                &["workflows", name, "paired"],
                format!("'{name}' is paired, but '{other_name}' runs the same cells and is not"),
                "Set `paired` on both or on neither, or give each its own `platforms`.",
            );
        }
    }
}
