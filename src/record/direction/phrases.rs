//! Finds the words and phrases of a metric's name that have a meaning.

use itertools::Itertools;

use super::vocabulary::{Meaning, Sense, meaning};
use crate::record::unit::Word;

/// `negative log likelihood` has three, and `mIoU` falls into as many.
const LONGEST_PHRASE: usize = 3;

/// These mean a spread only at the end of a name, since `std_sort` is none.
pub const SHORT_SPREADS: &[&str] = &["std", "sd", "var", "mad"];

/// A word or phrase that has a meaning.
pub struct Phrase {
    pub text: String,
    pub meaning: Meaning,
    /// The index of the piece after it.
    pub end: usize,
}

/// The words after a test's name. Spaces part the two, but also the words of `Peak Memory`. What
/// tells a test is that it is written as code, such as `BM_sort`.
pub fn own_words<'a>(words: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let parts = words.chunk_by(|_, next| !next.follows_space());
    let mut start = words.len();
    let mut has_metric = false;

    for part in parts.rev() {
        if has_metric && is_code(part) {
            break;
        }
        start -= part.len();
        has_metric |= !is_aside(part);
    }
    &words[start..]
}

/// Whether words with no space between them are joined by more than hyphens.
pub fn is_code(part: &[Word]) -> bool {
    part.iter().skip(1).any(|word| word.gap != "-")
}

/// Whether the words only qualify a metric before them, as `P90` and `(warm)` do.
pub fn is_aside(part: &[Word]) -> bool {
    let is_bracketed = part.first().is_some_and(|it| it.gap.contains(['(', '[']));
    let qualifies = |it: &Word| it.is_statistic() || it.is_number() || it.is_one_of(SHORT_SPREADS);

    is_bracketed || part.iter().all(qualifies)
}

/// The word's letters and digits apart, in lower case.
pub fn pieces(word: &Word) -> Vec<String> {
    if word.text == "@" {
        return vec!["at".into()];
    }

    let runs = word.text.chars().chunk_by(char::is_ascii_digit);
    runs.into_iter()
        .map(|(_, run)| run.flat_map(char::to_lowercase).collect())
        .collect()
}

/// At each place the longest phrase is taken, so that `free memory` is no `memory`.
pub fn phrases(pieces: &[String]) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut start = 0;

    while start < pieces.len() {
        let ends = start + 1..=pieces.len().min(start + LONGEST_PHRASE);
        let longest = ends.rev().find_map(|end| {
            let text = pieces[start..end].concat();
            let meaning = meaning(&text)?;
            Some(Phrase { text, meaning, end })
        });

        start = longest.as_ref().map_or(start + 1, |phrase| phrase.end);
        phrases.extend(longest.filter(|phrase| phrase.meaning.sense != Sense::Neutral));
    }
    phrases
}

/// The first phrases that no condition interrupts: `throughput` for `throughput_at_low_latency`.
pub fn before_conditions(phrases: &[Phrase]) -> &[Phrase] {
    let mut stretches = phrases.split(|phrase| phrase.meaning.sense == Sense::Condition);
    stretches.find(|it| !it.is_empty()).unwrap_or_default()
}
