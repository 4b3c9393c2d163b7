//! Tells the header of a table of results from a title, a line of a log, or another table's.

use itertools::Itertools;

use super::cells::{SEPARATORS, Table, cells, not_utf8};
use super::numbers::{is_number, unit_in};
use super::roles::{Role, role_of};
use crate::error::{Error, Result};
use crate::record::split_unit;

/// In characters. Anything longer is a sentence.
const LONGEST_NAME: usize = 80;
/// A row is read once for each column, and a column is set against each other.
const MOST_COLUMNS: usize = 1000;

/// Beside `config` and `device`, one of these is in each report that benchmatrix writes as CSV.
const OF_REPORTS: [&str; 4] = ["verdict", "smallest_change", "culprit", "link"];

/// Tools whose CSV lacks the units, samples or failures of their JSON: how its header starts, and
/// the flag for JSON.
const OF_TOOLS: [(&str, &str, &str); 4] = [
    (
        "hyperfine",
        "command,mean,stddev,median,user,system",
        "--export-json",
    ),
    (
        "BenchmarkDotNet",
        "Method,Job,AnalyzeLaunchVariance",
        "--exporters json",
    ),
    ("JMH", "Benchmark,Mode,Threads,Samples,Score", "-rf json"),
    (
        "Google Benchmark",
        "name,iterations,real_time,cpu_time,time_unit",
        "--benchmark_out_format=json",
    ),
];

pub struct Header {
    names: Vec<String>,
    separator: u8,
}

impl Header {
    /// The header in a line, if the line after it can be its first row.
    pub fn of(line: &str, next: &str) -> Option<Self> {
        // A table in Markdown is prose, and one of a README is no result.
        if line.starts_with(['|', '#']) || !next.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }

        let used = SEPARATORS
            .into_iter()
            .filter(|it| line.as_bytes().contains(it));
        let mut headers = used.map(|separator| Self::new(line, separator));
        let several = headers.find(|header| header.heads(&cells(next, header.separator)));

        several.or_else(|| {
            let is_one_word = !line.contains([',', ';', '\t', ':', '=']) && is_number(next);
            (is_one_word && split_unit(line).unit.is_some()).then(|| Self::new(line, b';'))
        })
    }

    /// Adds to each name its unit from a row of units, unless it has one.
    pub fn with_units(mut self, row: &str) -> Self {
        for (name, cell) in self.names.iter_mut().zip(cells(row, self.separator)) {
            if let Some(unit) = unit_in(&cell).filter(|_| split_unit(name).unit.is_none()) {
                *name += &format!(" ({unit})");
            }
        }
        self
    }

    /// Whether the table is one of results beyond doubt. What a program prints may be its data.
    pub fn is_sure(&self) -> bool {
        let has = |role| self.names.iter().any(|name| role_of(name) == Some(role));
        let has_unit = self
            .names
            .iter()
            .any(|name| split_unit(name).unit.is_some());

        has_unit || (has(Role::Value) && (has(Role::Metric) || has(Role::Unit)))
    }

    /// Why the table isn't read, if a line is the header of a tool that has JSON too.
    pub fn of_a_tool(line: &str) -> Option<String> {
        let names = line.replace('"', "").replace([';', '\t'], ",");
        // BenchmarkDotNet adds these where it joins several classes.
        let names = names
            .trim_start_matches("Namespace,")
            .trim_start_matches("Type,");

        let (tool, _, flag) = OF_TOOLS
            .iter()
            .find(|(_, start, _)| names.starts_with(start))?;

        Some(format!(
            "passed over the CSV of {tool}: give its JSON, which `{flag}` writes"
        ))
    }

    pub fn into_table(self) -> Result<Table> {
        if self
            .names
            .iter()
            .any(|name| name.contains(char::REPLACEMENT_CHARACTER))
        {
            return Err(not_utf8());
        }

        let named = self.names.iter().filter(|name| !name.is_empty());
        if let Some(name) = named.duplicates().next() {
            let cause = format!("the table has two columns called '{name}'");
            return Err(Error::new(cause, "Rename one."));
        }
        Ok(Table::new(self.names, self.separator))
    }

    fn new(line: &str, separator: u8) -> Self {
        // These are the brackets of Chinese and Japanese.
        let line = line.replace('（', "(").replace('）', ")");

        let mut names = cells(&line, separator);
        while names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        Self { names, separator }
    }

    /// A report is often saved beside the results that it is of, and must not join them.
    fn is_of_a_report(&self) -> bool {
        let has = |name: &str| self.names.iter().any(|own| own == name);
        has("config") && has("device") && OF_REPORTS.into_iter().any(has)
    }

    fn heads(&self, row: &[String]) -> bool {
        let named = || self.names.iter().filter(|name| !name.is_empty());
        let is_a_table = (2..=MOST_COLUMNS).contains(&named().count()) && row.len() > 1;
        if !is_a_table || !named().all(|name| is_name(name)) || self.is_of_a_report() {
            return false;
        }

        let roles = named().filter_map(|name| role_of(name));
        let telling = roles
            .filter(|role| !matches!(role, Role::Unused | Role::Setting))
            .count();
        let has_number = row.iter().any(|cell| is_number(cell));
        let is_as_wide = row.len() >= self.names.len() && has_number;

        (telling > 0 && is_as_wide) || (telling > 1 && (has_number || self.is_sure()))
    }
}

/// Whether a line is like `,,ms,-,MB`, which some tables have below their header.
pub fn is_row_of_units(line: &str) -> bool {
    let mut cells = line
        .split(SEPARATORS.map(char::from))
        .map(|it| it.trim_matches([' ', '"']));
    line.contains(SEPARATORS.map(char::from))
        && cells.all(|cell| matches!(cell, "" | "-") || unit_in(cell).is_some())
}

/// A line of a log has `key=value` or `key: value`. So has what pandas calls a column of no name.
fn is_name(cell: &str) -> bool {
    let is_pair = cell.contains('=') || (cell.contains(": ") && !cell.starts_with("Unnamed"));
    let is_short = cell.chars().count() <= LONGEST_NAME;

    is_short && !is_pair && cell.contains(char::is_alphabetic) && !cell.contains(['{', '"'])
}
