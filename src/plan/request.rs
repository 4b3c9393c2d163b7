//! A request as it was typed.

use serde::{Deserialize, Serialize};

use super::note::Severity;
use crate::error::{Error, Result};
use crate::text;

/// Models, devices and filters, as a person typed them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub(crate) suite: Vec<String>,
    pub(crate) models: Vec<String>,
    pub(crate) os: Vec<String>,
    pub(crate) devices: Vec<String>,
    pub(crate) configs: Vec<String>,
    pub(crate) delegates: Vec<String>,
    /// Each as `MODEL:CONFIG:DEVICE`.
    pub(crate) exclude: Vec<String>,
    /// Each as `KEY=VALUE`.
    pub(crate) set: Vec<String>,
    pub(crate) skip_unsupported: bool,
    pub(crate) include_disabled: bool,
    pub(crate) strict: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) over_budget: bool,
    /// The base of an A/B run; empty for a plain one.
    pub(crate) against: String,
    /// The commit that an A/B run sets against its base.
    pub(crate) head: String,
    /// Asks which commit between the base and the head made the change.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) bisect: bool,
    /// How many runs each side gets. It is still text, since a wrong one must be shown as typed.
    pub(crate) repeat: String,
}

impl Request {
    /// The names that [`Request::add`] takes, less their aliases.
    pub(crate) const KEYS: [&str; 17] = [
        "suite",
        "models",
        "os",
        "devices",
        "configs",
        "delegates",
        "exclude",
        "set",
        "skip-unsupported",
        "include-disabled",
        "strict",
        "over-budget",
        "against",
        "head",
        "bisect",
        "repeat",
        "options",
    ];

    /// Adds a value under the name of a `plan` flag, such as `models` or `skip-unsupported`.
    ///
    /// # Errors
    /// There is no such flag, or a switch gets something other than `true`, `false` or nothing.
    pub fn add(&mut self, key: &str, value: &str) -> Result<&mut Self> {
        // `skip-unsupported`, `skip_unsupported` and `skipUnsupported` are one name.
        let bare_key = key.replace(['-', '_'], "").to_ascii_lowercase();

        match bare_key.as_str() {
            "suite" => self.suite.push(value.into()),
            "models" => self.models.push(value.into()),
            "os" | "platform" => self.os.push(value.into()),
            "devices" => self.devices.push(value.into()),
            "configs" | "benchmarkconfigs" => self.configs.push(value.into()),
            "delegates" => self.delegates.push(value.into()),
            "exclude" => self.exclude.push(value.into()),
            "set" => self.add_settings(value),
            "skipunsupported" => self.skip_unsupported = switch(key, value)?,
            "includedisabled" => self.include_disabled = switch(key, value)?,
            "strict" => self.strict = switch(key, value)?,
            "overbudget" => self.over_budget = switch(key, value)?,
            "against" => self.against = value.trim().into(),
            "head" => self.head = value.trim().into(),
            "bisect" => self.bisect = switch(key, value)?,
            "repeat" => self.repeat = value.trim().into(),
            "options" => self.add_options(value)?,
            _ => {
                let cause = format!("A request has no '{key}'");
                return Err(Error::new(cause, text::suggest(key, Self::KEYS)));
            }
        }
        Ok(self)
    }

    /// Only line breaks part settings, since a value may hold commas and spaces.
    fn add_settings(&mut self, lines: &str) {
        let settings = lines.lines().map(str::trim).filter(|line| !line.is_empty());
        self.set.extend(settings.map(String::from));
    }

    /// Switches and `KEY=VALUE` words in one string, so that one workflow input can carry them all.
    fn add_options(&mut self, words: &str) -> Result<()> {
        for word in words.split_whitespace() {
            let word = word.trim_matches([',', ';', '-']);

            match word.to_ascii_lowercase().replace('_', "-").as_str() {
                "" => {}
                "skip-unsupported" => self.skip_unsupported = true,
                "include-disabled" => self.include_disabled = true,
                "strict" => self.strict = true,
                "over-budget" => self.over_budget = true,
                "bisect" => self.bisect = true,
                _ if word.contains('=') => self.set.push(word.into()),
                _ => {
                    let next = "Use skip-unsupported, include-disabled, over-budget, strict, \
                        bisect or KEY=VALUE.";
                    return Err(Error::new(format!("Unknown option '{word}'"), next));
                }
            }
        }
        Ok(())
    }

    /// Whether it says where to run, and so can't start a workflow for each platform by surprise.
    pub(crate) fn names_a_place(&self) -> bool {
        let lists = [&self.os, &self.devices, &self.suite];
        lists.iter().any(|list| text::items(list).next().is_some())
    }

    /// For an A/B request of one thing against itself. `tip` is the head if it names none.
    pub(crate) fn note_on_same_sides(&self, tip: &str) -> Option<String> {
        let head = if self.head.is_empty() {
            tip
        } else {
            &self.head
        };

        (!head.is_empty() && head == self.against)
            .then(|| "The base and the head are the same code, so only noise can show".into())
    }

    /// How bad it is to name a model, or an exclusion, that matches nothing.
    pub(super) fn severity_of_a_miss(&self) -> Severity {
        if self.strict {
            Severity::Error
        } else {
            Severity::Warning
        }
    }
}

/// The two sides of `KEY=VALUE`. The value is left as it was typed.
pub fn split_setting(setting: &str) -> Result<(&str, &str)> {
    match setting.split_once('=') {
        Some((key, value)) => Ok((key.trim(), value)),
        None => Err(Error::new(
            format!("'{setting}' sets nothing"),
            "Write KEY=VALUE.",
        )),
    }
}

/// A switch that is named without a value is on.
fn switch(key: &str, value: &str) -> Result<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "" | "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err(Error::new(
            format!("'{key}' is a switch, but got '{value}'"),
            "Write true or false.",
        )),
    }
}
