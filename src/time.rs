//! Times as seconds since the epoch, in UTC.

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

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
    if let Some(number) = text::finite(text) {
        return from_epoch(number);
    }

    let pieces = Pieces::parse(text.trim()).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);

    Some(offset.to_timestamp(local).ok()?.as_second())
}

/// `2026-01-31`.
pub fn date(seconds: i64) -> String {
    match Timestamp::from_second(seconds) {
        Ok(moment) => Offset::UTC.to_datetime(moment).date().to_string(),
        Err(_) => String::new(),
    }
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
