//! A metric's `pattern`: a regular expression that finds its values in a log.

use std::collections::BTreeMap;

use regex_lite::{Captures, Match, Regex, RegexBuilder};

use crate::error::{Error, Result};

/// In bytes, once it is compiled. Each line takes time in proportion to this.
const LARGEST: usize = 64 << 10;

const VALUE: &str = "value";

#[derive(Debug, Clone)]
pub struct Pattern {
    pub metric: String,
    regex: Regex,
    /// The index of the group that takes the value.
    value: usize,
}

impl Pattern {
    /// The name of the group that takes the unit.
    pub const UNIT: &str = "unit";

    pub fn new(metric: &str, written: &str) -> Result<Self> {
        let regex = RegexBuilder::new(written).size_limit(LARGEST).build();
        let regex = regex.map_err(|why| {
            let next = r"Write a regular expression in single quotes, like 'took ([\d.]+) ms'.";
            Error::new(format!("The pattern can't be read: {why}"), next)
        })?;

        // The first of all is the whole match.
        let groups = |name| {
            let names = regex.capture_names().enumerate().skip(1);
            names.filter_map(move |(index, own)| (own == name).then_some(index))
        };
        let unnamed: Vec<usize> = groups(None).collect();

        let value = match (groups(Some(VALUE)).next(), &unnamed[..]) {
            (Some(index), _) | (None, &[index]) => index,
            (None, []) => {
                let next = r"Put brackets around the number, as in 'took ([\d.]+) ms'.";
                return Err(Error::new("The pattern has no group for the value", next));
            }
            (None, _) => {
                let next = "Start the value's with `(?<value>`, or the others with `(?:`.";
                return Err(Error::new(
                    "The pattern has several groups that could be the value",
                    next,
                ));
            }
        };

        Ok(Self {
            metric: metric.into(),
            regex,
            value,
        })
    }

    /// Each value in a line, with what the other named groups took.
    pub fn matches<'a>(
        &self,
        line: &'a str,
    ) -> impl Iterator<Item = (Match<'a>, BTreeMap<String, String>)> {
        let all = self.regex.captures_iter(line);
        all.filter_map(|groups| Some((groups.get(self.value)?, self.named(&groups))))
    }

    fn named(&self, groups: &Captures) -> BTreeMap<String, String> {
        let names = self
            .regex
            .capture_names()
            .flatten()
            .filter(|&name| name != VALUE);
        let text = |name| groups.name(name).map_or("", |it| it.as_str().trim());

        names.map(|name| (name.into(), text(name).into())).collect()
    }
}
