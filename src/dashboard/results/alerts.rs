//! The open alerts: what each one's card says, and what can be done about it.

use itertools::Itertools;

use super::analysis::Analysis;
use super::filter::Filter;
use super::repo_pages::RepoPages;
use super::source::Source;
use super::status::series_id;
use crate::dashboard::grid::Mention;
use crate::plan::Request;
use crate::record::SeriesKey;
use crate::render::{Whereabouts, before_and_after, bisection_headline, name_among};
use crate::render::{percent, quantity};
use crate::text::{count, shell_word, short, some_of};
use crate::time;
use crate::verdict::{Alert, AlertSeries, Culprit};

/// How many of an alert's other series its card names.
const MOST_NAMED: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct AlertCard {
    pub id: String,
    pub state: &'static str,
    /// The change and the name of the series that it shows.
    pub title: String,
    pub series_id: String,
    /// The values, the date, and why it has its state.
    pub facts: Vec<String>,
    pub range: Mention,
    pub culprits: Vec<Mention>,
    /// None where the catalog has no pool's cell for it, or it has no two commits.
    pub requests: Option<AlertRequests>,
    pub accept_command: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct AlertRequests {
    pub confirm: Request,
    pub bisect: Request,
}

/// An open alert of which the filter shows some series.
pub struct ShownAlert<'a> {
    alert: &'a Alert,
    /// The worst of those.
    series: &'a AlertSeries,
}

pub fn shown_alerts<'a>(analysis: &'a Analysis, filter: &Filter) -> Vec<ShownAlert<'a>> {
    let all = &analysis.dataset.series;
    let is_shown = |key: &SeriesKey| match all.binary_search_by(|it| it.key.cmp(key)) {
        Ok(index) => analysis.shows(analysis.at(index), filter),
        Err(_) => filter.admits(key),
    };

    let shown = |alert: &'a Alert| {
        let series = alert
            .series
            .iter()
            .filter(|it| it.state.is_open() && is_shown(&it.key));
        Some(ShownAlert {
            alert,
            series: series.min_by_key(|series| series.rank)?,
        })
    };
    analysis.alerts.open().filter_map(shown).collect()
}

/// `2 open alerts`, with how many more the filters hide.
pub fn headline(analysis: &Analysis, filter: &Filter) -> String {
    let shown = shown_alerts(analysis, filter).len();

    match (shown, analysis.alerts.open().count() - shown) {
        (0, 0) => "No open alerts".into(),
        (shown, 0) => count(shown, "open alert"),
        (shown, hidden) => format!(
            "{}, and {hidden} hidden by a filter",
            count(shown, "open alert")
        ),
    }
}

impl ShownAlert<'_> {
    pub fn card(&self, analysis: &Analysis, pages: &RepoPages) -> AlertCard {
        let Self { alert, series } = *self;
        let whereabouts = whereabouts(analysis);

        AlertCard {
            id: alert.id.clone(),
            state: alert.state.label(),
            title: format!("{} {}", percent(series.change), full_name(&series.key))
                .trim()
                .into(),
            series_id: series_id(&series.key),
            facts: self.facts(),
            range: Mention {
                text: alert.range.clone(),
                url: pages.range(&alert.good, &alert.bad),
            },
            culprits: self.culprits(pages),
            requests: self.requests(&whereabouts),
            accept_command: whereabouts.to_accept(alert).line,
        }
    }

    fn facts(&self) -> Vec<String> {
        let Self { alert, series } = *self;
        let values = before_and_after(series.levels(), &series.unit);
        let date = alert
            .time
            .map(|it| format!(" on {}", time::date(it)))
            .unwrap_or_default();
        let now = match series.is_silent {
            true => "silent".into(),
            false => quantity(series.current, &series.unit),
        };

        let others = alert.series.iter().filter(|other| other.key != series.key);
        let others = others.map(|other| {
            let name = name_among(alert, &other.key).unwrap_or_default();
            format!("{name} ({})", percent(other.change))
        });
        let others =
            (alert.series.len() > 1).then(|| format!("Also: {}", some_of(others, MOST_NAMED)));

        let sentences = [
            format!("{values}{date}, and now {now}"),
            alert.why.clone(),
            series.note.clone(),
        ];
        let sentences = sentences
            .into_iter()
            .chain(others)
            .filter(|it| !it.is_empty());
        sentences.map(|sentence| format!("{sentence}.")).collect()
    }

    /// A bisection speaks only for the series that it followed.
    fn culprits(&self, pages: &RepoPages) -> Vec<Mention> {
        let alert = self.alert;
        let for_whom = |key| {
            name_among(alert, key)
                .map(|name| format!(" (for {name})"))
                .unwrap_or_default()
        };

        let found = alert.culprits().map(|(series, culprit)| {
            let Culprit {
                commit,
                subject,
                is_partial,
                ..
            } = culprit;
            let share = if *is_partial { "partly " } else { "" };
            Mention {
                text: format!(
                    "{share}{} {subject}{}",
                    short(commit),
                    for_whom(&series.key)
                ),
                url: pages.commit(commit),
            }
        });
        let unsettled = alert.bisection.iter().filter(|it| it.culprit().is_none());
        let unsettled = unsettled.map(|it| Mention {
            text: bisection_headline(it) + &for_whom(&it.series),
            url: None,
        });
        found.chain(unsettled).collect()
    }

    /// They measure the alert's worst series, as the command line's do. Only a pool's can be
    /// settled by a workflow.
    fn requests(&self, whereabouts: &Whereabouts) -> Option<AlertRequests> {
        let alert = self.alert;
        let [good, bad] = alert.ends_to_bisect(alert.worst());

        let requests = AlertRequests {
            confirm: whereabouts.ab_request(alert, &alert.good, &alert.bad)?,
            bisect: Request {
                bisect: true,
                ..whereabouts.ab_request(alert, &good, &bad)?
            },
        };
        alert.worst().key.is_of_pool().then_some(requests)
    }
}

/// `mv3 xnnpack_q8, Pixel 8, latency`.
pub fn full_name(key: &SeriesKey) -> String {
    let cell = format!("{} {}", key.model, key.config);
    let place = key.place();
    [cell.trim(), &place, key.shown_metric()]
        .iter()
        .filter(|it| !it.is_empty())
        .join(", ")
}

/// The command line reads results from disk, so those from elsewhere are fetched first.
fn whereabouts(analysis: &Analysis) -> Whereabouts<'_> {
    let mut fetches = Vec::new();
    let mut history = Vec::new();

    for (number, source) in (1..).zip(&analysis.results.sources) {
        let copy = format!("../benchmark-results-{number}");
        let fetch = match source {
            Source::Url { absolute, .. } => format!("curl -fL {} -o {copy}", shell_word(absolute)),
            Source::Run { run, .. } => {
                let mut runs = analysis.results.all.runs.iter();
                let repo = runs
                    .find(|it| it.id == Some(run.id))
                    .map_or("", |it| &it.repo);
                format!(
                    "benchmatrix download {} --repo {} --output-dir {copy}",
                    run.id,
                    shell_word(repo)
                )
            }
            Source::Dropped(dropped) => {
                history.push(dropped.own_name.clone());
                continue;
            }
            Source::Sample => {
                history.push(source.name());
                continue;
            }
        };
        fetches.push(fetch);
        history.push(copy);
    }

    let branch = Some(&analysis.branch).filter(|name| !name.is_empty());
    Whereabouts {
        catalog: &analysis.results.catalog,
        catalog_name: None,
        fetch: (!fetches.is_empty()).then(|| fetches.join("\n")),
        history,
        store: None,
        flags: Vec::from_iter(branch.map(|name| format!("--branch {}", shell_word(name)))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, during, filter};
    use crate::dashboard::testing::access;

    fn first_card(analysis: &Analysis) -> AlertCard {
        let pages = RepoPages::new(&access(), &analysis.results);
        shown_alerts(analysis, &filter(""))[0].card(analysis, &pages)
    }

    #[test]
    fn a_suspect_has_its_range_and_the_requests_that_settle_it() {
        let analysis = during("2026-01-01", "2026-02-16");
        let alert = &analysis.alerts.alerts[0];
        let card = first_card(&analysis);

        assert_eq!(card.state, "suspected");
        assert!(
            card.range
                .url
                .unwrap()
                .ends_with(&format!("{}...{}", alert.good, alert.bad))
        );
        assert!(
            card.accept_command
                .starts_with(&format!("benchmatrix accept {} ", alert.id))
        );

        let AlertRequests { confirm, bisect } = card.requests.unwrap();
        assert_eq!([&confirm.against, &confirm.head], [&alert.good, &alert.bad]);
        assert!(bisect.bisect && !confirm.bisect);
    }

    #[test]
    fn the_samples_alert_has_a_culprit_and_no_link_to_invented_commits() {
        let card = first_card(&ANALYSIS);

        assert_eq!(card.state, "confirmed");
        assert!(
            card.culprits[0]
                .text
                .ends_with(" Check the bounds in every kernel")
        );
        assert_eq!([&card.range.url, &card.culprits[0].url], [&None, &None]);
    }

    #[test]
    fn an_alert_that_a_filter_hides_is_still_counted() {
        assert_eq!(headline(&ANALYSIS, &filter("")), "1 open alert");
        assert_eq!(
            headline(&ANALYSIS, &filter("model=other")),
            "0 open alerts, and 1 hidden by a filter"
        );
    }
}
