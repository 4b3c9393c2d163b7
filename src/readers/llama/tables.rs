//! The tables in a log of llama-bench, and the errors that end one early.

use std::mem;

use super::csv_rows::CsvRows;
use super::markdown_rows::MarkdownRows;
use super::row::dated_by_invocation;
use crate::error::Result;
use crate::readers::home_folders::with_tildes;
use crate::readers::llama_settings::READER;
use crate::readers::log::{Findings, Log};
use crate::record::{FailureKind, Record};

/// What llama.cpp prints as it gives up, or the shell after it.
const ERRORS: [&str; 7] = [
    "error: failed to ",
    "GGML_ASSERT",
    "CUDA error",
    "ROCm error",
    "terminate called",
    "Segmentation fault",
    "core dumped",
];

#[derive(Default)]
pub struct Tables {
    csv: CsvRows,
    markdown: MarkdownRows,
    /// A table has begun, and neither its last line nor an error has come.
    is_running: bool,
}

impl Log for Tables {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        if self.csv.read_header(line) || self.markdown.read_header(line) {
            found.recognize();
            self.is_running = true;
        } else if self.markdown.read_build(line) {
            self.is_running = false;
        } else if self.is_running && ERRORS.iter().any(|error| line.contains(error)) {
            let cause = format!("{READER}: {}", with_tildes(line.trim()));
            found.add(Record::failure(READER, FailureKind::Device, &cause));
            self.is_running = false;
        } else {
            self.csv.read_row(line, found)?;
            self.markdown.read_row(line, found)?;
        }
        Ok(())
    }

    /// `-o md -oe csv` prints each test twice, and the CSV says more of it.
    fn end(&mut self, found: &mut Findings) -> Result<()> {
        let mut records = dated_by_invocation(mem::take(&mut self.csv.records));

        if records.is_empty() {
            records = mem::take(&mut self.markdown).into_records()?;
            if self.is_running && !records.is_empty() && found.cut_at.is_none() {
                let mention = "no `build:` line follows the table, so rows may be missing";
                found.mentions.push(mention.into());
            }
        }
        found.records.splice(..0, records);
        Ok(())
    }
}
