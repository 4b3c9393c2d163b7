//! The counters that end a row of Google Benchmark's table. Their names can hold spaces, and a
//! label of any text can follow them.

use itertools::Itertools;

use super::figures::scaled;
use crate::text;

/// Each is a thousand times the one before.
const PREFIXES: [&str; 17] = [
    "y", "z", "a", "f", "p", "n", "u", "m", "", "k", "M", "G", "T", "P", "E", "Z", "Y",
];
const NO_PREFIX: i32 = 8;

const BYTES: &str = "bytes_per_second";
const ITEMS: &str = "items_per_second";

/// With the space before it.
const NARROWEST_COLUMN: usize = 11;
/// More words before a `=` are a label.
const MOST_NAME_WORDS: usize = 6;

/// Its name, and its value if that is a finite number.
type Counter = (String, Option<f64>);

/// `headings` and `row` are what follows the iterations in each.
pub fn counters(headings: &str, row: &str) -> Vec<Counter> {
    let (mut found, rest) = in_columns(headings, row);
    let words = rest.split_whitespace().collect_vec();

    let (old_rates, words) = old_rates(&words);
    found.extend(old_rates);
    if headings.is_empty() {
        found.extend(named(words));
    }
    found
}

/// A value ends where its heading does, or a little later if it is the longer of the two.
fn in_columns<'a>(mut headings: &str, mut row: &'a str) -> (Vec<Counter>, &'a str) {
    let mut found = Vec::new();

    while let (Some(first), Some(width)) = (word_ends(headings).next(), word_ends(row).next()) {
        let fitting = word_ends(headings).take_while(|&end| end <= width).last();
        let end = fitting.filter(|&end| end >= NARROWEST_COLUMN);

        let (name, value);
        (name, headings) = headings.split_at(end.unwrap_or(first));
        (value, row) = row.split_at(width);
        found.push((name.trim().into(), number(name.trim(), value.trim())));
    }
    (found, row)
}

fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    let letters = text.char_indices().chain([(text.len(), ' ')]);
    let ends_word = |((_, letter), (at, next)): ((usize, char), (usize, char))| {
        (!letter.is_whitespace() && next.is_whitespace()).then_some(at)
    };
    letters.tuple_windows().filter_map(ends_word)
}

/// Before version 1.5 the two rates had no names, and both went by 1024: `4.5GB/s  579M items/s`.
fn old_rates<'a>(mut words: &'a [&'a str]) -> (Vec<Counter>, &'a [&'a str]) {
    let mut found = Vec::new();

    if let [rate, rest @ ..] = words
        && let Some(bytes) = rate.strip_suffix("B/s").and_then(|it| number(BYTES, it))
    {
        found.push((BYTES.into(), Some(bytes)));
        words = rest;
    }
    if let [rate, "items/s", rest @ ..] = words {
        found.push((ITEMS.into(), number(BYTES, rate)));
        words = rest;
    }
    (found, words)
}

/// `name=value`, sorted by name. Several words that break that order are the label.
fn named(words: &[&str]) -> Vec<Counter> {
    let mut found: Vec<Counter> = Vec::new();

    for pair in words.split_inclusive(|word| word.contains('=')) {
        let text = pair.join(" ");
        let Some((name, written)) = text.split_once('=') else {
            break;
        };

        let value = number(name, written);
        let is_number = value.is_some() || ["nan", "inf"].iter().any(|it| written.contains(it));
        let is_in_order = found.last().is_none_or(|(last, _)| **last < *name);
        if !is_number || pair.len() > MOST_NAME_WORDS || (pair.len() > 1 && !is_in_order) {
            break;
        }
        found.push((name.into(), value));
    }
    found
}

/// The number in `13.3Gi/s`, `65.536k` or `84.9ns`. Bytes go by 1024 even without the `i`.
fn number(name: &str, written: &str) -> Option<f64> {
    let figure = written.trim_end_matches("/s").trim_end_matches('s');
    let number = figure.trim_end_matches(char::is_alphabetic);
    let suffix = &figure[number.len()..];

    let prefix = suffix.trim_end_matches('i').replace('K', "k");
    let power = PREFIXES.iter().position(|it| *it == prefix)? as i32 - NO_PREFIX;
    let is_binary = power > 0 && (suffix.ends_with('i') || name == BYTES);
    let base: f64 = if is_binary { 1024.0 } else { 1000.0 };

    Some(scaled(text::finite(number)?, base.powi(power)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(headings: &str, row: &str) -> String {
        let show = |(name, value): Counter| format!("{name}:{}", value.unwrap_or(-1.0));
        counters(headings, row).into_iter().map(show).join(",")
    }

    #[test]
    fn a_name_can_have_spaces_and_a_label_can_follow() {
        assert_eq!(
            shown("", " Pack Ratio=4.5 bad=-nan hit rate=2k a label=1"),
            "Pack Ratio:4.5,bad:-1,hit rate:2000"
        );
        assert_eq!(
            shown("", " hash=1E ok=1 mode=fast n=2"),
            "hash:1000000000000000000,ok:1"
        );
    }

    #[test]
    fn columns_go_by_their_width_even_after_one_that_overflows() {
        let headings = " Compression Ratio         bw cache misses      flops";
        let row = "               4.5 1.50000Ki/s            3         2k fast";

        assert_eq!(
            shown(headings, row),
            "Compression Ratio:4.5,bw:1536,cache misses:3,flops:2000"
        );
        assert_eq!(shown(" a b", " 1.25 2"), "a:1.25,b:2");
    }

    #[test]
    fn the_rates_of_old_versions_get_the_names_of_the_json() {
        assert_eq!(
            shown("", "   2kB/s   1.5k items/s n=3"),
            "bytes_per_second:2048,items_per_second:1536,n:3"
        );
    }
}
