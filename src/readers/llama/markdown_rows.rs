//! The table that llama-bench prints unless it is told otherwise.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::row::record;
use crate::catalog::Args;
use crate::error::{Error, Result};
use crate::readers::log::Findings;
use crate::readers::reader::no_number;
use crate::record::{PRINTED_SETTING, Record};
use crate::text::{finite, plain};

/// The headings that differ from the JSON's name for the same thing. The size tells apart two
/// models of one description.
const HEADINGS: [(&str, &str); 20] = [
    ("model", "model_type"),
    ("size", "model_weights"),
    ("params", "model_n_params"),
    ("backend", "backends"),
    ("ngl", "n_gpu_layers"),
    ("threads", "n_threads"),
    ("sm", "split_mode"),
    ("nkvo", "no_kv_offload"),
    ("fa", "flash_attn"),
    ("mmap", "use_mmap"),
    ("dio", "use_direct_io"),
    ("lm", "load_mode"),
    ("embd", "embeddings"),
    ("nopo", "no_op_offload"),
    ("noh", "no_host"),
    ("dev", "devices"),
    ("ts", "tensor_split"),
    ("ot", OVERRIDES),
    ("fitt", "fit_target"),
    ("fitc", "fit_min_ctx"),
];

/// Its values are regular expressions, whose `|` isn't escaped.
const OVERRIDES: &str = "tensor_buft_overrides";

#[derive(Default)]
pub struct MarkdownRows {
    /// Of the latest table. A setting has a column only where it isn't the default.
    columns: Vec<String>,
    tables: Vec<Table>,
}

#[derive(Default)]
struct Table {
    rows: Vec<Row>,
    /// The commit, which is printed after the last row.
    build: Option<String>,
}

struct Row {
    test: String,
    settings: Args,
    rate: f64,
}

impl MarkdownRows {
    /// Gives whether the line is a header.
    pub fn read_header(&mut self, line: &str) -> bool {
        let headings = cells(line);
        if !headings.contains(&"model") || !headings.ends_with(&["test", "t/s"]) {
            return false;
        }

        let key = |heading: &&str| {
            let known = HEADINGS.iter().find(|(short, _)| short == heading);
            known.map_or(*heading, |(_, key)| key).to_owned()
        };
        self.columns = headings[..headings.len() - 2].iter().map(key).collect();
        self.tables.push(Table::default());
        true
    }

    /// Gives whether the line is a table's last: `build: 1a2b3c4 (6000)`.
    pub fn read_build(&mut self, line: &str) -> bool {
        let Some(table) = self.tables.last_mut().filter(|it| it.build.is_none()) else {
            return false;
        };

        let build = line.trim_start().strip_prefix("build: ");
        let commit = build.and_then(|build| Some(build.strip_suffix(')')?.split_once(" (")?.0));
        table.build = commit.map(|commit| commit.replace("unknown", ""));
        table.build.is_some()
    }

    pub fn read_row(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        let Some(table) = self.tables.last_mut() else {
            return Ok(());
        };

        let cells = cells(line);
        let row = cells
            .split_last_chunk()
            .filter(|(_, [test, _])| is_test(test));
        match row {
            Some((settings, [test, rate])) if line.ends_with('|') || rate.contains(ends_mean) => {
                let mean = rate.split(ends_mean).next().and_then(finite);
                table.rows.push(Row {
                    test: test.replacen("pp ", "pp", 1).replacen("tg ", "tg", 1),
                    settings: named(&self.columns, settings)?,
                    rate: mean.ok_or_else(|| no_number(rate))?,
                });
            }
            _ if found.is_unended && !cells.is_empty() && table.build.is_none() => found.cut(),
            _ => {}
        }
        Ok(())
    }

    /// A table names neither the model's file nor the machine. So a test that comes again in a
    /// later table of the same build may be another, and gets a number.
    pub fn into_records(self) -> Result<Vec<Record>> {
        let mut tables_with: HashMap<String, Vec<usize>> = HashMap::new();
        let mut records = Vec::new();

        for (position, Table { rows, build }) in self.tables.into_iter().enumerate() {
            for mut row in rows {
                row.settings.insert("build_commit".into(), json!(build));
                let identity = json!([row.test, row.settings]).to_string();
                let tables = tables_with.entry(identity).or_default();
                if tables.last() != Some(&position) {
                    tables.push(position);
                }

                if tables.len() > 1 {
                    row.settings
                        .insert("occurrence".into(), tables.len().into());
                }
                records.push(row.into_record()?);
            }
        }
        Ok(records)
    }
}

impl Row {
    fn into_record(self) -> Result<Record> {
        let mut object = Value::from(self.settings);
        object["samples_ts"] = json!([self.rate]);

        let mut record = record(&object)?;
        record.model.name = plain(&object["model_type"]);
        record.metric.name = self.test;
        Ok(record.with_setting(PRINTED_SETTING, "table"))
    }
}

/// None for a line that is no row. People mark the best figure in bold.
fn cells(line: &str) -> Vec<&str> {
    let Some(row) = line.trim_start().strip_prefix('|') else {
        return Vec::new();
    };

    let cells = row.trim_end_matches('|').split('|');
    cells
        .map(|cell| cell.trim().trim_start_matches("**").trim_end_matches("**"))
        .collect()
}

/// The `±` after it may have lost its spaces, or be in another encoding.
fn ends_mean(letter: char) -> bool {
    matches!(letter, ' ' | '+') || !letter.is_ascii()
}

/// `pp512`, `tg32 @ d4096`, or the older `pp 512`.
fn is_test(cell: &str) -> bool {
    let tokens = cell.strip_prefix("pp").or_else(|| cell.strip_prefix("tg"));
    tokens.is_some_and(|it| it.trim_start().starts_with(|c: char| c.is_ascii_digit()))
}

fn named(columns: &[String], cells: &[&str]) -> Result<Args> {
    let mut values: Vec<String> = cells.iter().map(|&cell| cell.into()).collect();

    let surplus = cells.len().saturating_sub(columns.len());
    if let Some(at) = columns
        .iter()
        .position(|it| it == OVERRIDES)
        .filter(|_| surplus > 0)
    {
        values.splice(at..=at + surplus, [cells[at..=at + surplus].join("|")]);
    }
    if values.len() != columns.len() {
        return Err(Error::new(
            "the row has other columns than the header of llama-bench's table",
            "Give each run's rows the header that it printed.",
        ));
    }

    let values = values.into_iter().map(Value::from);
    Ok(columns.iter().cloned().zip(values).collect())
}
