//! Finds rows that are read as repeats of one test, and don't look it.

use itertools::Itertools;

use super::cells::{Row, Table};
use super::columns::{Columns, is_no_value};
use super::numbers::{Notation, is_number};
use super::roles::{Role, counts_repeats};
use crate::text::some_of;

/// Repeats of one measurement are seldom further apart than this factor.
const WIDEST_NOISE: f64 = 1.5;
/// One value in so many is left out at each end, since a long list of samples has outliers.
const TAIL: usize = 10;

/// How many lines or columns a mention names.
const MOST_NAMED: usize = 5;

/// A mention if rows, which agree in all that names them, may yet be of several tests.
pub fn mention(
    table: &Table,
    columns: &Columns,
    notation: Notation,
    rows: &[&Row],
) -> Option<String> {
    let cells = |index: usize| rows.iter().map(move |row| row.cells[index].as_str());
    let mut counters = (0..table.names.len()).filter(|&at| counts_repeats(&table.names[at]));
    if rows.len() < 2 || counters.any(|index| cells(index).all_unique()) {
        return None;
    }

    let differs = |&index: &usize| {
        let filled = cells(index).filter(|cell| !is_no_value(cell));
        match columns.roles[index] {
            Role::Measure | Role::Value => {
                are_far_apart(filled.filter_map(|cell| Some(notation.read(cell).ok()?.0)))
            }
            Role::Unused => !filled.filter(|cell| !is_number(cell)).all_equal(),
            _ => false,
        }
    };
    let differing = (0..table.names.len()).filter(differs);
    let names = differing.map(|at| format!("'{}'", table.names[at]));
    let names = some_of(names, MOST_NAMED);

    (!names.is_empty()).then(|| {
        format!(
            "lines {} are averaged as repeats, though they differ in {names}. If a column tells \
             them apart, start its name with `setting`. If they are repeats, number them in a \
             column `run`",
            some_of(rows.iter().map(|row| row.line.to_string()), MOST_NAMED)
        )
    })
}

fn are_far_apart(values: impl Iterator<Item = f64>) -> bool {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    let tail = sorted.len() / TAIL;

    match sorted[tail..sorted.len() - tail] {
        [low, .., high] => high - low > (WIDEST_NOISE - 1.0) * low.abs().min(high.abs()),
        _ => false,
    }
}
