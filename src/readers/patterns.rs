//! Finds the metrics that the catalog gives a `pattern`, in any text.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::log::{Findings, Log};
use super::reader::Reader;
use super::table::Notation;
use super::tool_run::ToolRun;
use crate::catalog::Pattern;
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Patterns {
    patterns: Vec<Pattern>,
    matches: Vec<Match>,
}

#[derive(Clone)]
struct Match {
    /// The pattern's index.
    pattern: usize,
    line: usize,
    value: String,
    /// What the pattern's other named groups took.
    named: BTreeMap<String, String>,
}

impl Patterns {
    pub fn new(patterns: &[Pattern]) -> Self {
        Self {
            patterns: patterns.into(),
            matches: Vec::new(),
        }
    }
}

impl Reader for Patterns {
    fn id(&self) -> &'static str {
        "pattern"
    }

    fn title(&self) -> &'static str {
        "the catalog's patterns"
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        (!self.patterns.is_empty()).then(|| Box::new(self.clone()) as _)
    }

    fn is_addition(&self) -> bool {
        true
    }
}

impl Log for Patterns {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        for (index, pattern) in self.patterns.iter().enumerate() {
            for (value, named) in pattern.matches(line) {
                if found.is_unended && value.end() == line.len() {
                    let metric = &pattern.metric;
                    let mention =
                        format!("the file stops at a value of '{metric}', which may be cut");
                    found.mentions.push(mention);
                }

                self.matches.push(Match {
                    pattern: index,
                    line: found.line,
                    value: value.as_str().into(),
                    named,
                });
            }
        }
        Ok(())
    }

    fn end(&mut self, found: &mut Findings) -> Result<()> {
        let notation = Notation::of(self.matches.iter().map(|it| it.value.as_str()), false);
        let mut runs: IndexMap<_, ToolRun> = IndexMap::new();

        for Match {
            pattern,
            line,
            value,
            named,
        } in &self.matches
        {
            let metric = &self.patterns[*pattern].metric;
            let locate =
                |error: Error| error.about(format!("line {line}, by the pattern of '{metric}'"));

            // `[\d.]+` also takes the full stop of a sentence.
            let number = value.trim_end_matches(['.', ',']);
            let (number, own_unit) = notation.read(number).map_err(locate)?;
            let unit = named.get(Pattern::UNIT).map_or(own_unit, String::as_str);

            let run = runs.entry((named, unit)).or_default();
            run.add(metric, [number], unit, None);
            for (key, value) in named.iter().filter(|(key, _)| *key != Pattern::UNIT) {
                run.set(key, if value.is_empty() { "none" } else { value });
            }
        }

        for run in runs.into_values() {
            found.records.extend(run.into_records(""));
        }
        Ok(())
    }
}
