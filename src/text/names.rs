//! Names, lists and globs as people type them, and what they may have meant.

use wildmatch::WildMatch;

use super::wording::some_of;

/// Besides whitespace: commas and semicolons, their CJK forms, and two invisible characters that
/// pasted text brings along.
const SEPARATORS: &str = ",;，、；\u{feff}\u{200b}";
/// What surrounds a name that was copied out of code or a chat.
const WRAPPERS: &str = "\"'`[]“”‘’";
/// How many known names a message offers when none is close to the typed one.
const MOST_CHOICES: usize = 12;

/// The items of typed lists: `"a, b"` and `"['c']"` give `a`, `b` and `c`.
pub fn items(lists: &[String]) -> impl Iterator<Item = &str> {
    lists
        .iter()
        .flat_map(|list| list.split(|c: char| c.is_whitespace() || SEPARATORS.contains(c)))
        .map(|item| item.trim_matches(|c| WRAPPERS.contains(c)))
        .filter(|item| !matches!(*item, "" | "-"))
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')
}

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?'])
}

/// Whether `text` fits a pattern with `*` and `?`, in any letter case.
pub fn glob(pattern: &str, text: &str) -> bool {
    if !is_glob(pattern) {
        return pattern.eq_ignore_ascii_case(text);
    }
    WildMatch::new(&pattern.to_ascii_lowercase()).matches(&text.to_ascii_lowercase())
}

/// How many slips of the finger lie between two names, if that is at most `limit`.
pub fn slips(a: &str, b: &str, limit: usize) -> Option<usize> {
    if a.len().abs_diff(b.len()) > limit {
        return None;
    }
    let distance = strsim::osa_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase());
    (distance <= limit).then_some(distance)
}

/// The next step after an unknown name: the nearest known one, or else the first few.
pub fn suggest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();

    match misspelled(typed, &known).or_else(|| abbreviated(typed, &known)) {
        Some(name) => format!("Did you mean '{name}'?"),
        None if known.is_empty() => "There are none to choose from; leave it out.".into(),
        None => format!("Choose from: {}.", some_of(known, MOST_CHOICES)),
    }
}

/// The name with the fewest slips. In a tie, one that starts as typed wins.
fn misspelled<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let most_slips = typed.len().div_ceil(3).min(6);

    known
        .iter()
        .filter_map(|&name| Some((name, slips(typed, name, most_slips)?)))
        .min_by_key(|&(name, slips)| (slips, !name.starts_with(typed)))
        .map(|(name, _)| name)
}

/// The first name that holds the typed text. One or two letters are in too many to mean anything.
fn abbreviated<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let part = typed.to_ascii_lowercase();
    let holds_it = |name: &&str| part.len() > 2 && name.to_ascii_lowercase().contains(&part);

    known.iter().copied().find(holds_it)
}

/// The parts of a path, each as the name of the artifact that it could be. An artifact is
/// downloaded as `NAME.zip`, or unpacked into a folder `NAME`.
pub fn artifact_names(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let parts = path.split(['/', '\\']);
    parts.map(|part| part.strip_suffix(".zip").unwrap_or(part))
}

#[test]
fn globs_count_letters_and_escape_nothing() {
    assert!(glob("Caf?/*", "cAfé/x"));
    assert!(glob(r"a\*", r"a\b"));
    assert!(glob("**a**", "a"));
    assert!(!glob("a?", "a"));
}
