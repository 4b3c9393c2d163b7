//! Sample data: invented numbers for the default catalog's cells, to show what the dashboard does.

use crate::catalog::{BUNDLED, Better, Catalog};
use crate::error::Result;
use crate::plan::{CellRef, Plan, Request};
use crate::record::Stamp;
use crate::record::{FailureKind, Record};
use crate::store::{DatasetBuilder, Provenance};
use crate::text::stable_hash;

const NIGHTS: u64 = 60;
/// 2026-01-01.
const FIRST_NIGHT: i64 = 1_767_225_600;

/// Sixty nights with one regression, one improvement, one failing cell and one that has gone silent.
pub fn read(reader: &mut DatasetBuilder) -> Result<()> {
    let catalog = Catalog::bundled(BUNDLED[0].0)?;
    let devices: Vec<_> = catalog
        .variants
        .iter()
        .filter(|variant| variant.name == "public")
        .map(|variant| variant.label())
        .collect();
    let models = catalog
        .suites
        .values()
        .flat_map(|suite| suite.models_on.values().flatten())
        .take(3)
        .cloned()
        .collect();
    let plan = Plan::draft(
        &catalog,
        &Request {
            models,
            devices: devices.clone(),
            ..Request::default()
        },
    );
    for (index, cell) in plan.cells.iter().enumerate() {
        let noise = [0.02, 0.07, 0.012][devices
            .iter()
            .position(|device| *device == cell.device_label())
            .unwrap_or(0)
            % 3];
        for night in 0..NIGHTS {
            let chance = |salt: &str, night: u64| {
                (stable_hash(&[cell.id.as_str(), salt, &night.to_string()]) >> 11) as f64
                    / (1u64 << 53) as f64
            };
            let step = match (index, night) {
                (0, 46..) => 1.22,
                (5, 25..) => 0.8,
                (9, 52..) => continue,
                _ => 1.0,
            };
            let wobble = 1.4 * (chance("a", night) + chance("b", night) - 1.0)
                - 0.7 * (1.0 - chance("slow", night)).ln();
            let value = (3.0 + 30.0 * chance("level", 0)) * step * (noise * wobble).exp();
            let record = match (index, night) {
                (4, 31 | 58..) => {
                    Record::failure("sample", FailureKind::Device, "The model did not load")
                }
                _ => Record::new("sample", "", "", "avg_inference_latency(ms)", &[value])
                    .measured_in("ms", Better::Lower),
            };
            let stamp = Stamp {
                branch: Some("main".into()),
                commit: Some(format!("{:016x}", stable_hash(&[&night.to_string()]))),
                time: Some(FIRST_NIGHT + 86_400 * night as i64),
                ..Stamp::default()
            };
            reader.add_record(
                record,
                &Provenance {
                    name: "sample".into(),
                    cell: CellRef::from_row(&catalog, &cell.row),
                    stamp: Some(stamp),
                },
            )?;
        }
    }
    Ok(())
}
