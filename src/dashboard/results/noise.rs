//! How noisy each device is.

use std::collections::HashSet;

use super::analysis::Analysis;
use super::filter::Filter;
use super::ranking::Ranking;
use crate::render::{self, Table};

/// Of the devices that have a series in sight. The figures are those of all their series.
pub fn noise(analysis: &Analysis, filter: &Filter) -> Ranking {
    let keys = analysis.shown(filter).into_iter().map(|it| &it.series.key);
    let places: HashSet<_> = keys.map(|key| (key.device.to_string(), &key.os)).collect();

    let mut devices = analysis.history.devices.clone();
    devices.retain(|it| places.contains(&(it.device.clone(), &it.os)));

    let rows = devices.iter().map(|it| {
        [
            it.device.clone(),
            it.os.clone(),
            it.series.to_string(),
            it.noise.to_string(),
            it.smallest_change.to_string(),
        ]
    });
    let table = render::noise_by_device(&devices, analysis.history.runs_a_side);
    Ranking {
        csv: Table::new(
            "",
            ["device", "os", "series", "noise", "smallest_change"],
            rows,
        ),
        tables: Vec::from_iter((!devices.is_empty()).then_some(table)),
    }
}

#[test]
fn a_filter_chooses_the_devices_and_changes_no_figure() {
    use super::example::{ANALYSIS, filter};

    let rows = |query| noise(&ANALYSIS, &filter(query)).csv.rows;
    assert_eq!(rows("").len(), ANALYSIS.history.devices.len());
    assert!(rows("model=nope").is_empty());

    let of_regressed = rows("verdict=regressed");
    assert_eq!(of_regressed.len(), 1);
    assert!(rows("").contains(&of_regressed[0]));
}
