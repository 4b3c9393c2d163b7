//! One account of the runs: a Kalman filter over the level before the culprit and the step at it.
//!
//! The level may wander, as on a machine that gets busy. Runs are then worth most beside their
//! neighbours in time, which is what measuring in pairs makes use of.

/// The degrees of freedom of Student's distribution for a run's noise. With so few, one very slow
/// run can't decide a search.
const FREEDOM: f64 = 5.0;
/// The variance of a level of which nothing is known. Values are logarithms.
const UNKNOWN: f64 = 100.0;

/// What a filter takes for granted.
#[derive(Debug, Clone, Copy)]
pub struct Assumption {
    /// The standard deviation of one run.
    pub noise: f64,
    /// How far the level wanders from run to run, as a share of the noise's variance.
    pub drift: f64,
    /// How many times as far the worse runs stray as the better ones.
    pub skew: f64,
    pub step: f64,
    /// The standard deviation of the step.
    pub doubt: f64,
}

#[derive(Debug, Clone)]
pub struct Filter {
    /// The logarithm of its prior probability times the likelihood of the runs so far.
    pub log_weight: f64,
    pub level: f64,
    pub step: f64,
    pub noise: f64,
    drift: f64,
    skew: f64,
    level_variance: f64,
    step_variance: f64,
    covariance: f64,
}

impl Filter {
    pub fn new(assumption: Assumption, prior: f64) -> Self {
        Self {
            log_weight: prior.ln(),
            level: 0.0,
            step: assumption.step,
            noise: assumption.noise,
            drift: assumption.drift,
            skew: assumption.skew,
            level_variance: UNKNOWN,
            step_variance: assumption.doubt.powi(2),
            covariance: 0.0,
        }
    }

    /// The next runs may be on another machine, with another level but the same step.
    pub fn forget_level(&mut self) {
        self.level_variance += UNKNOWN;
    }

    /// `has_step` says whether the commit that gave the value is the culprit or a later one.
    pub fn observe(&mut self, value: f64, has_step: bool) {
        let share = f64::from(u8::from(has_step));
        self.level_variance += self.drift * self.noise.powi(2);

        let with_level = self.level_variance + share * self.covariance;
        let with_step = self.covariance + share * self.step_variance;
        let of_forecast = with_level + share * with_step;
        let surprise = value - self.level - share * self.step;

        // A two-piece distribution: each direction has a spread of its own.
        let of_noise = self.noise.powi(2);
        let [to_better, to_worse] =
            [of_noise / self.skew, of_noise * self.skew].map(|own| own + of_forecast);
        let variance = if surprise > 0.0 { to_worse } else { to_better };

        let excess = surprise.powi(2) / variance / FREEDOM;
        let width = to_better.sqrt() + to_worse.sqrt();
        self.log_weight -= width.ln() + (FREEDOM + 1.0) / 2.0 * excess.ln_1p();

        // A run that is far out counts as a noisier one.
        let variance = variance * (FREEDOM * (1.0 + excess) / (FREEDOM + 1.0)).max(1.0);
        self.level += with_level / variance * surprise;
        self.step += with_step / variance * surprise;
        self.level_variance -= with_level * with_level / variance;
        self.step_variance -= with_step * with_step / variance;
        self.covariance -= with_level * with_step / variance;
    }
}
