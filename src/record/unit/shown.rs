//! Chooses the unit in which values read best.

use super::parse::{Unit, terms};
use super::spellings::{BIT, Kind, Term, rate};

/// Values from one to this read well, so they keep the unit that they came in.
const READS_WELL_UNDER: f64 = 1000.0;
/// A value this many times smaller than the largest beside it has no say in their unit.
const WIDEST_SPAN: f64 = 1000.0;

const TIMES: &[&str] = &["ps", "ns", "us", "ms", "s", "min", "h"];
const BYTES: &[&str] = &["B", "kB", "MB", "GB", "TB"];
const BINARY_BYTES: &[&str] = &["B", "KiB", "MiB", "GiB", "TiB"];
const BITS: &[&str] = &["bit", "kbit", "Mbit", "Gbit", "Tbit"];
const JOULES: &[&str] = &["pJ", "nJ", "uJ", "mJ", "J", "kJ", "MJ"];
const WATT_HOURS: &[&str] = &["uWh", "mWh", "Wh", "kWh"];
const WATTS: &[&str] = &["uW", "mW", "W", "kW"];
const HERTZ: &[&str] = &["Hz", "kHz", "MHz", "GHz"];
const FLOPS: &[&str] = &["FLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP"];
/// There is no `k`, as 45000 tokens/s reads well enough.
const COUNT_PREFIXES: &[&str] = &["", "M ", "G "];

/// The unit in which some values of one series are shown together.
#[derive(Debug, Clone, PartialEq)]
pub struct ShownUnit {
    /// Empty where the values have no unit.
    pub name: String,
    /// What a value in the series' own unit is multiplied by.
    pub factor: f64,
}

impl ShownUnit {
    /// The largest unit of the family of `unit` in which the values are at least one.
    pub fn suiting(unit: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let own = Self {
            name: unit.trim().into(),
            factor: 1.0,
        };
        let Some(size) = deciding_size(values) else {
            return own;
        };
        if (1.0..READS_WELL_UNDER).contains(&size) {
            return own;
        }

        let family = family(&own.name);
        let largest_that_fits = family.iter().rfind(|shown| size * shown.factor >= 1.0);
        match largest_that_fits.or(family.first()) {
            Some(shown) if shown.factor != 1.0 => shown.clone(),
            _ => own,
        }
    }
}

/// The smallest size among the values. None where all are zero.
fn deciding_size(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let sizes = values.into_iter().map(f64::abs);
    let sizes: Vec<f64> = sizes.filter(|size| size.is_normal()).collect();

    let smallest = sizes.iter().copied().reduce(f64::min)?;
    let largest = sizes.iter().copied().reduce(f64::max)?;
    Some(smallest.max(largest / WIDEST_SPAN))
}

/// The units that differ from this one only in the size of the numerator, smallest first.
fn family(text: &str) -> Vec<ShownUnit> {
    let Some(own) = Unit::parse(text) else {
        return Vec::new();
    };

    let shown = |name: String| {
        let factor = own.factor_to(&Unit::parse(&name)?)?;
        Some(ShownUnit { name, factor })
    };
    family_names(text).into_iter().filter_map(shown).collect()
}

fn family_names(text: &str) -> Vec<String> {
    let terms = terms(text);
    let numerator = Term::parse(&terms[0]);
    let per: String = terms[1..].iter().map(|term| format!("/{term}")).collect();

    let each = |names: &[&str], end: &str| names.iter().map(|it| format!("{it}{end}")).collect();
    let is_one_word_rate = rate(text).is_some();
    let is_plain = numerator.multiple == 1.0;

    match numerator.kind {
        Kind::Time => each(TIMES, &per),
        Kind::Size if is_plain => each(BYTES, &per),
        Kind::Size if numerator.multiple == BIT => each(BITS, &per),
        Kind::Size => each(BINARY_BYTES, &per),
        Kind::Energy if is_plain => each(JOULES, &per),
        Kind::Energy => each(WATT_HOURS, &per),
        Kind::Power => each(WATTS, &per),
        Kind::Count if is_one_word_rate => each(HERTZ, ""),
        // The last letter's case is kept, since it tells an amount from a speed.
        Kind::Thing("flop") if is_one_word_rate && text.ends_with("Ps") => each(FLOPS, "s"),
        Kind::Thing("flop") if is_one_word_rate => each(FLOPS, "S"),
        // A plain count keeps every digit, since a change of one can matter.
        Kind::Thing(_) if !per.is_empty() && numerator.exponent == 0 => {
            each(COUNT_PREFIXES, &terms.join("/"))
        }
        _ => Vec::new(),
    }
}
