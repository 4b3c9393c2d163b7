//! The code that one side measures, and the marks that its records get.

use super::executor::Code;
use crate::catalog::ReportedName;
use crate::plan::Side;
use crate::record::{Id, Info, Record, Stamp};

#[derive(Debug, Clone)]
pub struct Version {
    /// None in a plain run.
    pub side: Option<Side>,
    pub code: Code,
    /// The commit's hash, with a mark if the tree has uncommitted changes.
    pub commit: String,
}

/// The time and place of a run.
#[derive(Debug, Clone, Default)]
pub struct Occasion {
    /// All but the commit.
    pub stamp: Stamp,
    /// In milliseconds since the epoch.
    pub started: u64,
    pub host: String,
    /// Whether this machine is one of the pool that its cells name.
    pub is_in_pool: bool,
}

impl Occasion {
    /// Whatever a record says of its own run is replaced, or it could pass for another side's.
    /// `round` counts from 1, and is None for a run that has no repeats.
    pub(super) fn mark(&self, mut record: Record, version: &Version, round: Option<u32>) -> Record {
        record.stamp = Stamp {
            commit: Some(version.commit.clone()),
            ..self.stamp.clone()
        };
        record.job_id = Some(Id::from(self.started));

        for info in [Info::Side, Info::Repeat, Info::Rounds] {
            record.benchmark.extra_info.shift_remove(info.key());
        }
        let round = round.map(|round| round.to_string()).unwrap_or_default();

        self.name_machine(record)
            .with_info(Info::Side, version.side.map_or("", Side::name))
            .with_info(Info::Repeat, &round)
    }

    fn name_machine(&self, record: Record) -> Record {
        let mut device = ReportedName::from(record.device());
        if !self.is_in_pool {
            device.host.clone_from(&self.host);
        }
        if device.is_empty() {
            device.machine = std::env::consts::OS.into();
        }

        let os = record.os().to_owned();
        record
            .on(&device.to_string(), &os)
            .with_info(Info::Host, &self.host)
    }
}
