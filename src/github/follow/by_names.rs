//! The board of a run whose request isn't known, from its jobs' names alone.

use itertools::Itertools;

use super::board::Board;
use super::tile::Tile;
use crate::catalog::{Catalog, Workflow};
use crate::github::api::Job;
use crate::plan::{JobName, ShownName, ShownNames, Stage};

/// What stands in for a name that a job doesn't show.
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
            board.join_or_add(&completed_names(catalog, &name), &name, job);
        }
        board
    }

    /// Adds the job to each tile that it belongs to, or else to a new one.
    fn join_or_add(&mut self, shown: &ShownNames, name: &JobName, job: &Job) {
        let Some(model) = shown.model.label() else {
            return self.unplaced.push(job.clone());
        };
        let mut new_tile = Tile {
            model,
            config: label(&shown.config),
            device: label(&shown.device),
            jobs: Vec::new(),
        };

        let mut has_joined = false;
        for tile in &mut self.tiles {
            let has_the_export = tile.model == new_tile.model && tile.config == new_tile.config;
            if has_the_export && is_on_device(tile, &shown.device, name) {
                tile.add(name.stage, job);
                has_joined = true;
            }
        }

        if !has_joined {
            new_tile.add(name.stage, job);
            self.tiles.push(new_tile);
        }
    }
}

fn label(name: &ShownName) -> String {
    name.label().unwrap_or_else(|| UNSHOWN.into())
}

/// Whether a job whose name shows this device can be one of the tile's.
fn is_on_device(tile: &Tile, device: &ShownName, name: &JobName) -> bool {
    match (name.stage, device) {
        (Stage::Export, ShownName::Absent) => true,
        (Stage::Export, ShownName::Whole(start) | ShownName::CutShort(start)) => {
            tile.device.starts_with(start)
        }
        // Two devices whose names were cut alike may still be different ones.
        (Stage::Benchmark, _) => {
            tile.device == label(device) && (device.is_whole() || name.id.is_some())
        }
    }
}

/// What a job's name shows, with what the catalog leaves no doubt about filled in.
fn completed_names(catalog: &Catalog, name: &JobName) -> ShownNames {
    let shown = name.names(&catalog.matrix);
    let configs = catalog.configs.iter().map(|config| config.name.clone());
    let devices = catalog.variants.iter().map(|variant| variant.label());

    let device = match (shown.device, devices.clone().exactly_one()) {
        (ShownName::Absent, Ok(only)) => ShownName::Whole(only),
        (device, _) => completed(device, devices),
    };
    ShownNames {
        model: shown.model,
        config: completed(shown.config, configs),
        device,
    }
}

/// A cut name in full, where only one known name starts so.
fn completed(shown: ShownName, known: impl Iterator<Item = String>) -> ShownName {
    if !matches!(shown, ShownName::CutShort(_)) {
        return shown;
    }

    let only_fit = known.filter(|name| shown.fits(name)).exactly_one().ok();
    only_fit.map_or(shown, ShownName::Whole)
}
