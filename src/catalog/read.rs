//! From the text of a catalog to a [`Catalog`], or to every problem in the text.

use itertools::Itertools;
use toml::de::DeTable;

use super::assembled::Catalog;
use super::check::{AreCrossed, are_crossed_in_one_unit, check_catalog};
use super::conform::conform;
use super::finding::{Finding, Findings, START_OF_TEXT};
use super::format::{CatalogFile, VERSION};
use super::schema::json_schema;
use super::unfolded_size::check_unfolded_size;
use crate::error::{Error, Result};

/// GitHub's contents API serves no larger file in one reply.
const MAX_BYTES: usize = 1 << 20;
/// More than anyone mends in one sitting. A file that is no catalog can have one on every line.
const MAX_FINDINGS: usize = 200;

/// What reading a text gave.
pub struct CheckedCatalog {
    /// There is one exactly when no finding is an error.
    pub catalog: Option<Catalog>,
    /// Errors and then warnings, each in the order of the text.
    pub findings: Vec<Finding>,
}

impl Catalog {
    /// Reads a catalog from the text of its TOML file.
    ///
    /// # Errors
    /// Lists every problem in the text, each with its line.
    pub fn parse(toml: &str) -> Result<Self> {
        let checked = Self::check(toml);
        if let Some(catalog) = checked.catalog {
            return Ok(catalog);
        }

        let errors = checked.findings.iter().filter(|finding| finding.is_error);
        Err(Error::new(
            errors.map(|error| error.one_line(toml)).join("\n"),
            "Correct the catalog; `benchmatrix check` shows each problem in its place.",
        ))
    }

    /// Reads a catalog, and keeps its warnings as well as its errors.
    pub(crate) fn check(toml: &str) -> CheckedCatalog {
        Self::check_with(toml, are_crossed_in_one_unit)
    }

    pub(crate) fn check_with(toml: &str, are_crossed: AreCrossed) -> CheckedCatalog {
        let table = match parse_toml(toml) {
            Ok(table) => table,
            Err(errors) => return CheckedCatalog::new(None, errors),
        };

        let mut misfits = Vec::new();
        let fitting = conform(&table, json_schema(), &mut misfits);
        let mut findings = Findings::new(table);

        // A later format's keys mean nothing to this release, so findings about them would mislead.
        let version = fitting["version"].as_i64().unwrap_or_default();
        if version > VERSION {
            let cause = format!("This catalog has format version {version}");
            findings.error(&["version"], cause, "Upgrade benchmatrix.");
            return CheckedCatalog::new(None, findings.into_vec());
        }

        findings.extend(misfits);
        let catalog = build(fitting, are_crossed, &mut findings);
        CheckedCatalog::new(catalog, findings.into_vec())
    }
}

impl CheckedCatalog {
    fn new(catalog: Option<Catalog>, mut findings: Vec<Finding>) -> Self {
        let has_errors = findings.iter().any(|finding| finding.is_error);
        findings.sort_by_key(|finding| (!finding.is_error, finding.span.start));

        let left_out = findings.len().saturating_sub(MAX_FINDINGS);
        findings.truncate(MAX_FINDINGS + 1);
        if let Some(last) = findings.get_mut(MAX_FINDINGS) {
            last.cause = format!("{left_out} more problems follow");
            last.next = "Correct those above first.".into();
        }

        Self {
            catalog: if has_errors { None } else { catalog },
            findings,
        }
    }
}

fn parse_toml(toml: &str) -> Result<DeTable<'_>, Vec<Finding>> {
    if toml.len() > MAX_BYTES {
        let cause = "The catalog is over the limit of 1 MiB";
        let too_large = Finding::error(START_OF_TEXT, cause, "Split it in two.");
        return Err(vec![too_large]);
    }

    let (table, errors) = DeTable::parse_recoverable(toml);
    if errors.is_empty() {
        Ok(table.into_inner())
    } else {
        Err(errors.iter().map(syntax_error).collect())
    }
}

fn syntax_error(error: &toml::de::Error) -> Finding {
    Finding::error(
        error.span().unwrap_or(START_OF_TEXT),
        format!("This is not valid TOML: {}", error.message()),
        "Correct the syntax here.",
    )
}

/// Makes a catalog of a value that fits the schema, and checks it.
fn build(
    fitting: serde_json::Value,
    are_crossed: AreCrossed,
    findings: &mut Findings,
) -> Option<Catalog> {
    // Serde refuses only what a field's type limits and its schema doesn't, such as a huge `u32`.
    let file: CatalogFile = match serde_json::from_value(fitting) {
        Ok(file) => file,
        Err(error) => {
            let cause = format!("A value can't be read: {error}");
            findings.error(&[], cause, "Correct it.");
            return None;
        }
    };

    if file.version != VERSION {
        let cause = "The catalog states no known version";
        findings.error(&["version"], cause, "Start it with `version = 1`.");
    }

    if !check_unfolded_size(&file, findings) {
        return None;
    }

    let catalog = Catalog::assemble(file, findings);
    check_catalog(&catalog, are_crossed, findings);
    Some(catalog)
}
