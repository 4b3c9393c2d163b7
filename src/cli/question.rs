//! Questions for a person at a terminal.

use std::io::{IsTerminal, stderr, stdin};

use super::output;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::text;

/// Anything but a yes is a no, and so is the end of the input.
pub fn agrees(reasons: &[String], question: &str) -> bool {
    output::say(&format!("{}\n{question} [y/N]", reasons.join("\n")));

    let mut answer = String::new();
    let is_read = stdin().read_line(&mut answer).is_ok();
    is_read && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

/// A warning scrolls by, and the slip is then noticed when the run has ended. A script goes on.
pub fn about_unknown_models(catalog: &Catalog, plan: &Plan) -> Result<()> {
    let unknown = plan.unknown_models(catalog);
    if unknown.is_empty() || !stdin().is_terminal() || !stderr().is_terminal() {
        return Ok(());
    }

    let reason = |typed: &&str| {
        let suggestion = text::suggest(typed, catalog.known_models());
        format!("The unknown model '{typed}' would be left out. {suggestion}")
    };
    let reasons: Vec<_> = unknown.iter().map(reason).collect();

    if agrees(&reasons, &format!("Start the other {}?", plan.size())) {
        return Ok(());
    }
    Err(Error::new(
        "Nothing was started",
        "Correct the name. `benchmatrix list models` shows those that the catalog knows.",
    ))
}
