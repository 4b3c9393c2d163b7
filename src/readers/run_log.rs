//! Cuts the log of a tool that measures one model a run into its runs, and says how each ended.

use std::mem;

use super::log::{Findings, Log};
use super::tool_run::{ToolRun, number_occurrences};
use crate::error::Result;
use crate::record::Record;
use crate::text::finite;

/// What a reader keeps of one run. Each run gets a fresh one.
pub trait RunLog: Default {
    const TOOL: &str;
    /// Whether the model's name in the log is enough to tell one model from another.
    const NAMES_MODELS: bool;

    /// Whether the line belongs to a later run than those before it.
    fn starts_next(&self, line: &str, stage: Stage) -> bool;

    /// Gives the stage that the line shows the run to have reached. Figures go into the run only
    /// once nothing but a failure can take them back.
    fn read_line(&mut self, line: &str, run: &mut ToolRun) -> Stage;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The lines so far could be any program's.
    #[default]
    Unknown,
    Begun,
    Ended,
}

#[derive(Default)]
pub struct Runs<T> {
    log: T,
    run: ToolRun,
    stage: Stage,
    /// The records of runs that may be of any model.
    unnamed: Vec<Record>,
}

impl<T: RunLog> Log for Runs<T> {
    fn read_line(&mut self, mut line: &str, found: &mut Findings) -> Result<()> {
        // `2.6` may be what is left of `2.61e+06`.
        let whole = line;
        if found.is_unended {
            line = without_last_number(line);
        }

        if self.log.starts_next(line, self.stage) {
            if self.stage == Stage::Begun && !self.run.has_figures() {
                self.run.fail("The run stopped before its results");
            }
            self.close_run(found);
        }

        let reached = self.log.read_line(line, &mut self.run);
        if reached > Stage::Unknown && line != whole {
            let mention = "its last line has no end, so the number there may be cut and isn't read";
            found.mentions.push(mention.into());
        }
        self.stage = self.stage.max(reached);
        Ok(())
    }

    fn end(&mut self, found: &mut Findings) -> Result<()> {
        if self.stage == Stage::Begun && !self.run.has_failed() {
            found.cut();
        }
        self.close_run(found);

        let unnamed = mem::take(&mut self.unnamed);
        found.records.extend(number_occurrences(unnamed));
        Ok(())
    }
}

impl<T: RunLog> Runs<T> {
    fn close_run(&mut self, found: &mut Findings) {
        let run = mem::take(&mut self.run);
        self.log = T::default();
        if mem::take(&mut self.stage) == Stage::Unknown {
            return;
        }

        found.recognize();
        match T::NAMES_MODELS && !run.model.is_empty() {
            true => found.records.extend(run.into_records(T::TOOL)),
            false => self.unnamed.extend(run.into_records(T::TOOL)),
        }
    }
}

fn without_last_number(line: &str) -> &str {
    let start = line.trim_end_matches(|c: char| c.is_ascii_digit() || ".e+-".contains(c));
    let is_number = line[start.len()..].starts_with(|c: char| c.is_ascii_digit());

    if is_number { start } else { line }
}

/// The text that follows a label, wherever on the line that is.
pub fn after<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    // Most lines have no such label, and `contains` finds that out fastest.
    let (_, rest) = line.contains(label).then(|| line.split_once(label))??;
    Some(rest.trim())
}

/// The number that follows a label.
pub fn number_after(line: &str, label: &str) -> Option<f64> {
    finite(after(line, label)?.split([' ', ',']).next()?)
}

/// The number that follows a label, if this unit follows it in turn and so shows it to be whole.
pub fn amount_after(line: &str, label: &str, unit: &str) -> Option<f64> {
    let (number, rest) = after(line, label)?.split_once(' ')?;
    finite(number).filter(|_| rest.trim_start().starts_with(unit))
}
