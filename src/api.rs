//! The functions that Rust and JavaScript callers get.

use std::io::{BufRead, Seek};

use crate::catalog::Catalog;
use crate::error::Result;
use crate::plan::{Plan, Request};
use crate::readers::FileErrors;
use crate::store::{DatasetBuilder, Provenance};
use crate::verdict::{self, Comparison, DEFAULT_RUNS, History, MetricRules};

/// The cells that a request gives.
///
/// # Errors
/// The request is refused: a name is unknown, a config is unsupported, or the matrix is empty or too large.
pub fn plan(catalog: &Catalog, request: &Request) -> Result<Plan> {
    let plan = Plan::draft(catalog, request);
    plan.refusal().map_or(Ok(plan), Err)
}

/// Result files, read for [`compare`] and [`history`].
#[derive(Default)]
pub struct Results {
    pub(crate) reader: DatasetBuilder,
}

impl Results {
    /// Adds a result file, a bundle or a zip. Records without run id or time count as one run for each `name`.
    ///
    /// # Errors
    /// The file is broken, or of no known format.
    pub fn read(&mut self, name: &str, file: impl BufRead + Seek) -> Result<()> {
        let (mut faults, mut any) = (FileErrors::default(), false);
        faults.visit(name, file, &mut |path, content| {
            self.reader
                .read(
                    content,
                    &Provenance {
                        name: path.into(),
                        ..Provenance::default()
                    },
                )
                .map(|()| any = true)
        });
        faults
            .broken
            .into_iter()
            .chain(faults.skipped.into_iter().filter(|_| !any))
            .next()
            .map_or(Ok(()), Err)
    }
}

/// A verdict for each series. Without a `base`, the head is set against the `history`, which may be empty otherwise.
pub fn compare(
    catalog: &Catalog,
    base: Option<Results>,
    head: Results,
    history: Results,
) -> Comparison {
    let (mut base, mut head, mut history) = (
        base.map(|base| base.reader.finish()),
        head.reader.finish(),
        history.reader.finish(),
    );
    verdict::choose_runs(base.as_mut(), &mut head, &mut history, None);
    verdict::compare(
        base.as_ref(),
        &head,
        &history,
        MetricRules {
            catalog,
            tolerance: None,
        },
    )
}

/// Change points and noise for each series.
pub fn history(catalog: &Catalog, results: Results) -> History {
    let mut dataset = results.reader.finish();
    dataset.keep_branch(None);
    verdict::history(
        &dataset,
        MetricRules {
            catalog,
            tolerance: None,
        },
        DEFAULT_RUNS,
    )
}
