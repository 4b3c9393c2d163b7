//! Times as seconds since the epoch, in UTC.

use time::{Date, Month, OffsetDateTime};
use toml::value::{Datetime, Offset};

/// Epoch seconds, milliseconds or finer: only one reading gives a year from 1973 to 5138.
pub fn from_epoch(mut number: f64) -> Option<i64> {
    while number.is_finite() && number >= 1e11 {
        number /= 1000.0;
    }
    (0.0..1e11).contains(&number).then_some(number as i64)
}

/// A number as for [`from_epoch`], or an RFC 3339 date or time. Without an offset it is UTC.
pub fn parse(text: &str) -> Option<i64> {
    if let Some(number) = crate::text::finite(text) {
        return from_epoch(number);
    }
    // TOML's dates are RFC 3339's, with the time and the offset optional.
    let Datetime { date, time, offset } = text.trim().parse().ok()?;
    let day = Date::from_calendar_date(
        date?.year.into(),
        Month::try_from(date?.month).ok()?,
        date?.day,
    )
    .ok()?;
    let clock = time.map_or(0, |time| {
        3600 * i64::from(time.hour)
            + 60 * i64::from(time.minute)
            + i64::from(time.second.unwrap_or(0))
    });
    let ahead = if let Some(Offset::Custom { minutes }) = offset {
        60 * i64::from(minutes)
    } else {
        0
    };
    Some(day.midnight().assume_utc().unix_timestamp() + clock - ahead)
}

/// `2026-01-31`.
pub fn date(seconds: i64) -> String {
    let Ok(day) = OffsetDateTime::from_unix_timestamp(seconds) else {
        return String::new();
    };
    format!(
        "{}-{:02}-{:02}",
        day.year(),
        u8::from(day.month()),
        day.day()
    )
}

#[test]
fn spellings_of_one_moment_agree() {
    let spellings = [
        "1767312000",
        "1767312000000",
        "2026-01-02",
        "2026-01-02 00:00:00",
        "2026-01-02T01:30:00.5+01:30",
    ];
    assert_eq!(spellings.map(parse), [Some(1_767_312_000); 5]);
    assert_eq!(
        (date(1_767_312_000), parse("01/02/2026")),
        ("2026-01-02".into(), None)
    );
}
