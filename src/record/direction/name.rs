//! Reads what a metric's name says is measured.
//!
//! In English the last noun of a compound is the thing itself: a `top1_error` is an error. So the
//! last word that has a meaning decides, and the words before it only describe it.

use itertools::Itertools;

use super::phrases::{
    Phrase, SHORT_SPREADS, before_conditions, is_aside, is_code, own_words, phrases, pieces,
};
use super::vocabulary::{Meaning, Sense};
use crate::record::unit::{Word, is_measure, words};

/// These turn a metric round, or only name a class: `neg_mean_squared_error`, but `neg_loss`.
const NEGATIONS: &[&str] = &["neg", "inv", "inverse", "non", "no", "not"];
/// These add nothing to the word before them.
const FILLERS: &[&str] = &[
    "rate", "count", "num", "norm", "score", "at", "pct", "percent", "%",
];
/// Work per one of these is better high.
#[rustfmt::skip]
const RESOURCES: &[&str] = &[
    "s", "sec", "second", "ms", "us", "ns", "min", "minute", "h", "hr", "hour", "day", "cycle",
    "clock", "j", "joule", "w", "watt", "wh", "kwh", "dollar", "usd",
];

/// Many of these a second can be good or bad. Allocations are an allocator's work, and anyone
/// else's waste.
#[rustfmt::skip]
const TWO_SIDED_RATES: &[&str] = &[
    "alloc", "allocs", "allocation", "allocations", "allocated", "gc", "bitrate", "cost", "price",
    "energy", "syscalls", "contextswitches", "pause", "pauses", "growth",
];

/// What a name says is measured.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Subject {
    /// None where no word has a meaning.
    pub sense: Option<Sense>,
    /// Whether the word with that sense ends the name, as it doesn't in `error_handling`.
    pub is_last: bool,
    /// Whether it says what became of the words after it: `failed_requests`.
    pub is_participle: bool,
    /// Whether that word is nearly always what is measured.
    pub is_firm: bool,
    /// Whether it is how far a cost fell: `time_saved`.
    pub is_saving: bool,
    /// Whether it is divided by time, energy or the like: `frobs_per_watt`.
    pub is_per_resource: bool,
    /// Whether it is one of [`TWO_SIDED_RATES`].
    pub is_two_sided_rate: bool,
}

impl Subject {
    pub fn of(metric: &str) -> Self {
        let words = words(metric);
        let own = own_words(&words);

        // The last part speaks alone if it can, since a plain word before it can be a test too.
        let last_part = &own[own.iter().rposition(Word::follows_space).unwrap_or(0)..];
        let alone = Self::of_words(last_part);
        let speaks = alone.sense.is_some() || alone.is_per_resource;
        if speaks && is_code(last_part) && !is_aside(last_part) {
            return alone;
        }
        Self::of_words(own)
    }

    fn of_words(words: &[Word]) -> Self {
        let pieces = words.iter().flat_map(pieces).collect_vec();

        let is_resource =
            |(per, of): (&String, &String)| per == "per" && RESOURCES.contains(&&**of);
        let is_run_together = |it: &String| it.ends_with("persec") || it.ends_with("persecond");
        let is_per_resource =
            pieces.iter().tuple_windows().any(is_resource) || pieces.iter().any(is_run_together);

        Self {
            is_per_resource,
            ..Self::read(&without_divisors(pieces))
        }
    }

    fn read(pieces: &[String]) -> Self {
        let phrases = phrases(pieces);
        let is_spread = |phrase: &Phrase| phrase.meaning.sense == Sense::Spread;
        let ends_in_spread = matches!(pieces, [_, .., last] if SHORT_SPREADS.contains(&&**last));
        if ends_in_spread || phrases.iter().any(is_spread) {
            return Self::plain(Sense::Spread);
        }

        let Some((last, earlier)) = before_conditions(&phrases).split_last() else {
            return Self::default();
        };
        let rest = &pieces[last.end..];
        let is_last = rest.iter().all(|piece| adds_nothing(piece));
        let is_participle = last.text.ends_with("ed") || last.text == "lost";

        let described = earlier.last().map(|phrase| phrase.meaning.sense);
        let sense = match (last.meaning.sense, described) {
            (Sense::Fall, Some(Sense::Merit)) => Sense::Fault,
            (Sense::Fall, Some(Sense::Cost | Sense::Fault)) if is_last => Sense::Merit,
            (Sense::Fall, None) if last.text.starts_with("drop") => Sense::Fault,
            (Sense::Fall, _) => Sense::Unclear,
            _ if is_doubtful(last, earlier, pieces) => Sense::Unclear,
            (sense, _) => sense,
        };

        let is_gain = last.meaning.sense == Sense::Fall || last.text == "improvement";
        Self {
            is_last,
            is_participle,
            is_firm: last.meaning.is_firm,
            is_saving: is_gain && sense == Sense::Merit,
            is_two_sided_rate: is_last && TWO_SIDED_RATES.contains(&last.text.as_str()),
            ..Self::plain(sense)
        }
    }

    fn plain(sense: Sense) -> Self {
        Self {
            sense: Some(sense),
            is_last: true,
            ..Self::default()
        }
    }
}

/// Whether something in the name speaks against the phrase that would decide.
fn is_doubtful(last: &Phrase, earlier: &[Phrase], pieces: &[String]) -> bool {
    let Meaning { sense, is_firm } = last.meaning;
    let rest = &pieces[last.end..];

    let disagrees = |phrase: &Phrase| {
        let better = phrase.meaning.sense.better();
        phrase.meaning.is_firm && better.is_some() && better != sense.better()
    };
    let is_outweighed = !is_firm && last.text != "improvement" && earlier.iter().any(disagrees);

    // A `memory_score` is a benchmark's points, a `map_insert` no mAP, and `error_free` no error.
    let is_renamed = match rest.first().map(String::as_str) {
        Some("score") => sense == Sense::Cost,
        Some("free") => true,
        Some(next) => pieces[last.end - 1] == "map" && !adds_nothing(next),
        None => false,
    };

    let is_negation = |piece: &String| NEGATIONS.contains(&piece.as_str());
    let is_negated = !last.text.starts_with("neg") && pieces.first().is_some_and(is_negation);
    is_outweighed || is_renamed || is_negated
}

/// `time` for `time_per_error`, and `accuracy` for `per_class_accuracy`.
fn without_divisors(pieces: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    let mut pieces = pieces.into_iter();

    while let Some(piece) = pieces.next() {
        if piece == "per" {
            pieces.next();
        } else {
            kept.push(piece);
        }
    }
    kept
}

fn adds_nothing(piece: &str) -> bool {
    let word = Word {
        text: piece,
        start: 0,
        gap: "",
    };
    let is_unit = is_measure(piece);

    piece == "p" || is_unit || word.is_number() || word.is_statistic() || word.is_one_of(FILLERS)
}
