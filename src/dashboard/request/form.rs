//! How the form's controls read and rewrite the values of a link.

use itertools::Itertools;

use crate::catalog::{Catalog, Variant};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::plan::{DEFAULT_REPEATS, Request};
use crate::text::{items, plain};

/// What "More options" holds.
const MORE_OPTIONS: [&str; 8] = [
    key::DELEGATES,
    key::EXCLUDE,
    key::SKIP_UNSUPPORTED,
    key::INCLUDE_DISABLED,
    key::STRICT,
    key::OVER_BUDGET,
    key::SET,
    key::OPTIONS,
];
/// What "Compare with a base" holds.
const OF_AB_RUN: [&str; 4] = [key::AGAINST, key::HEAD, key::REPEAT, key::BISECT];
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

pub fn uses_ab_options(link: &Link) -> bool {
    OF_AB_RUN.iter().any(|key| link.has(key))
}

/// Whether the user has yet to name anything to run.
pub fn is_blank(request: &Request) -> bool {
    items(&request.models).chain(items(&request.suite)).count() == 0
}

pub fn is_switched_on(value: &str) -> bool {
    !matches!(
        value.trim().to_ascii_lowercase().as_str(),
        "" | "false" | "0" | "no" | "off"
    )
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

/// What an A/B request gets that states no number of runs.
pub fn usual_repeats(catalog: &Catalog) -> String {
    let is_paired = |variant: &&Variant| catalog.pairs_on(&variant.platform);

    match catalog.variants.iter().filter(is_paired).count() {
        0 => DEFAULT_REPEATS.to_string(),
        paired if paired == catalog.variants.len() => "until sure".into(),
        _ => format!("until sure, or {DEFAULT_REPEATS}"),
    }
}

/// A single platform is no choice, so it is not offered.
pub fn platforms(catalog: &Catalog) -> Vec<String> {
    if catalog.platforms.len() < 2 {
        return Vec::new();
    }
    catalog.platforms.keys().cloned().collect()
}

/// What is offered, and then what else the list names. That came from a link or another catalog,
/// and needs a button by which it can be taken out.
pub fn with_listed(offered: Vec<String>, list: &str) -> Vec<String> {
    let lists = [list.to_owned()];
    let all = offered.into_iter().chain(items(&lists).map(String::from));

    all.unique_by(|name| name.to_ascii_lowercase()).collect()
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

/// The catalog's params, and then whatever else `settings` sets, so that it can be cleared.
pub fn param_fields(catalog: &Catalog, settings: &str) -> Vec<ParamField> {
    let known = catalog.params.keys().map(String::as_str);
    let names = known.chain(settings.lines().map(name_in)).unique();

    let field = |name: &str| ParamField {
        name: name.into(),
        default: catalog.params.get(name).map(plain).unwrap_or_default(),
    };
    names.map(field).collect()
}

/// A param's value among `settings`, which has a `NAME=VALUE` on each line. The last one counts.
pub fn param_value(settings: &str, name: &str) -> String {
    let line = settings.lines().rfind(|line| name_in(line) == name);
    let value = line.map(|line| line.split_once('=').map_or(line, |(_, value)| value));

    value.unwrap_or_default().into()
}

/// The settings with another value for a param. An empty value leaves it at its default.
pub fn with_param(settings: &str, name: &str, value: &str) -> String {
    let others = settings.lines().filter(|line| name_in(line) != name);
    let line = (!value.is_empty()).then(|| format!("{name}={value}"));

    others.chain(line.as_deref()).join("\n")
}

fn name_in(setting: &str) -> &str {
    setting.split('=').next().unwrap_or_default().trim()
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

        assert_eq!(param_fields(&small, "")[0].default, "5");
        assert!(platforms(&small).is_empty());
        assert_eq!(platforms(&executorch).len(), 2);
        assert!(suites(&executorch).starts_with(&starter_suites(&executorch)));
    }

    #[test]
    fn what_the_catalog_lacks_still_has_a_control() {
        let small = Catalog::parse(SMALL).unwrap();

        assert_eq!(with_listed(vec!["a".into()], "A,b"), ["a", "b"]);
        assert_eq!(param_fields(&small, "other=1")[1].name, "other");
    }

    #[test]
    fn the_usual_number_of_runs_is_the_workflows() {
        let usual = |toml: &str| usual_repeats(&Catalog::parse(toml).unwrap());

        assert_eq!(usual(SMALL), "5");
        assert_eq!(
            usual(&format!("{SMALL}workflows.w.paired = true")),
            "until sure"
        );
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
