//! The results' bisections: each one's answer, and the commits that it measured.

use itertools::Itertools;

use super::alerts::full_name;
use super::filter::{Filter, Filterable};
use super::repo_pages::RepoPages;
use super::result_set::ResultSet;
use crate::dashboard::grid::Mention;
use crate::record::Bisection;
use crate::render::{Table, bisection_headline, bisection_table, percent};
use crate::text::{count, short};
use crate::time;

#[derive(Debug, Clone, PartialEq)]
pub struct BisectionCard {
    pub answer: Mention,
    pub facts: String,
    pub range: Mention,
    pub table: Table,
}

/// Newest first. One that was continued has all its earlier runs, so only its last state counts.
pub fn shown_bisections<'a>(results: &'a ResultSet, filter: &Filter) -> Vec<&'a Bisection> {
    let all = results.all.bisections.iter().rev();
    let all = all.unique_by(|&it| (&it.good, &it.bad, &it.series));
    all.filter(|it| filter.admits(&it.series)).collect()
}

pub fn filterable(results: &ResultSet) -> Filterable {
    Filterable {
        keys: results
            .all
            .bisections
            .iter()
            .map(|it| it.series.clone())
            .collect(),
        verdicts: Vec::new(),
    }
}

impl BisectionCard {
    pub fn of(bisection: &Bisection, pages: &RepoPages) -> Self {
        let Bisection { good, bad, .. } = bisection;
        let name = format!(
            "{} {}",
            full_name(&bisection.series),
            percent(bisection.change)
        );
        let runs = count(bisection.runs.len(), "run");
        let effort = format!("{runs}, ending on {}", time::date(bisection.time));

        let sentences = [name.trim(), &effort, &bisection.note];
        Self {
            answer: Mention {
                text: bisection_headline(bisection),
                url: bisection
                    .culprit()
                    .and_then(|culprit| pages.commit(culprit)),
            },
            facts: sentences.iter().filter(|it| !it.is_empty()).join(". ") + ".",
            range: Mention {
                text: format!("{}..{}", short(good), short(bad)),
                url: pages.range(good, bad),
            },
            table: Table {
                title: "The commits that it measured, oldest first".into(),
                ..bisection_table(bisection, &bisection.measured)
            },
        }
    }
}

#[test]
fn a_bisection_lists_its_commits_in_their_order() {
    use super::example::{RESULTS, filter};

    let pages = RepoPages::new(&crate::dashboard::testing::access(), &RESULTS);
    let card = BisectionCard::of(shown_bisections(&RESULTS, &filter(""))[0], &pages);

    let roles = card.table.rows.iter().map(|row| &row[0]).join(",");
    assert_eq!(roles, "good,,culprit,bad");
    assert!(card.answer.text.starts_with("Found "));
    assert!(shown_bisections(&RESULTS, &filter("model=other")).is_empty());
}
