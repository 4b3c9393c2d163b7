//! Criterion.rs: what it prints, and `cargo criterion --message-format json`.
//!
//! The middle figure is the estimate. A long name stands alone on the line before.
//!
//! ```text
//! sort/small              time:   [14.721 µs 14.726 µs 14.730 µs]
//! ```

use itertools::Itertools;
use serde_json::Value;

use crate::error::Result;
use crate::readers::cargo::{self, TOOL};
use crate::readers::log::{Findings, Log};
use crate::readers::namesakes::number_namesakes_in_log;
use crate::readers::reader::{Reader, samples};
use crate::record::{Info, Record};
use crate::text::{self, plain};

pub struct Criterion;

#[derive(Default)]
struct CriterionLog {
    program: String,
    previous_line: String,
    /// The test that has started, and has no result yet.
    running: Option<String>,
    /// Some test of this program has started.
    is_in_use: bool,
    failures: Vec<Record>,
}

impl Reader for Criterion {
    fn id(&self) -> &'static str {
        "criterion"
    }

    fn title(&self) -> &'static str {
        "Criterion.rs"
    }

    fn fits(&self, object: &Value) -> bool {
        object["reason"] == "benchmark-complete" || object["reason"] == "group-complete"
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        if object["reason"] == "group-complete" {
            return Ok(Vec::new());
        }

        let totals = samples(&object["measured_values"], "measured_values")?;
        let counts = samples(&object["iteration_count"], "iteration_count")?;
        let each = totals.iter().zip(counts).map(|(total, n)| total / n);

        let test = plain(&object["id"]);
        let unit = plain(&object["unit"]);
        Ok(vec![cargo::record(&test, &each.collect_vec(), &unit)])
    }

    fn log(&self) -> Option<Box<dyn Log>> {
        Some(Box::<CriterionLog>::default())
    }
}

impl Log for CriterionLog {
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()> {
        let line = line.trim_start();

        if let Some(program) = cargo::program_started_in(line) {
            self.program = program.into();
            self.is_in_use = false;
        } else if let Some(test) = warming_test(line) {
            self.running = Some(test.into());
            self.is_in_use = true;
            found.recognize();
        } else if let Some((name, value, unit)) = estimate(line) {
            let test = match name {
                "" => &self.previous_line,
                name => name,
            };
            found.add(cargo::record(test, &[value], unit).with_info(Info::Program, &self.program));
            self.running = None;
            self.is_in_use = true;
        } else if self.is_in_use && cargo::is_failure(line) {
            let test = self.running.take().unwrap_or_else(|| TOOL.into());
            let failure = Record::failed_test(TOOL, &test, "the program failed");
            self.failures.push(failure);
        }

        if !line.is_empty() {
            line.clone_into(&mut self.previous_line);
        }
        Ok(())
    }

    fn end(&mut self, found: &mut Findings) -> Result<()> {
        number_namesakes_in_log(&mut found.records);
        found.records.append(&mut self.failures);

        if self.running.is_some() || (found.is_known() && stops_in_estimate(&self.previous_line)) {
            found.cut();
        }
        Ok(())
    }
}

fn warming_test(line: &str) -> Option<&str> {
    let progress = line.strip_prefix("Benchmarking ")?;
    Some(progress.rsplit_once(": Warming up for ")?.0)
}

/// The name, the estimate and its unit. A change's `time:` has percentages, and so fewer words.
fn estimate(line: &str) -> Option<(&str, f64, &str)> {
    let (name, rest) = line.rsplit_once("time:")?;
    let (figures, _) = rest.trim_start().strip_prefix('[')?.split_once(']')?;
    let [low, _, middle, unit, high, _] = figures.split_whitespace().collect_array()?;

    text::finite(low).and(text::finite(high))?;
    Some((name.trim_end(), text::finite(middle)?, unit))
}

fn stops_in_estimate(line: &str) -> bool {
    let figures = line.rsplit_once("time:   [");
    figures.is_some_and(|(_, figures)| !figures.contains(']'))
}
