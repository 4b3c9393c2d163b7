//! github-action-benchmark's `data.js`, which is a whole history: each suite's runs, with their
//! commits and dates. Of a commit only its id is taken, since the rest names people.

mod benches;

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use self::benches::Bench;
use crate::error::{Error, Result};
use crate::readers::reader::{Reader, items};
use crate::record::{IMPORTED_SETTING, Record, SUITE_SETTING, Stamp, Time};
use crate::text::{count, members, plain, some_of};
use crate::time;

/// How many suites or tests a mention names.
const MOST_NAMED: usize = 5;

pub struct DataJs;

impl Reader for DataJs {
    fn id(&self) -> &'static str {
        "data-js"
    }

    fn title(&self) -> &'static str {
        "github-action-benchmark's data.js"
    }

    fn fits(&self, object: &Value) -> bool {
        let has_benches = |(_, run): (_, &Value)| run["benches"].is_array();
        let is_empty_history = object["entries"].is_object() && object.get("repoUrl").is_some();

        is_empty_history || runs(object).next().is_some_and(has_benches)
    }

    fn marks(&self) -> &'static [&'static str] {
        &["benches:["]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let repo = repo(&plain(&object["repoUrl"]));
        let mut records = Vec::new();

        for (suite, run) in runs(object) {
            let stamp = Stamp {
                time: Some(Time::Seconds(date(suite, run)?)),
                repo: repo.clone(),
                commit: run["commit"]["id"].as_str().map(Into::into),
                ..Stamp::default()
            };
            let benches = items(&run["benches"]).filter_map(Bench::of).collect_vec();

            for mut record in benches::records(&plain(&run["tool"]), &benches)? {
                record.stamp = stamp.clone();
                let record = record.with_setting(SUITE_SETTING, suite);
                records.push(record.with_setting(IMPORTED_SETTING, "data.js"));
            }
        }
        Ok(records)
    }

    fn mentions(&self, object: &Value) -> Vec<String> {
        let benches = runs(object).flat_map(|(_, run)| items(&run["benches"]));
        let unread = benches.filter(|bench| Bench::of(bench).is_none()).count();
        let suites = suites_that_share_names(object);

        let mut mentions = Vec::new();
        if unread > 0 {
            let results = count(unread, "result");
            mentions.push(format!("passed over {results} without a name or a number"));
        }
        if !suites.is_empty() {
            mentions.push(format!(
                "these suites have tests of one name, so collect new results with --suite: {}",
                some_of(suites, MOST_NAMED)
            ));
        }
        mentions.extend(mentions_of_namesakes(object));
        mentions
    }
}

/// Each run, with its suite.
fn runs(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    members(&object["entries"]).flat_map(|(suite, runs)| items(runs).map(move |run| (suite, run)))
}

fn date(suite: &str, run: &Value) -> Result<i64> {
    let dates = [&run["date"], &run["commit"]["timestamp"]];

    let date = dates.into_iter().find_map(|date| time::parse(&plain(date)));
    date.ok_or_else(|| {
        let cause = format!("a run of the suite '{suite}' has no date");
        Error::new(cause, "Give it a `date`, in milliseconds since the epoch.")
    })
}

/// `OWNER/NAME`.
fn repo(address: &str) -> Option<String> {
    let address = url::Url::parse(address).ok()?;
    let [owner, name] = address.path_segments()?.next_array()?;

    Some(format!("{owner}/{}", name.trim_end_matches(".git")))
}

/// A history has no package, program or test case, by which a tool's own output keeps them apart.
fn mentions_of_namesakes(object: &Value) -> Vec<String> {
    let mut averaged = Vec::new();
    let mut numbered = Vec::new();

    for (_, run) in runs(object) {
        let benches = items(&run["benches"]).filter_map(Bench::of);
        let namesakes = benches.map(|bench| bench.identity()).duplicates();
        let names = namesakes.map(|(name, ..)| name);

        match benches::has_repeats(&plain(&run["tool"])) {
            true => averaged.extend(names),
            false => numbered.extend(names),
        }
    }

    let fates = [
        (
            averaged,
            "are averaged, which is wrong if they are different tests",
        ),
        (
            numbered,
            "are numbered, as `NAME #2`, and new results may not continue them",
        ),
    ];
    let mention = |(names, fate): (Vec<&str>, &str)| {
        let names = some_of(names.into_iter().unique(), MOST_NAMED);
        (!names.is_empty()).then(|| format!("results of one name in one run {fate}: {names}"))
    };
    fates.into_iter().filter_map(mention).collect()
}

fn suites_that_share_names(object: &Value) -> Vec<&String> {
    let mut first_suites = HashMap::new();
    let mut sharing = Vec::new();

    for (suite, run) in runs(object) {
        for name in items(&run["benches"]).filter_map(|bench| bench["name"].as_str()) {
            let first = *first_suites.entry(name).or_insert(suite);
            if first != suite {
                sharing.extend([first, suite]);
            }
        }
    }
    sharing.into_iter().unique().collect()
}
