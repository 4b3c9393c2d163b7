//! The model × config × device grid that a request, a run and results are all shown in.

use indexmap::{IndexMap, IndexSet};

use crate::catalog::Catalog;
use crate::github::Board;
use crate::github::{Run, RunState};
use crate::order::Order;
use crate::plan::Plan;
use crate::{render, text};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grid {
    pub devices: IndexSet<String>,
    /// By model, config and the line under them; then by the device's column.
    pub rows: IndexMap<[String; 3], Vec<(usize, Square)>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Square {
    pub tone: Tone,
    pub label: String,
    pub detail: String,
    /// Shown on hover.
    pub hint: String,
    pub link: Option<(&'static str, String)>,
    /// For a series: its id, and its sparkline's points.
    pub series: Option<(String, String)>,
}

/// Each has a mark as well as a colour.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tone {
    Good,
    Bad,
    Warn,
    Busy,
    Plain,
    #[default]
    Out,
}

impl Tone {
    pub fn class_and_mark(self) -> (&'static str, &'static str) {
        match self {
            Self::Good => ("good", "✓"),
            Self::Bad => ("bad", "✕"),
            Self::Warn => ("warn", "!"),
            Self::Busy => ("busy", "▸"),
            Self::Plain => ("plain", "•"),
            Self::Out => ("out", "–"),
        }
    }
}

impl Grid {
    pub fn put(&mut self, row: [&str; 3], device: &str, square: Square) {
        let column = self.devices.insert_full(device.into()).0;
        self.rows
            .entry(row.map(Into::into))
            .or_default()
            .push((column, square));
    }

    /// A row that is out everywhere for a plain reason, such as another family's config, is shown only with `all`.
    pub fn of_plan(catalog: &Catalog, plan: &Plan, all: bool) -> Self {
        let mut grid = Self {
            devices: plan.request.devices.iter().cloned().collect(),
            ..Self::default()
        };
        for cell in &plan.cells {
            let pool = render::pool(&cell.pool);
            let detail = if pool.is_empty() {
                pool
            } else {
                format!("pool {pool}")
            };
            let square = Square {
                tone: Tone::Good,
                label: "runs".into(),
                detail,
                hint: text::plain(&cell.pool),
                ..Square::default()
            };
            grid.put(
                [&cell.model, &cell.config, &args_of(catalog, &cell.config)],
                &cell.device_label(),
                square,
            );
        }
        let mut shown: IndexSet<_> = plan
            .cells
            .iter()
            .map(|cell| (&cell.model, &cell.config))
            .collect();
        shown.extend(
            plan.excluded
                .iter()
                .filter(|out| all || out.reason.is_surprise())
                .map(|out| (&out.model, &out.config)),
        );
        for out in plan
            .excluded
            .iter()
            .filter(|out| shown.contains(&(&out.model, &out.config)))
        {
            let square = Square {
                tone: if out.reason.is_surprise() {
                    Tone::Warn
                } else {
                    Tone::Out
                },
                label: out.reason.label().into(),
                detail: out
                    .link
                    .iter()
                    .fold(out.message.clone(), |message, link| {
                        message.replace(link, "")
                    })
                    .trim_end_matches([':', ' '])
                    .into(),
                hint: format!("Rule: {}", out.rule),
                link: out.link.clone().map(|link| ("issue", link)),
                series: None,
            };
            grid.put(
                [&out.model, &out.config, &args_of(catalog, &out.config)],
                &out.device,
                square,
            );
        }
        let models: IndexSet<_> = plan.request.models.iter().collect();
        let mut rows: Vec<_> = grid.rows.into_iter().collect();
        rows.order_by_key(|(row, _)| models.get_index_of(&row[0]));
        grid.rows = rows.into_iter().collect();
        grid
    }

    pub fn of_board(catalog: &Catalog, run: &Run, board: &Board) -> Self {
        let mut grid = Self::default();
        for tile in &board.tiles {
            let tone = match tile.state() {
                Some(RunState::Passed) => Tone::Good,
                Some(RunState::Failed) => Tone::Bad,
                Some(RunState::Running) => Tone::Busy,
                Some(RunState::Cancelled | RunState::Skipped) => Tone::Warn,
                None if run.state().is_done() => Tone::Warn,
                None | Some(RunState::Queued) => Tone::Plain,
            };
            let (label, link) = (
                tile.describe(run.state().is_done()),
                tile.link().map(|link| ("log", link.into())),
            );
            let square = Square {
                tone,
                label,
                link,
                ..Square::default()
            };
            grid.put(
                [&tile.model, &tile.config, &args_of(catalog, &tile.config)],
                &tile.device,
                square,
            );
        }
        grid
    }
}

fn args_of(catalog: &Catalog, config: &str) -> String {
    catalog
        .config(config)
        .map(|config| text::settings(&config.args))
        .unwrap_or_default()
}
