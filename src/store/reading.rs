//! What a builder keeps of each record, and how those become a series' points.

use std::sync::Arc;

use super::series::{Detail, Point};

/// What a record measured, by indexes into the builder.
#[derive(Clone, Copy)]
pub struct Subject {
    pub series: u32,
    pub detail: u32,
    /// A hash of what tells the record from other samples of its run, such as a seed.
    pub sample: u32,
}

/// Where a record's values go, and where its `run_seconds` do, if it has such a member.
#[derive(Clone, Copy)]
pub struct Subjects {
    pub values: Subject,
    pub seconds: Option<Subject>,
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

/// One point for each run, job and detail, by which the readings must be sorted.
pub fn points(readings: &[Reading], details: &[Arc<Detail>]) -> Vec<Point> {
    let point = |alike: &[Reading]| {
        let samples: f64 = alike.iter().map(|reading| f64::from(reading.samples)).sum();
        let weighted = |reading: &Reading| reading.mean * (f64::from(reading.samples) / samples);
        Point {
            run: alike[0].run as usize,
            job: alike[0].job,
            value: alike.iter().map(weighted).sum(),
            detail: details[alike[0].subject.detail as usize].clone(),
        }
    };

    let place = |reading: &Reading| (reading.run, reading.job, reading.subject.detail);
    let mut points = Vec::with_capacity(readings.len());
    points.extend(readings.chunk_by(|a, b| place(a) == place(b)).map(point));
    points
}
