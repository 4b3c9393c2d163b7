//! Two runs a side tell so little of the noise that no gap would stand out of a large report. A
//! huge one gets a second look, with the noise of the report's other series.

use super::method::{KnownNoise, SecondLook};
use super::stats::{quantile, sorted};
use super::weigh::Weighed;

/// With more degrees of freedom, a huge gap stands out by itself.
const FEW_FREEDOM: f64 = 3.0;
/// As a logarithm, a change of 40%. Smaller ones can be one hot phone.
const HUGE_STEP: f64 = 0.336;
/// The series is taken to be among the report's noisier ones.
const NOISY_QUANTILE: f64 = 0.75;
/// A report of fewer series shows no usual noise, so that of a typical phone is assumed.
const ENOUGH_SERIES: usize = 4;
const PHONE_NOISE: f64 = 0.1;

pub fn lend_noise(all: &mut [Weighed]) {
    let tests = all.iter().filter_map(|weighed| weighed.test.as_ref());
    let noises: Vec<f64> = tests.map(|test| test.estimate.noise).collect();
    let usual = match noises.len() {
        ENOUGH_SERIES.. => quantile(&sorted(&noises), NOISY_QUANTILE),
        _ => PHONE_NOISE,
    };
    let lent = KnownNoise::assumed(usual, FEW_FREEDOM);

    for Weighed {
        judged, rule, test, ..
    } in all
    {
        if let Some(test) = test
            && judged.base_runs.min(judged.head_runs) == 2
            && test.estimate.freedom <= FEW_FREEDOM
            && test.estimate.step.abs() >= HUGE_STEP
        {
            let runs = [judged.base_runs, judged.head_runs];
            test.second_look = Some(SecondLook {
                estimate: test.estimate.moderated(lent, runs, rule.floor()),
                note: "Two runs tell little of the noise, so it is partly taken from other series",
            });
        }
    }
}
