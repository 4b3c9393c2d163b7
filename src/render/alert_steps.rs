//! The commands that act on an alert.

use itertools::Itertools;

use super::document::NextCommand;
use crate::catalog::Catalog;
use crate::github::{dispatches, request_for_alert};
use crate::plan::{Plan, Request};
use crate::text::shell_word;
use crate::verdict::{Alert, AlertState};

/// What the reader's commands need in order to find the same alerts.
pub struct Whereabouts<'a> {
    pub catalog: &'a Catalog,
    /// As `--catalog` named it.
    pub catalog_name: Option<&'a str>,
    /// What fetches the results, where the reader doesn't have them yet.
    pub fetch: Option<String>,
    pub history: Vec<String>,
    /// The one of those that can take new records.
    pub store: Option<String>,
    /// Words of a shell line, such as `--branch main`.
    pub flags: Vec<String>,
}

impl Whereabouts<'_> {
    /// All that apply, each on a line.
    pub fn next_steps(&self, alert: &Alert) -> NextCommand {
        let id = &alert.id;

        let mut steps = Vec::new();
        if let Some(request) = self.ab_request(alert, &alert.good, &alert.bad) {
            let [confirm, bisect] = self.ways_to_measure(alert, &request);

            if alert.state == AlertState::Suspected {
                steps.push(("confirm it on its own machine", self.line(&confirm)));
            }
            if alert.culprit().is_none() {
                steps.push(("find its commit there", self.line(&bisect)));
            }
        }
        steps.push(("accept it", self.accept(alert)));

        let (aims, lines): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        NextCommand {
            purpose: format!("For {id}, to {}:", aims.join(", or ")),
            line: self.fetch.iter().chain(&lines).join("\n"),
        }
    }

    /// To confirm and to bisect. A pool's alert is settled only on that pool, so where its
    /// workflow can do that, it is asked to.
    fn ways_to_measure(&self, alert: &Alert, request: &Request) -> [String; 2] {
        let flags = request.flags();
        let bisection = Request {
            bisect: true,
            ..request.clone()
        };
        let plan = Plan::draft(self.catalog, &bisection);
        let can_dispatch =
            plan.refusal().is_none() && dispatches(self.catalog, &plan, None).is_ok();

        if alert.worst().key.is_of_pool() && can_dispatch {
            return [
                format!("dispatch {flags}"),
                format!("dispatch {flags} --bisect"),
            ];
        }
        let keeping = self.keeping(alert);
        [
            format!("run {flags}{keeping}"),
            format!("bisect {} {}{keeping}", alert.id, self.history_flags()),
        ]
    }

    /// The culprit against its parent, or else the whole range. It stores nothing.
    pub(super) fn to_reproduce(&self, alert: &Alert) -> Option<NextCommand> {
        let request = match alert.culprit() {
            Some(culprit) => self.ab_request(alert, &format!("{culprit}~"), culprit),
            None => self.ab_request(alert, &alert.good, &alert.bad),
        };

        Some(NextCommand {
            purpose: "To reproduce it:".into(),
            line: self.line(&format!("run {}", request?.flags())),
        })
    }

    pub fn to_accept(&self, alert: &Alert) -> NextCommand {
        NextCommand {
            purpose: "If it is worth its cost, accept it and commit the catalog:".into(),
            line: self.fetch.iter().chain([&self.accept(alert)]).join("\n"),
        }
    }

    /// None where the alert has no two commits, or the catalog not its cell.
    pub fn ab_request(&self, alert: &Alert, base: &str, head: &str) -> Option<Request> {
        let cell = request_for_alert(self.catalog, alert);
        if !alert.has_commits() || Plan::draft(self.catalog, &cell).cells.is_empty() {
            return None;
        }

        Some(Request {
            against: base.into(),
            head: head.into(),
            ..cell
        })
    }

    fn accept(&self, alert: &Alert) -> String {
        let history = self.history_flags();
        self.line(&format!(
            "accept {} {history} --reason 'Why it is worth it'",
            alert.id
        ))
    }

    fn history_flags(&self) -> String {
        let paths = self.history.iter();
        let flags = paths.map(|path| format!("--history {}", shell_word(path)));
        flags.chain(self.flags.iter().cloned()).join(" ")
    }

    /// The flags with which a measurement reaches the alert.
    fn keeping(&self, alert: &Alert) -> String {
        let is_a_pools = alert.worst().key.is_of_pool();
        let pool = if is_a_pools { " --in-pool" } else { "" };

        match &self.store {
            Some(store) => format!("{pool} --store {}", shell_word(store)),
            None => pool.into(),
        }
    }

    fn line(&self, words: &str) -> String {
        match self.catalog_name {
            Some(name) => format!("benchmatrix {words} --catalog {}", shell_word(name)),
            None => format!("benchmatrix {words}"),
        }
    }
}
