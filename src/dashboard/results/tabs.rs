//! The tabs of the results view.

use super::ab_runs::named_trial;
use super::result_set::ResultSet;
use crate::dashboard::key;
use crate::dashboard::link::Link;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultsTab {
    Overview,
    AbRuns,
    Bisections,
    Compare,
    Fastest,
    Noise,
}

impl ResultsTab {
    /// Those that the results have something for.
    pub fn offered(results: &ResultSet) -> Vec<Self> {
        let mut all = vec![
            Self::Overview,
            Self::AbRuns,
            Self::Bisections,
            Self::Compare,
            Self::Fastest,
            Self::Noise,
        ];
        all.retain(|tab| match tab {
            Self::AbRuns => !results.trials.is_empty(),
            Self::Bisections => !results.all.bisections.is_empty(),
            _ => results.has_history(),
        });
        all
    }

    /// The one that the link names, or that has the A/B run which it names. Else the first.
    pub fn open_in(link: &Link, results: &ResultSet) -> Self {
        let offered = Self::offered(results);
        let named = offered.iter().find(|tab| tab.name() == link.get(key::TAB));
        let of_run = named_trial(results, link.get(key::AB)).map(|_| &Self::AbRuns);

        *named
            .or(of_run)
            .or(offered.first())
            .unwrap_or(&Self::Overview)
    }

    /// Whether it shows one branch over time, so that a branch and dates apply to it.
    pub fn is_of_history(self) -> bool {
        matches!(self, Self::Overview | Self::Fastest | Self::Noise)
    }

    /// The value of `tab` in a link.
    pub fn name(self) -> &'static str {
        match self {
            Self::Overview => "overview",
            Self::AbRuns => "ab",
            Self::Bisections => "bisections",
            Self::Compare => "compare",
            Self::Fastest => "fastest",
            Self::Noise => "noise",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::AbRuns => "A/B runs",
            Self::Bisections => "Bisections",
            Self::Compare => "Compare commits",
            Self::Fastest => "Fastest",
            Self::Noise => "Noise",
        }
    }
}

#[test]
fn results_open_on_what_they_have() {
    use super::example::{CATALOG, RESULTS};

    let open = |query, results| ResultsTab::open_in(&Link::parse(query), results);
    assert_eq!(open("tab=nope", &RESULTS), ResultsTab::Overview);
    assert_eq!(open("tab=noise", &RESULTS), ResultsTab::Noise);

    let ab_run = ResultSet::new(RESULTS.trials[0].results.clone(), CATALOG.clone());
    assert_eq!(ResultsTab::offered(&ab_run), [ResultsTab::AbRuns]);
    assert_eq!(open("tab=compare", &ab_run), ResultsTab::AbRuns);
}
