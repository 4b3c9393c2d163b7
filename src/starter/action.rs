//! The action that installs benchmatrix, and the source that `init --source` puts in it.

use super::template::Template;
use crate::error::{Error, Result};
use crate::text;

pub const ACTION_PATH: &str = ".github/benchmatrix/action.yml";

const TODAY: &str = include_str!("../../action.yml");
const EARLIER: [&str; 1] = [include_str!("../../starter/0.1.0/action.yml")];
/// What stands before the source, in every release's action.
const SOURCE_START: &str = r#"USUAL_SOURCE: ""#;

/// The source lands in YAML and in an expression, and an `@` could follow a password.
pub fn check_source(source: &str) -> Result<()> {
    let is_safe = |c| text::is_name_char(c) || "/:#+~".contains(c);
    if source.chars().all(is_safe) {
        return Ok(());
    }

    Err(Error::new(
        "The source holds a character that is not safe in a workflow",
        "Give a plain https URL, or set the repository variable.",
    ))
}

/// Today's action, with `source` as the place that it installs from by default.
pub fn action_with(source: &str) -> String {
    with_source(TODAY, source)
}

/// Each release's action, as `init --source` wrote it.
pub fn action_template(source: &str) -> Template {
    Template {
        today: action_with(source),
        earlier: EARLIER.map(|action| with_source(action, source)).into(),
    }
}

/// None where the line was rewritten by hand.
pub fn source_in(action: &str) -> Option<&str> {
    let (_, rest) = action.split_once(SOURCE_START)?;
    let (source, _) = rest.lines().next()?.split_once('"')?;
    Some(source)
}

pub fn with_source(action: &str, source: &str) -> String {
    let setting = |source| format!("{SOURCE_START}{source}\"");
    let present = source_in(action).unwrap_or_default();

    action.replacen(&setting(present), &setting(source), 1)
}
