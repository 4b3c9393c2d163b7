//! The flags that decide which alerts there are. Every command that takes an alert's id has them.

use std::path::PathBuf;

use super::result_files;
use super::tolerance::tolerance;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::store::Dataset;
use crate::text::shell_word;
use crate::verdict::{self, Alerts, MetricRules};

#[derive(clap::Args)]
pub struct AlertArgs {
    /// The branch to follow, or a glob [default: the one with most runs]
    #[arg(long)]
    branch: Option<String>,
    /// The smallest step that raises an alert [default: the catalog's, else 10%]
    #[arg(long, value_parser = tolerance, value_name = "SHARE")]
    tolerance: Option<f64>,
}

impl AlertArgs {
    pub fn read(&self, catalog: &Catalog, paths: &[PathBuf]) -> Result<Dataset> {
        let dataset = result_files::dataset(catalog, paths)?;
        if dataset.runs.is_empty() && dataset.bisections.is_empty() {
            return Err(result_files::no_results(paths, &dataset.notes));
        }

        if let Some(branch) = &self.branch {
            verdict::check_branch(&dataset, branch)?;
        }
        Ok(dataset)
    }

    pub fn rules<'a>(&self, catalog: &'a Catalog) -> MetricRules<'a> {
        MetricRules {
            catalog,
            tolerance: self.tolerance,
        }
    }

    pub fn alerts(&self, catalog: &Catalog, dataset: Dataset) -> Alerts {
        verdict::alerts(dataset, self.rules(catalog), self.branch.as_deref())
    }

    /// The words of a shell line that give another command the same alerts.
    pub fn words(&self) -> Vec<String> {
        let branch = self
            .branch
            .iter()
            .map(|it| format!("--branch {}", shell_word(it)));
        let tolerance = self.tolerance.map(|share| format!("--tolerance {share}"));
        branch.chain(tolerance).collect()
    }
}
