//! How the form's controls read and rewrite the values of a link.

use itertools::Itertools;

use crate::catalog::Catalog;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::plan::Request;
use crate::text::{items, plain};

/// What "More options" holds.
const MORE_OPTIONS: [&str; 5] = [
    key::DELEGATES,
    key::EXCLUDE,
    key::SKIP_UNSUPPORTED,
    key::INCLUDE_DISABLED,
    key::SET,
];
/// As many buttons as fit on one line of the empty view.
const MOST_STARTER_SUITES: usize = 3;

/// One of the catalog's `params`, which a request can set.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ParamField {
    pub name: String,
    pub default: String,
}

pub fn uses_more_options(link: &Link) -> bool {
    MORE_OPTIONS.iter().any(|key| link.has(key))
}

/// Whether the user has yet to name anything to run.
pub fn is_blank(request: &Request) -> bool {
    items(&request.models).chain(items(&request.suite)).count() == 0
}

pub fn is_switched_on(value: &str) -> bool {
    !matches!(value, "" | "false" | "0")
}

pub fn suites(catalog: &Catalog) -> Vec<String> {
    catalog.suites.keys().cloned().collect()
}

/// The suites that a blank request offers to start from.
pub fn starter_suites(catalog: &Catalog) -> Vec<String> {
    let mut names = suites(catalog);
    names.truncate(MOST_STARTER_SUITES);
    names
}

/// A single platform is no choice, so it is not offered.
pub fn platforms(catalog: &Catalog) -> Vec<String> {
    if catalog.platforms.len() < 2 {
        return Vec::new();
    }
    catalog.platforms.keys().cloned().collect()
}

pub fn is_listed(list: &str, name: &str) -> bool {
    items(&[list.into()]).any(|item| item.eq_ignore_ascii_case(name))
}

/// The list without the name if it has it, and else with it.
pub fn toggled(list: &str, name: &str) -> String {
    let lists = [list.to_owned()];
    let mut others: Vec<_> = items(&lists)
        .filter(|item| !item.eq_ignore_ascii_case(name))
        .collect();

    if !is_listed(list, name) {
        others.push(name);
    }
    others.join(",")
}

pub fn param_fields(catalog: &Catalog) -> Vec<ParamField> {
    let fields = catalog.params.iter().map(|(name, default)| ParamField {
        name: name.clone(),
        default: plain(default),
    });
    fields.collect()
}

/// A param's value among `settings`, which has a `NAME=VALUE` on each line.
pub fn param_value(settings: &str, name: &str) -> String {
    let prefix = format!("{name}=");
    let value = settings.lines().find_map(|line| line.strip_prefix(&prefix));

    value.unwrap_or_default().into()
}

/// The settings with another value for a param. An empty value leaves it at its default.
pub fn with_param(settings: &str, name: &str, value: &str) -> String {
    let prefix = format!("{name}=");
    let others = settings.lines().filter(|line| !line.starts_with(&prefix));
    let line = (!value.is_empty()).then(|| format!("{prefix}{value}"));

    others.chain(line.as_deref()).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::SMALL;

    #[test]
    fn a_toggle_adds_its_name_or_takes_it_out_in_any_case() {
        assert_eq!(toggled("", "ios"), "ios");
        assert_eq!(toggled("android", "ios"), "android,ios");
        assert_eq!(toggled("IOS, android", "ios"), "android");
    }

    #[test]
    fn a_param_is_one_line_of_the_settings() {
        assert_eq!(param_value("runs_max=9\nruns=3", "runs"), "3");
        assert_eq!(with_param("runs=3\nb=1", "runs", "4"), "b=1\nruns=4");
        assert_eq!(with_param("runs=3\nb=1", "runs", ""), "b=1");
    }

    #[test]
    fn the_form_offers_what_its_catalog_has() {
        let small = Catalog::parse(SMALL).unwrap();
        let executorch = Catalog::bundled("executorch").unwrap();

        assert_eq!(param_fields(&small)[0].default, "5");
        assert!(platforms(&small).is_empty());
        assert_eq!(platforms(&executorch).len(), 2);
        assert!(suites(&executorch).starts_with(&starter_suites(&executorch)));
    }

    #[test]
    fn a_request_is_blank_until_it_names_a_model_or_a_suite() {
        let blank = |query| is_blank(&Link::parse(query).request().unwrap());

        assert!(blank("devices=d&models=%20"));
        assert!(!blank("suite=s"));
        assert!(uses_more_options(&Link::parse("exclude=a")));
        assert!(is_switched_on("yes") && !is_switched_on("0"));
    }
}
