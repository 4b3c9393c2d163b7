//! `benchmatrix check`.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::output;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::text::count;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix check benchmatrix.toml")]
pub struct Args {
    /// The same as --catalog
    file: Option<String>,
}

pub fn run(args: &Args, catalog: &CatalogArg) -> Result<Exit> {
    let (name, toml) = args
        .file
        .as_deref()
        .map_or_else(|| catalog.source(), CatalogArg::find)?;
    let (checked, findings) = Catalog::check(&toml);
    for finding in &findings {
        // Only the first line of a long table is shown.
        let start = toml.floor_char_boundary(finding.span.start);
        let end = toml[start..]
            .find(['\r', '\n'])
            .map_or(toml.len(), |length| start + length)
            .min(toml.ceil_char_boundary(finding.span.end));
        let snippet = Snippet::source(&toml)
            .path(&name)
            .annotation(AnnotationKind::Primary.span(start..end.max(start)));
        let level = if finding.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let report = [level
            .primary_title(&finding.cause)
            .element(snippet)
            .element(Level::HELP.message(&finding.next))];
        output::say(&(Renderer::plain().render(&report) + "\n"));
    }
    let errors = findings.iter().filter(|finding| finding.is_error).count();
    let warnings = count(findings.len() - errors, "warning");
    let Some(catalog) = checked else {
        output::say(&format!("{name}: {}, {warnings}", count(errors, "error")));
        return Ok(Exit::Failed);
    };
    let sizes = [
        (catalog.known_models().count(), "model"),
        (catalog.configs.len(), "config"),
        (catalog.variants.len(), "device"),
    ];
    output::print(&format!(
        "{name} is valid: {}; {warnings}\n",
        sizes.map(|(n, noun)| count(n, noun)).join(", ")
    ))
}
