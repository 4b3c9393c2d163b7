//! What is to be measured: a cell of a plan, or one command.

use itertools::Itertools;
use serde_json::Value;

use super::task::{Command, Step, Task, Variables};
use crate::catalog::{Args, Catalog, Commands, FILE_NAME, Pattern};
use crate::error::{Error, Result};
use crate::plan::{Cell, CellRef, Export, Plan};
use crate::record::{Info, Record};
use crate::text::{plain, shell_word, stable_hash};

/// A command has no export, so its first run in a new checkout often builds it.
const WARMUP_OF_A_COMMAND: u32 = 1;

#[derive(Debug, Clone)]
pub struct Job {
    pub task: Task,
    pub warmup: u32,
    pub max_repeat: u32,
    pub patterns: Vec<Pattern>,
    /// The name for records that have none.
    benchmark: String,
    subject: Subject,
}

#[derive(Debug, Clone)]
enum Subject {
    Cell(Box<CellRef>),
    /// As a shell line.
    Command(String),
}

impl Job {
    /// `overrides` outrank the catalog's commands.
    pub fn of_cell(
        catalog: &Catalog,
        plan: &Plan,
        cell: &Cell,
        overrides: &Commands,
    ) -> Result<Self> {
        let commands = overrides
            .clone()
            .or(&catalog.commands_for(&cell.model, &cell.config));
        let measure = shell_line(&commands.measure).ok_or_else(|| no_command(cell))?;
        let export = plan.exports.iter().find(|export| export.id == cell.export);
        let export = export.ok_or_else(|| not_a_plan(cell))?;

        let mut variables = variables_of(&cell.row, &cell.model, &cell.config, &cell.args)?;
        variables.push(("BENCH_DEVICE".into(), cell.device_label()));
        variables.push(("BENCH_POOL".into(), plain(&cell.pool)));

        let task = Task {
            id: cell.id.as_str().into(),
            export_id: export.id.clone(),
            export: export_step(export, &commands)?,
            measure: Step {
                command: measure,
                variables,
            },
            timeout: commands.longest(),
        };
        Ok(Self {
            task,
            warmup: commands.warmup.unwrap_or(0),
            max_repeat: commands.most_rounds() as u32,
            patterns: catalog.patterns(),
            benchmark: catalog.benchmark.clone(),
            subject: Subject::Cell(Box::new(CellRef::of_planned(cell))),
        })
    }

    /// There is at least one word.
    pub fn of_command(catalog: &Catalog, words: &[String], settings: &Commands) -> Self {
        let line = words.iter().map(|word| shell_word(word)).join(" ");
        let id = format!("command-{:010x}", stable_hash(&[&line]) >> 24);

        let measure = Step {
            command: Command::Words(words.into()),
            variables: Vec::new(),
        };
        Self {
            task: Task {
                export_id: id.clone(),
                id,
                export: None,
                measure,
                timeout: settings.longest(),
            },
            warmup: settings.warmup.unwrap_or(WARMUP_OF_A_COMMAND),
            max_repeat: settings.most_rounds() as u32,
            patterns: catalog.patterns(),
            benchmark: "command".into(),
            subject: Subject::Command(line),
        }
    }

    /// What people would call it: `mv3 xnnpack pixel_8`, or the command.
    pub fn label(&self) -> String {
        match &self.subject {
            Subject::Command(line) => line.clone(),
            Subject::Cell(cell) => {
                let device = cell.variant.as_ref().map(|variant| variant.label());
                format!(
                    "{} {} {}",
                    cell.model,
                    cell.config.name,
                    device.unwrap_or_default()
                )
            }
        }
    }

    /// Makes the record a result of this job.
    pub(super) fn own(&self, mut record: Record) -> Record {
        if record.benchmark.name.is_empty() {
            record.benchmark.name.clone_from(&self.benchmark);
        }

        match &self.subject {
            Subject::Cell(cell) => record.of_cell(cell),
            Subject::Command(line) => {
                if record.model.name.is_empty() {
                    record.model.name.clone_from(line);
                }
                record.with_info(Info::CellId, &self.task.id)
            }
        }
    }
}

/// An export is the same for every device, so it is told of none.
fn export_step(export: &Export, commands: &Commands) -> Result<Option<Step>> {
    let variables = variables_of(&export.row, &export.model, &export.config, &export.args)?;
    Ok(shell_line(&commands.export).map(|command| Step { command, variables }))
}

fn shell_line(written: &Option<String>) -> Option<Command> {
    let line = written.as_ref().filter(|line| !line.trim().is_empty());
    line.cloned().map(Command::Shell)
}

fn variables_of(row: &Args, model: &str, config: &str, args: &Args) -> Result<Variables> {
    let mut variables = vec![
        ("CELL".into(), Value::from(row.clone()).to_string()),
        ("BENCH_MODEL".into(), model.into()),
        ("BENCH_CONFIG".into(), config.into()),
    ];

    for (key, value) in args {
        let name = variable_for(key);
        if variables.iter().any(|(taken, _)| *taken == name) {
            return Err(Error::new(
                format!("Two args of config '{config}' would both be {name}"),
                format!("Rename '{key}'."),
            ));
        }
        variables.push((name, plain(value)));
    }
    Ok(variables)
}

/// `BENCH_ARG_BATCH_SIZE` for `batch-size`, since a shell can't name other characters.
fn variable_for(key: &str) -> String {
    let name = key.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("BENCH_ARG_{}", name.to_ascii_uppercase())
}

fn no_command(cell: &Cell) -> Error {
    Error::new(
        format!(
            "The catalog doesn't say how to measure {} with {}",
            cell.model, cell.config
        ),
        format!("Set `measure` under [commands] in {FILE_NAME}, or name a command after `--`."),
    )
}

fn not_a_plan(cell: &Cell) -> Error {
    Error::new(
        format!(
            "The plan lacks the export of {} with {}",
            cell.model, cell.config
        ),
        "Write it again with `benchmatrix plan --save`.",
    )
}
