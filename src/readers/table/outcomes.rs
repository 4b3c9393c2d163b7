//! Tells from a row's cells whether its run failed.

use super::roles::{key, lists};
use crate::error::{Error, Result};
use crate::text::finite;

/// How the words start that stand for a run that failed.
const FAILURES: &str = "fail error oom out_of_memory timeout timed_out crash invalid kill abort \
    cancel skip terminated interrupted segfault";
const SUCCESSES: &str = "ok okay success successful succeeded pass passed done complete completed \
    finished valid good";
const YES: &str = "true yes y 1";
const NO: &str = "false no n 0";

/// The names of columns that say it in other ways than by a status.
const EXIT_CODES: &str =
    "exit exit_code exitcode exit_status return_code returncode retcode rc error_code";
const SUCCESS_FLAGS: &str = "success successful succeeded is_success ok passed valid is_valid";
const FAILURE_FLAGS: &str = "failed error_occurred timed_out oom crashed killed aborted skipped";
const MESSAGES: &str = "error error_message error_msg exception failure failure_reason";

pub fn is_failure(cell: &str) -> bool {
    if !cell.starts_with(char::is_alphabetic) {
        return false;
    }
    let cell = key(&cell.to_lowercase());
    FAILURES.split(' ').any(|start| cell.starts_with(start))
}

/// Whether a column with these filled cells says how its runs ended. `passed` can also count
/// tests, and `error` can be a margin.
pub fn is_outcome<'a>(name: &str, mut cells: impl Iterator<Item = &'a str>) -> bool {
    let name = key(name);
    let is_flag = |cell: &str| [YES, NO].iter().any(|it| lists(it, &cell.to_lowercase()));

    if lists(SUCCESS_FLAGS, &name) || lists(FAILURE_FLAGS, &name) {
        cells.all(is_flag)
    } else if lists(MESSAGES, &name) {
        cells.all(|cell| cell.starts_with(char::is_alphabetic))
    } else if lists("result state", &name) {
        cells.all(|cell| is_failure(cell) || lists(SUCCESSES, &cell.to_lowercase()))
    } else {
        lists(EXIT_CODES, &name) || lists("run_status job_status test_status", &name)
    }
}

/// Whether a filled cell of such a column says that the run failed.
pub fn has_failed(name: &str, cell: &str) -> Result<bool> {
    let name = key(name);
    let word = cell.to_lowercase();
    let is_success = lists(SUCCESSES, &word);

    if lists(EXIT_CODES, &name) {
        Ok(finite(cell) != Some(0.0) && !is_success)
    } else if lists(SUCCESS_FLAGS, &name) {
        Ok(lists(NO, &word))
    } else if lists(FAILURE_FLAGS, &name) || lists(MESSAGES, &name) {
        Ok(!lists(NO, &word) && !is_success)
    } else if is_success || is_failure(cell) {
        Ok(!is_success)
    } else {
        Err(Error::new(
            format!("'{cell}' is no known status, so the run may have failed"),
            "Write ok or failed there, or rename the column.",
        ))
    }
}
