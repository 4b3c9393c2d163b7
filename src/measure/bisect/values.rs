//! A run's value for each series.

use crate::record::{Id, Record, Stamp, Time};
use crate::store::{Dataset, DatasetBuilder, Provenance, Series};
use crate::verdict::{MetricRules, median, prepare_history};

/// The series that both runs have, each with this run's value and then the reference's.
///
/// Series take their names and units from their latest run. So that those stay the same whatever an
/// old commit calls them, the reference always comes last.
pub fn beside(run: &[Record], reference: &[Record], rules: MetricRules) -> Vec<(Series, [f64; 2])> {
    let mut builder = DatasetBuilder::default();
    for (id, records) in [(1, run), (2, reference)] {
        let stamp = Stamp {
            run: Some(Id::from(id)),
            time: Some(Time::Seconds(id as i64)),
            ..Stamp::default()
        };

        for record in records {
            let record = Record {
                stamp: stamp.clone(),
                job_id: None,
                ..record.clone()
            };
            builder.add_record(record, &Provenance::default());
        }
    }

    let Dataset { series, .. } = prepare_history(builder.finish(), rules.catalog, None);
    let with_values = |series: Series| {
        let of_run = |run: usize| {
            let points = series.points.iter().filter(|point| point.run == run);
            let values: Vec<f64> = points.map(|point| point.value).collect();
            (!values.is_empty()).then(|| median(&values))
        };
        let values = [of_run(0)?, of_run(1)?];
        Some((series, values))
    };
    series.into_iter().filter_map(with_values).collect()
}
