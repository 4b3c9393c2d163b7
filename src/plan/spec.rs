//! A cell's test spec, from a Jinja template.
//!
//! Values land inside quoted shell words inside YAML, where no one way of escaping is right. So a
//! value is written only if it needs none, or if the template says how to quote it.

use minijinja::value::{Serde, Value};
use minijinja::{Environment, ErrorKind, Output, UndefinedBehavior};

use super::cell_ref::CellRef;
use super::request::split_setting;
use crate::catalog::{Args, Catalog};
use crate::error::{Error, Result};
use crate::text;

/// How many variables a message offers in place of an undefined one: more than a row usually has.
const MOST_VARIABLES: usize = 30;

/// What a template can use: the row's keys, the cell's own values, and `KEY=VALUE` settings. Each
/// outranks those before it.
pub fn variables(catalog: &Catalog, cell: &CellRef, settings: &[String]) -> Result<Args> {
    let mut variables = cell.row.clone();

    variables.insert("model".into(), cell.model.as_str().into());
    variables.insert("config".into(), cell.config.name.as_str().into());
    variables.insert("args".into(), cell.config.args.clone().into());
    variables.insert("benchmark_config_id".into(), cell.config_id().into());
    variables.insert("model_path".into(), cell.model_path(catalog).into());
    if let Some(id) = cell.id() {
        variables.insert("cell_id".into(), id.into());
    }

    for setting in settings {
        let (key, value) = split_setting(setting)?;
        variables.insert(key.into(), value.into());
    }
    Ok(variables)
}

/// `name` is only for messages.
pub fn render(name: &str, template: &str, variables: &Args) -> Result<String> {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    jinja.set_debug(true);
    jinja.add_filter("quote", quote);
    jinja.set_formatter(|out, _, value| write_if_harmless(out, value));

    let template = template.trim_start_matches('\u{feff}');
    let context = Value::from(Serde(variables));

    // Jinja would pick an escaping of its own from a name with an extension.
    match jinja.render_named_str("template", template, context) {
        Ok(spec) => Ok(spec + "\n"),
        Err(error) => {
            let line = error.line().unwrap_or(1);
            let cause = format!("{name}, line {line}: {}", describe(&error, template));
            Err(Error::new(cause, next_step(&error, variables)))
        }
    }
}

/// The `quote` filter, which makes a value one shell word. Shell quotes mean nothing to YAML, so
/// what would end a plain YAML scalar is still refused.
fn quote(value: String) -> Result<Value, minijinja::Error> {
    if value.contains(char::is_control) || value.contains(": ") || value.contains(" #") {
        return Err(unsafe_value(&value, "would break the YAML around it"));
    }
    Ok(Value::from_safe_string(text::shell_word(&value)))
}

fn write_if_harmless(out: &mut Output, value: &Value) -> Result<(), minijinja::Error> {
    if value.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }

    // A colon at the end could turn the line into a YAML key.
    let word = value.to_string();
    let is_inert = text::is_inert_in_shell(&word) && !word.ends_with(':');
    if !is_inert && !value.is_safe() {
        return Err(unsafe_value(&word, "could break out of its shell word"));
    }

    Ok(out.write_str(&word)?)
}

fn unsafe_value(value: &str, danger: &str) -> minijinja::Error {
    let detail = format!("the value {value:?} {danger}");
    minijinja::Error::new(ErrorKind::InvalidOperation, detail)
}

fn describe(error: &minijinja::Error, template: &str) -> String {
    if let Some(detail) = error.detail() {
        return detail.into();
    }

    match error.range().and_then(|range| template.get(range)) {
        Some(code) => format!("{} at `{code}`", error.kind()),
        None => error.kind().to_string(),
    }
}

fn next_step(error: &minijinja::Error, variables: &Args) -> String {
    match error.kind() {
        ErrorKind::UndefinedError => {
            let names = text::some_of(variables.keys(), MOST_VARIABLES);
            format!("Pass it with --set KEY=VALUE, or use one of: {names}.")
        }
        ErrorKind::InvalidOperation => {
            "Correct the value, or write `{{ value | quote }}` outside any quotes.".into()
        }
        _ => "Correct the template.".into(),
    }
}
