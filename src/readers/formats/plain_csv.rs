//! Any table with a header, long or wide. `table/` reads it.

use std::mem;

use crate::error::Result;
use crate::readers::log::{Findings, Log};
use crate::readers::reader::Reader;
use crate::readers::table::{Header, Table, is_row_of_units, read_results};

/// The header comes within this many lines. Further down in a log, one would be there by chance.
const MOST_LINES_ABOVE: usize = 50;

pub struct PlainCsv;

#[derive(Default)]
struct CsvLog {
    /// The latest line with words, until the header is found.
    previous: String,
    /// A row of units that has come after it.
    units: String,
    table: Option<Table>,
    is_passed_over: bool,
}

impl Reader for PlainCsv {
    fn id(&self) -> &'static str {
        "csv"
    }

    fn title(&self) -> &'static str {
        "CSV with a header"
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<CsvLog>::default())
    }

    fn is_last_resort(&self) -> bool {
        true
    }
}

impl Log for CsvLog {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        let is_searching =
            self.table.is_none() && !self.is_passed_over && found.line <= MOST_LINES_ABOVE;

        if is_searching && let Some(mention) = Header::of_a_tool(line) {
            found.recognize();
            found.mentions.push(mention);
            self.is_passed_over = true;
        } else if is_searching && let Some(header) = self.header_above(line) {
            if header.is_sure() {
                found.recognize();
            }
            self.table = Some(header.into_table()?);
        }

        match &mut self.table {
            Some(table) => table.read_line(line, found),
            None => Ok(()),
        }
    }

    fn end(&mut self, found: &mut Findings) -> Result<()> {
        self.table
            .take()
            .map_or(Ok(()), |table| read_results(table, found))
    }
}

impl CsvLog {
    fn header_above(&mut self, line: &str) -> Option<Header> {
        if line.trim_matches([',', ';', '"', ' ', '\t']).is_empty() {
            return None;
        }
        if is_row_of_units(line) {
            self.units = line.into();
            return None;
        }

        let previous = mem::replace(&mut self.previous, line.into());
        let units = mem::take(&mut self.units);
        Some(Header::of(&previous, line)?.with_units(&units))
    }
}
