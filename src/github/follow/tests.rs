use super::*;
use crate::catalog::{Catalog, Workflow};
use crate::github::{Allowance, Job, Run, RunState, WorkflowFile};
use crate::testing::{SMALL, draft, executorch};

fn job(name: &str, conclusion: &str) -> Job {
    let name = if name.len() > 100 {
        format!("{}...", &name[..97])
    } else {
        name.into()
    };
    Job {
        name,
        status: Some("completed".into()),
        conclusion: Some(conclusion.into()),
        html_url: Some("https://log".into()),
    }
}

#[test]
fn a_cut_at_any_place_gives_the_right_cell_or_none() {
    for length in 1..90 {
        let plan = executorch(&format!(
            "models=o/{}&devices=samsung_galaxy_s22,samsung_galaxy_s24",
            "m".repeat(length)
        ));
        let values: Vec<_> = plan.cells[1].row.values().map(crate::text::plain).collect();
        let board = Board::of_plan(
            &plan,
            &[job(
                &format!("benchmark-on-device ({})", values.join(", ")),
                "failure",
            )],
        );
        // The phones' names differ in their last character, which is the 97th where the model's is this long.
        let placed = (length <= 15).then_some(RunState::Failed);
        assert_eq!(
            (board.tiles[0].state(), board.tiles[1].state()),
            (None, placed),
            "{length}"
        );
        assert_eq!(board.unplaced.len(), usize::from(placed.is_none()));
    }
}

#[test]
fn jobs_that_start_with_an_id_are_placed_with_or_without_the_plan() {
    let catalog = Catalog::parse(SMALL).unwrap();
    let plan = draft(&catalog, "models=a/b&devices=box,phone+old&against=main");
    let (export, id) = (&plan.cells[0].export, plan.cells[1].id.as_str());
    let jobs = [
        job("plan", "success"),
        job(&format!("{export} export base (a/b, plain)"), "success"),
        job(
            &format!("{id} benchmark base 1 (a/b, plain, phone, old)"),
            "success",
        ),
        job(
            &format!("{id} benchmark head 1 (a/b, plain, phone, old)"),
            "stale",
        ),
    ];
    let described = |board: Board| {
        board
            .tiles
            .iter()
            .map(|tile| format!("{}: {}", tile.device, tile.describe(true)))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        described(Board::of_plan(&plan, &jobs)),
        [
            "box: exported, but no benchmark job",
            "phone+old: benchmark failed (stale)"
        ]
    );
    assert_eq!(
        described(Board::of_names(&catalog, &jobs)),
        ["phone+old: benchmark failed (stale)"]
    );
}

#[test]
fn the_workflows_concurrency_says_which_runs_are_at_risk() {
    let runs = ["in_progress", "pending", "completed"].map(|status| Run {
        status: Some(status.into()),
        head_sha: Some("old".into()),
        ..Run::default()
    });
    let at_risk = |concurrency: &str| {
        let file = WorkflowFile::parse(&format!("concurrency: {concurrency}")).unwrap();
        crate::github::dispatch::endangered(&Workflow::default(), Some(&file), Some("new"), &runs)
            .len()
    };
    let cancelling = |group| at_risk(&format!("{{ group: {group}, cancel-in-progress: true }}"));
    assert_eq!(
        [
            cancelling("github.ref"),
            cancelling("github.sha"),
            cancelling("github.run_id"),
            at_risk("github.ref"),
            at_risk("null")
        ],
        [2, 0, 0, 1, 0]
    );
}

#[test]
fn polling_slows_while_nothing_changes_and_as_the_allowance_runs_out() {
    let mut follower = Follower::new(1, 0);
    assert_eq!(
        follower.pause(
            Some(Allowance {
                remaining: 4000.0,
                reset: 3000.0
            }),
            0.0
        ),
        2.0
    );
    assert_eq!(
        follower.pause(
            Some(Allowance {
                remaining: 20.0,
                reset: 3000.0
            }),
            0.0
        ),
        300.0
    );
    let changes = (0..30)
        .filter_map(|_| follower.step(Ok(Default::default())).unwrap())
        .count();
    assert_eq!((changes, follower.pause(None, 0.0)), (1, 20.0));
}
