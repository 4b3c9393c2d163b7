//! Puts the sides' failures into a comparison.

use std::collections::BTreeMap;

use super::comparison::{Judged, Verdict};
use super::runs::Sides;
use crate::catalog::Catalog;
use crate::store::{Dataset, FailedRun};

const HEAD_FAILED: &str = "A head run failed";

/// `series` must be sorted by key. A failure that belongs to none of them is added as its own.
pub fn add_failures(series: &mut Vec<Judged>, sides: &Sides) {
    let catalog = sides.rules.catalog;

    for failure in sides.base.iter().flat_map(|base| &base.failures) {
        for index in struck(series, sides.head, failure, catalog) {
            if series[index].verdict == Verdict::New {
                series[index].note = format!("The base failed: {}", failure.cause);
            }
        }
    }

    let mut never_measured = BTreeMap::new();
    for failure in &sides.head.failures {
        let mut indexes = struck(series, sides.baseline(), failure, catalog);
        indexes.extend(struck(series, sides.head, failure, catalog));

        if indexes.is_empty() {
            never_measured.insert(&failure.key, failure);
        }
        for index in indexes {
            note_head_failure(&mut series[index], &failure.cause);
        }
    }

    series.extend(never_measured.into_values().map(|failure| Judged {
        note: failure.cause.clone(),
        cell_id: failure.cell.clone(),
        ..Judged::blank(&failure.key, Verdict::Failed)
    }));
}

/// The indexes in `judged` of the dataset's series that a failure belongs to.
fn struck(
    judged: &[Judged],
    dataset: &Dataset,
    failure: &FailedRun,
    catalog: &Catalog,
) -> Vec<usize> {
    dataset
        .struck_by(failure, catalog)
        .into_iter()
        .filter_map(|series| {
            judged
                .binary_search_by_key(&&series.key, |other| &other.key)
                .ok()
        })
        .collect()
}

fn note_head_failure(judged: &mut Judged, cause: &str) {
    if judged.head_runs == 0 {
        judged.verdict = Verdict::Failed;
        judged.note = cause.into();
    } else if !judged.note.contains(HEAD_FAILED) {
        judged.add_note(&format!("{HEAD_FAILED}: {cause}"));
    }
}
