//! Between which commits a step lies, and whether two steps can have one cause.
//!
//! Places are slots. Slot 2p lies between the commits at positions p − 1 and p, and slot 2p + 1
//! between two nights of the commit at p. So series on different schedules share one measure.

/// All figures here are logarithms of odds against the likeliest slot. None is lower than this,
/// so that no one series can outvote all the others.
const RULED_OUT: f64 = -12.0;
/// Tuned: a range holds the slots above this. It then holds the step about 19 times in 20.
const LIKELY: f64 = -2.5;
/// One in 150. A range that is tried a second time holds the slots above this.
const POSSIBLE: f64 = -5.0;
/// A step joins a cause if agreeing on a slot costs the two no more than this, and leaves it
/// again at twice that.
pub const AGREES: f64 = -3.5;
pub const DISAGREES: f64 = 2.0 * AGREES;
/// A level moves less often while the code stays the same.
const WITHOUT_A_COMMIT: f64 = -1.0;

/// Two positions. They are equal for a step between two nights of one commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    pub good: usize,
    pub bad: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Odds {
    first_slot: usize,
    by_slot: Vec<f64>,
}

impl Span {
    pub fn holds(self, other: Self) -> bool {
        self.good <= other.good && other.bad <= self.bad
    }

    pub fn is_one_commit(self) -> bool {
        self.good == self.bad
    }

    fn slots(self) -> impl Iterator<Item = usize> {
        let last = 2 * self.bad + usize::from(self.is_one_commit());
        (last.min(2 * self.good + 2)..=last).step_by(2)
    }
}

impl Odds {
    /// From the log-likelihood of each span. There is at least one.
    pub fn of(spans: impl IntoIterator<Item = (Span, f64)>) -> Self {
        let with_prior = |(span, likelihood): (Span, f64)| match span.is_one_commit() {
            true => (span, likelihood + WITHOUT_A_COMMIT),
            false => (span, likelihood),
        };
        let mut spans: Vec<_> = spans.into_iter().map(with_prior).collect();
        let best = highest(spans.iter().map(|(_, likelihood)| *likelihood));
        spans.retain(|(_, likelihood)| likelihood - best > RULED_OUT);

        let slots = || spans.iter().flat_map(|(span, _)| span.slots());
        let first_slot = slots().min().unwrap_or(0);
        let mut by_slot = vec![RULED_OUT; slots().max().unwrap_or(0) + 1 - first_slot];
        for (span, likelihood) in &spans {
            for slot in span.slots() {
                let odds = &mut by_slot[slot - first_slot];
                *odds = odds.max(likelihood - best);
            }
        }

        Self {
            first_slot,
            by_slot,
        }
    }

    /// For a step that is surely in this span, and as likely anywhere in it.
    pub fn within(span: Span) -> Self {
        Self::of([(span, 0.0)])
    }

    /// For a cause that all these steps have. None for no steps.
    pub fn joint(all: &[Self]) -> Option<Self> {
        let first_slot = all.iter().map(|odds| odds.first_slot).min()?;
        let end = all.iter().map(|odds| odds.slots().end).max()?;

        let sum = |slot| all.iter().map(|odds| odds.at(slot)).sum::<f64>();
        let sums: Vec<f64> = (first_slot..end).map(sum).collect();
        let best = highest(sums.iter().copied());
        Some(Self {
            first_slot,
            by_slot: sums.iter().map(|sum| (sum - best).max(RULED_OUT)).collect(),
        })
    }

    /// What it costs the two to be in one slot. It is 0 where they favour the same.
    pub fn agreement(&self, other: &Self) -> f64 {
        highest(self.slots().map(|slot| self.at(slot) + other.at(slot)))
    }

    pub fn likely(&self) -> Span {
        self.span_above(LIKELY)
    }

    pub fn possible(&self) -> Span {
        self.span_above(POSSIBLE)
    }

    pub fn likeliest(&self) -> Span {
        self.span_above(0.0)
    }

    fn span_above(&self, least: f64) -> Span {
        let mut slots = self.slots().filter(|&slot| self.at(slot) >= least);
        let first = slots.next().unwrap_or(self.first_slot);
        let last = slots.next_back().unwrap_or(first);

        Span {
            good: first.saturating_sub(1) / 2,
            bad: last / 2,
        }
    }

    fn slots(&self) -> std::ops::Range<usize> {
        self.first_slot..self.first_slot + self.by_slot.len()
    }

    fn at(&self, slot: usize) -> f64 {
        let index = slot.checked_sub(self.first_slot);
        index
            .and_then(|it| self.by_slot.get(it))
            .map_or(RULED_OUT, |odds| *odds)
    }
}

fn highest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::NEG_INFINITY, f64::max)
}
