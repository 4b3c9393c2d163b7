//! Numbers with either decimal mark, with their digits in groups or not, and with a unit or not.

use crate::error::{Error, Result};
use crate::readers::figures::is_count;
use crate::record::split_unit;
use crate::text::finite;

/// What groups digits in every language that uses it.
const GAPS: [char; 5] = [' ', '\u{202f}', '\u{2009}', '\'', '’'];

/// Units that a name has only beside a word for what they measure. `7B` is a model's size, so
/// after a number they need a space.
const SHORT_UNITS: [&str; 5] = ["B", "TB", "W", "J", "h"];

/// The decimal marks that a file's numbers have shown to be in use.
#[derive(Clone, Copy)]
pub struct Notation {
    has_point: bool,
    has_comma: bool,
    doubts_points: bool,
}

impl Notation {
    /// Where no number shows its mark, `1.234` has a decimal point unless `doubts_points`.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>, doubts_points: bool) -> Self {
        let mut notation = Self {
            has_point: false,
            has_comma: false,
            doubts_points,
        };

        for text in texts {
            match readings(split(text).0) {
                [Some(_), None] => notation.has_point = true,
                [None, Some(_)] => notation.has_comma = true,
                _ => {}
            }
        }
        notation
    }

    /// The number, and the unit after it if there is one.
    pub fn read(self, text: &str) -> Result<(f64, &str)> {
        if let Some(seconds) = stopwatch_seconds(text) {
            return Ok((seconds, "s"));
        }
        let (number, unit) = split(text);

        let value = match readings(number) {
            [Some(a), Some(b)] if a != b => self.choose(number, a, b)?,
            [Some(value), _] | [_, Some(value)] => value,
            [None, None] => {
                let next = "Write a number there, or leave it out.";
                return Err(Error::new(format!("'{text}' is no number"), next));
            }
        };
        Ok((value, unit))
    }

    fn choose(self, number: &str, with_point: f64, with_comma: f64) -> Result<f64> {
        match (self.has_point, self.has_comma) {
            (true, false) => Ok(with_point),
            (false, false) if number.contains('.') && !self.doubts_points => Ok(with_point),
            (false, true) => Ok(with_comma),
            _ => Err(Error::new(
                format!("'{number}' can be {with_point} or {with_comma}, by its decimal mark"),
                "Write it with no mark between thousands, or with a fourth decimal.",
            )),
        }
    }
}

pub fn is_number(text: &str) -> bool {
    readings(split(text).0) != [None; 2] || stopwatch_seconds(text).is_some()
}

/// 83.4 for `1:23.4`. Without the fraction it could be hours and minutes, or a time of day.
fn stopwatch_seconds(text: &str) -> Option<f64> {
    let (minutes, rest) = text.trim().split_once(':')?;
    let (seconds, fraction) = rest.split_once(['.', ','])?;
    let is_well_formed =
        seconds.len() == 2 && [minutes, seconds, fraction].into_iter().all(is_count);

    let seconds = finite(&format!("{seconds}.{fraction}")).filter(|_| is_well_formed)?;
    Some(finite(minutes)? * 60.0 + seconds)
}

/// The known unit that a text is, without any brackets.
pub fn unit_in(text: &str) -> Option<&str> {
    let bare = text.trim_matches(['(', ')', '[', ']']);

    // `time_ms` has a unit and is none, so it leaves more than `x`.
    let named = split_unit(&format!("x ({bare})"));
    let is_known = named.unit.is_some() && named.stem == "x";

    (is_known || SHORT_UNITS.contains(&bare)).then_some(bare)
}

/// `12.5` and `ms` for `12.5 ms`. What is no unit stays with the number, which it then spoils.
fn split(text: &str) -> (&str, &str) {
    let text = text.trim();
    let end = text
        .rfind(|c: char| c.is_ascii_digit())
        .map_or(0, |last| last + 1);
    let (number, unit) = text.split_at(end);
    let lacks_its_space = SHORT_UNITS.contains(&unit);
    let unit = unit.trim_start();

    match !unit.is_empty() && !lacks_its_space && unit_in(unit).is_some() {
        true => (number, unit),
        false => (text, ""),
    }
}

/// What it is with a decimal point, and with a decimal comma.
fn readings(number: &str) -> [Option<f64>; 2] {
    [reading(number, '.', ','), reading(number, ',', '.')]
}

fn reading(number: &str, mark: char, grouping: char) -> Option<f64> {
    let number = number.replace('−', "-");
    let (whole, fraction) = number.split_once(mark).unwrap_or((&number, ""));
    let groups: Vec<&str> = whole
        .split(|c| c == grouping || GAPS.contains(&c))
        .collect();

    let (first, later) = groups.split_first()?;
    let first = first.trim_start_matches(['-', '+']);
    let starts_groups = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
    let is_well_grouped = starts_groups && later.iter().all(is_group);
    if !later.is_empty() && !is_well_grouped {
        return None;
    }

    match fraction {
        "" => finite(&groups.concat()),
        _ => finite(&format!("{}.{fraction}", groups.concat())),
    }
}
