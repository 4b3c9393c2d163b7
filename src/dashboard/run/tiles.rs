//! A run's board as a grid.

use crate::dashboard::grid::{Grid, Hyperlink, RowHead, Square, Tone};
use crate::github::{RunState, RunView, Tile};

pub fn board_grid(view: &RunView) -> Grid {
    let run_state = view.snapshot.run.state();

    let mut grid = Grid::default();
    for tile in &view.board.tiles {
        let row = RowHead::with_args(&view.catalog, &tile.model, &tile.config);
        grid.put(row, &tile.device, square(tile, run_state));
    }
    grid
}

fn square(tile: &Tile, run_state: RunState) -> Square {
    let log = tile.link().map(|url| Hyperlink::new("log", url));

    Square {
        tone: tone(tile.state(), run_state),
        label: tile.describe(run_state.is_done()),
        link: log,
        ..Square::default()
    }
}

/// A cell has no state until it has a job.
fn tone(cell_state: Option<RunState>, run_state: RunState) -> Tone {
    match cell_state {
        Some(RunState::Passed) => Tone::Good,
        Some(RunState::Failed) => Tone::Bad,
        Some(RunState::Running) => Tone::Busy,
        Some(RunState::Cancelled | RunState::Skipped) => Tone::Warn,
        None if run_state.is_done() => Tone::Warn,
        None | Some(RunState::Queued) => Tone::Plain,
    }
}

#[test]
fn a_cell_without_a_job_is_a_warning_only_once_the_run_has_ended() {
    assert_eq!(tone(None, RunState::Running), Tone::Plain);
    assert_eq!(tone(None, RunState::Passed), Tone::Warn);
    assert_eq!(tone(Some(RunState::Failed), RunState::Running), Tone::Bad);
}
