//! The sample data and some sources, as the tests of this folder use them.

use std::sync::{Arc, LazyLock};

use super::analysis::Analysis;
use super::dropped::add_files;
use super::filter::Filter;
use super::loading::{Load, Loaded};
use super::result_set::ResultSet;
use super::series::OpenSeries;
use super::source::Source;
use super::status::{SeriesStatus, series_id};
use crate::catalog::Catalog;
use crate::dashboard::chosen_file::ChosenFile;
use crate::dashboard::link::Link;
use crate::dashboard::testing::access;
use crate::github::fake::{FakeGitHub, reply};
use crate::store::{DAY, Dataset};
use crate::time;

/// What `r.json` holds.
pub const RESULT: &str = r#"[{"benchmark": {"name": "b"}, "model": {"name": "m"},
    "metric": {"name": "time", "benchmark_values": [1]}}]"#;

pub static CATALOG: LazyLock<Arc<Catalog>> =
    LazyLock::new(|| Catalog::bundled("executorch").unwrap().into());

pub static RESULTS: LazyLock<Arc<ResultSet>> = LazyLock::new(|| {
    Arc::new(ResultSet {
        sources: vec![Source::Sample],
        ..ResultSet::new(load(Source::Sample).builder.finish(), CATALOG.clone())
    })
});

pub static ANALYSIS: LazyLock<Arc<Analysis>> =
    LazyLock::new(|| Analysis::new(RESULTS.clone(), "").into());

pub fn named(value: &str) -> Source {
    Source::parse(value, |url| format!("https://host.test/{url}"))
}

/// The first file or folder among these.
pub fn dropped(files: Vec<ChosenFile>) -> Source {
    let mut all = Vec::new();
    add_files(&mut all, files);
    Source::Dropped(all.remove(0))
}

pub fn load(source: Source) -> Loaded {
    let host = FakeGitHub::default();
    host.always("GET https://host.test/r.json", reply(200, RESULT));

    pollster::block_on(
        Load::new(source, CATALOG.clone(), &access(), Default::default()).perform(host),
    )
}

pub fn analyse(all: Dataset) -> Arc<Analysis> {
    Analysis::new(ResultSet::new(all, CATALOG.clone()).into(), "").into()
}

/// The sample as it stood from one day to another, both included.
pub fn during(first: &str, last: &str) -> Arc<Analysis> {
    let days = time::parse(first)..time::parse(last).map(|day| day + DAY);
    let mut all = RESULTS.all.only(&|run| days.contains(&run.time), &|_| true);

    all.bisections.retain(|it| days.contains(&Some(it.time)));
    analyse(all)
}

pub fn filter(query: &str) -> Filter {
    Filter::of(&Link::parse(query))
}

/// The first series that has this status.
pub fn open(status: SeriesStatus) -> OpenSeries {
    let mut all = ANALYSIS.all();
    let found = all.find(|it| it.standing.status() == status).unwrap();

    OpenSeries::find(
        ANALYSIS.clone(),
        &series_id(&found.series.key),
        &filter("").period,
    )
    .unwrap()
}
