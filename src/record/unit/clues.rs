//! The words that speak for and against a unit in a metric's name.

use super::parse::Dimension;
use super::spellings::{Kind, Term, rate};
use super::words::Word;

/// Units that are more often plain words, as in `latency_min` and `time_to_first_byte`.
pub const PLAIN_WORDS: &[&str] = &["min", "second", "minute", "hour", "day", "byte", "bit"];
/// Units that mean something else too, as in `vit_s` and `mAP(B)`. They count only after a word
/// for what they measure.
pub const DOUBTFUL: &[&str] = &[
    "s", "h", "hr", "ps", "b", "j", "w", "pj", "nj", "wh", "kw", "tb",
];
/// After these, `s`, `ms` and `us` are an object's size, a language or a country.
pub const QUALITIES: &[&str] = &[
    "ap", "ar", "acc", "accuracy", "wer", "cer", "bleu", "f1", "en",
];
/// Before these, `ms` and `us` start a name.
pub const PROPER_NAMES: &[&str] = &["marco", "ssim", "coco", "east", "west", "central"];
/// What a rate is per when it leaves out the word `per`.
pub const SECONDS: &[&str] = &["s", "sec", "second"];
/// Short forms that stand for a plural, as in `tok_s`.
pub const PLURALS: &[&str] = &["tok", "img", "req", "it", "msg"];

#[rustfmt::skip]
pub const TIMES: &[&str] = &[
    "time", "latency", "duration", "elapsed", "runtime", "walltime", "wall", "delay", "ttft",
    "tpot", "itl", "e2e", "load", "startup", "compile", "build", "train", "inference", "uptime",
];
const SIZES: &[&str] = &["size", "memory", "mem", "rss", "heap", "usage", "allocated"];
const SPEEDS: &[&str] = &["throughput", "bandwidth", "speed", "rate"];

/// The words for what a unit measures: `latency` for `ms`.
pub fn subjects(dimension: &Dimension) -> &'static [&'static str] {
    match dimension.of {
        Kind::Time => TIMES,
        _ if dimension.per.contains(&Kind::Time) => SPEEDS,
        Kind::Size => SIZES,
        Kind::Energy => &["energy", "consumption"],
        Kind::Power => &["power", "draw", "consumption"],
        _ => &[],
    }
}

pub fn is_measure(term: &str) -> bool {
    let kind = Term::parse(term).kind;
    rate(term).is_some() || matches!(kind, Kind::Time | Kind::Size | Kind::Energy | Kind::Power)
}

pub fn is_known(term: &str) -> bool {
    is_measure(term) || matches!(Term::parse(term).kind, Kind::Thing(_))
}

pub fn is_plural(word: &Word) -> bool {
    word.text.ends_with(['s', 'S']) && !word.text.ends_with("ss")
}
