//! A machine that runs nothing: a function says what each run gives.

use std::time::Duration;

use serde_json::json;

use crate::measure::executor::{Failure, Log, Output};
use crate::measure::task::Task;
use crate::measure::{
    Assignment, Code, Executor, Measured, Occasion, Order, Settings, Stop, Trial, Version, Watcher,
    measure,
};
use crate::record::{Id, Stamp, Time};
use crate::text::stable_hash;
use crate::verdict::{MetricRules, normal_quantile};
use crate::{Catalog, Request};

/// Every command takes this long.
pub const COMMAND_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub struct Call {
    pub model: String,
    /// Empty for the working tree.
    pub commit: String,
    /// How many runs of this model came before.
    pub number: usize,
}

impl Call {
    pub fn is_head(&self) -> bool {
        self.commit.is_empty()
    }
}

type Answer<'a, T> = Box<dyn FnMut(&Call) -> Result<T, Stop> + 'a>;

pub struct Fake<'a> {
    pub on_prepare: Answer<'a, ()>,
    on_measure: Answer<'a, Output>,
    pub runs: Vec<Call>,
    /// What each build takes, and what all have taken.
    pub build_time: Duration,
    building: Duration,
}

impl<'a> Fake<'a> {
    pub fn new(on_measure: impl FnMut(&Call) -> Result<Output, Stop> + 'a) -> Self {
        Self {
            on_prepare: Box::new(|_| Ok(())),
            on_measure: Box::new(on_measure),
            runs: Vec::new(),
            build_time: Duration::ZERO,
            building: Duration::ZERO,
        }
    }

    pub fn runs_of(&self, model: &str) -> usize {
        self.runs.iter().filter(|call| call.model == model).count()
    }

    fn call(&self, task: &Task, code: &Code) -> Call {
        let mut variables = task.measure.variables.iter();
        let model = variables.find(|(name, _)| name == "BENCH_MODEL");
        let model = model.map(|(_, value)| value.clone()).unwrap_or_default();

        Call {
            number: self.runs_of(&model),
            model,
            commit: match code {
                Code::WorkingTree => String::new(),
                Code::Commit(commit) => commit.clone(),
            },
        }
    }
}

impl Executor for Fake<'_> {
    fn prepare(&mut self, task: &Task, code: &Code) -> Result<(), Stop> {
        let call = self.call(task, code);
        self.building += self.build_time;
        (self.on_prepare)(&call)
    }

    fn measure(&mut self, task: &Task, code: &Code) -> Result<Output, Stop> {
        let call = self.call(task, code);
        self.runs.push(call.clone());
        (self.on_measure)(&call)
    }

    fn elapsed(&self) -> Duration {
        self.building + COMMAND_TIME * self.runs.len() as u32
    }
}

pub fn giving(metrics: &[(&str, f64)]) -> Result<Output, Stop> {
    let metric = |(name, value): &(&str, f64)| json!({ "name": name, "benchmark_values": [value] });
    let records: Vec<_> = metrics
        .iter()
        .map(|it| json!({ "metric": metric(it) }))
        .collect();

    Ok(Output {
        results: Some(json!(records).to_string().into()),
        ..printing("")?
    })
}

pub fn latency(value: f64) -> Result<Output, Stop> {
    giving(&[("latency(ms)", value)])
}

pub fn printing(stdout: &str) -> Result<Output, Stop> {
    Ok(Output {
        stdout: stdout.into(),
        wall_time: COMMAND_TIME,
        ..Output::default()
    })
}

pub fn failing<T>() -> Result<T, Stop> {
    Err(Stop::Failed(Failure {
        cause: "The command exited with 7".into(),
        log: Log {
            end: vec!["loading".into(), "out of memory".into()],
            path: "logs/last".into(),
        },
    }))
}

/// Evenly spread between 0 and 1, and the same for the same seed and number.
pub fn uniform(seed: u64, number: usize) -> f64 {
    let bits = stable_hash(&[&format!("{seed} {number}")]) >> 12;
    (bits as f64 + 0.5) / (1u64 << 52) as f64
}

pub fn normal(seed: u64, number: usize) -> f64 {
    normal_quantile(uniform(seed, number))
}

/// With models `a`, `b` and `c`. `more` is TOML to add.
pub fn catalog(more: &str) -> Catalog {
    let toml = "version = 1\ncommands.measure = 'measure'\nconfigs.plain = {}\n\
        devices.here.pools = ['local']\nfamilies = [{ models = ['a', 'b', 'c'] }]\n";
    Catalog::parse(&format!("{toml}{more}")).unwrap()
}

/// A request, written as `models=a&against=main`.
pub fn request(query: &str) -> Request {
    let mut request = Request::default();
    for (key, value) in query.split('&').filter_map(|part| part.split_once('=')) {
        request.add(key, value).unwrap();
    }
    request
}

/// `seed` also serves as the second at which it starts.
pub fn order<'a>(catalog: &'a Catalog, query: &str, seed: u64) -> Order<'a> {
    let assignment =
        Assignment::of_request(catalog, &request(query), &Settings::default()).unwrap();
    let version = |(side, name): (_, String)| match name.as_str() {
        "" => Version {
            side,
            code: Code::WorkingTree,
            commit: "c0ffee0".into(),
        },
        _ => Version {
            side,
            code: Code::Commit(name.clone()),
            commit: name,
        },
    };

    let stamp = Stamp {
        time: Some(Time::Seconds(seed as i64)),
        run: Some(Id::from(seed)),
        ..Stamp::default()
    };
    Order {
        jobs: assignment.jobs,
        versions: assignment.sides.into_iter().map(version).collect(),
        repeat: assignment.repeat,
        budget: None,
        cells: assignment.cells,
        rules: MetricRules::of(catalog),
        occasion: Occasion {
            stamp,
            started: 1000 * seed,
            host: "laptop".into(),
            is_in_pool: false,
        },
        seed,
    }
}

struct Unwatched;

impl Watcher for Unwatched {
    fn starts(&mut self, _: usize, _: &Trial) {}

    fn has_moved(&mut self, _: usize, _: &Trial) {}
}

pub fn run(order: &Order, fake: &mut Fake) -> Measured {
    measure(order, fake, &mut Unwatched)
}

/// Each series as `model verdict`, by model.
pub fn verdicts(measured: &Measured) -> Vec<String> {
    let series = measured.comparison.series.iter();
    let mut lines: Vec<_> = series
        .map(|it| format!("{} {}", it.key.model, it.verdict.label()))
        .collect();

    lines.sort();
    lines
}
