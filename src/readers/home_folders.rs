//! Keeps people's home folders out of records. A store is often public, and a path that differs
//! from one person to the next would split a series.

use crate::record::Record;

/// Releases have stored these readers' names as they were, and their series must go on. The first
/// is that of v3, which passes through.
const UNTOUCHED_READERS: [&str; 6] = [
    "",
    "minibench",
    "xctest",
    "llama-bench",
    "jetpack",
    "google-benchmark",
];

const PARENTS: [&str; 3] = ["/home/", "/Users/", "\\Users\\"];

pub fn without_home_folders(mut record: Record, reader: &str) -> Record {
    if UNTOUCHED_READERS.contains(&reader) {
        return record;
    }

    let names = [&mut record.model.name, &mut record.metric.name];
    let of_benchmark = record.benchmark.extra_info.values_mut();
    let of_metric = record.metric.extra_info.values_mut();

    for text in names.into_iter().chain(of_benchmark).chain(of_metric) {
        if PARENTS.iter().any(|parent| text.contains(parent)) {
            *text = with_tildes(text);
        }
    }
    record
}

/// `~/bin/sort` for `/home/someone/bin/sort`.
pub fn with_tildes(text: &str) -> String {
    let ends_name = |c: char| c.is_whitespace() || "/\\\"':;,)]".contains(c);
    let mut text = text.to_owned();

    for parent in PARENTS {
        let mut parts = text.split(parent);
        let mut shortened = parts.next().unwrap_or_default().to_owned();

        for part in parts {
            match before_root(&shortened) {
                Some(length) => {
                    shortened.truncate(length);
                    shortened += "~";
                    shortened += &part[part.find(ends_name).unwrap_or(part.len())..];
                }
                None => shortened.extend([parent, part]),
            }
        }
        text = shortened;
    }
    text
}

/// The length of the text without any drive letter, if a path can start after it. One can't in
/// `GET api/home/feed`.
fn before_root(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [start @ .., letter, b':']
            if letter.is_ascii_alphabetic()
                && !start.last().is_some_and(u8::is_ascii_alphanumeric) =>
        {
            Some(start.len())
        }
        [.., last] if last.is_ascii_alphanumeric() => None,
        _ => Some(text.len()),
    }
}

#[test]
fn only_a_path_from_the_root_is_a_home_folder() {
    let paths = r#"cat /home/me/a "C:\Users\me\b" _/Users/me --in=/home/me api/home/feed"#;

    assert_eq!(
        with_tildes(paths),
        r#"cat ~/a "~\b" _~ --in=~ api/home/feed"#
    );
}
