//! Times as seconds since the epoch, in UTC.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// Epoch seconds, milliseconds or finer: only one reading gives a year from 1973 to 5138.
pub fn from_epoch(mut number: f64) -> Option<i64> {
    while number.is_finite() && number >= 1e11 {
        number /= 1000.0;
    }
    (0.0..1e11).contains(&number).then_some(number as i64)
}

/// A number as for [`from_epoch`], or an ISO 8601 date or time. Without an offset it is UTC.
pub fn parse(text: &str) -> Option<i64> {
    let text = text.trim();
    if let Ok(number) = text.parse() {
        return from_epoch(number);
    }
    let civil = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    text.parse::<Timestamp>().ok().or_else(civil).map(|time| time.as_second())
}

/// `2026-01-31`.
pub fn date(seconds: i64) -> String {
    let Ok(time) = Timestamp::from_second(seconds) else { return String::new() };
    let day = Offset::UTC.to_datetime(time);
    format!("{}-{:02}-{:02}", day.year(), day.month(), day.day())
}
