//! Cuts a metric's name into words.

use super::spellings::{Kind, Term, rate};

/// A longer name is no metric's. It has no words, so that it takes no time to search.
const LONGEST_NAME: usize = 1000;
/// The longest unit that has a capital inside it is `KiBps`.
const LONGEST_MIXED_CASE_UNIT: usize = 5;

#[rustfmt::skip]
const STATISTICS: &[&str] = &[
    "mean", "avg", "average", "median", "med", "geomean", "min", "max", "minimum", "maximum",
    "peak", "total", "sum", "best", "worst", "std", "stddev", "stdev", "stderr", "percentile",
];

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Where it starts in the name.
    pub start: usize,
    /// What stands between it and the word before. In camelCase that is nothing.
    pub gap: &'a str,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_one_of(&self, list: &[&str]) -> bool {
        list.iter().any(|it| it.eq_ignore_ascii_case(self.text))
    }

    pub fn follows_space(&self) -> bool {
        self.gap.contains(char::is_whitespace)
    }

    pub fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether it is like `mean`, `p99` or `99th`, which say how samples were summed up.
    pub fn is_statistic(&self) -> bool {
        let rank = self.text.strip_prefix(['p', 'P']);
        let rank = rank.or_else(|| self.text.strip_suffix("th"));

        self.is_one_of(STATISTICS) || rank.is_some_and(|rank| rank.parse::<u32>().is_ok())
    }
}

/// The words between punctuation and in camelCase, without settings such as `batch=1`. Digits stay
/// with their letters, as in `p99` and `4kb`. `%` and `@` are words.
pub fn words(name: &str) -> Vec<Word<'_>> {
    if name.len() > LONGEST_NAME {
        return Vec::new();
    }

    let mut words: Vec<Word> = Vec::new();
    let mut start = 0;

    while let Some(first) = name[start..].chars().next() {
        let rest = &name[start..];
        if first == '=' {
            drop_key(&mut words);
            start += rest.find([' ', ')', ']', '}']).unwrap_or(rest.len());
            continue;
        }

        let length = match first {
            '%' | '@' => 1,
            _ if first.is_alphanumeric() => word_length(rest),
            _ => {
                start += first.len_utf8();
                continue;
            }
        };
        words.push(Word {
            text: &rest[..length],
            start,
            gap: &name[words.last().map_or(0, Word::end)..start],
        });
        start += length;
    }
    words
}

/// Takes the words of a setting's key, such as `n_threads`, off the end. Where they go back to the
/// name's start, as in `latency_bs=1`, the key is only the last of them.
fn drop_key(words: &mut Vec<Word>) {
    let starts_key = |word: &Word| !matches!(word.gap, "" | "_" | "-" | ".");
    let last = words.len().saturating_sub(1);

    words.truncate(words.iter().rposition(starts_key).unwrap_or(last));
}

fn word_length(text: &str) -> usize {
    let run = text.split(|c: char| !c.is_alphanumeric()).next();
    let run = run.unwrap_or_default();
    if run.len() <= LONGEST_MIXED_CASE_UNIT && is_symbol(run) {
        return run.len();
    }

    let letters = run.as_bytes();
    let is_lower = |at: usize| letters.get(at).is_some_and(u8::is_ascii_lowercase);
    let starts_word = |&at: &usize| {
        // `CPUTime` is two words, but `GPUs` is one.
        let ends_acronym = is_lower(at + 1) && is_lower(at + 2);
        letters[at].is_ascii_uppercase() && (!letters[at - 1].is_ascii_uppercase() || ends_acronym)
    };
    (1..run.len()).find(starts_word).unwrap_or(run.len())
}

/// Whether it is like `mJ` or `MBps`, which only look like camelCase.
fn is_symbol(text: &str) -> bool {
    rate(text).is_some() || !matches!(Term::parse(text).kind, Kind::Unknown(_) | Kind::Thing(_))
}
