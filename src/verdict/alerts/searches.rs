//! The bisections of one series of a cause. Where one explains only a part, others take the rest.

use super::alert::Culprit;
use crate::record::Bisection;

/// A step that is spread over more commits than this is left to a person.
const MOST_SEARCHES: usize = 4;

pub struct Searches<'a> {
    /// The one of the cause's own commits, and then those of its rest that have ended.
    made: Vec<&'a Bisection>,
    /// The commits that are to be searched next.
    pub rest: Option<&'a [String; 2]>,
    /// A search of those that was cut short.
    unfinished: Option<&'a Bisection>,
}

impl<'a> Searches<'a> {
    /// `all` are the series' bisections, oldest first.
    pub fn after(first: &'a Bisection, all: &[&'a Bisection]) -> Self {
        let mut searches = Self {
            made: vec![first],
            rest: None,
            unfinished: None,
        };
        let mut stretches: Vec<_> = first.rest.iter().collect();

        while searches.made.len() < MOST_SEARCHES {
            let Some(stretch @ [good, bad]) = stretches.pop() else {
                break;
            };

            match all.iter().rfind(|it| it.good == *good && it.bad == *bad) {
                Some(&search) if search.is_final => {
                    searches.made.push(search);
                    stretches.extend(&search.rest);
                }
                unfinished => {
                    searches.rest = Some(stretch);
                    searches.unfinished = unfinished.copied();
                    break;
                }
            }
        }
        searches
    }

    pub fn first(&self) -> &'a Bisection {
        self.made[0]
    }

    /// The one that is to go on, or else the first.
    pub fn current(&self) -> &'a Bisection {
        self.unfinished.unwrap_or(self.first())
    }

    pub fn culprits(&self) -> Vec<Culprit> {
        let culprit = |search: &&Bisection| {
            Some(Culprit {
                commit: search.culprit()?.into(),
                subject: search.subject.clone(),
                change: search.change,
                is_partial: !self.first().rest.is_empty(),
            })
        };
        self.made.iter().filter_map(culprit).collect()
    }
}
