//! A probability for each commit, and for there being no change at all.
//!
//! The noise, its drift and the size of the step are unknown too. So each commit has a filter for
//! every combination of them, and its probability is the sum of theirs.

use std::ops::RangeInclusive;

use super::filter::{Assumption, Filter};

/// From half a percent, which no benchmark beats for long, up to 80%.
const LEAST_NOISE: f64 = 0.005;
const NOISE_FACTOR: f64 = 1.53;
const NOISES: i32 = 13;
const DRIFTS: [f64; 3] = [0.003, 0.05, 0.6];
const SKEWS: [f64; 2] = [1.0, 3.0];
/// The sizes that a step may have, in tolerances, each with its prior probability. They overlap,
/// and leave out the steps near 0, so that a series with none is told soon.
const STEPS: [(f64, f64); 5] = [
    (1.0, 0.15),
    (1.6, 0.3),
    (2.8, 0.3),
    (7.0, 0.15),
    (20.0, 0.1),
];
const DOUBT_PER_STEP: f64 = 0.3;

#[derive(Clone)]
pub struct Belief {
    /// In order.
    stretches: Vec<Stretch>,
    unchanged: Vec<Filter>,
}

/// Commits that no run has told apart yet, and that therefore share their filters.
#[derive(Clone)]
struct Stretch {
    commits: RangeInclusive<usize>,
    /// Their weights are those of one commit.
    filters: Vec<Filter>,
}

/// What some filters come to together.
#[derive(Debug, Clone, Copy, Default)]
pub struct Account {
    pub probability: f64,
    pub level: f64,
    pub step: f64,
    pub noise: f64,
}

pub struct Posterior {
    pub unchanged: Account,
    /// For each commit as the culprit, by its place. The good one's probability is 0.
    pub commits: Vec<Account>,
}

impl Belief {
    /// `bad` is the bad commit's place, and `odds` are those of a change before any run.
    pub fn new(bad: usize, tolerance: f64, odds: f64) -> Self {
        let mut filters = Vec::new();
        for (size, prior) in STEPS {
            for step in [size * tolerance, -size * tolerance] {
                filters.extend(filters_for(step, odds * prior / 2.0 / bad as f64));
            }
        }

        Self {
            stretches: vec![Stretch {
                commits: 1..=bad,
                filters,
            }],
            unchanged: filters_for(0.0, 1.0).collect(),
        }
    }

    pub fn observe(&mut self, commit: usize, value: f64) {
        self.split_after(commit);

        for stretch in &mut self.stretches {
            let has_step = *stretch.commits.end() <= commit;
            for filter in &mut stretch.filters {
                filter.observe(value, has_step);
            }
        }
        for filter in &mut self.unchanged {
            filter.observe(value, false);
        }
    }

    pub fn forget_level(&mut self) {
        let changed = self
            .stretches
            .iter_mut()
            .flat_map(|stretch| &mut stretch.filters);
        changed
            .chain(&mut self.unchanged)
            .for_each(Filter::forget_level);
    }

    pub fn posterior(&self) -> Posterior {
        let changed = self.stretches.iter().flat_map(|stretch| &stretch.filters);
        let log_weights = changed
            .chain(&self.unchanged)
            .map(|filter| filter.log_weight);
        let heaviest = log_weights.fold(f64::NEG_INFINITY, f64::max);

        let mut unchanged = Account::of(&self.unchanged, heaviest);
        let mut commits = vec![Account::default()];
        for stretch in &self.stretches {
            commits.resize(
                stretch.commits.end() + 1,
                Account::of(&stretch.filters, heaviest),
            );
        }

        let total: f64 = commits
            .iter()
            .chain([&unchanged])
            .map(|it| it.probability)
            .sum();
        for account in commits.iter_mut().chain([&mut unchanged]) {
            account.probability /= total;
        }
        Posterior { unchanged, commits }
    }

    fn split_after(&mut self, commit: usize) {
        let spans = |stretch: &Stretch| {
            stretch.commits.contains(&commit) && stretch.commits.contains(&(commit + 1))
        };

        if let Some(index) = self.stretches.iter().position(spans) {
            let mut earlier = self.stretches[index].clone();
            self.stretches[index].commits = commit + 1..=*earlier.commits.end();
            earlier.commits = *earlier.commits.start()..=commit;
            self.stretches.insert(index, earlier);
        }
    }
}

fn filters_for(step: f64, prior: f64) -> impl Iterator<Item = Filter> {
    let noises = (0..NOISES).map(|power| LEAST_NOISE * NOISE_FACTOR.powi(power));
    let doubt = DOUBT_PER_STEP * step.abs();

    let assumptions = noises.flat_map(move |noise| {
        DRIFTS.into_iter().flat_map(move |drift| {
            SKEWS.map(|skew| Assumption {
                noise,
                drift,
                skew,
                step,
                doubt,
            })
        })
    });
    assumptions.map(move |assumption| Filter::new(assumption, prior))
}

impl Account {
    /// Its probability is not yet a share of all.
    fn of(filters: &[Filter], heaviest: f64) -> Self {
        Self::blend(filters.iter().map(|filter| Self {
            probability: (filter.log_weight - heaviest).exp(),
            level: filter.level,
            step: filter.step,
            noise: filter.noise,
        }))
    }

    pub fn blend(accounts: impl Iterator<Item = Self>) -> Self {
        let mut sum = Self::default();
        for account in accounts {
            sum.probability += account.probability;
            sum.level += account.probability * account.level;
            sum.step += account.probability * account.step;
            sum.noise += account.probability * account.noise;
        }

        let total = sum.probability.max(f64::MIN_POSITIVE);
        Self {
            level: sum.level / total,
            step: sum.step / total,
            noise: sum.noise / total,
            ..sum
        }
    }
}

impl Posterior {
    /// The level, step and noise, given that there is a change.
    pub fn changed(&self) -> Account {
        Account::blend(self.commits.iter().copied())
    }

    /// For each commit, how far the possible culprits disagree on what a run of it would give: the
    /// variance of their forecasts. A run tells most where they disagree most.
    pub fn disagreements(&self) -> Vec<f64> {
        let centre = self.changed().level;
        let moments = |account: &Account, step: f64| {
            let forecast = account.level - centre + step;
            [forecast, forecast.powi(2)].map(|moment| account.probability * moment)
        };

        // For the good commit nobody expects the step. From there on, one more culprit does at
        // each.
        let all = self.commits.iter().chain([&self.unchanged]);
        let mut mean: f64 = all.clone().map(|account| moments(account, 0.0)[0]).sum();
        let mut square: f64 = all.map(|account| moments(account, 0.0)[1]).sum();

        let mut disagreements = Vec::new();
        for account in &self.commits {
            let without = moments(account, 0.0);
            let with = moments(account, account.step);
            mean += with[0] - without[0];
            square += with[1] - without[1];
            disagreements.push(square - mean.powi(2));
        }
        disagreements
    }

    /// The fewest commits in a row that have this probability together. All, if none do.
    pub fn shortest_range(&self, probability: f64) -> RangeInclusive<usize> {
        let mut shortest = 1..=self.commits.len() - 1;
        let mut first = 1;
        let mut sum = 0.0;

        for (last, account) in self.commits.iter().enumerate().skip(1) {
            sum += account.probability;
            while first < last && sum - self.commits[first].probability >= probability {
                sum -= self.commits[first].probability;
                first += 1;
            }
            if sum >= probability && last - first < shortest.end() - shortest.start() {
                shortest = first..=last;
            }
        }
        shortest
    }
}
