//! The board of a run whose request isn't known, from its jobs' names alone.

use itertools::Itertools;

use super::board::Board;
use super::tile::Tile;
use crate::catalog::{Catalog, Workflow};
use crate::github::api::Job;
use crate::plan::{JobName, Stage};

/// What stands in for a name that a job doesn't show, or for the end of one that was cut.
const UNSHOWN: &str = "…";

impl Board {
    pub fn of_names(catalog: &Catalog, jobs: &[Job]) -> Self {
        let starter_workflow = Workflow {
            export_job: "export".into(),
            benchmark_job: "benchmark".into(),
            ..Workflow::default()
        };
        let mut board = Self::default();

        let mut named = Vec::new();
        for job in jobs {
            let workflows = catalog.workflows.values().chain([&starter_workflow]);
            match JobName::parse(&job.name, workflows) {
                Some(name) => named.push((name, job)),
                None => board.others.push(job.clone()),
            }
        }

        // Benchmark jobs go first and make the tiles. Export jobs then join those they build for.
        named.sort_by_key(|(name, _)| name.stage == Stage::Export);
        for (name, job) in named {
            match tile_named(catalog, &name) {
                Some(tile) => board.join_or_add(tile, &name, job),
                None => board.unplaced.push(job.clone()),
            }
        }
        board
    }

    /// Adds the job to each tile that it belongs to, or else to `shown` as a new tile.
    fn join_or_add(&mut self, mut shown: Tile, name: &JobName, job: &Job) {
        let mut has_joined = false;
        for tile in &mut self.tiles {
            if belongs_to(tile, &shown, name) {
                tile.add(name.stage, job);
                has_joined = true;
            }
        }

        if !has_joined {
            shown.add(name.stage, job);
            self.tiles.push(shown);
        }
    }
}

/// Whether a job whose name shows the cell `shown` is one of this tile's.
fn belongs_to(tile: &Tile, shown: &Tile, name: &JobName) -> bool {
    if tile.model != shown.model || tile.config != shown.config {
        return false;
    }

    match name.stage {
        Stage::Export => {
            let known_start = shown.device.trim_end_matches(UNSHOWN);
            tile.device.starts_with(known_start)
        }
        // Two devices whose names were cut alike may still be different ones.
        Stage::Benchmark => {
            let is_cut = shown.device.ends_with(UNSHOWN);
            tile.device == shown.device && (!is_cut || name.id.is_some())
        }
    }
}

/// An empty tile for the cell that a job's name shows. None if it shows not even a model.
fn tile_named(catalog: &Catalog, name: &JobName) -> Option<Tile> {
    let shown = name.shown(&catalog.matrix);
    let configs = catalog.configs.iter().map(|config| config.name.clone());
    let devices = catalog.variants.iter().map(|variant| variant.label());
    let only_device = devices.clone().exactly_one().ok();

    Some(Tile {
        model: shown.model?,
        config: complete(shown.config, configs),
        device: complete(shown.device.or(only_device), devices),
        jobs: Vec::new(),
    })
}

/// A cut name in full, where only one known name starts so.
fn complete(shown: Option<String>, known: impl Iterator<Item = String>) -> String {
    let Some(shown) = shown else {
        return UNSHOWN.into();
    };
    let Some(start) = shown.strip_suffix(UNSHOWN) else {
        return shown;
    };

    let fitting = known.filter(|name| name.starts_with(start));
    let only_fit = fitting.exactly_one().ok();
    only_fit.unwrap_or(shown)
}
