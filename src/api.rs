//! The functions that Rust and JavaScript callers get.

use std::io::{BufRead, Seek};

use crate::catalog::{Catalog, Pattern};
use crate::error::Result;
use crate::plan::{Plan, Request};
use crate::readers::FileErrors;
use crate::store::{DatasetBuilder, Provenance};
use crate::verdict::{self, Compared, Comparison, DEFAULT_RUNS, History, MetricRules};

/// The cells that a request gives.
///
/// # Errors
/// The request is refused: a name is unknown, a config is unsupported, or the matrix is empty or
/// too large.
pub fn plan(catalog: &Catalog, request: &Request) -> Result<Plan> {
    let plan = Plan::draft(catalog, request);
    match plan.refusal() {
        Some(refusal) => Err(refusal),
        None => Ok(plan),
    }
}

/// Result files, read for [`compare`] and [`history`].
#[derive(Default)]
pub struct Results {
    builder: DatasetBuilder,
    patterns: Vec<Pattern>,
}

impl Results {
    /// As [`Results::default`], but it also reads the metrics that the catalog gives a `pattern`.
    pub fn for_catalog(catalog: &Catalog) -> Self {
        Self {
            patterns: catalog.patterns(),
            ..Self::default()
        }
    }

    /// Adds a result file, a bundle or a zip. Records without run id or time count as one run for
    /// each `name`. What is left out, such as the end of a file that was cut short, becomes a note
    /// of the comparison or history.
    ///
    /// # Errors
    /// The file is broken, or of no known format.
    pub fn read(&mut self, name: &str, file: impl BufRead + Seek) -> Result<()> {
        let mut errors = FileErrors::default();
        let mut has_results = false;
        errors.visit(name, file, &mut |path, content| {
            let from = Provenance {
                name: path.into(),
                patterns: self.patterns.clone(),
                ..Provenance::default()
            };
            let caveats = self.builder.read(content, &from)?;
            has_results = true;
            Ok(caveats)
        });

        // A zip may hold other files beside its results.
        if has_results {
            for error in errors.skipped.drain(..) {
                self.builder.note(error.one_line());
            }
        }
        for aside in errors.asides() {
            self.builder.note(aside);
        }

        match errors.broken.into_iter().chain(errors.skipped).next() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

/// A verdict for each series.
///
/// Without a `base`, the head is set against the `history`. With one, the history may be empty.
pub fn compare(
    catalog: &Catalog,
    base: Option<Results>,
    head: Results,
    history: Results,
) -> Comparison {
    let compared = Compared {
        base: base.map(|base| base.builder.finish()),
        head: head.builder.finish(),
        history: history.builder.finish(),
    };

    verdict::compare(&compared.prepare(catalog, None), MetricRules::of(catalog))
}

/// Change points and noise for each series.
pub fn history(catalog: &Catalog, results: Results) -> History {
    let dataset = verdict::prepare_history(results.builder.finish(), catalog, None);
    verdict::history(&dataset, MetricRules::of(catalog), DEFAULT_RUNS)
}
