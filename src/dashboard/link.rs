//! The state of a view, as the page's query string or the widget's attributes hold it.

use crate::error::Result;
use crate::plan::Request;
use crate::text::url_value;

/// Other spellings of a request's names, as the flags have them.
const ALIASES: [(&str, &str); 3] = [
    ("benchmark-configs", "configs"),
    ("benchmark_configs", "configs"),
    ("platform", "os"),
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Link(Vec<(String, String)>);

impl Link {
    /// A `+` is a plus, since device names hold one. A list that is given twice is joined.
    pub fn parse(query: &str) -> Self {
        let decode = |text: &str| {
            percent_encoding::percent_decode_str(text)
                .decode_utf8_lossy()
                .into_owned()
        };
        let mut link = Self::default();
        for pair in query
            .trim_start_matches('?')
            .split('&')
            .filter(|pair| !pair.is_empty())
        {
            let (key, value) = pair
                .split_once('=')
                .map_or((decode(pair), "true".into()), |(key, value)| {
                    (decode(key), decode(value))
                });
            match key.as_str() {
                "android" | "ios" => link.add("os", &key),
                _ => link.add(
                    ALIASES
                        .iter()
                        .find(|alias| alias.0 == key)
                        .map_or(&key, |alias| alias.1),
                    &value,
                ),
            }
        }
        link
    }

    pub fn query(&self) -> String {
        let pair = |(key, value): &(String, String)| {
            format!(
                "{}={}",
                url_value(key),
                url_value(value).replace("%2B", "+")
            )
        };
        self.0.iter().map(pair).collect::<Vec<_>>().join("&")
    }

    pub fn get(&self, key: &str) -> &str {
        self.0
            .iter()
            .find(|pair| pair.0 == key)
            .map_or("", |pair| &pair.1)
    }

    /// An empty value removes the key.
    pub fn set(&mut self, key: &str, value: &str) {
        match self.0.iter_mut().find(|pair| pair.0 == key) {
            Some(pair) => pair.1 = value.into(),
            None => self.0.push((key.into(), value.into())),
        }
        self.0.retain(|pair| !pair.1.is_empty());
    }

    pub fn add(&mut self, key: &str, value: &str) {
        let separator = if key == "set" { '\n' } else { ',' };
        self.set(
            key,
            format!("{}{separator}{value}", self.get(key)).trim_matches(separator),
        );
    }

    pub fn request(&self) -> Result<Request> {
        let mut request = Request::default();
        for (key, value) in self
            .0
            .iter()
            .filter(|pair| Request::KEYS.contains(&pair.0.as_str()))
        {
            request.add(key, value)?;
        }
        Ok(request)
    }

    /// Replaces the request, and forgets the run that the old one started.
    pub fn set_request(&mut self, request: &Request) {
        self.0
            .retain(|pair| !Request::KEYS.contains(&pair.0.as_str()) && pair.0 != "run");
        request
            .pairs()
            .iter()
            .for_each(|(key, value)| self.add(key, value));
    }
}
