//! Dates as spreadsheets show them.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::text::finite;
use crate::time;

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// A spreadsheet counts days, and this is its number for the epoch.
const EPOCH_DAY: f64 = 25_569.0;
/// In 2009 or so, and in 2119. As seconds, these would be in the first day of 1970.
const DAYS: std::ops::Range<f64> = 40_000.0..80_000.0;
/// September 2001, in seconds. A smaller number counts something else.
const EARLIEST: i64 = 1_000_000_000;

const WRITE_ISO: &str = "Write dates like 2026-01-31 or 2026-01-31T12:00:00Z.";

/// The orders of day and month that a column's dates have shown to be in use.
#[derive(Clone, Copy, Default)]
pub struct DateOrder {
    has_day_first: bool,
    has_month_first: bool,
}

impl DateOrder {
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut order = Self::default();
        for text in texts {
            match readings(text) {
                [Some(_), None] => order.has_day_first = true,
                [None, Some(_)] => order.has_month_first = true,
                _ => {}
            }
        }
        order
    }

    /// In seconds since the epoch.
    pub fn read(self, text: &str) -> Result<i64> {
        match (readings(text), self.has_day_first, self.has_month_first) {
            ([Some(a), Some(b)], ..) if a == b => Ok(a),
            ([Some(date), _], true, false) | ([_, Some(date)], false, true) => Ok(date),
            ([Some(a), Some(b)], ..) => {
                let cause = format!("'{text}' can be {} or {}", time::date(a), time::date(b));
                Err(Error::new(cause, WRITE_ISO))
            }
            ([None, None], ..) => Err(Error::new(format!("'{text}' is no date"), WRITE_ISO)),
            _ => Err(Error::new(
                "some dates have the day first, and some the month",
                WRITE_ISO,
            )),
        }
    }
}

pub fn is_date(text: &str) -> bool {
    readings(text) != [None; 2]
}

/// What it is where the day comes first, and where the month does.
fn readings(text: &str) -> [Option<i64>; 2] {
    if let Some(day) = finite(&text.replace(',', ".")).filter(|day| DAYS.contains(day)) {
        return [Some(((day - EPOCH_DAY) * 86_400.0).round() as i64); 2];
    }
    if let Some(seconds) = time::parse(text) {
        return [Some(seconds).filter(|&it| it > EARLIEST); 2];
    }

    let Some((date, clock)) = date_and_clock(&text.to_ascii_lowercase()) else {
        return [None; 2];
    };
    let parts = date.split(|c: char| !c.is_alphanumeric()).filter(|part| {
        !part.is_empty() && !WEEKDAYS.iter().any(|weekday| part.starts_with(weekday))
    });
    let Some((a, b, c)) = parts.collect_tuple() else {
        return [None; 2];
    };

    let moment = |year, month, day| moment(year, month, day, &clock);
    match (a.len(), month_named(a), month_named(b)) {
        (_, Some(_), _) => [moment(c, a, b); 2],
        (4, ..) if a.bytes().all(|it| it.is_ascii_digit()) => [moment(a, b, c); 2],
        (_, _, Some(_)) => [moment(c, b, a); 2],
        // Nobody who writes dots puts the month first.
        _ if date.contains('.') => [moment(c, b, a); 2],
        _ => [moment(c, b, a), moment(c, a, b)],
    }
}

/// The words of the date, and the time of day with its offset as ISO 8601 has them.
fn date_and_clock(text: &str) -> Option<(String, String)> {
    let text = text.replace("am", " am").replace("pm", " pm");
    let mut date = Vec::new();
    let mut clock = (0, "00");
    let mut offset = "";

    for word in text.split_whitespace() {
        match (word, word.split_once(':')) {
            ("am", _) => clock.0 %= 12,
            ("pm", _) => clock.0 = clock.0 % 12 + 12,
            ("utc" | "gmt", _) => {}
            _ if word.starts_with(['+', '-']) => offset = word,
            (_, Some((hour, rest))) => clock = (hour.parse::<u8>().ok()?, rest),
            _ => date.push(word),
        }
    }

    let (hour, rest) = clock;
    Some((date.join(" "), format!("{hour:02}:{rest}{offset}")))
}

fn moment(year: &str, month: &str, day: &str, clock: &str) -> Option<i64> {
    let century = if year.len() == 2 { "20" } else { "" };
    let month = month_named(month).or_else(|| month.parse().ok())?;
    let day: u8 = day.trim_end_matches(char::is_alphabetic).parse().ok()?;

    time::parse(&format!("{century}{year}-{month:02}-{day:02}T{clock}"))
}

fn month_named(word: &str) -> Option<usize> {
    let position = MONTHS.iter().position(|month| word.starts_with(month))?;
    Some(position + 1)
}
