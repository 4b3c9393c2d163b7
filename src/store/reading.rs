//! What a builder keeps of each record, and how those become a series' points.

use std::sync::Arc;

use super::series::{Detail, Point};

/// The units of time that are converted within a series, each in nanoseconds.
const TIME_UNITS: [(&str, f64); 4] = [("ns", 1.0), ("us", 1e3), ("ms", 1e6), ("s", 1e9)];

/// What a record measured, by indexes into the builder.
#[derive(Clone, Copy)]
pub struct Subject {
    pub series: u32,
    pub detail: u32,
}

/// What is kept of one record.
#[derive(Clone)]
pub struct Reading {
    pub subject: Subject,
    pub run: u32,
    pub job: u64,
    pub samples: u32,
    pub mean: f64,
    /// The same for two copies of one record.
    pub fingerprint: u64,
}

/// One point for each run and job. Times that a tool gave in several units get the latest one.
pub fn points(readings: &[Reading], details: &[Arc<Detail>]) -> Vec<Point> {
    let detail = |reading: &Reading| &details[reading.subject.detail as usize];
    let nanoseconds = |reading: &Reading| {
        let known = TIME_UNITS
            .iter()
            .find(|(unit, _)| *unit == detail(reading).unit);
        known.map(|(_, nanoseconds)| nanoseconds)
    };
    let latest_unit = readings.iter().rev().find_map(nanoseconds);
    let converted = |reading: &Reading| match nanoseconds(reading).zip(latest_unit) {
        Some((unit, latest_unit)) => reading.mean * (unit / latest_unit),
        None => reading.mean,
    };

    let point = |of_job: &[Reading]| {
        let samples: f64 = of_job
            .iter()
            .map(|reading| f64::from(reading.samples))
            .sum();
        let weighted = |reading| converted(reading) * (f64::from(reading.samples) / samples);
        Point {
            run: of_job[0].run as usize,
            job: of_job[0].job,
            value: of_job.iter().map(weighted).sum(),
            detail: detail(&of_job[0]).clone(),
        }
    };
    let by_job = readings.chunk_by(|a, b| (a.run, a.job) == (b.run, b.job));
    by_job.map(point).collect()
}
