//! The files that `init` writes.

use crate::catalog::{Catalog, FILE_NAME, json_schema};
use crate::error::{Error, Result};
use crate::text;

const SCHEMA: &str = ".github/benchmatrix/catalog.schema.json";

pub struct Starter {
    pub files: Vec<(&'static str, String)>,
    pub next_steps: Vec<String>,
}

/// `from` is a catalog to start from, with its text. Its workflows are its own, so none is written for it.
pub fn starter(from: Option<(&Catalog, &str)>, source: Option<&str>) -> Result<Starter> {
    let source = source.unwrap_or_default();
    // It lands in YAML and in an expression, and an `@` before the host could be a password.
    if !source
        .chars()
        .all(|c| text::is_name_char(c) || "/:#+~".contains(c))
    {
        return Err(Error::new(
            "The source holds a character that is not safe in a workflow",
            "Give a plain https URL, or set the repository variable.",
        ));
    }
    let action = include_str!("../action.yml").replacen(
        "USUAL_SOURCE: \"\"",
        &format!("USUAL_SOURCE: \"{source}\""),
        1,
    );
    let toml = from.map_or(
        include_str!("../starter/benchmatrix.toml").into(),
        |(_, toml)| own_copy(toml),
    );
    let mut files = vec![
        (FILE_NAME, format!("#:schema {SCHEMA}\n{toml}")),
        (SCHEMA, format!("{:#}\n", json_schema())),
        (".github/benchmatrix/action.yml", action),
    ];
    let suite = from.map_or(Some("nightly"), |(catalog, _)| {
        catalog.suites.keys().next().map(String::as_str)
    });
    let request = suite.map_or("--models MODEL".into(), |suite| format!("--suite {suite}"));
    let mut next_steps = vec![format!("See the matrix: benchmatrix plan {request}")];
    if source.is_empty() {
        next_steps.push(
            "Say where workflows get benchmatrix: set the repository variable BENCHMATRIX_SOURCE to its git URL".into(),
        );
    }
    match from {
        None => files.extend([
            (
                ".github/workflows/benchmatrix.yml",
                include_str!("../starter/workflow.yml").into(),
            ),
            (
                "benchmarks/bench.py",
                include_str!("../starter/bench.py").into(),
            ),
        ]),
        Some((catalog, _)) => {
            let specs = [
                (
                    "android",
                    ".github/benchmatrix/android-spec.yml.j2",
                    include_str!("../starter/android-spec.yml.j2"),
                ),
                (
                    "ios",
                    ".github/benchmatrix/ios-spec.yml.j2",
                    include_str!("../starter/ios-spec.yml.j2"),
                ),
            ];
            files.extend(
                specs
                    .iter()
                    .filter(|spec| catalog.platforms.contains_key(spec.0))
                    .map(|spec| (spec.1, spec.2.into())),
            );
            let workflows =
                text::some_of(catalog.workflows.values().map(|workflow| &workflow.file), 5);
            next_steps.push(format!("Put your own devices in {FILE_NAME}, and have {workflows} call benchmatrix (docs/executorch.md has the steps)"));
        }
    }
    next_steps.push("Commit these files, and push them to the default branch".into());
    next_steps.push(format!(
        "Start a run: benchmatrix dispatch {request} --branch main --watch"
    ));
    if from.is_none() {
        next_steps.push(format!(
            "Judge a change: benchmatrix dispatch {request} --branch YOUR_BRANCH --against main --watch"
        ));
        next_steps.push("Put your own benchmark in benchmarks/bench.py".into());
    }
    Ok(Starter { files, next_steps })
}

/// A copy is for the user's own repository, so the original's name and its notice about that are left behind.
fn own_copy(toml: &str) -> String {
    let (top, rest) = toml.split_at(toml.find("\n[").unwrap_or(toml.len()));
    let is_theirs = |line: &&str| {
        ["repo = \"", "notice = \""]
            .iter()
            .any(|key| line.starts_with(key))
            && !line.contains("\"\"\"")
    };
    top.trim_start_matches('\u{feff}')
        .split_inclusive('\n')
        .filter(|line| !is_theirs(line))
        .collect::<String>()
        + rest
}
