//! The sample data, as the tests of this folder use it.

use std::sync::{Arc, LazyLock};

use super::analysis::Analysis;
use super::filter::{Period, SeriesFilter};
use super::sample;
use super::series::OpenSeries;
use super::status::{SeriesStatus, series_id};
use crate::catalog::Catalog;
use crate::dashboard::link::Link;
use crate::store::{Dataset, DatasetBuilder};

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::bundled("executorch").unwrap());

pub static DATASET: LazyLock<Dataset> = LazyLock::new(|| {
    let mut builder = DatasetBuilder::default();
    sample::read(&mut builder).unwrap();
    builder.finish()
});

pub static ANALYSIS: LazyLock<Arc<Analysis>> = LazyLock::new(|| Arc::new(analyse("")));

pub fn analyse(query: &str) -> Analysis {
    Analysis::new(&DATASET, &CATALOG, &Period::of(&Link::parse(query)))
}

pub fn filter(query: &str) -> SeriesFilter {
    SeriesFilter::of(&Link::parse(query))
}

/// The first series that has this status.
pub fn open(status: SeriesStatus) -> OpenSeries {
    let mut all = ANALYSIS.all();
    let found = all.find(|it| it.standing.status == status).unwrap();

    OpenSeries::find(ANALYSIS.clone(), &series_id(&found.series.key)).unwrap()
}
