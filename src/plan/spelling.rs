//! A request written out again: for a link, a workflow's input or a shell command.

use itertools::Itertools;

use super::request::Request;
use crate::text;

impl Request {
    /// What is set, under the flags' names. A switch has the value `true`.
    pub(crate) fn pairs(&self) -> Vec<(&'static str, String)> {
        let joined = |list: &[String]| text::items(list).join(",");
        let mut pairs = vec![
            ("suite", joined(&self.suite)),
            ("models", joined(&self.models)),
            ("os", joined(&self.os)),
            ("devices", joined(&self.devices)),
            ("configs", joined(&self.configs)),
            ("delegates", joined(&self.delegates)),
            ("exclude", joined(&self.exclude)),
        ];

        for setting in &self.set {
            pairs.push(("set", setting.clone()));
        }
        for name in self.switches() {
            pairs.push((name, "true".into()));
        }
        pairs.push(("against", self.against.clone()));
        pairs.push(("head", self.head.clone()));
        pairs.push(("repeat", self.repeat.clone()));

        pairs.retain(|(_, value)| !value.is_empty());
        pairs
    }

    /// The request as flags of a shell command.
    pub(crate) fn flags(&self) -> String {
        let switches = self.switches();

        let mut flags = self.pairs().into_iter().map(|(name, value)| {
            if switches.contains(&name) {
                format!("--{name}")
            } else {
                flag_with_value(name, &value)
            }
        });
        flags.join(" ")
    }

    /// The inverse of `add("options", ..)`.
    pub(crate) fn options(&self) -> String {
        let settings = self.set.iter().map(String::as_str);
        self.switches().into_iter().chain(settings).join(" ")
    }

    /// The names of the switches that are on.
    fn switches(&self) -> Vec<&'static str> {
        let all = [
            ("skip-unsupported", self.skip_unsupported),
            ("include-disabled", self.include_disabled),
            ("strict", self.strict),
            ("over-budget", self.over_budget),
            ("bisect", self.bisect),
        ];
        all.into_iter()
            .filter_map(|(name, is_on)| is_on.then_some(name))
            .collect()
    }
}

fn flag_with_value(name: &str, value: &str) -> String {
    // On its own, a value that starts with a dash would be read as another flag.
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{separator}{}", text::shell_word(value))
}
