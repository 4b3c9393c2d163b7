//! Small ways to ask for a verdict.

use serde_json::{Value, json};

use crate::Catalog;
pub use crate::store::tests::{dataset, records, with};
use crate::store::{Dataset, DatasetBuilder, Provenance};
use crate::testing::SMALL;
use crate::text::stable_hash;
use crate::verdict::{self, Compared, Comparison, History, Judged, MetricRules, Trend};

/// Five runs around 10, with a noise of under 1%.
pub const STEADY: [f64; 5] = [10.0, 10.1, 9.9, 10.05, 9.95];

pub fn steady_times(factor: f64) -> [f64; 5] {
    STEADY.map(|value| value * factor)
}

/// The input of a comparison. A base without records is no base.
#[derive(Default)]
pub struct Case<'a> {
    /// TOML to add to the catalog.
    pub rules: &'a str,
    pub history: &'a [Value],
    pub base: &'a [Value],
    pub head: &'a [Value],
}

impl<'a> Case<'a> {
    pub fn ab(base: &'a [Value], head: &'a [Value]) -> Self {
        Self {
            base,
            head,
            ..Self::default()
        }
    }

    pub fn nightly(history: &'a [Value], head: &'a [Value]) -> Self {
        Self {
            history,
            head,
            ..Self::default()
        }
    }

    pub fn compare(&self) -> Comparison {
        let catalog = catalog_with(self.rules);
        let compared = Compared {
            base: (!self.base.is_empty()).then(|| dataset(self.base)),
            head: dataset(self.head),
            history: dataset(self.history),
        };

        verdict::compare(&compared.prepare(&catalog, None), MetricRules::of(&catalog))
    }

    pub fn judge(&self) -> Vec<Judged> {
        self.compare().series
    }

    /// The series that matters most.
    pub fn first(&self) -> Judged {
        self.judge().remove(0)
    }
}

/// One series, with a run for each value.
pub fn ab(base: &[f64], head: &[f64]) -> Judged {
    Case::ab(&records(1, base), &records(101, head)).first()
}

/// Each series as `metric verdict`, in the report's order.
pub fn verdicts(all: &[Judged]) -> Vec<String> {
    let line = |judged: &Judged| format!("{} {}", judged.key.metric, judged.verdict.label());
    all.iter().map(line).collect()
}

/// Files by their names.
pub fn read_files(files: impl IntoIterator<Item = (String, Value)>) -> Dataset {
    let mut builder = DatasetBuilder::default();

    for (name, content) in files {
        let from = Provenance {
            name,
            ..Provenance::default()
        };
        builder.read(content.to_string().as_bytes(), &from).unwrap();
    }
    builder.finish()
}

/// Two sides that were read from files.
pub fn compare_datasets(base: Dataset, head: Dataset) -> Vec<Judged> {
    let catalog = catalog_with("");
    let compared = Compared {
        base: Some(base),
        head,
        history: Dataset::default(),
    };

    verdict::compare(&compared.prepare(&catalog, None), MetricRules::of(&catalog)).series
}

/// An A/B run with this id, with a base's and a head's value for each round.
pub fn ab_run(id: usize, rounds: &[[f64; 2]]) -> Vec<Value> {
    let mut all = Vec::new();

    for (repeat, values) in (1..).zip(rounds) {
        for (side, value) in ["base", "head"].into_iter().zip(values) {
            let info = json!({ "side": side, "repeat": repeat });
            let record = with(records(id, &[*value]), "benchmark.extra_info", info);
            all.extend(with(record, "head_sha", format!("{side}{id:03}")));
        }
    }
    all
}

/// So many runs at each level, with a noise of under 1%.
pub fn steady(levels: &[(usize, f64)]) -> Vec<f64> {
    let levels = levels.iter().flat_map(|&(runs, level)| vec![level; runs]);
    let wobbles = STEADY.into_iter().cycle().map(|value| value / 10.0);

    levels
        .zip(wobbles)
        .map(|(level, wobble)| level * wobble)
        .collect()
}

/// The history of the first series.
pub fn trend(toml: &str, records: &[Value]) -> Trend {
    history(toml, dataset(records)).series.remove(0)
}

pub fn history(toml: &str, dataset: Dataset) -> History {
    let catalog = catalog_with(toml);
    let dataset = verdict::prepare_history(dataset, &catalog, None);

    verdict::history(&dataset, MetricRules::of(&catalog), 5)
}

pub fn catalog_with(toml: &str) -> Catalog {
    Catalog::parse(&format!("{SMALL}{toml}")).unwrap()
}

/// So many runs at each level, with skewed noise of about 3%.
pub fn noisy(seed: usize, levels: &[(usize, f64)]) -> Vec<f64> {
    let chance = |run: usize| {
        let bits = stable_hash(&[&seed.to_string(), &run.to_string()]) >> 11;
        bits as f64 / (1u64 << 53) as f64
    };

    levels
        .iter()
        .flat_map(|&(runs, level)| vec![level; runs])
        .enumerate()
        .map(|(run, level)| level * (1.0 + 0.1 * chance(run).powi(2)))
        .collect()
}
