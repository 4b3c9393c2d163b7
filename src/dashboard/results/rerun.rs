//! From results to the request that measures some of them again.

use itertools::Itertools;
use serde_json::Value;

use super::analysis::{AnalysedSeries, Analysis};
use super::filter::Filter;
use super::result_set::ResultSet;
use super::status::series_id;
use crate::catalog::{Args, Catalog};
use crate::dashboard::catalog_source::repository_source;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::github::{MeasuredCell, request_for};
use crate::plan::Request;
use crate::record::SeriesKey;
use crate::store::Series;

/// Results of a plain tool, such as hyperfine, name no cell that a request could ask for.
pub fn can_be_asked_for(key: &SeriesKey, catalog: &Catalog) -> bool {
    !key.config.is_empty() || catalog.known_model(&key.model).is_some()
}

pub fn has_any_to_ask_for(analysis: &Analysis) -> bool {
    let measured = analysis.all().map(|it| &it.series.key);
    let mut keys = measured.chain(analysis.dataset.failures.iter().map(|it| &it.key));

    keys.any(|key| can_be_asked_for(key, &analysis.results.catalog))
}

/// For the ticked series, whether they are shown or not. If none is ticked, for all that is shown.
pub fn rerun_request(analysis: &Analysis, filter: &Filter, ticked: &[String]) -> Request {
    let mut cells = ticked_series(analysis, ticked)
        .map(|it| cell_of(it.series))
        .collect_vec();

    if cells.is_empty() {
        let failed = analysis.shown_unmeasured(filter).into_iter();
        cells.extend(analysis.shown(filter).iter().map(|it| cell_of(it.series)));
        cells.extend(failed.map(|failure| MeasuredCell::new(&failure.key, &failure.cell)));
    }
    request_for(&analysis.results.catalog, &cells, &Request::default())
}

/// The words on the button for that.
pub fn rerun_label(analysis: &Analysis, filter: &Filter, ticked: &[String]) -> String {
    let ticked = ticked_series(analysis, ticked).collect_vec();
    let hidden = ticked
        .iter()
        .filter(|it| !analysis.shows(**it, filter))
        .count();

    match (ticked.len(), hidden) {
        (0, _) => "Run these again".into(),
        (all, 0) => format!("Run the {all} selected again"),
        (all, hidden) => format!("Run the {all} selected again ({hidden} hidden by a filter)"),
    }
}

pub fn request_for_series(results: &ResultSet, series: &Series) -> Request {
    request_for(&results.catalog, &[cell_of(series)], &Request::default())
}

fn ticked_series<'a>(
    analysis: &'a Analysis,
    ticked: &'a [String],
) -> impl Iterator<Item = AnalysedSeries<'a>> {
    analysis
        .all()
        .filter(|it| !ticked.is_empty() && ticked.contains(&series_id(&it.series.key)))
}

fn cell_of(series: &Series) -> MeasuredCell {
    MeasuredCell::new(&series.key, &series.detail().cell)
}

/// Opens a request that was made from these results, with the catalog that it was made by.
pub fn open_request(link: &mut Link, request: &Request, results: &ResultSet) {
    link.open_request(request);

    for (key, value) in other_home(results) {
        link.set(key, &value);
    }
}

/// The repository and the catalog of results that a run has brought its own for.
fn other_home(results: &ResultSet) -> Vec<(&'static str, String)> {
    let Some(repo) = results.home_of_catalog.as_ref().map(ToString::to_string) else {
        return Vec::new();
    };

    let source = match results.catalog.is_bundled() {
        true => results.catalog.name.clone(),
        false => repository_source(&repo),
    };
    vec![(key::REPO, repo), (key::CATALOG, source)]
}

/// The same as a widget's attributes, which is the `detail` of `bench-request`.
pub fn attributes(request: &Request, results: &ResultSet) -> Args {
    let mut link = Link::default();
    open_request(&mut link, request, results);

    let names = request.pairs().into_iter().chain(other_home(results));
    names
        .map(|(name, _)| (name.into(), Value::from(link.get(name))))
        .collect()
}

#[test]
fn a_ticked_series_is_asked_for_though_a_filter_hides_it() {
    use super::example::{ANALYSIS, filter};

    let ticked = [series_id(&ANALYSIS.shown(&filter(""))[0].series.key)];
    let hiding = filter("verdict=steady");
    let request = rerun_request(&ANALYSIS, &hiding, &ticked);

    assert_eq!(
        crate::text::settings(&attributes(&request, &ANALYSIS.results)),
        "models=mv3 devices=apple_iphone_15+public configs=xnnpack_q8"
    );
    assert!(rerun_label(&ANALYSIS, &hiding, &ticked).ends_with("(1 hidden by a filter)"));
}
