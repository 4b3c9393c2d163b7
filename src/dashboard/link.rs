//! The state of a view, as the page's query string or the widget's attributes hold it.

use indexmap::IndexMap;
use itertools::Itertools;
use percent_encoding::percent_decode_str;

use super::key;
use super::navigation::Screen;
use crate::error::Result;
use crate::plan::Request;
use crate::text::url_value;

/// Values by name, in the order that they were first set. `key.rs` has the names.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Link {
    values: IndexMap<String, String>,
}

impl Link {
    /// A `+` is a plus, since device names hold one. A list that is given twice is joined.
    pub fn parse(query: &str) -> Self {
        let mut link = Self::default();
        let pairs = query.trim_start_matches('?').split('&');

        for pair in pairs.filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, "true"));
            let key = decode(key);
            let value = decode(value);

            // A link may use the other spellings that the flags have.
            match key.as_str() {
                "android" | "ios" => link.add(key::OS, &key),
                "platform" => link.add(key::OS, &value),
                "benchmark-configs" | "benchmark_configs" => link.add(key::CONFIGS, &value),
                _ => link.add(&key, &value),
            }
        }
        link
    }

    pub fn query(&self) -> String {
        self.values
            .iter()
            .map(|(key, value)| {
                let value = url_value(value).replace("%2B", "+");
                format!("{}={value}", url_value(key))
            })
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
            self.values.insert(key.into(), value.into());
        }
    }

    /// Adds an item to the list under a key.
    pub fn add(&mut self, key: &str, item: &str) {
        // A setting's value may hold commas, so settings are a line each.
        let separator = if key == key::SET { '\n' } else { ',' };
        let list = format!("{}{separator}{item}", self.get(key));

        self.set(key, list.trim_matches(separator));
    }

    /// Sets a value for the user. Once the request changes, the run that it started is no longer
    /// its run.
    pub fn edit(&mut self, key: &str, value: &str) {
        if is_of_request(key) && self.get(key) != value {
            self.set(key::RUN, "");
        }
        self.set(key, value);
    }

    /// Sets a value for a widget's host. In the run view the request only describes the run, so a
    /// change to it keeps the run.
    pub fn set_attribute(&mut self, name: &str, value: &str) {
        match self.screen() {
            Screen::Run => self.set(name, value),
            Screen::Request | Screen::Results => self.edit(name, value),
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
        self.set(key::RUN, "");

        for (key, value) in request.pairs() {
            self.add(key, &value);
        }
        self.set(key::VIEW, Screen::Request.name());
    }

    /// Names the runs that the link's request has started.
    pub fn set_started_runs(&mut self, ids: impl IntoIterator<Item = u64>) {
        self.set(key::RUN, &ids.into_iter().join(","));
        self.set(key::UNPLANNED, "");
    }

    /// Names a run that the link's request did not start, whose cells must therefore come from
    /// its jobs' names.
    pub fn open_run(&mut self, run: &str) {
        self.set(key::UNPLANNED, "true");
        self.set(key::RUN, run);
    }

    /// Goes to the results view, with the results at a URL.
    pub fn open_results(&mut self, url: &str) {
        self.set(key::SRC, url);
        self.set(key::VIEW, Screen::Results.name());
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
    fn only_a_changed_request_forgets_its_run() {
        let mut link = Link::parse("models=a&run=7");

        link.edit("models", "a");
        link.edit("branch", "main");
        assert!(link.has("run"));

        link.set_attribute("models", "b");
        assert_eq!(link.query(), "models=b&branch=main");

        let mut following = Link::parse("view=run&run=7");
        following.set_attribute("models", "b");
        assert!(following.has("run"));
    }

    #[test]
    fn a_link_goes_from_results_to_request_to_run_and_back() {
        let mut link = Link::parse("view=results&suite=old&run=7");

        link.open_request(&Link::parse("models=a").request().unwrap());
        assert_eq!(link.query(), "view=request&models=a");

        link.open_run("5");
        assert_eq!(link.query(), "view=request&models=a&unplanned=true&run=5");

        link.set_started_runs([8, 9]);
        link.open_results("r.json");
        assert_eq!(link.query(), "view=results&models=a&run=8,9&src=r.json");
    }
}
