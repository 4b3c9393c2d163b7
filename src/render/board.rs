//! A run for people.

use super::{Document, Table};
use crate::github::{Board, Tile};
use crate::github::{Job, Run, RunState};
use crate::order::{self, Order};
use crate::text;

/// `4 cells: 1 passed, 3 running`.
fn tally(run: &Run, board: &Board) -> String {
    let jobless = if run.state().is_done() {
        "without a job"
    } else {
        "waiting"
    };
    let states = order::tally(board.tiles.iter().map(Tile::state).collect());
    text::headline(
        "cell",
        states
            .into_iter()
            .map(|(state, n)| (state.map_or(jobless, RunState::label), n))
            .collect(),
    )
}

/// What failed comes first, then what is running.
pub fn board(run: &Run, board: &Board) -> Document {
    let mut tiles: Vec<&Tile> = board.tiles.iter().collect();
    tiles.order_by_key(|tile| {
        (
            tile.state() != Some(RunState::Failed),
            std::cmp::Reverse(tile.state()),
        )
    });
    let log = |state, link: Option<&str>| {
        link.filter(|_| state == Some(RunState::Failed))
            .unwrap_or_default()
            .to_owned()
    };
    let cell = |t: &&Tile| {
        [
            t.model.clone(),
            t.config.clone(),
            t.device.clone(),
            t.describe(run.state().is_done()),
            log(t.state(), t.link()),
        ]
    };
    let job = |job: &Job| {
        [
            job.name.clone(),
            job.describe(),
            log(Some(job.state()), job.link()),
        ]
    };
    let attempt = if run.attempt() > 1 {
        format!(", attempt {}", run.attempt())
    } else {
        String::new()
    };
    Document {
        title: format!(
            "Run {}{attempt}: {}. {}",
            run.id,
            run.describe(),
            tally(run, board)
        ),
        tables: vec![
            Table::new(
                "",
                ["model", "config", "device", "state", "link"],
                tiles.iter().map(cell),
            ),
            Table::new(
                "Unplaced jobs, whose names fit no cell or several",
                ["job", "state", "link"],
                board.unplaced.iter().map(job),
            ),
            Table::new(
                "Other jobs",
                ["job", "state", "link"],
                board
                    .others
                    .iter()
                    .filter(|job| job.state() > RunState::Skipped)
                    .map(job),
            ),
        ],
        ..Document::default()
    }
}
