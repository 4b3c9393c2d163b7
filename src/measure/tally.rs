//! The records of a run so far, and the verdicts on them.
//!
//! Those come from the very function behind `compare`, so that the two can't disagree.

use crate::record::Record;
use crate::store::{Dataset, DatasetBuilder, Provenance};
use crate::verdict::{self, Compared, Comparison, MetricRules};

#[derive(Default)]
pub struct Tally {
    pub records: Vec<Record>,
    builder: DatasetBuilder,
}

impl Tally {
    pub fn of(records: impl IntoIterator<Item = Record>) -> Self {
        let mut tally = Self::default();
        tally.extend(records);
        tally
    }

    pub fn extend(&mut self, records: impl IntoIterator<Item = Record>) {
        for record in records {
            self.builder
                .add_record(record.clone(), &Provenance::default());
            self.records.push(record);
        }
    }

    /// One version alone has nothing to be set against but the catalog's limits.
    pub fn judge(&self, rules: MetricRules, is_paired: bool) -> Comparison {
        let head = self.builder.clone().finish();
        let compared = Compared {
            base: is_paired.then(|| head.clone()),
            head,
            history: Dataset::default(),
        };

        verdict::compare(&compared.prepare(rules.catalog, None), rules)
    }
}
