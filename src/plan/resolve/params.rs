//! The catalog's params, with a request's settings applied.

use std::mem::discriminant;

use serde_json::Value;

use crate::catalog::{Args, Catalog};
use crate::error::{Error, Result};
use crate::plan::note::Notes;
use crate::plan::request::{Request, split_setting};
use crate::text;

pub struct AskedParams {
    /// Every param's value.
    pub values: Args,
    /// Those that differ from their defaults, each as `KEY=VALUE`.
    pub changed: Vec<String>,
}

pub fn resolve(catalog: &Catalog, request: &Request, notes: &mut Notes) -> AskedParams {
    let defaults = &catalog.params;

    let mut values = defaults.clone();
    for setting in &request.set {
        if let Err(error) = apply(setting, defaults, &mut values) {
            notes.refuse_with(error);
        }
    }

    let changed = values
        .iter()
        .filter(|&(key, value)| defaults.get(key) != Some(value))
        .map(|param| text::settings([param]))
        .collect();
    AskedParams { values, changed }
}

fn apply(setting: &str, defaults: &Args, values: &mut Args) -> Result<()> {
    let (typed_key, typed_value) = split_setting(setting)?;
    let typed_value = typed_value.trim();

    let mut known = defaults.iter();
    let Some((key, default)) = known.find(|(key, _)| key.eq_ignore_ascii_case(typed_key)) else {
        let cause = format!("Unknown parameter '{typed_key}'");
        return Err(Error::new(cause, text::suggest(typed_key, defaults.keys())));
    };

    let Some(value) = read_like(default, typed_value) else {
        let cause = format!("'{key}' can't be '{typed_value}'");
        return Err(Error::new(cause, format!("Give a value like {default}.")));
    };

    values.insert(key.clone(), value);
    Ok(())
}

/// A value takes the type of its default, and an empty one is the default.
fn read_like(default: &Value, typed: &str) -> Option<Value> {
    if typed.is_empty() {
        return Some(default.clone());
    }
    if default.is_string() {
        return Some(typed.into());
    }

    let value: Value = serde_json::from_str(typed).ok()?;
    (discriminant(&value) == discriminant(default)).then_some(value)
}
