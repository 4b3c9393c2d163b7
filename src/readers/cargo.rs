//! What Rust's benchmark tools have in common. A test is the same series whichever of them, or of
//! their output formats, reports it.

use super::figures::nanoseconds;
use crate::catalog::Better;
use crate::record::Record;

pub const TOOL: &str = "cargo bench";

/// A test's result. Criterion can also count cycles and the like, in place of the time.
pub fn record(test: &str, values: &[f64], unit: &str) -> Record {
    let unit = unit.trim_end_matches("/iter");
    let times: Option<Vec<f64>> = values.iter().map(|&it| nanoseconds(it, unit)).collect();

    match times {
        Some(times) => Record::of_test(TOOL, test, "time", &times).measured_in("ns", Better::Lower),
        None => Record::of_test(TOOL, test, unit, values).measured_in(unit, None),
    }
}

/// `sort` for `Running benches/sort.rs (target/release/deps/sort-0123456789abcdef)`. Two programs
/// of a workspace can have tests of one name.
pub fn program_started_in(line: &str) -> Option<&str> {
    let command = line.trim_start().strip_prefix("Running ")?;
    let on_windows = || command.rsplit_once("deps\\");
    let (_, file) = command.rsplit_once("deps/").or_else(on_windows)?;
    let (program, _hash) = file.split_once('-')?;

    Some(program)
}

/// Whether Cargo says that a benchmark program has failed.
pub fn is_failure(line: &str) -> bool {
    line.trim_start().starts_with("error: bench failed")
}
