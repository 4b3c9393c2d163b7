//! `benchmatrix check`.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::output;
use crate::catalog::{Catalog, Finding, Limit};
use crate::error::Result;
use crate::record::{Unit, split_unit};
use crate::render::log_safe;
use crate::text::count;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix check benchmatrix.toml")]
pub struct Args {
    /// The same as --catalog
    file: Option<String>,
}

pub fn run(args: &Args, catalog: &CatalogArg) -> Result<Exit> {
    let (name, toml) = match &args.file {
        Some(file) => CatalogArg::find(file)?,
        None => catalog.source()?,
    };
    let checked = Catalog::check_with(&toml, are_crossed);

    for finding in &checked.findings {
        output::say(&in_its_place(finding, &name, &toml));
    }

    let errors = checked
        .findings
        .iter()
        .filter(|finding| finding.is_error)
        .count();
    let warnings = count(checked.findings.len() - errors, "warning");
    let Some(catalog) = checked.catalog else {
        output::say(&format!("{name}: {}, {warnings}", count(errors, "error")));
        return Ok(Exit::Failed);
    };

    let contents = contents(&catalog);
    let verdict = format!("{name} is valid: {contents}; {warnings}\n");
    output::print(&log_safe(&verdict))
}

/// Whether `min` is above `max`, in whichever units they are written.
fn are_crossed(metric: &str, min: &Limit, max: &Limit) -> bool {
    if min.unit == max.unit {
        return min.value > max.value;
    }

    let unit_of = |limit: &Limit| match limit.unit.as_str() {
        "" => Unit::parse(&split_unit(metric).unit?),
        stated => Unit::parse(stated),
    };
    let units = unit_of(min).zip(unit_of(max));
    let converted = units.and_then(|(from, to)| from.convert(min.value, &to));

    // Converting can move equal limits apart by a rounding error.
    converted.is_some_and(|min| min as f32 > max.value as f32)
}

fn contents(catalog: &Catalog) -> String {
    if catalog.is_rules_only {
        let rules = count(catalog.metric_rules().count(), "metric rule");
        let baselines = count(catalog.baselines.len(), "baseline");
        return format!("{rules}, {baselines}, nothing to run");
    }

    let models = count(catalog.known_models().count(), "model");
    let configs = count(catalog.configs.len(), "config");
    let devices = count(catalog.variants.len(), "device");
    format!("{models}, {configs}, {devices}")
}

/// The finding as a compiler would show it, under its line of the text.
fn in_its_place(finding: &Finding, name: &str, toml: &str) -> String {
    let marked = AnnotationKind::Primary.span(first_line_of(&finding.span, toml));
    let snippet = Snippet::source(toml).path(name).annotation(marked);

    let level = if finding.is_error {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let report = level
        .primary_title(&finding.cause)
        .element(snippet)
        .element(Level::HELP.message(&finding.next));

    Renderer::plain().render(&[report]) + "\n"
}

/// A finding about a table spans all of it, and its first line is enough to find it by.
fn first_line_of(span: &Range<usize>, toml: &str) -> Range<usize> {
    let start = toml.floor_char_boundary(span.start);
    let end = toml.ceil_char_boundary(span.end).max(start);

    match toml[start..end].find(['\r', '\n']) {
        Some(length) => start..start + length,
        None => start..end,
    }
}

#[test]
fn limits_are_compared_across_units() {
    let limit = |text: &str| Limit::read(&text.into()).unwrap();
    let crossed = |min, max| are_crossed("time(ms)", &limit(min), &limit(max));

    assert!(crossed("2 s", "500 ms"));
    assert!(crossed("1500", "1 s"));
    assert!(!crossed("500 ms", "2 s"));
    assert!(!crossed("1.1 s", "1100 ms"));
}
