//! The spellings of each simple unit, such as `ms` or `tokens`.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a simple unit measures.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Time,
    Size,
    Energy,
    Power,
    Share,
    /// A count that doesn't say of what.
    Count,
    /// A count of one of [`THINGS`], by its first spelling.
    Thing(&'static str),
    Unknown(String),
}

/// A simple unit, as `multiple` × 10^`exponent` of its kind's base unit. Powers of ten are kept
/// apart so that they convert without a rounding error.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub kind: Kind,
    pub multiple: f64,
    pub exponent: i32,
}

const KIBI: f64 = 1024.0;
pub const BIT: f64 = 0.125;
const HOUR: f64 = 3600.0;

/// Spellings, kind, multiple and exponent. A spelling in lower case stands for any case that isn't
/// listed itself: `mb` and `MB` are megabytes, but `Mb` is megabits.
#[rustfmt::skip]
const MEASURES: &[(&str, Kind, f64, i32)] = &[
    ("ps psec picos picosecond picoseconds", Kind::Time, 1.0, -12),
    ("ns nsec nsecs nanos nanosec nanosecond nanoseconds", Kind::Time, 1.0, -9),
    ("us usec usecs micros microsec microsecond microseconds", Kind::Time, 1.0, -6),
    ("ms msec msecs millis millisec millisecond milliseconds", Kind::Time, 1.0, -3),
    ("s sec secs second seconds", Kind::Time, 1.0, 0),
    ("min mins minute minutes", Kind::Time, 60.0, 0),
    ("h hr hrs hour hours", Kind::Time, HOUR, 0),
    ("day days", Kind::Time, 24.0 * HOUR, 0),

    ("B byte bytes", Kind::Size, 1.0, 0),
    ("kb kbyte kbytes kilobyte kilobytes", Kind::Size, 1.0, 3),
    ("mb mbyte mbytes megabyte megabytes", Kind::Size, 1.0, 6),
    ("gb gbyte gbytes gigabyte gigabytes", Kind::Size, 1.0, 9),
    ("tb tbyte tbytes terabyte terabytes", Kind::Size, 1.0, 12),
    ("kib kibibyte kibibytes", Kind::Size, KIBI, 0),
    ("mib mebibyte mebibytes", Kind::Size, KIBI * KIBI, 0),
    ("gib gibibyte gibibytes", Kind::Size, KIBI * KIBI * KIBI, 0),
    ("tib tebibyte tebibytes", Kind::Size, KIBI * KIBI * KIBI * KIBI, 0),
    ("bit bits", Kind::Size, BIT, 0),
    ("Kb kbit kbits kilobit kilobits", Kind::Size, BIT, 3),
    ("Mb mbit mbits megabit megabits", Kind::Size, BIT, 6),
    ("Gb gbit gbits gigabit gigabits", Kind::Size, BIT, 9),
    ("Tb tbit tbits terabit terabits", Kind::Size, BIT, 12),

    ("pj picojoule picojoules", Kind::Energy, 1.0, -12),
    ("nj nanojoule nanojoules", Kind::Energy, 1.0, -9),
    ("uj microjoule microjoules", Kind::Energy, 1.0, -6),
    ("mj millijoule millijoules", Kind::Energy, 1.0, -3),
    ("j joule joules", Kind::Energy, 1.0, 0),
    ("kj kilojoule kilojoules", Kind::Energy, 1.0, 3),
    ("MJ megajoule megajoules", Kind::Energy, 1.0, 6),
    ("uwh", Kind::Energy, HOUR, -6),
    ("mwh", Kind::Energy, HOUR, -3),
    ("wh", Kind::Energy, HOUR, 0),
    ("kwh", Kind::Energy, HOUR, 3),
    ("MWh", Kind::Energy, HOUR, 6),

    ("uw microwatt microwatts", Kind::Power, 1.0, -6),
    ("mw milliwatt milliwatts", Kind::Power, 1.0, -3),
    ("w watt watts", Kind::Power, 1.0, 0),
    ("kw kilowatt kilowatts", Kind::Power, 1.0, 3),
    ("MW megawatt megawatts", Kind::Power, 1.0, 6),

    ("% pct percent percentage", Kind::Share, 1.0, -2),
    ("ratio fraction", Kind::Share, 1.0, 0),

    ("1 count counts", Kind::Count, 1.0, 0),
    ("k thousand thousands", Kind::Count, 1.0, 3),
    ("M million millions", Kind::Count, 1.0, 6),
    ("G billion billions", Kind::Count, 1.0, 9),
];

/// What benchmarks count. The spellings of one row mean the same, and each can take a plural `s`.
#[rustfmt::skip]
const THINGS: &[&str] = &[
    "token tok t", "op operation iter iteration it", "request req", "query queries", "frame",
    "image img", "sample", "item", "element elem", "example", "inference infer inf", "step",
    "batch batches", "epoch", "sequence seq", "sentence", "word", "character char", "row",
    "record", "message msg", "event", "packet pkt", "transaction txn tx", "call", "run", "pixel px",
    "document doc", "cycle", "instruction instr insn", "allocation alloc", "flop", "mac", "io",
    "param parameter",
];

/// The prefixes of a counted thing, as in `Mops` and `k tokens`, with their exponents.
#[rustfmt::skip]
const PREFIXES: [(&str, i32); 10] = [
    ("thousand", 3), ("million", 6), ("billion", 9),
    ("k", 3), ("K", 3), ("M", 6), ("G", 9), ("g", 9), ("T", 12), ("P", 15),
];

/// Rates that are written as one word. Letter case counts as it does in [`MEASURES`].
#[rustfmt::skip]
const RATES: &[(&str, &str)] = &[
    ("fps", "frame/s"), ("qps", "query/s"), ("rps", "request/s"), ("tps", "token/s"),
    ("kqps", "kquery/s"), ("krps", "krequest/s"), ("iops", "io/s"), ("kiops", "kio/s"),
    ("hz", "1/s"), ("hertz", "1/s"), ("khz", "k/s"), ("mhz", "M/s"), ("ghz", "G/s"),
    ("bps", "bit/s"), ("kbps", "kbit/s"), ("mbps", "Mbit/s"), ("gbps", "Gbit/s"),
    ("tbps", "Tbit/s"), ("Bps", "B/s"), ("kBps", "kB/s"), ("KBps", "kB/s"), ("MBps", "MB/s"),
    ("GBps", "GB/s"), ("TBps", "TB/s"), ("KiBps", "KiB/s"), ("MiBps", "MiB/s"), ("GiBps", "GiB/s"),
    ("flops", "flop/s"), ("kflops", "kflop/s"), ("mflops", "Mflop/s"), ("gflops", "Gflop/s"),
    ("tflops", "Tflop/s"), ("pflops", "Pflop/s"), ("GOPS", "Gop/s"), ("TOPS", "Top/s"),
];

static MEASURE_BY_SPELLING: LazyLock<HashMap<&str, Term>> = LazyLock::new(|| {
    let mut terms = HashMap::new();

    for (spellings, kind, multiple, exponent) in MEASURES.iter().cloned() {
        let term = Term {
            kind,
            multiple,
            exponent,
        };
        terms.extend(spellings.split(' ').map(|it| (it, term.clone())));
    }
    terms
});

static THING_BY_SPELLING: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let named = |row: &'static &str| {
        let name = row.split_once(' ').map_or(*row, |(first, _)| first);
        row.split(' ').map(move |spelling| (spelling, name))
    };
    THINGS.iter().flat_map(named).collect()
});

impl Term {
    pub fn one(kind: Kind) -> Self {
        Self {
            kind,
            multiple: 1.0,
            exponent: 0,
        }
    }

    pub fn parse(text: &str) -> Self {
        let known = measure(text)
            .or_else(|| thing(text))
            .or_else(|| prefixed_thing(text));

        known.unwrap_or_else(|| Self::one(Kind::Unknown(unknown_name(text))))
    }
}

/// `Mbit/s` for `Mbps`.
pub fn rate(text: &str) -> Option<&'static str> {
    let exact = RATES.iter().find(|(word, _)| *word == text);
    let found = exact.or_else(|| {
        let lower = text.to_ascii_lowercase();
        RATES.iter().find(|(word, _)| *word == lower)
    });

    found.map(|&(_, quotient)| quotient)
}

fn measure(text: &str) -> Option<Term> {
    // The micro sign and the Greek letter look alike, and both are in use.
    let text = text.replace(['\u{b5}', '\u{3bc}'], "u");
    let exact = MEASURE_BY_SPELLING.get(text.as_str());

    exact
        .or_else(|| MEASURE_BY_SPELLING.get(text.to_ascii_lowercase().as_str()))
        .cloned()
}

fn thing(text: &str) -> Option<Term> {
    let lower = text.to_ascii_lowercase();
    let singular = lower.strip_suffix('s').filter(|rest| rest.len() > 1);
    let name = THING_BY_SPELLING
        .get(lower.as_str())
        .or_else(|| THING_BY_SPELLING.get(singular?))?;

    Some(Term::one(Kind::Thing(name)))
}

fn prefixed_thing(text: &str) -> Option<Term> {
    // `1k tokens` is `k tokens`.
    let text = text.strip_prefix('1').unwrap_or(text);

    PREFIXES.iter().find_map(|&(prefix, exponent)| {
        // One letter is too little to go by: `MT/s` counts transfers, and no tokens.
        let rest = text.strip_prefix(prefix).filter(|rest| rest.len() > 1)?;
        let thing = thing(rest.trim_start())?;
        Some(Term { exponent, ..thing })
    })
}

/// `Widgets` and `widget` are one unit. In a symbol, such as `mV`, every letter counts as written.
fn unknown_name(text: &str) -> String {
    const LONGEST_SYMBOL: usize = 4;

    let is_word = text.len() > LONGEST_SYMBOL && text.chars().skip(1).all(char::is_lowercase);
    if !is_word {
        return text.into();
    }
    text.strip_suffix('s').unwrap_or(text).to_lowercase()
}
