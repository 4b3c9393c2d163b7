//! Which job lands on which tile.

use itertools::Itertools;

use crate::catalog::Catalog;
use crate::github::{Board, Job, RunState, Tile};
use crate::plan::{Cell, Stage};
use crate::report::Outcome;
use crate::testing::{SMALL, box_and_farm, draft, executorch};
use crate::text;

/// A finished job, with its name cut as GitHub cuts it.
fn job(name: &str, conclusion: &str) -> Job {
    let name = match name.len() {
        ..=100 => name.into(),
        _ => format!("{}...", &name[..97]),
    };

    Job {
        name,
        status: Some("completed".into()),
        conclusion: Some(conclusion.into()),
        html_url: Some("https://log".into()),
    }
}

/// Two phones, whose names differ in their last character, and the job of one.
fn two_phones(model_length: usize, phone: usize, conclusion: &str) -> (crate::Plan, Job) {
    let model = "m".repeat(model_length);
    let plan = executorch(&format!(
        "models=o/{model}&devices=samsung_galaxy_s22,samsung_galaxy_s24"
    ));

    let values = plan.cells[phone].row.values().map(text::plain).join(", ");
    let job = job(&format!("benchmark-on-device ({values})"), conclusion);
    (plan, job)
}

#[test]
fn a_cut_at_any_place_gives_the_right_cell_or_none() {
    for length in 1..90 {
        let (plan, job) = two_phones(length, 1, "failure");
        let board = Board::of_plan(&plan, &[job]);

        // With a model's name of 15 letters, the phone's last character is the 97th of the job's.
        let placed = (length <= 15).then_some(RunState::Failed);
        assert_eq!(board.tiles[0].state(), None, "{length}");
        assert_eq!(board.tiles[1].state(), placed, "{length}");
        assert_eq!(board.unplaced.len(), usize::from(placed.is_none()));
    }
}

#[test]
fn jobs_that_are_cut_alike_give_their_state_only_if_they_agree() {
    let (plan, passed) = two_phones(20, 0, "success");
    let (_, failed) = two_phones(20, 1, "failure");

    let agreeing = Board::of_plan(&plan, &[passed.clone(), passed.clone()]);
    assert_eq!(agreeing.tiles[0].state(), Some(RunState::Passed));
    assert_eq!(agreeing.tiles[0].link(), None);

    let differing = Board::of_plan(&plan, &[passed, failed]);
    assert_eq!(differing.tiles[0].state(), None);
    assert_eq!(differing.unplaced.len(), 2);
}

#[test]
fn jobs_that_start_with_an_id_are_placed_with_or_without_the_plan() {
    let catalog = Catalog::parse(SMALL).unwrap();
    let plan = draft(&catalog, "models=a/b&devices=box,phone+old&against=main");

    let export = &plan.cells[0].export;
    let id = plan.cells[1].id.as_str();
    let benchmark = |side| format!("{id} benchmark {side} 1 (a/b, plain, phone, old)");
    let jobs = [
        job("plan", "success"),
        job(&format!("{export} export base (a/b, plain)"), "success"),
        job(&benchmark("base"), "success"),
        job(&benchmark("head"), "stale"),
    ];

    let line = |tile: &Tile| format!("{}: {}", tile.device, tile.describe(true));
    let lines = |board: Board| board.tiles.iter().map(line).collect_vec();
    let phone = "phone+old: benchmark failed (stale) in 1 of 2 jobs";
    assert_eq!(
        lines(Board::of_plan(&plan, &jobs)),
        ["box: exported, but no benchmark job", phone]
    );
    assert_eq!(lines(Board::of_names(&catalog, &jobs)), [phone]);
}

#[test]
fn a_paired_cell_has_one_benchmark_job_and_an_export_job_for_each_side() {
    let plan = box_and_farm("models=a,b&devices=box&against=main");
    let export = |cell: usize, side, conclusion| {
        let Cell { export, model, .. } = &plan.cells[cell];
        job(
            &format!("{export} export {side} ({model}, plain)"),
            conclusion,
        )
    };
    let id = plan.cells[0].id.as_str();
    let jobs = [
        export(0, "base", "success"),
        export(0, "head", "success"),
        export(1, "base", "failure"),
        export(1, "head", "success"),
        job(&format!("{id} benchmark   (a, plain, box, )"), "success"),
    ];

    let board = Board::of_plan(&plan, &jobs);

    let states = board.tiles.iter().map(|tile| tile.describe(true));
    assert_eq!(states.collect_vec(), ["benchmark passed", "export failed"]);
    assert!(board.unplaced.is_empty() && board.others.is_empty());
}

#[test]
fn a_broken_export_outranks_the_benchmark_as_evidence() {
    let outcome = |export, benchmark| {
        let mut tile = Tile::default();
        tile.add(Stage::Export, None, &job("", export));
        tile.add(Stage::Benchmark, None, &job("", benchmark));
        tile.evidence(RunState::Failed).outcome
    };

    assert_eq!(outcome("failure", "failure"), Outcome::ExportFailed);
    assert_eq!(outcome("cancelled", "skipped"), Outcome::Cancelled);
    assert_eq!(outcome("success", "timed_out"), Outcome::DeviceFailed);
    assert_eq!(outcome("success", "success"), Outcome::Missing);
}

/// The jobs of a plan, as ExecuTorch's workflow or the starter workflow names them.
fn jobs_of(plan: &crate::Plan, has_ids: bool) -> Vec<Job> {
    let mut jobs = Vec::new();
    for cell in &plan.cells {
        let Cell {
            model,
            config,
            device,
            variant,
            export,
            ..
        } = cell;
        let id = cell.id.as_str();
        let row = cell.row.values().map(text::plain).join(", ");

        let names = match has_ids {
            true => [
                format!("{export} export ({model}, {config})"),
                format!("{id} benchmark ({model}, {config}, {device}, {variant})"),
            ],
            false => [
                format!("export-models ({row})"),
                format!("benchmark-on-device ({row})"),
            ],
        };
        jobs.extend(names.map(|name| job(&name, "success")));
    }
    jobs
}

#[test]
fn names_that_are_cut_at_any_place_make_one_tile_a_cell() {
    let catalog = Catalog::bundled("executorch").unwrap();

    for length in 1..90 {
        let long = "m".repeat(length);
        let plan = executorch(&format!("models=mv3,o/a{long},o/b{long}"));
        assert!(plan.cells.len() > 6);

        for has_ids in [true, false] {
            let board = Board::of_names(&catalog, &jobs_of(&plan, has_ids));
            let states = board.tiles.iter().map(|tile| tile.describe(true));

            assert_eq!(board.tiles.len(), plan.cells.len(), "{length} {has_ids}");
            assert_eq!(states.dedup().collect_vec(), ["benchmark passed"]);
        }
    }
}

#[test]
fn a_cell_whose_job_cant_be_told_is_not_said_to_have_none() {
    let (plan, passed) = two_phones(20, 0, "success");
    let (_, failed) = two_phones(20, 1, "failure");

    let board = Board::of_plan(&plan, &[passed, failed]);
    assert_eq!(board.tiles[0].describe(true), "one of the unplaced jobs");
}

#[test]
fn a_failed_repeat_shows_while_the_others_go_on() {
    let running = Job {
        status: Some("in_progress".into()),
        ..Job::default()
    };
    let mut tile = Tile::default();
    tile.add(Stage::Benchmark, None, &job("", "failure"));
    tile.add(Stage::Benchmark, None, &running);

    assert_eq!(
        tile.describe(false),
        "benchmark running, and failed in 1 of 2 jobs"
    );
}
