//! Sample data: invented numbers for the default catalog's cells, to show what the dashboard does.

use crate::catalog::{Better, Catalog, DEFAULT_CATALOG};
use crate::error::Result;
use crate::plan::{Cell, CellRef, Plan, Request, Side};
use crate::record::{BISECTION_VERSION, Bisection, Commit, Outcome, Probe};
use crate::record::{FailureKind, Info, Record, Rounds, SeriesKey, Stamp, Time};
use crate::store::{DAY, DatasetBuilder, Provenance};
use crate::text::stable_hash;

// Every number here is invented, and was chosen to look like a phone farm's nightly results.
const MODELS: usize = 3;
const NIGHTS: u64 = 60;
/// 2026-01-01.
const FIRST_NIGHT: i64 = 1_767_225_600;
/// The devices take turns at being usual, noisy and quiet.
const NOISE_BY_DEVICE: [f64; 3] = [0.02, 0.07, 0.012];

// The cells that something happens to, by their positions in the plan.
const REGRESSING_CELL: usize = 0;
const FAILING_CELL: usize = 4;
const IMPROVING_CELL: usize = 5;
const SILENT_CELL: usize = 9;

/// The regression's first night, and the size of its step.
const BAD_NIGHT: u64 = 46;
const SLOWDOWN: f64 = 1.22;
/// Its A/B run measures the regressing cell and the one after it.
const AB_CELLS: usize = 2;
const AB_ROUNDS: u64 = 12;
/// One machine is quieter from run to run than a pool is from night to night.
const AB_NOISE: f64 = 0.01;
/// The commits from the night before it to its own. The third is the culprit.
const SUBJECTS: [&str; 4] = [
    "Update the docs",
    "Rename the planner's options",
    "Check the bounds in every kernel",
    "Add a test for padding",
];
const CULPRIT: usize = 2;
const RUNS_A_COMMIT: u64 = 5;

/// Sixty nights with one improvement, one failing cell, one that has gone silent, and one
/// regression, which an A/B run has confirmed and a bisection has explained.
pub fn read(builder: &mut DatasetBuilder) -> Result<()> {
    let catalog = Catalog::bundled(DEFAULT_CATALOG)?;
    let request = request(&catalog);
    let plan = Plan::draft(&catalog, &request);

    for (index, cell) in plan.cells.iter().enumerate() {
        let noise = noise_of(cell, &request.devices);
        let cell_ref = CellRef::from_row(&catalog, &cell.row).unwrap_or_default();
        let mut add = |record: Record, stamp| {
            builder.add_record(Record { stamp, ..record }, &Provenance::default());
        };

        for night in 0..NIGHTS {
            let record = match (index, night) {
                (SILENT_CELL, 52..) => continue,
                (FAILING_CELL, 31 | 58..) => failure(),
                (REGRESSING_CELL, BAD_NIGHT..) => result(cell, night, SLOWDOWN, noise),
                (IMPROVING_CELL, 25..) => result(cell, night, 0.8, noise),
                _ => result(cell, night, 1.0, noise),
            };
            add(record.of_cell(&cell_ref), stamp(night));
        }

        for round in (1..=AB_ROUNDS).filter(|_| index < AB_CELLS) {
            let factor = if index == REGRESSING_CELL {
                SLOWDOWN
            } else {
                1.0
            };
            let base = result(cell, NIGHTS + 2 * round, 1.0, AB_NOISE).of_cell(&cell_ref);
            let head = result(cell, NIGHTS + 2 * round + 1, factor, AB_NOISE).of_cell(&cell_ref);

            add(in_round(base, Side::Base, round), ab_stamp(BAD_NIGHT - 1));
            add(in_round(head, Side::Head, round), ab_stamp(BAD_NIGHT));
        }
        if index == REGRESSING_CELL {
            add(
                bisection(cell, &cell_ref).record("sample"),
                ab_stamp(BAD_NIGHT),
            );
        }
    }
    Ok(())
}

fn in_round(record: Record, side: Side, round: u64) -> Record {
    let rounds = Rounds {
        started: 1000 * time_of(BAD_NIGHT + 1) as u64,
        most: AB_ROUNDS as u32,
        until_sure: false,
        cells: AB_CELLS as u32,
    };
    record
        .with_info(Info::Side, side.name())
        .with_info(Info::Repeat, &round.to_string())
        .with_rounds(rounds)
}

fn bisection(cell: &Cell, cell_ref: &CellRef) -> Bisection {
    let hashes = [
        hash(BAD_NIGHT - 1),
        hash(NIGHTS),
        hash(NIGHTS + 1),
        hash(BAD_NIGHT),
    ];
    let commit = |(hash, subject): (&String, &str)| Commit {
        hash: hash.clone(),
        subject: subject.into(),
    };
    let probe = |run: u64| {
        let place = run as usize % hashes.len();
        let factor = if place < CULPRIT { 1.0 } else { SLOWDOWN };
        Probe {
            commit: hashes[place].clone(),
            value: result(cell, run, factor, AB_NOISE).values().pop(),
            ..Probe::default()
        }
    };

    Bisection {
        version: BISECTION_VERSION,
        outcome: Outcome::Found,
        commits: vec![hashes[CULPRIT].clone()],
        subject: SUBJECTS[CULPRIT].into(),
        good: hash(BAD_NIGHT - 1),
        bad: hash(BAD_NIGHT),
        series: SeriesKey::of(&result(cell, 0, 1.0, 0.0).of_cell(cell_ref)),
        cell_id: cell.id.as_str().into(),
        unit: "ms".into(),
        change: Some(SLOWDOWN - 1.0),
        is_final: true,
        time: time_of(BAD_NIGHT + 2),
        runs: (0..RUNS_A_COMMIT * hashes.len() as u64)
            .map(probe)
            .collect(),
        measured: hashes.iter().zip(SUBJECTS).map(commit).collect(),
        ..Bisection::default()
    }
}

/// The first few models of the suites, on every public device.
fn request(catalog: &Catalog) -> Request {
    let suites = catalog.suites.values();
    let models = suites.flat_map(|suite| suite.models_on.values().flatten());
    let variants = catalog.variants.iter();
    let public = variants.filter(|variant| variant.name == "public");

    Request {
        models: models.take(MODELS).cloned().collect(),
        devices: public.map(|variant| variant.label()).collect(),
        ..Request::default()
    }
}

fn noise_of(cell: &Cell, devices: &[String]) -> f64 {
    let label = cell.device_label();
    let position = devices.iter().position(|device| *device == label);

    NOISE_BY_DEVICE[position.unwrap_or(0) % NOISE_BY_DEVICE.len()]
}

fn failure() -> Record {
    Record::failure("sample", FailureKind::Device, "The model did not load")
}

/// A latency around `factor` times the cell's usual one.
fn result(cell: &Cell, night: u64, factor: f64, noise: f64) -> Record {
    let usual = 3.0 + 30.0 * chance(cell, "level", 0);

    // Real timings scatter both ways, and have a long tail of slow runs besides.
    let scatter = chance(cell, "a", night) + chance(cell, "b", night) - 1.0;
    let slowness = -(1.0 - chance(cell, "slow", night)).ln();
    let wobble = 1.4 * scatter + 0.7 * slowness;

    let latency = usual * factor * (noise * wobble).exp();
    Record::new("sample", "", "", "avg_inference_latency(ms)", &[latency])
        .measured_in("ms", Better::Lower)
        .with_info(Info::Seconds, &format!("{:.0}", 120.0 + 10.0 * latency))
}

/// A number from 0 up to 1 that looks random, and is the same on every visit.
fn chance(cell: &Cell, purpose: &str, night: u64) -> f64 {
    let hash = stable_hash(&[cell.id.as_str(), purpose, &night.to_string()]);
    let bits = f64::MANTISSA_DIGITS;

    (hash >> (u64::BITS - bits)) as f64 / (1u64 << bits) as f64
}

fn stamp(night: u64) -> Stamp {
    Stamp {
        branch: Some("main".into()),
        commit: Some(hash(night)),
        time: Some(Time::Seconds(time_of(night))),
        ..Stamp::default()
    }
}

/// Of a night's commit, when it was measured again.
fn ab_stamp(night: u64) -> Stamp {
    Stamp {
        time: Some(Time::Seconds(time_of(BAD_NIGHT + 1))),
        ..stamp(night)
    }
}

fn hash(night: u64) -> String {
    format!("{:016x}", stable_hash(&[&night.to_string()]))
}

fn time_of(night: u64) -> i64 {
    FIRST_NIGHT + DAY * night as i64
}

#[test]
fn the_sample_is_sixty_nights_and_the_same_each_time() {
    let [first, second] = [(); 2].map(|()| {
        let mut builder = DatasetBuilder::default();
        read(&mut builder).unwrap();
        builder.finish()
    });

    assert_eq!(
        first.runs.iter().filter(|run| run.side.is_none()).count(),
        60
    );
    assert_eq!(first.failures.len(), 3);
    assert_eq!(first, second);
}
