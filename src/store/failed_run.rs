//! A failure in the results, and the series that it belongs to.

use serde::{Deserialize, Serialize};

use super::series::Series;
use crate::catalog::{Catalog, Variant};
use crate::record::{FailureKind, Info, Record, Rounds, SeriesKey};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FailedRun {
    /// An index into the dataset's runs.
    pub run: usize,
    pub key: SeriesKey,
    /// The cell's id.
    pub cell: String,
    /// No device ran, so the device's name is the catalog's and not one that results report.
    pub whole_job: bool,
    pub cause: String,
    /// The A/B run on one machine in which it ended the cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Rounds>,
}

impl FailedRun {
    pub(super) fn of(record: &Record, run: usize) -> Self {
        Self {
            run,
            key: SeriesKey::of(record),
            cell: record.info(Info::CellId).into(),
            whole_job: matches!(
                record.failure_kind(),
                Some(FailureKind::Job | FailureKind::Export)
            ),
            cause: record.failure_cause(),
            rounds: record.rounds(),
        }
    }

    /// Of the series of its model and config, those of its cell, whatever their OS or metric.
    pub(super) fn strikes<'a>(&self, siblings: &'a [Series], catalog: &Catalog) -> Vec<&'a Series> {
        let variants: Vec<_> = catalog.variants_reporting(&self.key.device).collect();
        let struck: Vec<_> = siblings
            .iter()
            .filter(|series| self.is_of(series, &variants))
            .collect();

        let names_a_machine = !self.whole_job && !self.key.device.is_empty();
        if !struck.is_empty() || names_a_machine {
            return struck;
        }

        // Nothing ties the job's device to a reported name. So it can be any that the catalog
        // doesn't give to another device.
        let is_anothers = |series: &Series| {
            let mut claimants = catalog.variants_reporting(&series.key.device);
            !variants.is_empty() && claimants.next().is_some()
        };
        let could_be_of = |series: &&Series| {
            let ids_differ = !self.cell.is_empty() && !series.detail().cell.is_empty();
            series.key.os.starts_with(&self.key.os) && !ids_differ && !is_anothers(series)
        };
        siblings.iter().filter(could_be_of).collect()
    }

    /// `variants` are those that the failure's device can be.
    fn is_of(&self, series: &Series, variants: &[&Variant]) -> bool {
        let cell = &series.detail().cell;
        if !self.cell.is_empty() && !cell.is_empty() {
            if self.cell != *cell {
                return false;
            }
            // A cell can run on several phones, and one phone's failure is not the others'.
            if self.whole_job || self.rounds.is_some() {
                return true;
            }
        }

        let device = &series.key.device;
        *device == self.key.device
            || variants
                .iter()
                .any(|variant| variant.names().include(device))
    }
}
