//! Adds to a catalog what today's workflow reads from it. Comments and all else stay as they are.

use toml_edit::{DocumentMut, Item, Table, TableLike, value};

use crate::catalog::Catalog;
use crate::error::{Error, Result};

/// What 0.1.0's workflow ran, so that a bench.py that was written for it needs no change.
const EARLIER_COMMANDS: [(&str, &str); 2] = [
    (
        "export",
        r#"python3 benchmarks/bench.py export "$BENCH_EXPORT""#,
    ),
    (
        "measure",
        r#"python3 benchmarks/bench.py run "$BENCH_EXPORT" "$BENCH_RESULTS""#,
    ),
];
/// Each is both a key of the workflow's rows and the placeholder that fills it.
const TIME_LIMITS: [&str; 2] = ["timeout_minutes", "budget_minutes"];
const ABOUT_COMMANDS: &str =
    "\n# How `benchmatrix run` and the workflow build and measure a cell.\n";

pub struct CatalogEdit {
    document: DocumentMut,
    /// What the user should know of the changes.
    pub notes: Vec<String>,
}

impl CatalogEdit {
    pub fn of(toml: &str) -> Result<Self> {
        let document = toml.parse().map_err(|error: toml_edit::TomlError| {
            Error::new(error.message(), "Correct the catalog's TOML.")
        })?;

        Ok(Self {
            document,
            notes: Vec::new(),
        })
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// Leaves a catalog that says how to measure as it is.
    pub fn add_commands(&mut self) {
        let mut new_table = Table::new();
        new_table.decor_mut().set_prefix(ABOUT_COMMANDS);

        let entry = self.document.entry("commands");
        let commands = entry.or_insert(Item::Table(new_table)).as_table_like_mut();
        let Some(commands) = commands.filter(|table| !table.contains_key("measure")) else {
            return;
        };

        for (key, line) in EARLIER_COMMANDS {
            commands.entry(key).or_insert(value(line));
        }
        self.notes.push(
            "Check [commands] in the catalog. It calls benchmarks/bench.py as the earlier workflow \
             did, and a command that takes over an hour needs a `timeout` there"
                .into(),
        );
    }

    /// A `[matrix]` of only these keys would take the place of the default one, so none is made.
    pub fn add_time_limits(&mut self) {
        let matrix = self.document.get_mut("matrix");
        let Some(matrix) = matrix.and_then(Item::as_table_like_mut) else {
            return;
        };

        for key in TIME_LIMITS {
            matrix.entry(key).or_insert(value(format!("{{{key}}}")));
        }
    }

    /// Says that the jobs of these workflow files hold both sides, unless the catalog denies it.
    pub fn pair(&mut self, files: &[&str]) {
        let unpaired = self.document.clone();
        for workflow in self.workflows(files) {
            workflow.entry("paired").or_insert(value(true));
        }

        // Another workflow may run the same cells, and would then get rows that it can't use.
        if let Err(error) = Catalog::parse(&self.text()) {
            self.document = unpaired;
            let why = error.one_line();
            self.notes
                .push(format!("An A/B run still gives each side a job: {why}"));
        }
    }

    /// Lets `dispatch` fill the input that names an A/B run's head.
    pub fn add_head_input(&mut self, files: &[&str]) {
        for workflow in self.workflows(files) {
            if let Some(inputs) = workflow.get_mut("inputs").and_then(Item::as_table_like_mut) {
                inputs.entry("head").or_insert(value("{head}"));
            }
        }
    }

    fn workflows(&mut self, files: &[&str]) -> Vec<&mut dyn TableLike> {
        let workflows = self.document.get_mut("workflows");
        let Some(workflows) = workflows.and_then(Item::as_table_like_mut) else {
            return Vec::new();
        };

        let has_one_of_the_files = |workflow: &&mut dyn TableLike| {
            let file = workflow.get("file").and_then(Item::as_str);
            file.is_some_and(|file| files.contains(&file))
        };
        let tables = workflows.iter_mut();
        tables
            .filter_map(|(_, table)| table.as_table_like_mut())
            .filter(has_one_of_the_files)
            .collect()
    }
}
