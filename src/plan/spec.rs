//! A cell's test spec, from a Jinja template.
//!
//! Values land inside quoted shell words inside YAML, where no one way of escaping is right. So a value is written
//! only if it needs none, or if the template says how to quote it.

use minijinja::value::{Serde, Value};
use minijinja::{Environment, ErrorKind, UndefinedBehavior};

use crate::catalog::{Args, Catalog};
use crate::error::{Error, Result};
use crate::plan::CellRef;
use crate::text;

/// What a template can use: the row's keys, the cell's own values, and then `KEY=VALUE` settings.
pub fn variables(catalog: &Catalog, cell: &CellRef, settings: &[String]) -> Result<Args> {
    let mut all = cell.row.clone();
    all.insert("model".into(), cell.model.as_str().into());
    all.insert("config".into(), cell.config.name.as_str().into());
    all.insert("args".into(), cell.config.args.clone().into());
    all.insert("benchmark_config_id".into(), cell.config_id().into());
    all.insert("model_path".into(), cell.model_path(catalog).into());
    all.extend(cell.id().map(|id| ("cell_id".into(), id.into())));
    for setting in settings {
        let (key, value) = setting
            .split_once('=')
            .ok_or_else(|| Error::new(format!("'{setting}' sets nothing"), "Write KEY=VALUE."))?;
        all.insert(key.trim().into(), value.into());
    }
    Ok(all)
}

pub fn render(name: &str, template: &str, variables: &Args) -> Result<String> {
    let refuse = |why: String| minijinja::Error::new(ErrorKind::InvalidOperation, why);
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    jinja.set_debug(true);
    jinja.add_filter("quote", move |value: String| {
        match value.contains(char::is_control) || value.contains(": ") || value.contains(" #") {
            true => Err(refuse(format!(
                "the value {value:?} would break the YAML around it"
            ))),
            false => Ok(Value::from_safe_string(text::shell_word(&value))),
        }
    });
    jinja.set_formatter(move |out, _, value| {
        let word = value.to_string();
        let is_inert = text::is_inert_in_shell(&word) && !word.ends_with(':');
        if value.is_undefined() {
            Err(ErrorKind::UndefinedError.into())
        } else if value.is_safe() || is_inert {
            Ok(out.write_str(&word)?)
        } else {
            Err(refuse(format!(
                "the value {word:?} could break out of its shell word"
            )))
        }
    });
    let template = template.trim_start_matches('\u{feff}');
    // A name without an extension, so that Jinja doesn't pick an escaping of its own from it.
    let rendered = jinja
        .render_named_str("template", template, Value::from(Serde(variables)))
        .map_err(|error| {
            let place = error
                .range()
                .and_then(|range| template.get(range))
                .map(|code| format!(" at `{code}`"))
                .unwrap_or_default();
            let detail = error
                .detail()
                .map_or_else(|| format!("{}{place}", error.kind()), Into::into);
            let next = match error.kind() {
                ErrorKind::UndefinedError => {
                    format!(
                        "Pass it with --set KEY=VALUE, or use one of: {}.",
                        text::some_of(variables.keys(), 30)
                    )
                }
                ErrorKind::InvalidOperation => {
                    "Correct the value, or write `{{ value | quote }}` outside any quotes.".into()
                }
                _ => "Correct the template.".into(),
            };
            Error::new(
                format!("{name}, line {}: {detail}", error.line().unwrap_or(1)),
                next,
            )
        })?;
    Ok(rendered + "\n")
}
