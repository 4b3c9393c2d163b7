//! The results of all sources together, with the catalog that judges them.

use std::sync::Arc;

use super::source::Source;
use crate::catalog::Catalog;
use crate::github::Repo;
use crate::store::Dataset;
use crate::verdict::{Trial, spell_commits_in_full, trials};

pub struct ResultSet {
    /// As it was read, which is how the command line hands it to each verdict.
    pub all: Dataset,
    /// Its A/B runs, newest first.
    pub trials: Vec<Trial>,
    pub catalog: Arc<Catalog>,
    /// Whose the catalog is, where a run brought it in place of the page's.
    pub home_of_catalog: Option<Repo>,
    pub sources: Vec<Source>,
}

impl ResultSet {
    pub fn new(mut all: Dataset, catalog: Arc<Catalog>) -> Self {
        spell_commits_in_full(vec![&mut all]);

        Self {
            trials: trials(&all),
            all,
            catalog,
            home_of_catalog: None,
            sources: Vec::new(),
        }
    }

    pub fn is_sample(&self) -> bool {
        self.sources.contains(&Source::Sample)
    }

    /// What a request's device time goes by. Invented times must not check anyone's own budget.
    pub fn to_estimate_by(&self) -> Option<&Dataset> {
        (!self.is_sample() || self.catalog.is_bundled()).then_some(&self.all)
    }

    /// Whether it has runs that are no side of an A/B run.
    pub fn has_history(&self) -> bool {
        self.all.runs.iter().any(|run| run.side.is_none())
    }

    /// A copy of just those runs.
    pub fn history(&self) -> Dataset {
        self.all.only(&|run| run.side.is_none(), &|_| true)
    }
}
