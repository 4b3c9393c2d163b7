//! Finds the unit in a metric's name.
//!
//! A unit that is missed leaves two series apart, where one that is imagined pools two metrics or
//! scales a value wrongly. So every doubt is settled for "no unit".

use std::ops::Range;

use itertools::Itertools;

use super::clues::{DOUBTFUL, PLAIN_WORDS, PLURALS, PROPER_NAMES, QUALITIES, SECONDS, TIMES};
use super::clues::{is_known, is_measure, is_plural, subjects};
use super::parse::{MOST_TERMS, Unit};
use super::spellings::{Kind, Term, rate};
use super::words::{Word, words};

/// A metric's name, taken apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedUnit {
    /// What stays the same when the unit changes. It is for comparing, and not for showing. With
    /// the unit's dimension it tells a metric: `read_ms` and `read_bytes` are both `read`.
    pub stem: String,
    pub unit: Option<String>,
}

/// `latency` and `ms` for `latency(ms)`, `latency [ms]`, `latency_ms` and `latencyMs`.
pub fn split_unit(metric: &str) -> NamedUnit {
    Name::of(metric).split().unwrap_or_else(|| NamedUnit {
        stem: metric.into(),
        unit: None,
    })
}

struct Name<'a> {
    text: &'a str,
    words: Vec<Word<'a>>,
}

/// Words that spell a unit.
struct Spelled {
    words: Range<usize>,
    unit: String,
}

impl<'a> Name<'a> {
    fn of(text: &'a str) -> Self {
        let words = words(text);
        Self { text, words }
    }

    fn split(&self) -> Option<NamedUnit> {
        // From the end, since a test's name comes before the metric's.
        let spelled = (0..self.words.len()).rev().find_map(|last| {
            let spelled = self.quotient(last).or_else(|| self.simple(last))?;
            self.is_in_place(&spelled).then_some(spelled)
        })?;

        Some(NamedUnit {
            stem: self.stem(&spelled),
            unit: Some(spelled.unit),
        })
    }

    /// A unit like `tokens/s`, `ms_per_token` or `tok_s` that ends in the word at `last`.
    fn quotient(&self, last: usize) -> Option<Spelled> {
        let mut first = last;
        let mut terms = vec![self.spelling(last)];

        // The longest reading wins, so that `tokens/s/gpu` is whole and `eval/tokens/s` is not.
        let mut longest = None;
        while terms.len() < MOST_TERMS
            && let Some(before) = self.term_before(first)
        {
            let is_counted = self.is_counted(before, first);
            first = before;
            terms.insert(0, self.spelling(first));

            let has_measure = terms.iter().any(|term| is_measure(term));
            if (is_known(&terms[0]) || is_counted) && has_measure {
                longest = Some(Spelled {
                    words: first..last + 1,
                    unit: terms.join("/"),
                });
            }
        }
        longest
    }

    /// Whether a word that is no known unit counts something, as in `widgets_per_min` and `eval/s`.
    fn is_counted(&self, numerator: usize, denominator: usize) -> bool {
        let word = &self.words[numerator];
        if numerator + 1 < denominator {
            return is_plural(word);
        }
        self.words[denominator].is_one_of(SECONDS) && !word.is_one_of(TIMES) && !word.is_number()
    }

    /// The word that is divided by the one at `at`.
    fn term_before(&self, at: usize) -> Option<usize> {
        let word = &self.words[at];
        let before = at.checked_sub(1)?;
        let previous = &self.words[before];
        if previous.is_one_of(&["per"]) {
            return before.checked_sub(1);
        }

        let is_amount = match Term::parse(previous.text).kind {
            Kind::Thing(_) => is_plural(previous) || previous.is_one_of(PLURALS),
            kind => kind == Kind::Size && !previous.is_one_of(PLAIN_WORDS),
        };
        let implies_per = is_amount && word.gap == "_" && word.is_one_of(SECONDS);
        (word.gap.trim() == "/" || implies_per).then_some(before)
    }

    /// A unit of one word, such as `ms` or `fps`.
    fn simple(&self, at: usize) -> Option<Spelled> {
        let word = &self.words[at];
        let unit = self.spelling(at);
        let is_bracketed = self.is_bracketed(&(at..at + 1));

        let is_unit = match Term::parse(&unit).kind {
            _ if rate(&unit).is_some() => true,
            Kind::Thing(_) | Kind::Unknown(_) | Kind::Count => false,
            Kind::Share => is_bracketed || !word.is_one_of(&["ratio", "fraction"]),
            _ if word.is_one_of(PLAIN_WORDS) => false,
            Kind::Time if self.previous(at).is_some_and(|it| it.is_one_of(QUALITIES)) => false,
            Kind::Time if is_bracketed && word.text == "s" => true,
            _ if word.is_one_of(DOUBTFUL) => self.follows_its_subject(at, &unit),
            // `widgets_sec` may well be a rate.
            Kind::Time if !is_bracketed && word.is_one_of(&["sec"]) => {
                !self.previous(at).is_some_and(is_plural)
            }
            _ => true,
        };

        is_unit.then_some(Spelled {
            words: at..at + 1,
            unit,
        })
    }

    /// The word as a unit is written. A capital says nothing where the name's style asks for it:
    /// `sizeMb` is in megabytes, and `ENERGY_MJ` in millijoules.
    fn spelling(&self, at: usize) -> String {
        let word = &self.words[at];
        let is_camel_case = at > 0 && word.gap.is_empty();
        let is_capitalized = !word.text.chars().skip(1).any(char::is_uppercase);
        let is_shouted = word.gap == "_" && !self.text.contains(char::is_lowercase);

        let is_styled = (is_camel_case && is_capitalized) || is_shouted;
        if is_styled && word.text.len() > 1 {
            return word.text.to_lowercase();
        }
        word.text.into()
    }

    /// Whether the words stand where a name has its unit.
    fn is_in_place(&self, spelled: &Spelled) -> bool {
        let Range { start, end } = spelled.words;
        let is_bracketed = self.is_bracketed(&spelled.words);
        if !is_bracketed && self.is_part_of_a_quantity(spelled) {
            return false;
        }

        let rest = &self.words[end..];
        if rest.iter().all(|it| it.is_statistic() || it.is_number()) {
            return true;
        }

        let divides = rest[0].is_one_of(&["per"]) || rest[0].gap.trim() == "/";
        if rest[0].is_one_of(PROPER_NAMES) || (divides && !is_bracketed) {
            return false;
        }

        // A word after a space can be the metric, and all before it a test: `BM_time_ms real_time`.
        let is_of_a_test = match is_bracketed {
            true => rest.iter().any(|word| word.is_one_of(&["time"])),
            false => rest
                .iter()
                .any(|it| it.follows_space() && !it.is_statistic()),
        };
        !is_of_a_test && self.follows_its_subject(start, &spelled.unit)
    }

    /// Whether the words end something like `copy_4_kb` or `cost_per_mb`, which is part of what is
    /// measured.
    fn is_part_of_a_quantity(&self, spelled: &Spelled) -> bool {
        let at = spelled.words.start;
        let Some(previous) = self.previous(at) else {
            return false;
        };

        // In `copy/8 bytes_per_second` the number is the test's.
        if let [first, second, ..] = &self.words[spelled.words.clone()]
            && first.follows_space()
            && second.gap == "_"
        {
            return false;
        }

        let ends_in_digit = previous.text.ends_with(|c: char| c.is_ascii_digit());
        let is_attached = self.words[at].gap.is_empty() && !previous.is_statistic();
        let is_fraction_of_rank =
            previous.gap == "." && self.previous(at - 1).is_some_and(Word::is_statistic);
        let is_amount = previous.is_number() && !is_fraction_of_rank;
        is_amount || (ends_in_digit && is_attached) || previous.is_one_of(&["per"])
    }

    /// Whether the word before, statistics aside, names what the unit measures.
    fn follows_its_subject(&self, at: usize, unit: &str) -> bool {
        let Some(unit) = Unit::parse(unit) else {
            return false;
        };

        let mut before = self.words[..at].iter().rev();
        match before.find(|word| !word.is_statistic() && !word.is_one_of(&["in"])) {
            Some(word) => word.is_one_of(subjects(unit.dimension())),
            // `mean_s` has nothing else that `s` could be.
            None => at > 0,
        }
    }

    fn previous(&self, at: usize) -> Option<&Word<'a>> {
        self.words.get(at.checked_sub(1)?)
    }

    fn span(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].start..self.words[words.end - 1].end()
    }

    fn is_bracketed(&self, words: &Range<usize>) -> bool {
        let Range { start, end } = self.span(words);
        let opens = self.text[..start].trim_end().ends_with(['(', '[']);

        opens && self.text[end..].trim_start().starts_with([')', ']'])
    }

    fn stem(&self, spelled: &Spelled) -> String {
        let Range { start, end } = self.span(&spelled.words);
        let before = self.text[..start].trim_end();
        let after = &self.text[end..];

        if self.is_bracketed(&spelled.words) {
            let before_bracket = before[..before.len() - 1].trim_end_matches([' ', '_']);
            return format!("{before_bracket}{}", &after.trim_start()[1..]);
        }

        let first = spelled.words.start;
        let starts_metric = first == 0 || self.words[first].follows_space();
        let is_all_it_says = starts_metric || spelled.words.len() > 1;
        if is_all_it_says && !self.follows_its_subject(first, &spelled.unit) {
            let mut outline = self.words[spelled.words.clone()].iter().map(outline);
            return format!("{}{}{after}", &self.text[..start], outline.join(" "));
        }

        let before = before.trim_end_matches(['_', '-', '.', ',', '/', ':']);
        format!("{before}{after}")
    }
}

/// What a word of a unit leaves in the stem where the unit is all that the name says:
/// `tokens per <Time>` for `tokens_per_sec`.
fn outline(word: &Word) -> String {
    let Some(unit) = Unit::parse(word.text).filter(|_| is_measure(word.text)) else {
        return word.text.into();
    };

    let dimension = unit.dimension();
    let kinds = [&dimension.of].into_iter().chain(&dimension.per);
    format!("<{}>", kinds.map(|kind| format!("{kind:?}")).join("/"))
}
