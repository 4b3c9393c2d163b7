//! The board of a run whose request isn't known, from its jobs' names alone.

use itertools::Itertools;

use super::board::Board;
use super::tile::{Tile, UNSHOWN};
use crate::catalog::{Catalog, Workflow};
use crate::github::api::Job;
use crate::plan::{JobName, ShownName, ShownNames, Stage};

/// A tile, with what its first job's name showed.
struct NamedTile<'a> {
    tile: Tile,
    stage: Stage,
    id: Option<&'a str>,
    shown: ShownNames,
}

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
        let mut tiles = Vec::new();
        for (name, job) in named {
            let shown = name.names(&catalog.matrix).completed(catalog, &name);
            let Some(owners) = place(&mut tiles, &name, shown, job) else {
                board.unplaced.push(job.clone());
                continue;
            };
            for owner in owners {
                tiles[owner].tile.add(name.stage, name.side, job);
            }
        }

        board.tiles = tiles.into_iter().map(|named| named.tile).collect();
        board
    }
}

/// The positions of the job's tiles, one of which may be new. None where they can't be told.
fn place<'a>(
    tiles: &mut Vec<NamedTile<'a>>,
    name: &JobName<'a>,
    shown: ShownNames,
    job: &Job,
) -> Option<Vec<usize>> {
    let fitting = |fits: &dyn Fn(&NamedTile) -> bool| tiles.iter().positions(fits).collect_vec();

    let sure = fitting(&|tile| tile.surely_has(name, &shown));
    if !sure.is_empty() {
        return Some(sure);
    }

    let likely = fitting(&|tile| name.stage == Stage::Export && tile.may_need(&shown));
    if likely.is_empty() {
        tiles.push(NamedTile::new(name, shown)?);
        return Some(vec![tiles.len() - 1]);
    }

    // A broken export would mark its tiles as failed, so a likeness isn't enough for that.
    let mut exports = likely
        .iter()
        .map(|&at| (&tiles[at].tile.model, &tiles[at].tile.config));
    (exports.all_equal() && !job.state().is_broken()).then_some(likely)
}

impl<'a> NamedTile<'a> {
    fn new(name: &JobName<'a>, shown: ShownNames) -> Option<Self> {
        let label = |name: &ShownName| name.label().unwrap_or_else(|| UNSHOWN.into());
        let cell_id = name.id.filter(|_| name.stage == Stage::Benchmark);

        Some(Self {
            tile: Tile {
                model: shown.model.label()?,
                config: label(&shown.config),
                device: label(&shown.device),
                cell_id: cell_id.unwrap_or_default().into(),
                ..Tile::default()
            },
            stage: name.stage,
            id: name.id,
            shown,
        })
    }

    /// Two names that were cut alike may still be different ones.
    fn surely_has(&self, name: &JobName, shown: &ShownNames) -> bool {
        if name.id.is_some() && name.stage == self.stage {
            return name.id == self.id;
        }

        let is_same = |own: &ShownName, other: &ShownName| own.is_whole() && own == other;
        let has_device = match name.stage {
            Stage::Export => self.shown.device.may_be(&shown.device),
            Stage::Benchmark => is_same(&self.shown.device, &shown.device),
        };
        has_device
            && is_same(&self.shown.model, &shown.model)
            && is_same(&self.shown.config, &shown.config)
    }

    /// An export's job and its benchmark's have their names cut at different places.
    fn may_need(&self, export: &ShownNames) -> bool {
        self.stage == Stage::Benchmark
            && self.shown.model.may_be(&export.model)
            && self.shown.config.may_be(&export.config)
            && self.shown.device.may_be(&export.device)
    }
}
