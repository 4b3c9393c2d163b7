//! The device time of some cells: each one's, each pool's and all together.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::pace::{Basis, Pace};
use super::rounds::expected_rounds;
use crate::catalog::Catalog;
use crate::plan::{Cell, Schedule};
use crate::store::Dataset;
use crate::time;
use crate::verdict::MetricRules;

/// The `cost` of `benchmatrix plan --history PATH --format json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Estimate {
    #[serde(flatten)]
    pub total: Total,
    /// The dearest first.
    pub pools: Vec<PoolCost>,
    /// In the order that they were given.
    pub cells: Vec<CellCost>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Total {
    pub seconds: f64,
    /// With every run as slow as its cell's slowest of late, and no cell settled early.
    pub worst_seconds: f64,
    pub counted_cells: usize,
    /// The two sums leave these out.
    pub unknown_cells: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PoolCost {
    pub pool: Value,
    /// Stands for the pool, where there is none. Otherwise it is empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub device: String,
    #[serde(flatten)]
    pub total: Total,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CellCost {
    pub id: String,
    /// `MODEL CONFIG on DEVICE`.
    #[serde(skip)]
    pub name: String,
    pub basis: Basis,
    /// Of both sides and all its jobs, with warm-up.
    pub runs: usize,
    pub most_runs: usize,
    pub jobs: usize,
    pub seconds: Option<f64>,
    pub worst_seconds: Option<f64>,
}

impl Estimate {
    /// `history` is as it was read, from records or from a bundle.
    pub fn of<'a>(
        catalog: &Catalog,
        cells: impl IntoIterator<Item = (&'a Cell, Schedule)>,
        history: &Dataset,
    ) -> Self {
        let mut estimate = Self {
            total: Total::default(),
            pools: Vec::new(),
            cells: Vec::new(),
        };

        for (cell, schedule) in cells {
            let cost = CellCost::of(catalog, cell, schedule, history);
            estimate.total.add(&cost);
            estimate.pool_of(cell).total.add(&cost);
            estimate.cells.push(cost);
        }

        let pools = &mut estimate.pools;
        pools.sort_by(|a, b| b.total.seconds.total_cmp(&a.total.seconds));
        estimate
    }

    pub fn cells_by(&self, basis: Basis) -> Vec<&CellCost> {
        let cells = self.cells.iter();
        cells.filter(|cell| cell.basis == basis).collect()
    }

    fn pool_of(&mut self, cell: &Cell) -> &mut PoolCost {
        let device = match cell.pool {
            Value::Null => cell.device_label(),
            _ => String::new(),
        };

        let is_it = |known: &PoolCost| known.pool == cell.pool && known.device == device;
        let index = self.pools.iter().position(is_it).unwrap_or_else(|| {
            self.pools.push(PoolCost {
                pool: cell.pool.clone(),
                device: device.clone(),
                total: Total::default(),
            });
            self.pools.len() - 1
        });
        &mut self.pools[index]
    }
}

impl Total {
    fn add(&mut self, cell: &CellCost) {
        let Some((seconds, worst_seconds)) = cell.seconds.zip(cell.worst_seconds) else {
            self.unknown_cells += 1;
            return;
        };

        self.counted_cells += 1;
        self.seconds += seconds;
        self.worst_seconds += worst_seconds;
    }
}

impl CellCost {
    fn of(catalog: &Catalog, cell: &Cell, schedule: Schedule, history: &Dataset) -> Self {
        let own = Pace::of_cell(cell, history);
        let pace = own.or_else(|| Pace::of_kin(cell, history));
        let basis = match (own, pace) {
            (Some(_), _) => Basis::History,
            (None, Some(_)) => Basis::Kin,
            (None, None) => Basis::Unknown,
        };

        let commands = catalog.commands_for(&cell.model, &cell.config);
        let most_rounds = schedule.most_rounds(&commands);
        let rounds = match schedule {
            Schedule::UntilSure => {
                expected_rounds(cell, history, MetricRules::of(catalog), most_rounds)
            }
            _ => most_rounds,
        };

        let runs_in = |rounds| {
            let in_a_job = schedule.runs_in_a_job(rounds, &commands);
            in_a_job.saturating_mul(schedule.jobs())
        };
        let runs = runs_in(rounds);
        let most_runs = runs_in(most_rounds);

        Self {
            id: cell.id.as_str().into(),
            name: format!("{} {} on {}", cell.model, cell.config, cell.device_label()),
            basis,
            runs,
            most_runs,
            jobs: schedule.jobs(),
            seconds: pace.map(|pace| pace.usual * runs as f64),
            worst_seconds: pace.map(|pace| pace.slowest * most_runs as f64),
        }
    }
}

/// `3 min 20 s`.
pub fn shown(seconds: f64) -> String {
    /// Absurd counts of runs must not overflow a `Duration`. This is some 30,000 years.
    const LONGEST: f64 = 1e12;

    time::length(Duration::try_from_secs_f64(seconds.min(LONGEST)).unwrap_or_default())
}
