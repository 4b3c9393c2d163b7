//! Frame times are judged by their percentiles. Jank is in the slowest frames, which a mean hides.

use serde_json::Number;

use crate::record::{Info, Record};

/// What Jetpack's records carry as their `reader`.
pub const READER: &str = "jetpack";

/// Those that Jetpack reports, but for P95, which adds little between its neighbours.
const PERCENTILES: [u8; 3] = [50, 90, 99];

/// The sampled metrics of Jetpack's `FrameTimingMetric`.
const FRAME_METRICS: [&str; 2] = ["frameDurationCpuMs", "frameOverrunMs"];

/// A record for each percentile, from one whose samples are all the frames. `stated` gives the
/// tool's own figure for a label such as `P50`.
pub fn percentiles(frames: &Record, stated: impl Fn(&str) -> Option<f64>) -> Vec<Record> {
    let mut sorted = frames.values();
    sorted.sort_unstable_by(f64::total_cmp);

    let record = |percent: u8| {
        let label = format!("P{percent}");
        let value = stated(&label).or_else(|| percentile(&sorted, percent));

        let mut record = frames.clone();
        record.metric.name += &format!(" {label}");
        record.metric.samples = value.into_iter().map(Number::from_f64).collect();
        record
    };
    PERCENTILES.map(record).into()
}

/// 0.1.0 stored all of a run's frames under the metric's plain name. Such a record gives the
/// percentiles that its file gives now, so that old and new results are the same series.
pub fn percentiles_of_stored(record: &Record) -> Option<Vec<Record>> {
    // Under a cell, the test's name stands before the metric's.
    let metric = record.metric.name.rsplit(' ').next()?;
    let is_frames = FRAME_METRICS.contains(&metric) && record.info(Info::Reader) == READER;

    is_frames.then(|| percentiles(record, |_| None))
}

/// Linear between the two nearest ranks, as in Jetpack's `MetricResult.getPercentile`.
fn percentile(sorted: &[f64], percent: u8) -> Option<f64> {
    let rank = f64::from(percent) / 100.0 * sorted.len().checked_sub(1)? as f64;
    let below = sorted[rank.floor() as usize];
    let above = sorted[rank.ceil() as usize];

    Some(below + (above - below) * rank.fract())
}
