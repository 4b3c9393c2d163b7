//! Chooses the test by the runs that there are.

use super::estimate::{Estimate, band, paired, student, without_worst};
use super::noise::{BAND_RUNS, KnownNoise};
use super::outliers::Screened;
use crate::verdict::stats::mean;

/// Up to this many runs off the level at the end of a history are not yet a level of their own.
pub const FRESH_RUNS: usize = 2;
/// A run with a lower p-value than this, about three standard deviations, is off the level.
const OFF_LEVEL: f64 = 0.002;
/// Pairing halves the degrees of freedom, so it is used only where it narrows the interval to this
/// share, as it does under drift. Choosing the better of two tests doubles the p-value.
const PAIRING_PAYS: f64 = 0.8;
const PAIRING_PRICE: f64 = 2.0;
/// The level stands in for the base only if at least this share of the step from the level lies
/// between the base's own run and the head. Tuned.
const LEAST_SHARE_OF_STEP: f64 = 0.33;

/// A series' scaled values.
pub struct Values {
    pub level: Vec<f64>,
    /// The noise within the history's other levels.
    pub other_levels: KnownNoise,
    pub base: Vec<f64>,
    pub head: Vec<f64>,
    /// The base and the head of each round of an A/B run.
    pub pairs: Vec<[f64; 2]>,
}

/// What the head was set against.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    Base,
    /// The base's run of the same round.
    Pairs,
    /// The history's last level, together with the base's runs.
    Level,
    /// The base's runs lie off the history's level, which therefore gives only the noise.
    BaseOffLevel,
}

pub struct Finding {
    pub estimate: Estimate,
    pub basis: Basis,
    /// How many of the history's last runs had already moved as the head has.
    pub forerunners: usize,
    pub second_look: Option<SecondLook>,
}

/// Another estimate, for where the first hides a change.
#[derive(Clone, Copy)]
pub struct SecondLook {
    pub estimate: Estimate,
    pub note: &'static str,
}

impl Finding {
    fn new(estimate: Estimate, basis: Basis) -> Self {
        Self {
            estimate,
            basis,
            forerunners: 0,
            second_look: None,
        }
    }
}

/// None where there is no way to know the noise.
pub fn find(values: &Values, floor: f64) -> Option<Finding> {
    match (values.base.len(), values.head.len()) {
        (0, _) => against_level(&values.level, &values.head, values.other_levels, floor),
        (2.., 2..) => side_by_side(values, floor),
        _ => against_base_and_level(values, floor),
    }
}

fn side_by_side(values: &Values, floor: f64) -> Option<Finding> {
    let Values {
        level,
        base,
        head,
        pairs,
        ..
    } = values;
    let unpaired = student(base, head, noise_of_history(values, floor), floor)?;

    let pays = |paired: &Estimate| paired.width() < PAIRING_PAYS * unpaired.width();
    if let Some(paired) = paired(pairs, floor).filter(pays) {
        return Some(Finding::new(paired.at_a_price(PAIRING_PRICE), Basis::Pairs));
    }

    let second_look = without_worst(base, head, floor).filter(|_| level.is_empty());
    Some(Finding {
        second_look: second_look.map(|estimate| SecondLook {
            estimate,
            note: "Judged without the worst run of each side",
        }),
        ..Finding::new(unpaired, Basis::Base)
    })
}

/// A level that is long enough tells its own noise.
fn noise_of_history(values: &Values, floor: f64) -> KnownNoise {
    let (usual, _fresh) = split_off_fresh(&values.level, floor);
    let of_level = KnownNoise::of([Screened::of(usual, floor).usual]);

    if values.level.len() >= BAND_RUNS {
        of_level
    } else {
        of_level.with(values.other_levels)
    }
}

/// One side has a single run. The level makes the base surer, if the base is of that level.
fn against_base_and_level(values: &Values, floor: f64) -> Option<Finding> {
    let Values {
        level,
        base,
        head,
        other_levels,
        ..
    } = values;
    let head_vs_base = student(base, head, noise_of_history(values, floor), floor);
    if let Some(doubt) = doubt_of_base_off_level(values, floor) {
        return Some(Finding::new(
            head_vs_base?.no_surer_than(doubt),
            Basis::BaseOffLevel,
        ));
    }

    let reference = [&level[..], base].concat();
    let mut estimate = against_reference(&reference, head, 0, *other_levels, floor)?;
    if let Some(head_vs_base) = head_vs_base
        && head_vs_base.step / estimate.step < LEAST_SHARE_OF_STEP
    {
        estimate = estimate.no_surer_than(head_vs_base.p);
    }

    let basis = if level.is_empty() {
        Basis::Base
    } else {
        Basis::Level
    };
    Some(Finding::new(estimate, basis))
}

/// For a base that lies off the level, the lowest p-value that the head can have. The base may be
/// the odd run out, unless the runs before it had moved too. So the head must differ from the level
/// as well, and in the same direction as from the base.
fn doubt_of_base_off_level(values: &Values, floor: f64) -> Option<f64> {
    let (usual, fresh) = split_off_fresh(&values.level, floor);
    let usual = Screened::of(usual, floor).usual;
    let vs_level = |runs: &[f64]| predict(&usual, &[mean(runs)], values.other_levels, floor);

    let base = vs_level(&values.base).filter(|base| base.p < OFF_LEVEL)?;
    let head = vs_level(&values.head)?;
    let is_confirmed = fresh
        .last()
        .is_some_and(|run| (run - mean(&usual)) * base.step > 0.0);
    let agrees_in_direction = head.step * (head.step - base.step) > 0.0;

    Some(match (is_confirmed, agrees_in_direction) {
        (true, _) => 0.0,
        (false, true) => head.p,
        (false, false) => 1.0,
    })
}

/// Without a base. The level's last runs may have moved already, and then they back the head up.
fn against_level(level: &[f64], head: &[f64], others: KnownNoise, floor: f64) -> Option<Finding> {
    let (usual, fresh) = split_off_fresh(level, floor);
    let screened = Screened::of(usual, floor).usual;
    let of_head = predict(&screened, head, others, floor)?;

    let moved_alike = |run: &f64| (run - of_head.base) * of_head.step > 0.0;
    if of_head.p < OFF_LEVEL && fresh.iter().all(moved_alike) {
        let estimate = against_reference(usual, head, fresh.len(), others, floor)?;
        return Some(Finding {
            forerunners: fresh.len(),
            ..Finding::new(estimate, Basis::Level)
        });
    }

    let estimate = against_reference(level, head, 0, others, floor)?;
    Some(Finding::new(estimate, Basis::Level))
}

/// Outliers don't widen the interval. But the head may be one more, which is the less likely the
/// more runs in a row it would take.
fn against_reference(
    reference: &[f64],
    head: &[f64],
    forerunners: usize,
    others: KnownNoise,
    floor: f64,
) -> Option<Estimate> {
    let with_all = predict(reference, head, others, floor)?;
    let screened = Screened::of(reference, floor);
    if !screened.has_outliers() {
        return Some(with_all);
    }

    let estimate = predict(&screened.usual, head, others, floor)?;
    let in_a_row = (head.len() + forerunners) as f64;
    let by_outliers = screened.chance_of_outlier(estimate.step).powf(in_a_row);
    Some(estimate.no_surer_than(by_outliers.min(with_all.p)))
}

fn predict(reference: &[f64], head: &[f64], others: KnownNoise, floor: f64) -> Option<Estimate> {
    match head {
        _ if reference.len() < BAND_RUNS => student(reference, head, others, floor),
        [only] => Some(band(reference, *only, floor)),
        _ => student(reference, head, KnownNoise::default(), floor),
    }
}

/// A level's usual runs, and those at its end that all lie off it on one side.
pub fn split_off_fresh(level: &[f64], floor: f64) -> (&[f64], &[f64]) {
    let are_off_level = |(usual, fresh): &(&[f64], &[f64])| {
        let usual = Screened::of(usual, floor).usual;
        let moves: Vec<_> = fresh.iter().map(|run| band(&usual, *run, floor)).collect();
        moves
            .iter()
            .all(|one| one.p < OFF_LEVEL && one.step * moves[0].step > 0.0)
    };

    let most = FRESH_RUNS.min(level.len().saturating_sub(BAND_RUNS));
    let mut splits = (1..=most)
        .rev()
        .map(|fresh| level.split_at(level.len() - fresh));
    splits.find(are_off_level).unwrap_or((level, &[]))
}
