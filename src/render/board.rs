//! A run's cells and jobs, for people.

use std::cmp::Reverse;

use itertools::Itertools;

use super::document::Document;
use super::escape::log_safe;
use super::table::Table;
use super::terminal::Folds;
use crate::github::{Board, Job, Run, RunState, Tile};
use crate::text;

pub fn board(run: &Run, board: &Board) -> Document {
    let mut tables = vec![cells(run, board)];
    tables.extend(loose_jobs(board));

    Document {
        title: board_title(run, board),
        tables,
        ..Document::default()
    }
}

/// The top of the board, for a view that is redrawn in place and so must fit the terminal.
pub fn live_board(run: &Run, board: &Board, most_lines: usize) -> String {
    let lines = self::board(run, board).text_lines(Folds::Open);
    log_safe(&lines.iter().take(most_lines).join("\n"))
}

/// `Run 7, attempt 2: running. 4 cells: 1 passed, 3 running`.
pub fn board_title(run: &Run, board: &Board) -> String {
    let attempt = match run.attempt() {
        ..=1 => String::new(),
        later => format!(", attempt {later}"),
    };
    let state = run.describe();

    format!("Run {}{attempt}: {state}. {}", run.id, tally(run, board))
}

/// The jobs that belong to no cell. A table that would have no rows is left out.
pub fn loose_jobs(board: &Board) -> Vec<Table> {
    let unplaced = "Unplaced jobs, whose names fit no cell or several";
    let is_worth_showing = |job: &&Job| job.state() > RunState::Skipped;

    let mut tables = vec![
        jobs(unplaced, &board.unplaced),
        jobs("Other jobs", board.others.iter().filter(is_worth_showing)),
    ];
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// `4 cells: 1 passed, 3 running`.
fn tally(run: &Run, board: &Board) -> String {
    let jobless = if run.state().is_done() {
        "without a job"
    } else {
        "waiting"
    };

    let standing = |tile: &Tile| match tile.state() {
        None if tile.is_in_doubt => (None, "in doubt"),
        None => (None, jobless),
        Some(state) => (Some(state), state.label()),
    };

    let standings = board.tiles.iter().map(standing).sorted_unstable();
    let parts = standings
        .dedup_with_count()
        .map(|(cells, (_, label))| (label, cells));
    text::headline("cell", parts.collect())
}

/// What failed comes first, then what is running.
fn cells(run: &Run, board: &Board) -> Table {
    let urgency = |tile: &&Tile| {
        let has_failed = tile.state() == Some(RunState::Failed);
        Reverse((has_failed, tile.state()))
    };

    let rows = board.tiles.iter().sorted_by_key(urgency).map(|tile| {
        [
            tile.model.clone(),
            tile.config.clone(),
            tile.device.clone(),
            tile.describe(run.state().is_done()),
            link_if_failed(tile.state(), tile.link()),
        ]
    });
    Table::new("", ["model", "config", "device", "state", "link"], rows).ending_in_links()
}

fn jobs<'a>(title: &str, jobs: impl IntoIterator<Item = &'a Job>) -> Table {
    let rows = jobs.into_iter().map(|job| {
        let link = link_if_failed(Some(job.state()), job.link());
        [job.name.clone(), job.describe(), link]
    });
    Table::new(title, ["job", "state", "link"], rows).ending_in_links()
}

/// Only a failed job's log is worth the width of a link.
fn link_if_failed(state: Option<RunState>, link: Option<&str>) -> String {
    match (state, link) {
        (Some(RunState::Failed), Some(link)) => link.into(),
        _ => String::new(),
    }
}
