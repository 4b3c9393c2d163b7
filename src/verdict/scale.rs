//! The scale on which a series is judged. On it the unit drops out, and more is always worse.

use crate::catalog::Better;
use crate::text;

#[derive(Debug, Clone, Copy)]
pub struct Scale {
    kind: ScaleKind,
    /// 1 where lower is better, and else −1.
    sign: f64,
}

#[derive(Debug, Clone, Copy)]
enum ScaleKind {
    /// Noise and changes are mostly shares of a value, and a logarithm makes those differences.
    Logarithmic,
    /// Zeros and negative values have no logarithm. They count in multiples of their mean size.
    Linear { size: f64 },
}

impl Scale {
    /// A scale that suits all these values.
    pub fn of(values: &[f64], better: Better) -> Self {
        let kind = if values.iter().all(|&value| value > 0.0) {
            ScaleKind::Logarithmic
        } else {
            let shares = values.iter().map(|value| value.abs() / values.len() as f64);
            let size = shares.sum::<f64>().max(f64::MIN_POSITIVE);
            ScaleKind::Linear { size }
        };

        let sign = match better {
            Better::Lower => 1.0,
            Better::Higher => -1.0,
        };
        Self { kind, sign }
    }

    pub fn apply(self, values: &[f64]) -> Vec<f64> {
        let scaled = |value: &f64| match self.kind {
            ScaleKind::Logarithmic => self.sign * value.ln(),
            ScaleKind::Linear { size } => self.sign * (value / size),
        };
        values.iter().map(scaled).collect()
    }

    /// A scaled value, back in the metric's unit.
    pub fn value(self, scaled: f64) -> f64 {
        let value = match self.kind {
            ScaleKind::Logarithmic => (self.sign * scaled).exp(),
            ScaleKind::Linear { size } => self.sign * scaled * size,
        };

        // The round trip blurs the last digits, which would show 10 as 10.000000000000002.
        let twelve_digits = format!("{:.11e}", value.clamp(f64::MIN, f64::MAX));
        without_negative_zero(text::finite(&twelve_digits).unwrap_or(value))
    }

    /// (Head − base) ÷ |base|, for a step from a scaled base. None where only the base is 0.
    pub fn change(self, base: f64, step: f64) -> Option<f64> {
        let change = match self.kind {
            ScaleKind::Logarithmic => (self.sign * step).exp_m1(),
            ScaleKind::Linear { .. } if step == 0.0 => 0.0,
            ScaleKind::Linear { .. } => self.sign * step / base.abs(),
        };
        change.is_finite().then(|| without_negative_zero(change))
    }
}

fn without_negative_zero(value: f64) -> f64 {
    value + 0.0
}
