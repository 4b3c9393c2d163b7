//! Weighs what a metric's name says against what its unit says.

use super::name::Subject;
use super::vocabulary::Sense;
use crate::catalog::Better;
use crate::record::unit::{Dimension, Kind, Unit, split_unit};

/// Which way is better. None where that would be a guess.
///
/// A unit says more than a name does: `precision_convert(ms)` is a time, and `latency` in ops/s is
/// a rate. The name decides where the unit allows both ways.
pub fn direction(metric: &str, unit: &str) -> Option<Better> {
    let subject = Subject::of(metric);
    if subject.sense == Some(Sense::Spread) {
        return Some(Better::Lower);
    }

    let unit = match unit.trim() {
        "" => split_unit(metric).unit.unwrap_or_default(),
        stated => stated.into(),
    };
    // With a small `s` these are mostly a model's size, and sometimes a speed.
    if matches!(unit.as_str(), "FLOPs" | "MFLOPs" | "GFLOPs") && subject.sense.is_none() {
        return None;
    }

    match Unit::parse(&unit) {
        Some(unit) => with_unit(subject, unit.dimension()),
        None => by_name(subject),
    }
}

fn with_unit(subject: Subject, dimension: &Dimension) -> Option<Better> {
    let is_per_resource = dimension.per.iter().any(is_resource);
    let counted = counted(&dimension.of);

    match dimension.of {
        Kind::Time | Kind::Energy | Kind::Power | Kind::Size if subject.is_saving => {
            Some(Better::Higher)
        }
        Kind::Time if subject.sense == Some(Sense::Endurance) => Some(Better::Higher),
        // Seconds of audio a second are a speed, and seconds of hitches a second are not.
        Kind::Time if is_per_resource => subject.sense?.better(),
        Kind::Time | Kind::Energy | Kind::Power => Some(Better::Lower),

        _ if is_per_resource && counted == Some(Sense::Fault) => Some(Better::Lower),
        _ if is_per_resource && is_money(&dimension.of) => Some(Better::Lower),
        _ if is_per_resource => of_rate(subject),

        Kind::Size => match subject.sense {
            Some(Sense::Room) => Some(Better::Higher),
            Some(Sense::Unclear) => None,
            // `bandwidth_gb` has left out "a second", and `map_bytes` is no quality.
            Some(Sense::Merit) => None,
            _ => Some(Better::Lower),
        },
        _ => by_name(subject).or_else(|| counted?.better()),
    }
}

fn by_name(subject: Subject) -> Option<Better> {
    // `cpu_time_per_sec` is no work that got done.
    let is_spent = subject.is_firm && subject.sense == Some(Sense::Cost);
    if subject.is_per_resource && !is_spent {
        return of_rate(subject);
    }
    subject.sense?.better()
}

/// More work in the same time is better, unless it is something unwanted.
fn of_rate(subject: Subject) -> Option<Better> {
    match subject.sense {
        Some(Sense::Fault) if subject.is_last || subject.is_participle => Some(Better::Lower),
        _ if subject.is_two_sided_rate => None,
        _ => Some(Better::Higher),
    }
}

/// What the unit's own word means: `errors` in `errors/s`.
fn counted(kind: &Kind) -> Option<Sense> {
    match kind {
        Kind::Thing(word) => Subject::of(word).sense,
        Kind::Unknown(word) => Subject::of(word).sense,
        _ => None,
    }
}

fn is_resource(kind: &Kind) -> bool {
    let is_physical = matches!(kind, Kind::Time | Kind::Energy | Kind::Power);
    is_physical || *kind == Kind::Thing("cycle") || is_money(kind)
}

fn is_money(kind: &Kind) -> bool {
    const MONEY: [&str; 6] = ["$", "€", "usd", "eur", "dollar", "cent"];
    matches!(kind, Kind::Unknown(word) if MONEY.contains(&word.to_lowercase().as_str()))
}
