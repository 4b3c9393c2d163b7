//! A unit as a quotient of simple ones, and the conversion between two.

use itertools::Itertools;

use super::spellings::{Kind, Term, rate};

/// No real unit has more terms than `tokens/s/W/GPU`. The limit keeps every factor finite.
pub const MOST_TERMS: usize = 4;

/// What a unit measures. Two units convert exactly when their dimensions are equal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dimension {
    pub(in crate::record) of: Kind,
    /// Sorted, so that `tokens/s/GPU` is `tokens/GPU/s`.
    pub(in crate::record) per: Vec<Kind>,
}

/// A unit such as `ms` or `tokens/s`. Text that isn't known converts only to itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    dimension: Dimension,
    multiple: f64,
    exponent: i32,
}

impl Unit {
    /// None for blank text.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.is_empty() {
            return None;
        }

        let spelled = terms(text);
        if spelled.len() > MOST_TERMS {
            return Some(Self::simple(Term::one(Kind::Unknown(text.into()))));
        }

        let mut terms = spelled.iter().map(|term| Term::parse(term));
        let numerator = Self::simple(terms.next()?);
        Some(terms.fold(numerator, Self::per))
    }

    pub fn dimension(&self) -> &Dimension {
        &self.dimension
    }

    /// What a value in this unit is multiplied by to be in `other`.
    pub fn factor_to(&self, other: &Self) -> Option<f64> {
        self.convert(1.0, other)
    }

    /// A value of this unit in `other`. It divides where a factor would be below one, so that 9 us
    /// is the very number 0.009 ms, which 9 × 0.001 is not.
    pub fn convert(&self, value: f64, other: &Self) -> Option<f64> {
        if self.dimension != other.dimension {
            return None;
        }

        let value = value * (self.multiple / other.multiple);
        let power = 10_f64.powi((self.exponent - other.exponent).abs());
        if self.exponent < other.exponent {
            return Some(value / power);
        }
        Some(value * power)
    }

    fn simple(term: Term) -> Self {
        Self {
            dimension: Dimension {
                of: term.kind,
                per: Vec::new(),
            },
            multiple: term.multiple,
            exponent: term.exponent,
        }
    }

    fn per(mut self, term: Term) -> Self {
        self.dimension.per.push(term.kind);
        self.dimension.per.sort_unstable();

        self.multiple /= term.multiple;
        self.exponent -= term.exponent;
        self
    }
}

/// The numerator, and then each denominator: `tokens` and `second` for `tokens per second`.
pub fn terms(text: &str) -> Vec<String> {
    let bare = text.trim_matches(['(', ')', '[', ']']).replace('_', " ");
    let slashed = bare
        .split_whitespace()
        .map(|word| match word.eq_ignore_ascii_case("per") {
            true => "/",
            false => word,
        })
        .join(" ");
    let mut terms: Vec<String> = slashed.split('/').map(|it| it.trim().into()).collect();

    // `/s` is `1/s`.
    if terms[0].is_empty() && terms.len() > 1 {
        terms[0] = "1".into();
    }

    // Beside a small `s`, the large one of `MS/s` is samples.
    if let [first, second, ..] = &mut terms[..]
        && second == "s"
        && let Some(prefix @ ("" | "k" | "M" | "G")) = first.strip_suffix('S')
    {
        *first = format!("{prefix} samples").trim().into();
    }

    if let Some((counted, second)) = rate(&terms[0]).and_then(|rate| rate.split_once('/')) {
        terms[0] = counted.into();

        // `TFLOPS/s` says "per second" twice and means it once. `FLOPs/token` doesn't mean it.
        let replaces_second = |term: &String| match Term::parse(term).kind {
            Kind::Thing(_) => counted.ends_with("flop"),
            kind => kind == Kind::Time,
        };
        if !terms[1..].iter().any(replaces_second) {
            terms.insert(1, second.into());
        }
    }
    terms
}

#[test]
fn megasamples_a_second_are_no_milliseconds() {
    let factor = |from, to| Unit::parse(from)?.factor_to(&Unit::parse(to)?);

    assert_eq!(factor("MS/s", "samples/s"), Some(1e6));
    assert_eq!(factor("kS/s", "S/s"), Some(1e3));
    assert_eq!(factor("MS/s", "ms/s"), None);
}
