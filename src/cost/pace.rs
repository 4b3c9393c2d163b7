//! How long one run of a cell takes.

use serde::Serialize;

use super::past::{points_of, recent_batches};
use crate::plan::Cell;
use crate::store::{Dataset, Point, Series};
use crate::verdict::median;

/// What a cell's figures rest on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Its own recent runs.
    History,
    /// Those of its model in other configs, or on other devices.
    Kin,
    Unknown,
}

/// In seconds a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pace {
    pub usual: f64,
    pub slowest: f64,
}

impl Pace {
    pub fn of_cell(cell: &Cell, history: &Dataset) -> Option<Self> {
        let timings = history.timings.iter();
        let points = timings.flat_map(|series| points_of(cell, series));
        Self::of_points(history, points.collect())
    }

    /// Devices differ more than configs do, so the model's runs on the same device come first.
    pub fn of_kin(cell: &Cell, history: &Dataset) -> Option<Self> {
        let names = cell.device_names();
        let among = |is_kin: &dyn Fn(&Series) -> bool| {
            let of_model = history.timings.iter().filter(|series| {
                series.key.model == cell.model && series.key.is_of_pool() && is_kin(series)
            });
            let pace = |series: &Series| Self::of_points(history, series.points.iter().collect());
            Self::typical_of(&of_model.filter_map(pace).collect::<Vec<_>>())
        };

        among(&|series| names.include(&series.key.device))
            .or_else(|| among(&|series| series.key.config == cell.config))
    }

    fn of_points(history: &Dataset, points: Vec<&Point>) -> Option<Self> {
        let of_batch = |batch: Vec<&Point>| {
            let seconds: Vec<f64> = batch.iter().map(|point| point.value).collect();
            Self {
                // The two sides of an A/B run can differ, and each is paid for.
                usual: seconds.iter().sum::<f64>() / seconds.len() as f64,
                slowest: seconds.into_iter().fold(0.0, f64::max),
            }
        };

        let batches = recent_batches(history, points).into_iter();
        Self::typical_of(&batches.map(of_batch).collect::<Vec<_>>())
    }

    fn typical_of(paces: &[Self]) -> Option<Self> {
        let usual: Vec<f64> = paces.iter().map(|pace| pace.usual).collect();

        Some(Self {
            usual: median(&usual),
            slowest: paces.iter().map(|pace| pace.slowest).reduce(f64::max)?,
        })
    }
}
