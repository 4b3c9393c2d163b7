//! What becomes of a cell whose one job measures both sides, for as many rounds as it takes.

use crate::plan::{Plan, Side};
use crate::record::{FailureKind, Info, Record};
use crate::report::{FileRecords, Report, ready};
use crate::testing::box_and_farm;

fn plan(query: &str) -> Plan {
    box_and_farm(&format!(
        "models=a&devices=box&against=aaa&head=bbb&{query}"
    ))
}

fn in_round(record: Record, side: Side, round: usize, attempt: u64) -> Record {
    let mut record = record
        .with_info(Info::Side, side.name())
        .with_info(Info::Repeat, &round.to_string());
    record.stamp.attempt = Some(attempt.into());
    record
}

fn rounds(count: usize, attempt: u64) -> Vec<Record> {
    let measured = || Record::new("", "a", "plain", "x", &[1.0]);
    let both_sides = |round| Side::BOTH.map(|side| in_round(measured(), side, round, attempt));

    (1..=count).flat_map(both_sides).collect()
}

fn crash(round: usize) -> Record {
    let failure = Record::failure("", FailureKind::Device, "It exited with 7");
    in_round(failure, Side::Head, round, 1)
}

/// The outcome and detail of the plan's one cell.
fn told(plan: &Plan, records: &[Record]) -> String {
    let of_cell = |record: &Record| {
        let id = plan.cells[0].id.as_str();
        record.clone().with_info(Info::CellId, id)
    };
    let file = FileRecords {
        path: "f".into(),
        records: records.iter().map(of_cell).collect(),
    };

    let report = Report::new(plan, &[file], &[], Vec::new());
    let cell = &report.cells[0];
    format!("{}: {}", cell.outcome.label(), cell.detail)
}

#[test]
fn any_number_of_whole_rounds_is_measured_unless_the_plan_states_one() {
    let until_sure = plan("repeat=");

    assert_eq!(
        told(&until_sure, &rounds(3, 1)),
        "measured: 1 metric, 3 rounds"
    );
    assert_eq!(
        told(&until_sure, &rounds(9, 1)),
        "measured: 1 metric, 9 rounds"
    );
    assert_eq!(
        told(&plan("repeat=4"), &rounds(3, 1)),
        "partly measured: 6 of 8 runs gave results"
    );
}

#[test]
fn a_round_with_one_side_or_a_failure_is_partly_measured() {
    let plan = plan("repeat=");
    let mut records = rounds(3, 1);
    records.pop();
    assert_eq!(
        told(&plan, &records),
        "partly measured: 5 of 6 runs gave results"
    );

    records.push(crash(3));
    assert_eq!(told(&plan, &records), "partly measured: It exited with 7");
    assert_eq!(told(&plan, &[crash(1)]), "device failed: It exited with 7");
}

#[test]
fn a_shorter_second_attempt_replaces_all_rounds_of_the_first() {
    let records = [rounds(6, 1), vec![crash(7)], rounds(3, 2)].concat();

    assert_eq!(
        told(&plan("repeat="), &records),
        "measured: 1 metric, 3 rounds"
    );
}

#[test]
fn the_job_starts_only_if_both_sides_were_built() {
    let plan = plan("repeat=");
    let [base, head] = Side::BOTH.map(|side| format!("{}{}", plan.cells[0].export, side.name()));

    let half = ready(&plan, std::slice::from_ref(&head));
    assert!(half.rows.is_empty());
    assert_eq!(
        told(&plan, &half.failures),
        "export failed: The base's export failed"
    );

    assert_eq!(
        ready(&plan, &[base, head]).rows,
        [plan.cells[0].row.clone()]
    );
}
