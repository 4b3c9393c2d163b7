//! Sample data: invented numbers for the default catalog's cells, to show what the dashboard does.

use crate::catalog::{Better, Catalog};
use crate::dashboard::catalog_source::default_catalog;
use crate::error::Result;
use crate::plan::{Cell, CellRef, Plan, Request};
use crate::record::{FailureKind, Record, Stamp, Time};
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

/// Sixty nights with one regression, one improvement, one failing cell and one that has gone
/// silent.
pub fn read(builder: &mut DatasetBuilder) -> Result<()> {
    let catalog = default_catalog()?;
    let request = request(&catalog);
    let plan = Plan::draft(&catalog, &request);

    for (index, cell) in plan.cells.iter().enumerate() {
        let noise = noise_of(cell, &request.devices);

        for night in 0..NIGHTS {
            let record = match (index, night) {
                (SILENT_CELL, 52..) => continue,
                (FAILING_CELL, 31 | 58..) => failure(),
                (REGRESSING_CELL, 46..) => result(cell, night, 1.22, noise),
                (IMPROVING_CELL, 25..) => result(cell, night, 0.8, noise),
                _ => result(cell, night, 1.0, noise),
            };
            let provenance = Provenance {
                name: "sample".into(),
                cell: CellRef::from_row(&catalog, &cell.row),
                stamp: Some(stamp(night)),
            };
            builder.add_record(record, &provenance);
        }
    }
    Ok(())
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
        commit: Some(format!("{:016x}", stable_hash(&[&night.to_string()]))),
        time: Some(Time::Seconds(FIRST_NIGHT + DAY * night as i64)),
        ..Stamp::default()
    }
}

#[test]
fn the_sample_is_sixty_nights_and_the_same_each_time() {
    let [first, second] = [(); 2].map(|()| {
        let mut builder = DatasetBuilder::default();
        read(&mut builder).unwrap();
        builder.finish()
    });

    assert_eq!(first.runs.len(), 60);
    assert_eq!(first.failures.len(), 3);
    assert_eq!(first, second);
}
