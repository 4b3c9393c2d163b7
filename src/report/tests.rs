mod paired;

use proptest::prelude::*;

use super::*;
use crate::plan::Plan;
use crate::record::{FailureKind, Info, Record};
use crate::testing::{executorch, seeded};

fn report(plan: &Plan, records: Vec<Record>) -> Report {
    let file = FileRecords {
        path: "f".into(),
        records,
    };
    Report::new(plan, &[file], &[], Vec::new())
}

#[test]
fn a_cell_runs_only_if_both_sides_were_built_and_a_failure_has_its_sides_commit() {
    let plan = executorch("models=mv3&os=android&against=aaa&head=bbb&repeat=2");
    let built = [(0, "base"), (0, "head"), (1, "head")]
        .map(|(cell, side)| format!("{}{side}", plan.cells[cell].export));

    let readiness = ready(&plan, &built);

    assert_eq!(readiness.rows, plan.rows_of(&plan.cells[0]));
    let [failure] = &readiness.failures[..] else {
        panic!("{:?}", readiness.failures);
    };
    assert_eq!(failure.model.config, "qnn_q8");
    assert_eq!(failure.info(Info::Side), "base");
    assert_eq!(failure.stamp.commit.as_deref(), Some("aaa"));
}

#[test]
fn a_result_that_fits_two_cells_is_unplaced_and_a_later_attempt_wins() {
    let devices = "apple_iphone_15,apple_iphone_15+ios_18,apple_iphone_15+private";
    let plan = executorch(&format!("models=mv3&configs=mps&devices={devices}"));
    let measured_on = |device| Record::new("", "mv3", "mps", "x", &[1.0]).on(device, "");

    let mut failed = Record::failure("", FailureKind::Job, "died")
        .with_info(Info::CellId, plan.cells[2].id.as_str());
    failed.stamp.attempt = Some(1.into());
    let mut retried = measured_on("Apple iPhone 15 (private)");
    retried.stamp.attempt = Some(2.into());

    let report = report(&plan, vec![measured_on("Apple iPhone 15"), failed, retried]);

    let outcomes: Vec<_> = report.cells.iter().map(|cell| cell.outcome).collect();
    assert_eq!(
        outcomes,
        [Outcome::Missing, Outcome::Missing, Outcome::Measured]
    );
    assert!(report.unplaced[0].reason.contains("several cells"));
}

#[test]
fn only_a_cell_that_left_nothing_gets_a_failure_written_for_it() {
    let plan = executorch("models=mv3&os=android");
    let died = Record::failure("", FailureKind::Job, "died")
        .with_info(Info::CellId, plan.cells[0].id.as_str());

    let failures = failures_of_missing(&plan, &report(&plan, vec![died]));

    let cells: Vec<_> = failures.iter().map(|it| it.info(Info::CellId)).collect();
    assert_eq!(cells, [plan.cells[1].id.as_str()]);
}

/// The index of a cell, which may lie past the plan's, and a failure or else a measurement.
type Pick = (usize, Option<FailureKind>);

fn picks() -> impl Strategy<Value = Vec<Pick>> {
    use FailureKind::*;
    let kind = prop::sample::select(vec![Some(Job), Some(Device), Some(Export), None]);

    prop::collection::vec((0..12usize, kind), 0..30)
}

fn record(plan: &Plan, &(index, failure): &Pick) -> Record {
    let record = match failure {
        Some(kind) => Record::failure("", kind, "cause"),
        None => Record::new("", "", "", "x", &[1.0]),
    };

    let id = plan
        .cells
        .get(index)
        .map_or("stray", |cell| cell.id.as_str());
    record.with_info(Info::CellId, id)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn outcomes_add_up_to_the_plan(picks in picks()) {
        let plan = executorch("models=mv3,mv2&devices=apple_iphone_15,samsung_galaxy_s22");
        let report = report(&plan, picks.iter().map(|pick| record(&plan, pick)).collect());

        let strays = picks.iter().filter(|(index, _)| *index >= plan.jobs).count();
        let unplaced: usize = report.unplaced.iter().map(|alike| alike.records).sum();
        prop_assert_eq!(report.counts.values().sum::<usize>(), plan.jobs);
        prop_assert_eq!(unplaced, strays);

        for (index, cell) in plan.cells.iter().enumerate() {
            let reported = report.cells.iter().find(|other| other.id == cell.id.as_str());
            let outcome = reported.unwrap().outcome;
            let has_records = picks.iter().any(|(picked, _)| *picked == index);

            prop_assert_eq!(outcome == Outcome::Missing, !has_records);
            prop_assert_eq!(outcome >= Outcome::PartlyMeasured, picks.contains(&(index, None)));
        }
    }
}
