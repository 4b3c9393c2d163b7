//! A request as it was typed, and its spellings as a link and as a command.

use serde::{Deserialize, Serialize};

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
    pub(crate) exclude: Vec<String>,
    pub(crate) set: Vec<String>,
    pub(crate) skip_unsupported: bool,
    pub(crate) include_disabled: bool,
    pub(crate) strict: bool,
    /// The base of an A/B run; empty for a plain one.
    pub(crate) against: String,
    pub(crate) head: String,
    pub(crate) repeat: String,
}

impl Request {
    /// The names that [`Request::add`] takes, less their aliases.
    pub(crate) const KEYS: [&str; 15] = [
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
        "against",
        "head",
        "repeat",
        "options",
    ];

    /// Adds a value under the name of a `plan` flag, such as `models` or `skip-unsupported`.
    ///
    /// # Errors
    /// There is no such flag, or a switch gets something other than `true`, `false` or nothing.
    pub fn add(&mut self, key: &str, value: &str) -> Result<&mut Self> {
        let switch = || match value.trim().to_ascii_lowercase().as_str() {
            "" | "true" | "1" | "yes" | "on" => Ok(true),
            "false" | "0" | "no" | "off" => Ok(false),
            _ => Err(Error::new(
                format!("'{key}' is a switch, but got '{value}'"),
                "Write true or false.",
            )),
        };
        // `skip-unsupported`, `skip_unsupported` and `skipUnsupported` are one name.
        match key.replace(['-', '_'], "").to_ascii_lowercase().as_str() {
            "suite" => self.suite.push(value.into()),
            "models" => self.models.push(value.into()),
            "os" | "platform" => self.os.push(value.into()),
            "devices" => self.devices.push(value.into()),
            "configs" | "benchmarkconfigs" => self.configs.push(value.into()),
            "delegates" => self.delegates.push(value.into()),
            "exclude" => self.exclude.push(value.into()),
            "set" => self.set.extend(
                value
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
                    .map(Into::into),
            ),
            "skipunsupported" => self.skip_unsupported = switch()?,
            "includedisabled" => self.include_disabled = switch()?,
            "strict" => self.strict = switch()?,
            "against" => self.against = value.trim().into(),
            "head" => self.head = value.trim().into(),
            "repeat" => self.repeat = value.trim().into(),
            "options" => return self.add_options(value),
            _ => {
                return Err(Error::new(
                    format!("A request has no '{key}'"),
                    text::suggest(key, Self::KEYS),
                ));
            }
        }
        Ok(self)
    }

    /// Switches and `KEY=VALUE` words in one string, so that one workflow input can carry them all.
    fn add_options(&mut self, words: &str) -> Result<&mut Self> {
        for word in words
            .split_whitespace()
            .map(|word| word.trim_matches([',', ';', '-']))
        {
            match word.to_ascii_lowercase().replace('_', "-").as_str() {
                "" => {}
                switch @ ("skip-unsupported" | "include-disabled" | "strict") => {
                    self.add(switch, "")?;
                }
                _ if word.contains('=') => self.set.push(word.into()),
                _ => {
                    let next = "Use skip-unsupported, include-disabled, strict or KEY=VALUE.";
                    return Err(Error::new(format!("Unknown option '{word}'"), next));
                }
            }
        }
        Ok(self)
    }

    /// The inverse of `add("options", ..)`.
    pub(crate) fn options(&self) -> String {
        self.switches()
            .into_iter()
            .chain(self.set.iter().map(String::as_str))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn switches(&self) -> Vec<&'static str> {
        let all = [
            ("skip-unsupported", self.skip_unsupported),
            ("include-disabled", self.include_disabled),
            ("strict", self.strict),
        ];
        all.into_iter()
            .filter(|switch| switch.1)
            .map(|switch| switch.0)
            .collect()
    }

    /// What is set, under the flags' names. A switch has the value `true`.
    pub(crate) fn pairs(&self) -> Vec<(&'static str, String)> {
        let lists = [
            &self.suite,
            &self.models,
            &self.os,
            &self.devices,
            &self.configs,
            &self.delegates,
            &self.exclude,
        ];
        let joined = lists.map(|list| text::items(list).collect::<Vec<_>>().join(","));
        let mut pairs: Vec<_> = Self::KEYS.into_iter().zip(joined).collect();
        pairs.extend(self.set.iter().map(|pair| ("set", pair.clone())));
        pairs.extend(
            self.switches()
                .into_iter()
                .map(|name| (name, "true".into())),
        );
        pairs.extend([
            ("against", self.against.clone()),
            ("repeat", self.repeat.clone()),
        ]);
        pairs.retain(|pair| !pair.1.is_empty());
        pairs
    }

    /// The request as flags of a shell command.
    pub(crate) fn flags(&self) -> String {
        let switches = self.switches();
        let flag = |(name, value): (&str, String)| match () {
            () if switches.contains(&name) => format!("--{name}"),
            () if value.starts_with('-') => format!("--{name}={}", text::shell_word(&value)),
            () => format!("--{name} {}", text::shell_word(&value)),
        };
        self.pairs()
            .into_iter()
            .map(flag)
            .collect::<Vec<_>>()
            .join(" ")
    }
}
