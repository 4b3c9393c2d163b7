//! Times as seconds since the epoch, in UTC, and lengths of time.

use std::time::Duration;

use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{Span, SpanRelativeTo, Timestamp};

use crate::text;

/// As seconds this is the year 5138, and as milliseconds 1973. So anything larger is in a finer
/// unit than seconds.
const LATEST: f64 = 1e11;

/// A count of seconds, milliseconds, microseconds or nanoseconds since the epoch.
pub fn from_epoch(mut number: f64) -> Option<i64> {
    while number.is_finite() && number >= LATEST {
        number /= 1000.0;
    }
    (0.0..LATEST).contains(&number).then_some(number as i64)
}

/// A number as for [`from_epoch`], or an ISO 8601 date or time. Without an offset it is in UTC.
pub fn parse(text: &str) -> Option<i64> {
    let text = text.trim();

    match text::finite(text) {
        Some(number) => from_digits(text).or_else(|| from_epoch(number)),
        None => from_iso(&in_strict_spelling(text)),
    }
}

/// `20260131` or `20260131120000`. Since the epoch, those would be in 1970 and in 2612.
fn from_digits(digits: &str) -> Option<i64> {
    if !matches!(digits.len(), 8 | 14) || !digits.starts_with("20") {
        return None;
    }

    match digits.split_at_checked(8)? {
        (date, "") => from_iso(date),
        (date, time) => from_iso(&format!("{date}T{time}")),
    }
}

fn from_iso(text: &str) -> Option<i64> {
    let pieces = Pieces::parse(text).ok()?;
    let local = DateTime::from_parts(pieces.date(), pieces.time().unwrap_or_default());
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);

    Some(offset.to_timestamp(local).ok()?.as_second())
}

/// Joins the words that git, Go, Python and databases print: `2026-01-31 12:00:00 +0100 CET`.
///
/// A zone's name with no offset stays, and so is refused: `CST` and `IST` each mean several.
fn in_strict_spelling(text: &str) -> String {
    let text = text
        .to_ascii_uppercase()
        .replace("UTC", "")
        .replace("GMT", "");
    let mut words: Vec<&str> = text.split_whitespace().collect();

    if let [.., offset, zone] = words[..]
        && offset.starts_with(['+', '-'])
        && zone.chars().all(|c| c.is_ascii_alphabetic())
    {
        words.pop();
    }

    let joined = match words[..] {
        [date, time, ..] if time.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("{date}T{}", words[1..].join(""))
        }
        _ => words.join(""),
    };

    // No offset means UTC too, and some writers put a `Z` after one.
    joined.trim_end_matches('Z').into()
}

/// `2026-01-31`.
pub fn date(seconds: i64) -> String {
    match Timestamp::from_second(seconds) {
        Ok(moment) => Offset::UTC.to_datetime(moment).date().to_string(),
        Err(_) => String::new(),
    }
}

/// `2026-01-31 14:05 UTC`.
pub fn minute(seconds: i64) -> String {
    let minutes = seconds.rem_euclid(24 * 60 * 60) / 60;
    format!(
        "{} {:02}:{:02} UTC",
        date(seconds),
        minutes / 60,
        minutes % 60
    )
}

/// `90s`, `10 min` or `1h 30m`. A bare number has no unit, and so is none. Nor is no time at all.
pub fn parse_length(text: &str) -> Option<Duration> {
    let span: Span = text.trim().to_ascii_lowercase().parse().ok()?;
    let length = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;

    length.is_positive().then(|| length.unsigned_abs())
}

/// `0.4 s`, `42 s`, `3 min 20 s` or `2 h 5 min`.
pub fn length(length: Duration) -> String {
    let seconds = length.as_secs_f64().round() as u64;
    let minutes = (seconds + 30) / 60;
    let two_parts = |large, large_unit, small, small_unit| match small {
        0 => format!("{large} {large_unit}"),
        _ => format!("{large} {large_unit} {small} {small_unit}"),
    };

    match seconds {
        ..10 if length.subsec_millis() > 0 => format!("{:.1} s", length.as_secs_f64()),
        ..60 => format!("{seconds} s"),
        60..3600 => two_parts(seconds / 60, "min", seconds % 60, "s"),
        3600.. => two_parts(minutes / 60, "h", minutes % 60, "min"),
    }
}

#[test]
fn lengths_are_read_as_people_write_them_and_shown_in_two_parts() {
    let spellings = ["90m", "1.5h", "1h30m", " 1H 30Min ", "5400 seconds", "1,5h"];
    let shown = |seconds| length(Duration::from_secs_f64(seconds));

    assert_eq!(
        spellings.map(parse_length),
        [Some(Duration::from_mins(90)); 6]
    );
    assert_eq!(parse_length("1d"), Some(Duration::from_hours(24)));
    assert_eq!(["90", "0s", "-1m", "", "soon"].map(parse_length), [None; 5]);
    assert_eq!(
        [0.42, 1.0, 59.7, 200.0, 7499.0].map(shown),
        ["0.4 s", "1 s", "1 min", "3 min 20 s", "2 h 5 min"]
    );
}

#[test]
fn spellings_of_one_moment_agree() {
    let spellings = [
        "1767312000",
        "1767312000000",
        "2026-01-02",
        "2026-01-02 00:00:00",
        "2026-01-02T01:30:00.5+01:30",
        "2026-01-02t00:00:00z",
    ];

    assert_eq!(spellings.map(parse), [Some(1_767_312_000); 6]);
    assert_eq!(date(1_767_312_000), "2026-01-02");
    assert_eq!(parse("01/02/2026"), None);
}

#[test]
fn usual_spellings_of_an_offset_agree() {
    let noon = parse("2026-01-31T12:00:00Z");

    for spelling in [
        "2026-01-31T13:00:00+0100",
        "2026-01-31T13:00:00+01",
        "2026-01-31T13:00+01:00",
        "2026-01-31 13:00:00 +0100",
        "2026-01-31 06:30:00.123456-05:30",
        "2026-01-31 13:00:00.123456789 +0100 CET",
        "2026-01-31 13:00:00 GMT+01:00",
        "2026-01-31 12:00:00 UTC",
        "2026-01-31 12:00:00 +0000 UTC",
        "2026-01-31T12:00:00,5 Z",
        "2026-01-31T12:00:00+00:00Z",
        "2026-01-31T13:00:00+01:00[Europe/Paris]",
        "20260131T120000Z",
        "20260131T130000+0100",
        "20260131120000",
    ] {
        assert_eq!(parse(spelling), noon, "{spelling}");
    }
    assert_eq!(parse("20260131"), parse("2026-01-31"));
    assert_eq!(parse("20217600"), Some(20_217_600));

    for unclear in [
        "2026-01-31 12:00:00 CST",
        "2026-01-31 1:00 PM",
        "2026-02-30",
        "UTC",
    ] {
        assert_eq!(parse(unclear), None, "{unclear}");
    }
}
