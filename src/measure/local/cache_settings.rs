//! Where the cache is, and how large it may grow.

use std::env;
use std::path::PathBuf;

use super::disk::unusable;
use crate::error::{Error, Result};
use crate::text::finite;

/// Holds two builds of a large project, or a bisection of a small one.
const DEFAULT_BYTES: u64 = 10 << 30;

pub fn folder() -> Result<PathBuf> {
    let folder = variable("BENCHMATRIX_CACHE").or_else(default_folder);
    let folder = folder.ok_or_else(|| {
        Error::new(
            "There is no home folder to keep the cache in",
            "Set BENCHMATRIX_CACHE to a folder.",
        )
    })?;

    std::path::absolute(&folder).map_err(unusable(&folder))
}

pub fn most_bytes() -> Result<u64> {
    match variable("BENCHMATRIX_CACHE_SIZE") {
        Some(size) => parse_size(&size.to_string_lossy()),
        None => Ok(DEFAULT_BYTES),
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty());
    value.map(Into::into)
}

fn default_folder() -> Option<PathBuf> {
    // The XDG specification says to ignore a relative path.
    let caches = variable("XDG_CACHE_HOME")
        .filter(|folder| folder.is_absolute())
        .or_else(|| variable("LOCALAPPDATA").filter(|_| cfg!(windows)))
        .or_else(|| Some(env::home_dir()?.join(".cache")))?;

    Some(caches.join("benchmatrix").join("runs"))
}

/// `500M`, `1.5 GiB` or `20GB`, all in powers of 1,024.
fn parse_size(text: &str) -> Result<u64> {
    let upper = text.trim().to_uppercase();
    let number = upper.trim_end_matches(char::is_alphabetic);
    let amount = finite(number.trim()).filter(|amount| *amount >= 0.0);

    let power = match &upper[number.len()..] {
        // A bare 20 is more likely meant as gigabytes than as bytes, so it is refused.
        "" if amount == Some(0.0) => Some(0),
        "K" | "KB" | "KIB" => Some(1),
        "M" | "MB" | "MIB" => Some(2),
        "G" | "GB" | "GIB" => Some(3),
        "T" | "TB" | "TIB" => Some(4),
        _ => None,
    };

    match amount.zip(power) {
        Some((amount, power)) => Ok((amount * 1024_f64.powi(power)) as u64),
        None => Err(Error::new(
            format!("BENCHMATRIX_CACHE_SIZE is `{text}`, which is not a size"),
            "Give a number and a unit, such as 500MB or 20GB.",
        )),
    }
}

#[test]
fn a_size_needs_a_unit_unless_it_is_zero() {
    assert_eq!(parse_size("500M"), Ok(500 << 20));
    assert_eq!(parse_size(" 1.5 GiB"), Ok(3 << 29));
    assert_eq!(parse_size("20gb"), Ok(20 << 30));
    assert_eq!(parse_size("0"), Ok(0));

    for text in ["20", "-1G", "G", "lots", "5 GØ", "infG"] {
        assert!(parse_size(text).is_err(), "{text}");
    }
}
