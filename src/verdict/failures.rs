//! Puts the sides' failures into a comparison.

use std::collections::BTreeMap;

use super::comparison::{Judged, Verdict};
use super::runs::Sides;
use crate::catalog::Catalog;
use crate::store::{Dataset, FailedRun};

const HEAD_FAILED: &str = "A head run failed";
const BASE_RUN_FAILED: &str = "A base run failed";
const BASE_FAILED: &str = "The base failed";

/// `series` must be sorted by key. A failure that belongs to none of them is added as its own.
pub fn add_failures(series: &mut Vec<Judged>, sides: &Sides) {
    let catalog = sides.rules.catalog;

    let mut of_base_alone = BTreeMap::new();
    for failure in sides.base.iter().flat_map(|base| &base.failures) {
        let indexes = struck(series, sides.head, failure, catalog);
        if indexes.is_empty() && is_only_trace(failure, sides) {
            of_base_alone.insert(&failure.key, failure);
        }
        for index in indexes {
            note_base_failure(&mut series[index], failure);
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
            note_head_failure(&mut series[index], failure);
        }
    }

    series.extend(never_measured.into_values().map(|failure| Judged {
        note: failure.cause.clone(),
        cell_id: failure.cell.clone(),
        ..Judged::blank(&failure.key, Verdict::Failed)
    }));
    series.extend(of_base_alone.into_values().map(|failure| Judged {
        note: format!("{BASE_FAILED}: {}", failure.cause),
        cell_id: failure.cell.clone(),
        ..Judged::blank(&failure.key, Verdict::Missing)
    }));
}

/// Where an A/B run can't build a cell's base, it doesn't measure its head either.
fn is_only_trace(failure: &FailedRun, sides: &Sides) -> bool {
    let base = sides.baseline();
    let is_of_export = |other: &FailedRun| {
        (&other.key.model, &other.key.config) == (&failure.key.model, &failure.key.config)
    };

    base.runs[failure.run].side.is_some()
        && base.struck_by(failure, sides.rules.catalog).is_empty()
        && !sides.head.failures.iter().any(is_of_export)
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

fn note_base_failure(judged: &mut Judged, failure: &FailedRun) {
    let note = format!("{BASE_FAILED}: {}", failure.cause);

    if judged.verdict == Verdict::New {
        judged.note = note;
    } else if failure.rounds.is_some() {
        judged.add_note(&note);
        judged.drop_advice();
    } else if !judged.note.contains(BASE_RUN_FAILED) {
        judged.add_note(&format!("{BASE_RUN_FAILED}: {}", failure.cause));
    }
}

/// A failure that ended its cell's rounds outranks the rounds before it.
fn note_head_failure(judged: &mut Judged, failure: &FailedRun) {
    if judged.head_runs == 0 || failure.rounds.is_some() {
        judged.verdict = Verdict::Failed;
        judged.note.clone_from(&failure.cause);
        judged.drop_advice();
    } else if !judged.note.contains(HEAD_FAILED) {
        judged.add_note(&format!("{HEAD_FAILED}: {}", failure.cause));
    }
}
