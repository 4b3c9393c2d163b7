//! The flags of every command that gives verdicts.

use super::exit::Exit;
use super::output::Format;
use super::tolerance::tolerance;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::render::{self, Document, Folds};
use crate::verdict::{Comparison, MetricRules, Verdict};

#[derive(clap::Args)]
pub struct VerdictArgs {
    /// The smallest change that matters [default: the catalog's, else 10%]
    #[arg(long, value_parser = tolerance, value_name = "SHARE")]
    tolerance: Option<f64>,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Show the folded tables too
    #[arg(long)]
    all: bool,
    /// Exit with 3 if a series has one of these verdicts
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "LIST",
        value_parser = ["regressed", "failed", "missing", "improved", "inconclusive", "new"])]
    fail_on: Vec<String>,
}

impl VerdictArgs {
    pub fn rules<'a>(&self, catalog: &'a Catalog) -> MetricRules<'a> {
        MetricRules {
            catalog,
            tolerance: self.tolerance,
        }
    }

    pub fn print(
        &self,
        comparison: &Comparison,
        document: impl FnOnce() -> Document,
    ) -> Result<Exit> {
        let charts = || render::html::verdict_charts(comparison);
        let csv = || render::comparison_csv(comparison);
        let folds = if self.all { Folds::Open } else { Folds::Closed };

        self.format
            .print_with_charts(comparison, document, charts, csv, folds)
    }

    pub fn exit_on(&self, mut verdicts: impl Iterator<Item = Verdict>) -> Exit {
        let is_listed = |verdict: Verdict| {
            self.fail_on
                .iter()
                .any(|name| name.eq_ignore_ascii_case(verdict.label()))
        };
        Exit::failing_on(verdicts.any(is_listed))
    }
}
