//! How strict each look must be, so that all of them together keep their error rate.
//!
//! Every look has the same level, as in Pocock's group sequential design.

use crate::record::Rounds;

/// The chance that an unchanged series ever raises an alarm.
const FALSE_ALARMS: f64 = 0.008;
/// The chance that any series of an unchanged request does. In a large one this is the stricter.
const QUIET_REPORTS_ALARMED: f64 = 0.05;
/// The chance that a change of just the tolerance is ever cleared, as in the usual two one-sided
/// tests of equivalence.
const WRONGLY_CLEARED: f64 = 0.05;

/// Looks that follow each other see mostly the same rounds, so N of them have the chances of only
/// about √(N ÷ this) separate ones. Fitted to simulations of normal noise, from 10 to 1,000 rounds.
/// Clearing has the looser level, which earlier rounds can reach too.
const ROUNDS_PER_ALARM_LOOK: f64 = 4.0;
const ROUNDS_PER_CLEARING_LOOK: f64 = 2.0;

#[derive(Debug, Clone, Copy)]
pub struct Levels {
    /// The most rounds.
    most: f64,
    /// The series' share of the chance of a false alarm.
    pub alarm: f64,
}

impl Levels {
    /// For a cell with this many series.
    pub fn of(rounds: Rounds, series: usize) -> Self {
        let tests = f64::from(rounds.cells.max(1)) * series.max(1) as f64;

        Self {
            most: f64::from(rounds.most.max(1)),
            alarm: FALSE_ALARMS.min(QUIET_REPORTS_ALARMED / tests),
        }
    }

    pub fn most_rounds(self) -> usize {
        self.most as usize
    }

    /// The p-value over all looks, from those of one look's two tests.
    ///
    /// The t-test is there for plain changes, which ranks can't show in under ten rounds. It pays
    /// for every round in full, by Bonferroni's rule.
    pub fn over_all_looks(self, by_ranks: f64, by_t_test: f64) -> f64 {
        let looks = self.separate_looks(ROUNDS_PER_ALARM_LOOK);
        (by_ranks * looks).min(by_t_test * self.most).min(1.0)
    }

    /// The share of the distribution beyond each end of the interval by ranks.
    pub fn tail_by_ranks(self) -> f64 {
        WRONGLY_CLEARED / self.separate_looks(ROUNDS_PER_CLEARING_LOOK)
    }

    /// The same for the t-test's interval, which stands in while the rounds are too few for ranks.
    pub fn tail_by_t_test(self) -> f64 {
        WRONGLY_CLEARED / self.most.max(2.0)
    }

    fn separate_looks(self, rounds_per_look: f64) -> f64 {
        (self.most / rounds_per_look).sqrt().max(1.0)
    }
}
