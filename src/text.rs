//! Names and lists as people type them.

use serde_json::Value;
use wildcard::{WildcardBuilder, WildcardSymbol};

/// The items of lists typed with commas, semicolons, spaces or line breaks, or pasted with quotes and brackets.
pub fn items(lists: &[String]) -> impl Iterator<Item = &str> {
    lists
        .iter()
        .flat_map(|list| {
            list.split(|c: char| c.is_whitespace() || ",;，、；\u{feff}\u{200b}".contains(c))
        })
        .map(|item| item.trim_matches(|c| "\"'`[]“”‘’".contains(c)))
        .filter(|item| !matches!(*item, "" | "-"))
}

pub fn is_glob(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'*' | b'?'))
}

/// A `char` whose case is ASCII's, as in every other comparison of names.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Letter(char);

impl WildcardSymbol for Letter {
    const DEFAULT_METASYMBOL_ANY: Self = Self('*');
    const DEFAULT_METASYMBOL_ONE: Self = Self('?');
    const DEFAULT_METASYMBOL_ESCAPE: Self = Self('\\');

    fn eq_case_insensitive(a: Self, b: Self) -> bool {
        a.0.eq_ignore_ascii_case(&b.0)
    }
}

/// Whether `text` fits a pattern with `*` and `?`, in any letter case.
pub fn glob(pattern: &str, text: &str) -> bool {
    let letters = |text: &str| text.chars().map(Letter).collect::<Vec<_>>();
    match pattern {
        "*" => true,
        _ if is_glob(pattern) => {
            let pattern = WildcardBuilder::from_owned(letters(pattern))
                .without_escape()
                .case_insensitive(true);
            pattern
                .build()
                .is_ok_and(|pattern| pattern.is_match(&letters(text)))
        }
        _ => pattern.eq_ignore_ascii_case(text),
    }
}

/// How many slips of the finger lie between two names, where that is at most `limit`.
pub fn slips(a: &str, b: &str, limit: usize) -> Option<usize> {
    (a.len().abs_diff(b.len()) <= limit)
        .then(|| strsim::osa_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase()))
        .filter(|&distance| distance <= limit)
}

/// The next step after an unknown name: the nearest known one, or else the first few.
pub fn suggest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    suggest_among(typed, &owned(known))
}

fn owned<S: AsRef<str>>(all: impl IntoIterator<Item = S>) -> Vec<String> {
    all.into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect()
}

fn suggest_among(typed: &str, known: &[String]) -> String {
    let names = || known.iter().map(String::as_str);
    let lower = typed.to_ascii_lowercase();
    let near = names()
        .filter_map(|name| {
            Some((
                slips(typed, name, typed.len().div_ceil(3).min(6))?,
                !name.starts_with(typed),
                name,
            ))
        })
        .min_by_key(|&(distance, unlike, _)| (distance, unlike))
        .map(|found| found.2)
        .or_else(|| {
            names().find(|name| lower.len() > 2 && name.to_ascii_lowercase().contains(&lower))
        });
    match near {
        Some(name) => format!("Did you mean '{name}'?"),
        None if known.is_empty() => "There are none to choose from; leave it out.".into(),
        None => format!("Choose from: {}.", some_of(names(), 12)),
    }
}

/// A comma list that stops after `most` items and says how many it left off.
pub fn some_of<S: AsRef<str>>(all: impl IntoIterator<Item = S>, most: usize) -> String {
    fn first(all: &[String], most: usize) -> String {
        match all.len().saturating_sub(most) {
            0 => all.join(", "),
            rest => format!("{} and {rest} more", all[..most].join(", ")),
        }
    }
    first(&owned(all), most)
}

/// `12 series: 1 regressed, 11 unchanged`.
pub fn headline(noun: &str, parts: Vec<(&str, usize)>) -> String {
    let total = count(parts.iter().map(|part| part.1).sum(), noun);
    let parts: Vec<_> = parts
        .iter()
        .map(|(label, n)| format!("{n} {label}"))
        .collect();
    if parts.is_empty() {
        total
    } else {
        format!("{total}: {}", parts.join(", "))
    }
}

/// `1 job`, `12 jobs`.
pub fn count(n: usize, noun: &str) -> String {
    format!(
        "{n} {noun}{}",
        if n == 1 || noun.ends_with('s') {
            ""
        } else {
            "s"
        }
    )
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')
}

/// The text with each character that a file or artifact name may not hold turned into `_`.
pub fn file_safe(text: &str) -> String {
    text.chars()
        .map(|c| if is_name_char(c) { c } else { '_' })
        .collect()
}

/// A value as a person reads it: a string without its quotes, null as nothing.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// `key=value key=value`.
pub fn settings<'a>(args: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    args.into_iter()
        .map(|(key, value)| format!("{key}={}", plain(value)))
        .collect::<Vec<_>>()
        .join(" ")
}

/// One word of a POSIX shell line.
pub fn shell_word(text: &str) -> String {
    if !text.is_empty()
        && text
            .chars()
            .all(|c| is_name_char(c) || "/:+=,@%".contains(c))
    {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// A link, if it is one that a browser may follow.
pub fn web_link(url: &str) -> Option<&str> {
    let sound = !url.contains(|c: char| c.is_whitespace() || c.is_control());
    (sound && (url.starts_with("https://") || url.starts_with("http://"))).then_some(url)
}

/// The text as one value of a query string. List punctuation stays readable.
pub fn url_value(text: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'.')
        .remove(b'_')
        .remove(b'-')
        .remove(b'/')
        .remove(b',')
        .remove(b':');
    percent_encoding::utf8_percent_encode(text, ESCAPED).to_string()
}

/// A hash that is the same on every machine and in every release: ids made from it are stored.
pub fn stable_hash(parts: &[&str]) -> u64 {
    xxhash_rust::xxh64::xxh64(parts.join("\n").as_bytes(), 0)
}

/// A finite number. The wasm module holds JSON's number reader anyway, and `str::parse` would add 13 KB to it.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, power) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_sound = digits.contains(|c| c != '.') && whole.bytes().all(|byte| byte.is_ascii_digit());
    // JSON wants a digit on each side of the point, and no spare zero in front.
    let whole = Some(whole.trim_start_matches('0'))
        .filter(|whole| !whole.is_empty())
        .unwrap_or("0");
    let size: f64 = serde_json::from_str(&format!("{whole}.{fraction}0e{power}"))
        .ok()
        .filter(|_| is_sound)?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// A share written as `5%` or `0.05`. A bare `5` could be either, so it is none.
pub fn share(text: &str) -> Option<f64> {
    let number = |text: &str| number(&text.replace(',', "."));
    match text.trim().strip_suffix('%') {
        Some(percent) => number(percent).map(|n| n / 100.0),
        None => number(text),
    }
    .filter(|share| *share > 0.0 && *share < 1.0)
}

/// The first seven digits of a commit's hash.
pub fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

#[test]
fn globs_count_letters_and_escape_nothing() {
    assert!(
        glob("Caf?/*", "cAfé/x") && glob(r"a\*", r"a\b") && glob("**a**", "a") && !glob("a?", "a")
    );
}

#[cfg(all(test, not(target_arch = "wasm32")))]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(4000))]

    #[test]
    fn numbers_read_as_rust_reads_them(text in "[-+]?[0-9]{0,20}[.]?[0-9]{0,20}([eE][-+]?[0-9]{0,3})?|[-+.e019 n]{0,6}") {
        let own = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        proptest::prop_assert_eq!(number(&text).map(f64::to_bits), own.map(f64::to_bits));
    }
}
