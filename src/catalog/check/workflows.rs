//! Checks of `[workflows]`.

use super::names::is_name;
use super::placeholders::Placeholders;
use super::references::expect_platform;
use crate::catalog::assembled::Catalog;
use crate::catalog::finding::Findings;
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
    }
}
