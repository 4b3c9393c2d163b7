//! Change points in one series: propose generously, drop the weak, then place each by the noise's own shape.

use super::stats::{autocorrelation, median, quantile, ranks, sorted, standardized, widening};
use crate::order::Order;

/// The fewest runs that make a level.
const MIN_RUNS: usize = 3;
/// In standard errors: enough for a split to be proposed, for a stretch in the middle, and for a split to stay.
const PROPOSE: f64 = 2.8;
const PROPOSE_STRETCH: f64 = 3.5;
const KEEP: f64 = 3.35;
/// Bursts of noise are short, so a level of this many runs counts half.
const BURST: f64 = 5.0;
/// The share of the measured autocorrelation that is allowed for; `BURST` covers the rest.
const RESEMBLANCE: f64 = 0.75;
/// The best runs tell most, as a phone has a top speed and no bottom one. Below this quantile they count alike.
const BEST_RUNS: f64 = 0.08;
/// A split is placed to be right within this many runs, and looked for within `SEARCH` of its proposal.
const SLACK: usize = 3;
const SEARCH: usize = 60;
/// The noise's density is drawn from this many quantiles, each as wide as this share of the interquartile range.
const KERNELS: usize = 48;
const KERNEL_WIDTH: f64 = 0.25;
/// Runs aren't quite independent, so their likelihoods count a little less than in full.
const TEMPER: f64 = 0.8;

/// The index of the first run at each new level. `least` is the smallest step worth reporting in a noisy series.
pub fn change_points(values: &[f64], least: f64) -> Vec<usize> {
    let mut edges = propose(values);
    // The noise is measured again once the false splits, which hid some of it, are gone.
    twice(&mut edges, &|edges| {
        let bar = KEEP * widening(RESEMBLANCE * autocorrelation(&residuals(values, edges)));
        prune(values, edges, bar, least);
    });
    twice(&mut edges, &|edges| {
        let density = Density::of(&residuals(values, edges));
        (1..edges.len() - 1).for_each(|i| {
            edges[i] = place(values, [edges[i - 1], edges[i], edges[i + 1]], &density)
        });
    });
    edges[1..edges.len() - 1].to_vec()
}

/// Refines the splits, if there are any, and again if that changed them.
fn twice(edges: &mut Vec<usize>, refine: &dyn Fn(&mut Vec<usize>)) {
    let mut before = Vec::new();
    for _ in 0..2 {
        if edges.len() > 2 && *edges != before {
            before.clone_from(edges);
            refine(edges);
        }
    }
}

/// Each value less the median of its level. `edges` run from 0 to the length.
pub fn residuals(values: &[f64], edges: &[usize]) -> Vec<f64> {
    let centred = |pair: &[usize]| {
        let level = &values[pair[0]..pair[1]];
        let centre = median(level);
        level.iter().map(move |value| value - centre)
    };
    edges.windows(2).flat_map(centred).collect()
}

/// Running sums of rank scores, from which any stretch is tested against the rest.
struct Sums(Vec<f64>);

impl Sums {
    fn of(values: &[f64]) -> Self {
        let (ranks, n) = (ranks(values), values.len() as f64);
        let of_best = standardized(
            ranks
                .iter()
                .map(|rank| (rank / (n + 1.0)).max(BEST_RUNS).ln())
                .collect(),
        );
        let scores = standardized(
            standardized(ranks)
                .iter()
                .zip(of_best)
                .map(|(a, b)| a + b)
                .collect(),
        );
        let running = scores.iter().scan(0.0, |sum, score| {
            *sum += score;
            Some(*sum)
        });
        Self(std::iter::once(0.0).chain(running).collect())
    }

    fn len(&self) -> usize {
        self.0.len() - 1
    }

    fn error(&self, runs: usize) -> f64 {
        (runs as f64 * (self.len() - runs) as f64 / (self.len() - 1) as f64).sqrt()
    }

    /// The strongest split, with its weight taken from the length of its shorter side.
    fn best_split(&self, weight: fn(f64) -> f64) -> (f64, usize) {
        let strength =
            |k: usize| self.0[k].abs() / self.error(k) * weight(k.min(self.len() - k) as f64);
        (MIN_RUNS..=self.len() - MIN_RUNS)
            .map(|k| (strength(k), k))
            .fold((0.0, MIN_RUNS), stronger)
    }

    /// The start of the strongest stretch in the middle: a step and its undoing hide each other from one split.
    fn best_stretch(&self) -> (f64, usize) {
        let lengths = std::iter::successors(Some(MIN_RUNS + 1), |length| Some(length + length / 4));
        let of_length = |length: usize| {
            let sums = (MIN_RUNS..=self.len() - MIN_RUNS - length)
                .map(|k| ((self.0[k + length] - self.0[k]).abs(), k));
            let (sum, start) = sums.fold((0.0, MIN_RUNS), stronger);
            (sum / self.error(length), start)
        };
        lengths
            .take_while(|length| length + 2 * MIN_RUNS <= self.len())
            .map(of_length)
            .fold((0.0, MIN_RUNS), stronger)
    }
}

fn stronger(a: (f64, usize), b: (f64, usize)) -> (f64, usize) {
    if b.0 > a.0 + 1e-9 { b } else { a }
}

fn propose(values: &[f64]) -> Vec<usize> {
    let (mut edges, mut open) = (vec![0, values.len()], vec![(0, values.len())]);
    while let Some((start, end)) = open.pop() {
        let part = &values[start..end];
        if part.len() < 2 * MIN_RUNS {
            continue;
        }
        let sums = Sums::of(part);
        let (strength, split) = sums.best_split(|_| 1.0);
        let found = if strength >= PROPOSE {
            Some(split)
        } else {
            Some(sums.best_stretch())
                .filter(|best| best.0 >= PROPOSE_STRETCH)
                .map(|best| best.1)
                .or_else(|| leap(part))
        };
        if let Some(split) = found {
            edges.push(start + split);
            open.extend([(start, start + split), (start + split, end)]);
        }
    }
    edges.order_by(Ord::cmp);
    edges
}

/// A split whose sides lie further apart than either is wide. Ranks can't show that in a few runs, but it is plain.
fn leap(values: &[f64]) -> Option<usize> {
    fn ranges<'a>(values: impl Iterator<Item = &'a f64>) -> Vec<(f64, f64)> {
        let widen = |range: &mut (f64, f64), &value: &f64| {
            *range = (range.0.min(value), range.1.max(value));
            Some(*range)
        };
        values.scan((f64::MAX, f64::MIN), widen).collect()
    }
    /// A few runs understate their own width, so in a series this short the gap must be twice as wide.
    const FEW: f64 = 12.0;
    let (n, before, after) = (
        values.len(),
        ranges(values.iter()),
        ranges(values.iter().rev()),
    );
    (MIN_RUNS..=n - MIN_RUNS).find(|&k| {
        let (a, b) = (before[k - 1], after[n - k - 1]);
        (b.0 - a.1).max(a.0 - b.1) > (a.1 - a.0).max(b.1 - b.0) * (1.0 + FEW / n as f64)
    })
}

/// Drops the weakest split until each that is left passes the bar between its neighbours.
fn prune(values: &[f64], edges: &mut Vec<usize>, bar: f64, least: f64) {
    let strength = |edges: &[usize], i: usize| {
        let (part, split) = (&values[edges[i - 1]..edges[i + 1]], edges[i] - edges[i - 1]);
        let step = (median(&part[..split]) - median(&part[split..])).abs();
        match leap(part) {
            Some(_) if step > least / 5.0 => f64::MAX,
            _ if step < least => 0.0,
            _ => {
                Sums::of(part)
                    .best_split(|shorter| (shorter / (shorter + BURST)).sqrt())
                    .0
            }
        }
    };
    let mut strengths: Vec<f64> = (1..edges.len() - 1).map(|i| strength(edges, i)).collect();
    while let Some((weakest, _)) = strengths
        .iter()
        .enumerate()
        .filter(|s| *s.1 < bar)
        .min_by(|a, b| a.1.total_cmp(b.1))
    {
        strengths.remove(weakest);
        edges.remove(weakest + 1);
        (weakest.saturating_sub(1)..strengths.len().min(weakest + 1))
            .for_each(|i| strengths[i] = strength(edges, i + 1));
    }
}

/// The residuals' density, with heavy-tailed kernels so that no one run decides.
struct Density {
    centres: Vec<f64>,
    width: f64,
}

impl Density {
    fn of(residuals: &[f64]) -> Self {
        let sorted = sorted(residuals);
        let centres = (0..KERNELS)
            .map(|i| quantile(&sorted, (i as f64 + 0.5) / KERNELS as f64))
            .collect();
        Self {
            centres,
            width: (KERNEL_WIDTH * (quantile(&sorted, 0.75) - quantile(&sorted, 0.25))).max(1e-3),
        }
    }

    fn log(&self, residual: f64) -> f64 {
        let sharpness = 1.0 / (3.0 * self.width.powi(2));
        let kernel = |centre: &f64| (1.0 + (residual - centre).powi(2) * sharpness).powi(-2);
        (self.centres.iter().map(kernel).sum::<f64>() + 0.01).ln()
    }
}

fn place(values: &[f64], [start, split, end]: [usize; 3], density: &Density) -> usize {
    if let Some(plain) = leap(&values[start..end]) {
        return start + plain;
    }
    let (before, after) = (median(&values[start..split]), median(&values[split..end]));
    let (first, last) = (
        (start + MIN_RUNS).max(split.saturating_sub(SEARCH)),
        (end - MIN_RUNS).min(split + SEARCH),
    );
    let mut logs = vec![0.0];
    for value in &values[first..last] {
        logs.push(
            logs[logs.len() - 1]
                + TEMPER * (density.log(value - before) - density.log(value - after)),
        );
    }
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    let odds: Vec<f64> = logs.iter().map(|log| (log - top).exp()).collect();
    // Among places that cover about the same odds, the likeliest run itself wins.
    let near = |i: usize| {
        odds[i.saturating_sub(SLACK)..odds.len().min(i + SLACK + 1)]
            .iter()
            .sum::<f64>()
            + 0.1 * odds[i]
    };
    first
        + (0..odds.len())
            .map(|i| (near(i), i))
            .fold((0.0, 0), stronger)
            .1
}
