//! What a config or a model needs of a device: a trait, or a comparison with one of its args.

use std::cmp::Ordering;

use serde_json::Value;

use super::format::Variant;
use crate::text;

/// Whether an arg that lies this way from the bound meets the need.
type Operator = fn(Ordering) -> bool;

/// The longer signs come first, since each holds a shorter one.
const OPERATORS: [(&str, Operator); 7] = [
    (">=", Ordering::is_ge),
    ("<=", Ordering::is_le),
    ("!=", Ordering::is_ne),
    ("==", Ordering::is_eq),
    (">", Ordering::is_gt),
    ("<", Ordering::is_lt),
    ("=", Ordering::is_eq),
];

/// A need such as `memory_gb >= 8`.
pub struct ArgNeed<'a> {
    pub key: &'a str,
    operator: Operator,
    pub bound: &'a str,
}

impl<'a> ArgNeed<'a> {
    /// There is none if the need has no operator, and so names a trait.
    pub fn parse(need: &'a str) -> Option<Self> {
        OPERATORS.into_iter().find_map(|(sign, operator)| {
            let (key, bound) = need.split_once(sign)?;
            Some(Self {
                key: key.trim(),
                operator,
                bound: bound.trim(),
            })
        })
    }

    /// Which way an arg lies from the bound. A number can't be compared with a bound that is none.
    ///
    /// Strings of digits and dots compare as versions, so that "17.10" follows "17.9".
    pub fn compare(&self, arg: &Value) -> Option<Ordering> {
        if let Some(number) = arg.as_f64() {
            return number.partial_cmp(&text::finite(self.bound)?);
        }

        let arg = text::plain(arg).to_ascii_lowercase();
        let bound = self.bound.to_ascii_lowercase();
        match (version(&arg), version(&bound)) {
            (Some(arg), Some(bound)) => Some(arg.cmp(&bound)),
            _ => Some(arg.cmp(&bound)),
        }
    }

    fn is_met_by(&self, variant: &Variant) -> bool {
        let arg = variant.args.get(self.key);
        arg.and_then(|arg| self.compare(arg))
            .is_some_and(self.operator)
    }
}

pub fn meets(variant: &Variant, need: &str) -> bool {
    match ArgNeed::parse(need) {
        Some(need) => need.is_met_by(variant),
        None => variant
            .traits
            .iter()
            .any(|name| name.eq_ignore_ascii_case(need)),
    }
}

/// A version's numbers without the zeros at its end, so that "17" equals "17.0".
fn version(text: &str) -> Option<Vec<u64>> {
    let mut numbers: Vec<u64> = text
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;

    while numbers.last() == Some(&0) {
        numbers.pop();
    }
    Some(numbers)
}
