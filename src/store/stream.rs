//! Reads a file of very many v3 records quickly, without ever holding it whole.
//!
//! Records repeat themselves: a series says the same in each run, and a run the same in each
//! series. So a record is first cut into an [`Outline`] of unparsed parts. Only where those are new
//! is it read as a [`Record`], and what they turned out to mean is remembered.

use std::io::BufRead;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::builder::DatasetBuilder;
use super::memo::{Meaning, digest};
use super::run::{AbSlot, RunInfo};
use super::timing;
use crate::error::Result;
use crate::readers::{Content, MAX_DEPTH, ResultObject};
use crate::record::{Record, Stamp};

/// How much text is parsed in one go. The record that its end cuts is scanned again, and so is the
/// rest of it after an unusual record, so it should be neither tiny nor huge.
const WINDOW: usize = 32 << 10;

type Part<'a> = Option<&'a RawValue>;

/// The parts of a v3 record that a dataset depends on, borrowed from its text.
#[derive(Deserialize)]
struct Outline<'a> {
    #[serde(borrow)]
    timestamp: Part<'a>,
    repo: Part<'a>,
    head_branch: Part<'a>,
    head_sha: Part<'a>,
    workflow_id: Part<'a>,
    run_attempt: Part<'a>,
    job_id: Option<u64>,

    benchmark: Part<'a>,
    model: Part<'a>,
    runners: Part<'a>,
    metric: MetricOutline<'a>,
}

#[derive(Deserialize)]
struct MetricOutline<'a> {
    #[serde(borrow)]
    name: Part<'a>,
    extra_info: Part<'a>,
    benchmark_values: Vec<f64>,
}

/// A record's `benchmark`, cut around its `run_seconds`, which are new in each run.
#[derive(Default)]
struct CutBenchmark<'a> {
    before: &'a str,
    /// Without quotes. It is empty where there are none, or they are written in an unusual way.
    seconds: &'a str,
    after: &'a str,
}

impl<'a> CutBenchmark<'a> {
    fn of(benchmark: &'a str) -> Self {
        Self::around_seconds(benchmark).unwrap_or(Self {
            before: benchmark,
            ..Self::default()
        })
    }

    fn around_seconds(benchmark: &'a str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Benchmark<'a> {
            #[serde(borrow)]
            extra_info: ExtraInfo<'a>,
        }
        #[derive(Deserialize)]
        struct ExtraInfo<'a> {
            #[serde(borrow)]
            run_seconds: &'a RawValue,
        }

        // Most records have none, and a search is far quicker than parsing.
        if !benchmark.contains("\"run_seconds\"") {
            return None;
        }
        let parsed: Benchmark = serde_json::from_str(benchmark).ok()?;
        let seconds = parsed.extra_info.run_seconds.get().trim_matches('"');
        timing::seconds(seconds)?;

        let start = seconds.as_ptr().addr() - benchmark.as_ptr().addr();
        Some(Self {
            before: &benchmark[..start],
            seconds,
            after: &benchmark[start + seconds.len()..],
        })
    }
}

fn text_of(part: Part<'_>) -> &str {
    part.map_or("", RawValue::get)
}

impl Outline<'_> {
    fn subject_digest(&self, benchmark: &CutBenchmark) -> u128 {
        let MetricOutline {
            name, extra_info, ..
        } = self.metric;
        digest([
            benchmark.before,
            benchmark.after,
            text_of(self.model),
            text_of(self.runners),
            text_of(name),
            text_of(extra_info),
        ])
    }

    fn stamp_digest(&self) -> u128 {
        let parts = [
            self.timestamp,
            self.repo,
            self.head_branch,
            self.head_sha,
            self.workflow_id,
            self.run_attempt,
        ];
        digest(parts.map(text_of))
    }
}

/// Adds `first`, which `content` gave last, and the usual records that come right after it.
pub fn read(
    builder: &mut DatasetBuilder,
    first: &ResultObject,
    content: &mut Content<impl BufRead>,
    file: &str,
) -> Result<()> {
    // This road takes any spelling of a record, and can say what is wrong with one.
    let locate = |error| first.piece.locate(error);
    let record = Record::from_json(&first.value).map_err(locate)?;
    record.stamp.check_order().map_err(locate)?;
    builder.add_renewed(&record, file);

    content.skim(WINDOW, |text| add_leading_records(builder, text, file))
}

/// Adds records up to the first that is unusual or cut off, and gives the length of their text.
fn add_leading_records(builder: &mut DatasetBuilder, text: &str, file: &str) -> usize {
    let mut rest = text;
    loop {
        let start = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        match add_leading_record(builder, start, file) {
            Some(length) => rest = &start[length..],
            None => return text.len() - rest.len(),
        }
    }
}

/// Gives the record's length, or None where it has added nothing.
fn add_leading_record(builder: &mut DatasetBuilder, text: &str, file: &str) -> Option<usize> {
    // serde would take an array for a struct, too.
    if !text.starts_with('{') {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Outline>();
    let outline = stream.next()?.ok()?;
    let json = &text[..stream.byte_offset()];

    // With no more brackets than the limit, a record can't be nested past it.
    if memchr::memchr2_iter(b'{', b'[', json.as_bytes()).count() > MAX_DEPTH {
        return None;
    }

    let benchmark = CutBenchmark::of(text_of(outline.benchmark));
    let subject_digest = outline.subject_digest(&benchmark);
    let Some(meaning) = builder.memo.meaning(subject_digest) else {
        let record = serde_json::from_str::<Record>(json).ok()?.checked().ok()?;
        record.stamp.check_order().ok()?;
        // Seconds that only the slow road can read would be lost on the quick one.
        if let Some(subjects) = builder.add_renewed(&record, file)
            && subjects.seconds.is_none() == benchmark.seconds.is_empty()
        {
            let slot = AbSlot::of(&record);
            builder
                .memo
                .keep_meaning(subject_digest, Meaning { subjects, slot });
        }
        return Some(json.len());
    };

    let stamp_digest = outline.stamp_digest();
    let run = match builder.memo.run(stamp_digest, meaning.slot) {
        Some(run) => run,
        None => {
            let stamp: Stamp = serde_json::from_str(json).ok()?;
            stamp.check_order().ok()?;
            let run = builder.run(&RunInfo::new(&stamp, meaning.slot, file));
            builder.memo.keep_run(stamp_digest, meaning.slot, run);
            run
        }
    };

    let values = &outline.metric.benchmark_values;
    builder.add_timed_values(
        meaning.subjects,
        run,
        outline.job_id,
        values,
        benchmark.seconds,
    );
    Some(json.len())
}

#[test]
fn records_that_differ_only_in_their_seconds_mean_the_same() {
    let digest_with = |info: &str| {
        let json = format!(
            r#"{{"benchmark":{{"extra_info":{{{info}}}}},"metric":{{"benchmark_values":[1]}}}}"#
        );
        let outline: Outline = serde_json::from_str(&json).unwrap();
        outline.subject_digest(&CutBenchmark::of(text_of(outline.benchmark)))
    };

    let first = digest_with(r#""run_seconds":"1.5","side":"base""#);
    assert_eq!(first, digest_with(r#""run_seconds":"20.25","side":"base""#));
    assert_ne!(first, digest_with(r#""run_seconds":"1.5","side":"head""#));
    assert_ne!(
        digest_with(r#""args":{"run_seconds":1}"#),
        digest_with(r#""args":{"run_seconds":2}"#)
    );
}
