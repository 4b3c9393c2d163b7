//! `llama-bench -o csv`, whose columns are the members of its JSON without the samples.

use serde_json::{Value, json};

use super::row::record;
use crate::catalog::Args;
use crate::error::{Error, Result};
use crate::readers::log::Findings;
use crate::readers::private::is_private;
use crate::readers::reader::no_number;
use crate::readers::table::{Notation, SEPARATORS, cells, is_total};
use crate::record::Record;
use crate::text::finite;

const RATE: &str = "avg_ts";

#[derive(Default)]
pub struct CsvRows {
    pub records: Vec<Record>,
    /// Of the latest header. Builds differ in their columns, and a file can have several builds.
    columns: Vec<String>,
    separator: u8,
}

impl CsvRows {
    /// Gives whether the line is a header.
    pub fn read_header(&mut self, line: &str) -> bool {
        if !line.contains(RATE) || line.starts_with('|') {
            return false;
        }

        for separator in SEPARATORS {
            let columns = cells(line, separator);
            let has = |name| columns.iter().any(|column| column == name);
            if has(RATE) && has("n_prompt") && has("n_gen") {
                self.columns = columns;
                self.separator = separator;
                return true;
            }
        }
        false
    }

    pub fn read_row(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        if self.columns.is_empty() || line.starts_with('|') {
            return Ok(());
        }

        let cells = cells(line, self.separator);
        let has = cells.len();
        let wanted = self.columns.len();
        let is_short = has < wanted || self.columns[wanted - 1] == RATE;

        if found.is_unended && is_short && (line.starts_with('"') || has > wanted / 2) {
            found.cut();
        } else if has == wanted {
            self.add(&cells)?;
        } else if has > wanted / 2 && (line.starts_with('"') || line.contains(".gguf")) {
            return Err(Error::new(
                format!("the row has {has} values, and llama-bench's header {wanted} columns"),
                "Give each build's rows the header that it printed.",
            ));
        }
        Ok(())
    }

    fn add(&mut self, cells: &[String]) -> Result<()> {
        if is_total(cells) {
            return Ok(());
        }

        let record = record(&self.object(cells)?)?;
        if record.metric.name.is_empty() {
            let cause = "the row has no number of tokens in 'n_prompt' or 'n_gen'";
            return Err(Error::new(cause, "Correct it, or get the file again."));
        }
        self.records.push(record);
        Ok(())
    }

    fn object(&self, cells: &[String]) -> Result<Value> {
        let notation = Notation::of(cells.iter().map(String::as_str), false);

        let mut object = Args::new();
        for (column, cell) in self.columns.iter().zip(cells) {
            if !column.is_empty() && !is_private(column, cell) {
                object.insert(column.clone(), as_printed(cell, notation).into());
            }
        }

        let rate = object.get(RATE).and_then(Value::as_str).unwrap_or_default();
        let rate = finite(rate).ok_or_else(|| no_number(rate))?;
        object.insert("samples_ts".into(), json!([rate]));
        Ok(object.into())
    }
}

/// A spreadsheet may have given a number another decimal mark, or grouped its digits.
fn as_printed(cell: &str, notation: Notation) -> String {
    match notation.read(cell) {
        Ok((number, "")) if cell.contains([',', '.', ' ']) => number.to_string(),
        _ => cell.into(),
    }
}
