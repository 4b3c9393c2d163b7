//! The state of a view, as the page's query string or the widget's attributes hold it.

use indexmap::IndexMap;
use itertools::Itertools;
use percent_encoding::percent_decode_str;

use super::key;
use super::navigation::Screen;
use super::secrets::without_secrets;
use crate::error::Result;
use crate::plan::Request;
use crate::text::url_value;

/// What decides, beside the request, which jobs a start gives and where.
const DESTINATION: [&str; 4] = [key::CATALOG, key::REPO, key::BRANCH, key::WORKFLOW];

/// Values by name, in the order that they were first set. `key.rs` has the names.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Link {
    values: IndexMap<String, String>,
}

impl Link {
    /// A `+` is a plus, since device names hold one. A list that is given twice is joined.
    pub fn parse(query: &str) -> Self {
        Self::default().overridden_by(query)
    }

    /// These defaults under a query, which clears one by giving it no value.
    pub fn overridden_by(&self, query: &str) -> Self {
        let pairs = query.trim_start_matches('?').split('&');
        let pairs = pairs
            .filter(|pair| !pair.is_empty())
            .map(read_pair)
            .collect_vec();

        let mut link = self.clone();
        for (key, _) in &pairs {
            link.set(key, "");
        }
        for (key, value) in &pairs {
            link.add(key, value);
        }
        link
    }

    /// The query that makes this link of those defaults.
    pub fn query_over(&self, defaults: &Self) -> String {
        let keys = self.values.keys().chain(defaults.values.keys()).unique();
        let pair = |key: &String| {
            let value = url_value(self.get(key)).replace("%2B", "+");
            format!("{}={value}", url_value(key))
        };

        keys.filter(|key| self.get(key) != defaults.get(key))
            .map(pair)
            .join("&")
    }

    /// A value that is not set is empty.
    pub fn get(&self, key: &str) -> &str {
        self.values.get(key).map_or("", String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    /// An empty value removes the key.
    pub fn set(&mut self, key: &str, value: &str) {
        if value.is_empty() {
            self.values.shift_remove(key);
        } else {
            self.values
                .insert(without_secrets(key), without_secrets(value));
        }
    }

    /// Adds an item to the list under a key.
    pub fn add(&mut self, key: &str, item: &str) {
        // A setting's value and a URL may hold commas, so those are a line each.
        let separator = if matches!(key, key::SET | key::SRC) {
            '\n'
        } else {
            ','
        };
        let list = format!("{}{separator}{item}", self.get(key));

        self.set(key, list.trim_matches(separator));
    }

    /// Sets a value for the user. Once the request or its destination changes, the run that it
    /// started is no longer its run.
    pub fn edit(&mut self, key: &str, value: &str) {
        // In the other views, these only say where the run is to be found.
        let is_of_destination = DESTINATION.contains(&key) && self.screen() == Screen::Request;

        if (is_of_request(key) || is_of_destination) && self.get(key) != value {
            self.forget_start();
        }
        self.set(key, value);
    }

    /// Sets a value for a widget's host. A run that the host named stays, since the attributes
    /// can come in any order.
    pub fn set_attribute(&mut self, name: &str, value: &str) {
        if name == key::RUN {
            self.set(key::UNPLANNED, "");
            self.set(key::STARTED, "");
        }

        match self.has(key::STARTED) {
            true => self.edit(name, value),
            false => self.set(name, value),
        }
    }

    pub fn screen(&self) -> Screen {
        Screen::named(self.get(key::VIEW))
    }

    pub fn request(&self) -> Result<Request> {
        let mut request = Request::default();
        for (key, value) in &self.values {
            if is_of_request(key) {
                request.add(key, value)?;
            }
        }
        Ok(request)
    }

    /// Goes to the request view with another request, and forgets the run of the old one.
    pub fn open_request(&mut self, request: &Request) {
        self.values.retain(|key, _| !is_of_request(key));
        self.forget_start();

        for (key, value) in request.pairs() {
            self.add(key, &value);
        }
        self.set(key::VIEW, Screen::Request.name());
    }

    /// Names the runs that the link's request has started.
    pub fn set_started_runs(&mut self, ids: impl IntoIterator<Item = u64>) {
        self.set(key::RUN, &ids.into_iter().join(","));
        self.set(key::UNPLANNED, "");
        self.set(key::STARTED, "true");
    }

    /// The runs that the link's request has started, as a list.
    pub fn own_runs(&self) -> &str {
        if self.has(key::UNPLANNED) {
            ""
        } else {
            self.get(key::RUN)
        }
    }

    pub fn is_started(&self) -> bool {
        self.has(key::STARTED) || !self.own_runs().is_empty()
    }

    /// Makes the request one that has yet to be sent.
    pub fn forget_start(&mut self) {
        if !self.has(key::UNPLANNED) {
            self.set(key::RUN, "");
        }
        self.set(key::STARTED, "");
    }

    /// Names a run that the link's request did not start, whose cells must therefore come from
    /// its jobs' names.
    pub fn open_run(&mut self, run: &str) {
        self.set(key::UNPLANNED, "true");
        self.set(key::RUN, run);
    }

    /// Goes to the results view, with one run's results and no filter that could hide them.
    pub fn open_results(&mut self, url: &str, run: u64) {
        self.values
            .retain(|key, _| !key::OF_RESULTS.contains(&key.as_str()));

        self.set(key::SRC, url);
        self.set(key::AB, &run.to_string());
        self.set(key::VIEW, Screen::Results.name());
    }

    /// What `src` names, each once.
    pub fn sources(&self) -> Vec<String> {
        let lines = self.get(key::SRC).lines().map(str::trim);
        lines
            .filter(|line| !line.is_empty())
            .unique()
            .map(String::from)
            .collect()
    }

    pub fn add_source(&mut self, source: &str) {
        self.add(key::SRC, source);
        self.set(key::SRC, &self.sources().join("\n"));
    }

    pub fn remove_source(&mut self, source: &str) {
        let mut sources = self.sources();
        sources.retain(|other| other != source);
        self.set(key::SRC, &sources.join("\n"));
    }
}

/// A link may use the other spellings that the flags have.
fn read_pair(pair: &str) -> (String, String) {
    let (key, value) = pair.split_once('=').unwrap_or((pair, "true"));
    let key = decode(key);
    let value = decode(value);

    match key.as_str() {
        "android" | "ios" => (key::OS.into(), key),
        "platform" => (key::OS.into(), value),
        "benchmark-configs" | "benchmark_configs" => (key::CONFIGS.into(), value),
        _ => (key, value),
    }
}

fn is_of_request(key: &str) -> bool {
    Request::KEYS.contains(&key)
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Link {
        fn query(&self) -> String {
            self.query_over(&Self::default())
        }
    }

    #[test]
    fn a_query_keeps_its_pluses_and_joins_its_lists() {
        let link = Link::parse("?models=a&devices=d+private&models=b%20c&strict&repo=");

        assert_eq!(link.get("models"), "a,b c");
        assert_eq!(link.query(), "models=a,b%20c&devices=d+private&strict=true");
    }

    #[test]
    fn a_link_takes_the_spellings_of_the_flags() {
        let link = Link::parse("ios&platform=android&benchmark_configs=c&set=a=1,2&set=b=3");

        assert_eq!(link.get("os"), "ios,android");
        assert_eq!(link.get("configs"), "c");
        assert_eq!(link.request().unwrap().set, ["a=1,2", "b=3"]);
        assert!(Link::parse("strict=maybe").request().is_err());
    }

    #[test]
    fn a_default_that_was_cleared_stays_so() {
        let defaults = Link::parse("suite=nightly&repo=o/r");
        let mut link = defaults.overridden_by("?models=a");
        assert_eq!(link.query_over(&defaults), "models=a");

        link.edit("suite", "");
        assert_eq!(link.query_over(&defaults), "models=a&suite=");
        assert_eq!(defaults.overridden_by("models=a&suite="), link);
    }

    #[test]
    fn no_value_keeps_a_password() {
        let link = Link::parse("src=https://me:secret@host/r.json");
        assert_eq!(link.sources(), ["https://host/r.json"]);
    }

    #[test]
    fn only_a_changed_request_or_destination_forgets_its_run() {
        let after = |query, key| {
            let mut link = Link::parse(query);
            link.edit(key, "a");
            link.has("run")
        };

        assert!(after("models=a&run=7", "models"));
        assert!(!after("models=b&run=7", "models"));
        assert!(!after("run=7", "branch"));
        assert!(after("view=run&run=7", "repo"));
        assert!(after("run=7&unplanned", "models"));
    }

    #[test]
    fn a_hosts_run_outlives_its_other_attributes_and_a_started_one_does_not() {
        let mut link = Link::parse("run=7");
        link.set_attribute("models", "b");
        assert!(link.is_started());

        link.set_started_runs([8]);
        link.set_attribute("models", "c");
        assert_eq!(link.query(), "models=c");
    }

    #[test]
    fn a_link_goes_from_results_to_request_to_run_and_back() {
        let mut link = Link::parse("view=results&suite=old&run=7&metric=m");

        link.open_request(&Link::parse("models=a").request().unwrap());
        assert_eq!(link.query(), "view=request&metric=m&models=a");

        link.open_run("5");
        assert!(!link.is_started());

        link.set_started_runs([8, 9]);
        link.open_results("r.json", 8);
        assert_eq!(
            link.query(),
            "view=results&models=a&run=8,9&started=true&src=r.json&ab=8"
        );
    }

    #[test]
    fn sources_are_a_list_without_doubles() {
        let mut link = Link::parse("src=a,b.json&src=c.json");
        link.add_source("c.json");
        assert_eq!(link.sources(), ["a,b.json", "c.json"]);

        link.remove_source("a,b.json");
        assert_eq!(link.query(), "src=c.json");
    }
}
