//! The files that `init` writes, and the steps that it tells the user to take next.

use std::ops::Range;

use toml::de::DeTable;

use super::action::{ACTION_PATH, action_with, check_source};
use crate::catalog::{Catalog, FILE_NAME, json_schema};
use crate::error::{Error, Result};
use crate::github::WORKFLOW_FOLDER;
use crate::text;

pub const SCHEMA_PATH: &str = ".github/benchmatrix/catalog.schema.json";
pub const WORKFLOW: &str = include_str!("../../starter/workflow.yml");
/// Its name under .github/workflows.
pub const WORKFLOW_FILE: &str = "benchmatrix.yml";
pub const PULL_REQUESTS_PATH: &str = ".github/workflows/benchmatrix-pull-requests.yml";
pub const PULL_REQUESTS: &str = include_str!("../../starter/pull-requests.yml");
pub const PULL_REQUESTS_STEP: &str =
    "To measure a pull request, comment /benchmark on it, or give it the label `benchmark`";
/// The suite in `starter/benchmatrix.toml`.
const STARTER_SUITE: &str = "nightly";
/// How many workflow files a step names, so that it stays one line.
const MOST_WORKFLOWS: usize = 5;

/// An existing catalog to start from.
pub struct OriginalCatalog {
    pub catalog: Catalog,
    pub toml: String,
}

pub struct StarterFile {
    /// From the root of the repository.
    pub path: String,
    pub text: String,
}

#[derive(Default)]
pub struct Starter {
    pub files: Vec<StarterFile>,
    pub next_steps: Vec<String>,
}

impl Starter {
    /// A small catalog, with a workflow and a benchmark that run it.
    ///
    /// `source` is where workflows install benchmatrix from. It may be empty.
    pub fn fresh(source: &str) -> Result<Self> {
        let request = format!("--suite {STARTER_SUITE}");
        let toml = include_str!("../../starter/benchmatrix.toml");
        let mut starter = Self::common(toml, source, &request)?;

        starter.add_file(&format!("{WORKFLOW_FOLDER}{WORKFLOW_FILE}"), WORKFLOW);
        starter.add_file(PULL_REQUESTS_PATH, PULL_REQUESTS);
        starter.add_file(
            "benchmarks/bench.py",
            include_str!("../../starter/bench.py"),
        );

        starter.add_step("Commit these files");
        starter.add_step(format!(
            "Get a verdict on this machine: benchmatrix run {request} --against HEAD"
        ));
        starter.add_step("Put your own benchmark in benchmarks/bench.py, or under [commands]");

        starter.add_source_step(source);
        starter.add_step(format!(
            "Push to the default branch, and judge a change on GitHub: benchmatrix dispatch \
             {request} --branch YOUR_BRANCH --against main --watch"
        ));
        starter.add_step(PULL_REQUESTS_STEP);
        Ok(starter)
    }

    /// A copy of a catalog, with test spec templates for its phones. The catalog names its own
    /// workflows, so none is written.
    pub fn copied(original: &OriginalCatalog, source: &str) -> Result<Self> {
        let catalog = &original.catalog;
        let request = match catalog.suites.keys().next() {
            Some(suite) => format!("--suite {suite}"),
            None => "--models MODEL".into(),
        };
        let toml = without_repository(&original.toml)?;
        let mut starter = Self::common(&toml, source, &request)?;

        if catalog.platforms.contains_key("android") {
            let spec = include_str!("../../starter/android-spec.yml.j2");
            starter.add_file(".github/benchmatrix/android-spec.yml.j2", spec);
        }
        if catalog.platforms.contains_key("ios") {
            let spec = include_str!("../../starter/ios-spec.yml.j2");
            starter.add_file(".github/benchmatrix/ios-spec.yml.j2", spec);
        }

        starter.add_source_step(source);
        let files = catalog.workflows.values().map(|workflow| &workflow.file);
        let workflows = text::some_of(files, MOST_WORKFLOWS);
        starter.add_step(format!(
            "Put your own devices in {FILE_NAME}, and have {workflows} call benchmatrix \
             (docs/executorch.md has the steps)"
        ));
        starter.add_step("Commit these files, and push them to the default branch");
        starter.add_step(format!(
            "Start a run: benchmatrix dispatch {request} --branch main --watch"
        ));
        Ok(starter)
    }

    /// What every starter begins with: the catalog, its schema, and the action that installs
    /// benchmatrix. `request` holds the flags of a request that the catalog can plan.
    fn common(toml: &str, source: &str, request: &str) -> Result<Self> {
        check_source(source)?;
        let mut starter = Self::default();

        starter.add_file(FILE_NAME, format!("#:schema {SCHEMA_PATH}\n{toml}"));
        starter.add_file(SCHEMA_PATH, schema_text());
        starter.add_file(ACTION_PATH, action_with(source));

        starter.add_step(format!("See the matrix: benchmatrix plan {request}"));
        Ok(starter)
    }

    fn add_source_step(&mut self, source: &str) {
        if source.is_empty() {
            self.add_step(
                "Say where workflows get benchmatrix: set the repository variable \
                 BENCHMATRIX_SOURCE to its git URL",
            );
        }
    }

    fn add_file(&mut self, path: &str, text: impl Into<String>) {
        self.files.push(StarterFile {
            path: path.into(),
            text: text.into(),
        });
    }

    fn add_step(&mut self, step: impl Into<String>) {
        self.next_steps.push(step.into());
    }
}

pub fn schema_text() -> String {
    format!("{:#}\n", json_schema())
}

/// A copy is for the user's own repository, so it leaves out the original's `repo`, and the
/// `notice` about that repository.
fn without_repository(toml: &str) -> Result<String> {
    let toml = toml.trim_start_matches('\u{feff}');
    let table = DeTable::parse(toml)
        .map_err(|error| Error::new(error.message(), "Correct the catalog's TOML."))?;

    let unwanted: Vec<Range<usize>> = table
        .get_ref()
        .iter()
        .filter(|(key, _)| matches!(key.get_ref().as_ref(), "repo" | "notice"))
        .map(|(key, value)| key.span().start..value.span().end)
        .collect();

    // Whole lines go, so that a comment beside a value goes with it.
    let mut kept = String::new();
    let mut start = 0;
    for line in toml.split_inclusive('\n') {
        let end = start + line.len();
        if !unwanted
            .iter()
            .any(|span| span.start < end && start < span.end)
        {
            kept += line;
        }
        start = end;
    }
    Ok(kept)
}

#[test]
fn a_copy_loses_its_repository_however_that_is_written() {
    let before = "# Ours\nabout = \"\"\"\nrepo = \"in a string\"\n\"\"\"\n";
    let after = "[params]\nrepo = \"a param\"\n";

    for unwanted in [
        "repo = \"o/r\"\nnotice = \"Mind\"\n",
        "  'repo'='o/r' # theirs\r\n",
        "notice = \"\"\"\n[Mind]\n\nthis\"\"\"\n",
    ] {
        let copy = without_repository(&format!("\u{feff}{before}{unwanted}{after}"));
        assert_eq!(copy.unwrap(), format!("{before}{after}"));
    }
}
