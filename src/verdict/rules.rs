//! What the catalog and the caller say about a series: its direction, its tolerance and its limits.

use itertools::Itertools;

use super::scope::Scope;
use crate::catalog::{Better, Catalog, Limit, MetricRule};
use crate::record::{IMPORTED_SETTING, SeriesKey, direction, split_unit};
use crate::store::Series;
use crate::text::some_of;

/// PyTorch's dashboard flags a move of 10%, so its users know this figure.
const DEFAULT_TOLERANCE: f64 = 0.1;
/// Half a percent at the default tolerance, which is what steady runs differ by from day to day.
const FLOOR_PER_TOLERANCE: f64 = 0.05;
/// Tuned: smaller steps in a noisy history are mostly drift.
const LEAST_STEP_PER_TOLERANCE: f64 = 0.25;

const GUESSED_DIRECTION: &str =
    "That lower is better is a guess: set `better` for this metric in the catalog";

#[derive(Clone, Copy)]
pub struct MetricRules<'a> {
    pub catalog: &'a Catalog,
    /// Outranks the catalog's, except for an exact metric: it is meant for the noisy ones.
    pub tolerance: Option<f64>,
}

/// All that holds for one series.
#[derive(Debug, Clone)]
pub struct SeriesRule {
    pub better: Better,
    is_guess: bool,
    /// The smallest change that matters, as a share.
    pub tolerance: f64,
    pub is_exact: bool,
    pub min: Option<Limit>,
    pub max: Option<Limit>,
}

impl<'a> MetricRules<'a> {
    /// The catalog's rules alone.
    pub fn of(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            tolerance: None,
        }
    }

    /// Each part is from the first of the catalog's rules that covers the series and states it.
    ///
    /// `older` is the series in the datasets before its own, which may state what it doesn't.
    pub fn rule_for(&self, series: &Series, older: &[&Series]) -> SeriesRule {
        let covering = self.covering(&series.key);
        let rules = || covering.iter().map(|(_, rule)| rule);
        let limit = |part: fn(&MetricRule) -> &Option<Limit>| {
            let mut stated = covering.iter();
            stated.find_map(|(name, rule)| Some(with_unit_of(name, part(rule).as_ref()?)))
        };
        let min = limit(|rule| &rule.min);
        let max = limit(|rule| &rule.max);

        let detail = series.detail();
        let by_limit = match (&min, &max) {
            (Some(_), None) => Some(Better::Higher),
            (None, Some(_)) => Some(Better::Lower),
            _ => None,
        };
        let last_to_state = || {
            let all = std::iter::once(&series).chain(older);
            let points = all.flat_map(|series| series.points.iter().rev());
            points.map(|it| &it.detail).find(|it| it.better.is_some())
        };
        // An imported history has it from the user's workflow, which new result files don't repeat.
        let by_history = || {
            let imported =
                last_to_state().filter(|it| it.settings().contains_key(IMPORTED_SETTING));
            imported?.better
        };
        let better = rules()
            .find_map(|rule| rule.better)
            .or(detail.better)
            .or_else(by_history)
            .or_else(|| direction(&series.key.metric, &detail.unit))
            .or(by_limit)
            .or_else(|| last_to_state()?.better);

        let is_exact = rules().find_map(|rule| rule.exact).unwrap_or(false);
        let of_caller = self.tolerance.filter(|_| !is_exact);
        let tolerance = of_caller.or_else(|| rules().find_map(|rule| rule.tolerance));
        SeriesRule {
            better: better.unwrap_or(Better::Lower),
            is_guess: better.is_none(),
            tolerance: tolerance.unwrap_or(if is_exact { 0.0 } else { DEFAULT_TOLERANCE }),
            is_exact,
            min,
            max,
        }
    }

    pub fn ignores(&self, key: &SeriesKey) -> bool {
        let said_by = |(metric, rule): (&str, &MetricRule)| {
            let scope = Scope::of_rule(metric, rule);
            rule.ignore.filter(|_| scope.covers(key, self.catalog))
        };
        self.catalog
            .metric_rules()
            .find_map(said_by)
            .unwrap_or(false)
    }

    /// A note on the gates that hold for none of these series, as after a typo or a new name.
    pub fn idle_gates(&self, all: &[Series]) -> Option<String> {
        let is_gate = |rule: &MetricRule| {
            rule.min.is_some() || rule.max.is_some() || rule.exact == Some(true)
        };
        let is_idle = |&(metric, rule): &(&str, &MetricRule)| {
            let scope = Scope::of_rule(metric, rule);
            is_gate(rule)
                && !all
                    .iter()
                    .any(|series| scope.covers(&series.key, self.catalog))
        };

        let idle = self
            .catalog
            .metric_rules()
            .filter(is_idle)
            .map(|(metric, _)| metric)
            .unique()
            .collect_vec();
        (!idle.is_empty()).then(|| {
            format!(
                "The catalog gates metrics that the head doesn't have: {}",
                some_of(idle, 4)
            )
        })
    }

    /// The catalog's rules for a series, each with the name that it stands under.
    fn covering(&self, key: &SeriesKey) -> Vec<(&'a str, &'a MetricRule)> {
        let rules = self.catalog.metric_rules();
        rules
            .filter(|(metric, rule)| Scope::of_rule(metric, rule).covers(key, self.catalog))
            .collect()
    }
}

impl SeriesRule {
    /// An error that every comparison is taken to have. Five steady runs can still all sit a little
    /// off, in a warmer room or with another memory layout. Whoever sets a tighter tolerance knows
    /// their machine to be steadier.
    pub fn floor(&self) -> f64 {
        self.tolerance.min(DEFAULT_TOLERANCE) * FLOOR_PER_TOLERANCE
    }

    /// The smallest step in a noisy history that starts a new level.
    pub fn least_step(&self) -> f64 {
        self.tolerance * LEAST_STEP_PER_TOLERANCE
    }

    /// What to tell the user where nothing says which way is better.
    pub fn guess_note(&self) -> Option<&'static str> {
        self.is_guess.then_some(GUESSED_DIRECTION)
    }
}

/// `max = 50` under `latency(ms)` stays 50 ms when the results switch to microseconds.
fn with_unit_of(metric: &str, limit: &Limit) -> Limit {
    match split_unit(metric).unit {
        Some(unit) if limit.unit.is_empty() => Limit {
            value: limit.value,
            unit,
        },
        _ => limit.clone(),
    }
}
