//! Undoes what a spreadsheet does for the eye: rows of totals, and cells merged over several rows.

use itertools::Itertools;

use super::cells::Table;
use super::columns::Columns;
use super::roles::{Role, key, lists, role_of};
use crate::error::{Error, Result};
use crate::text::{count, some_of};

/// What a row of sums or means starts with, as [`key`] spells it.
const TOTALS: &str = "total totals grand_total sum average avg mean geomean geometric_mean";
/// Tests are called so too, and so these count only with a capital.
const STATISTICS: &str = "min minimum max maximum median std std_dev stddev stdev overall";

/// How many rows a mention names.
const MOST_NAMED: usize = 5;

pub fn is_total(row: &[String]) -> bool {
    label(row).is_some_and(|(_, cell)| {
        let is_statistic = cell.starts_with(char::is_uppercase) && lists(STATISTICS, &key(cell));
        is_statistic || lists(TOTALS, &key(cell))
    })
}

/// Takes the totals off the table's end, and gives a mention of them.
pub fn remove_totals(table: &mut Table) -> Option<String> {
    // Where a column names metrics, one can be called `total`.
    let names_metric = |at: usize| role_of(&table.names[at]) == Some(Role::Metric);
    let is_result =
        |row: &[String]| !is_total(row) || label(row).is_some_and(|(index, _)| names_metric(index));
    let last_result = table.rows.iter().rposition(|row| is_result(&row.cells))?;

    let totals = table.rows.split_off(last_result + 1);
    let labels = totals.iter().filter_map(|row| Some(label(&row.cells)?.1));
    Some(format!(
        "passed over the totals from line {}: {}",
        totals.first()?.line,
        some_of(labels, MOST_NAMED)
    ))
}

/// A merged cell is saved in its first row alone. Gives a row without its model or test that of
/// the row above, and likewise the blank names and settings that it starts with.
pub fn fill_merged_cells(table: &mut Table, columns: &Columns) -> Result<Option<String>> {
    let mut subjects = columns.with(Role::Model).chain(columns.with(Role::Test));
    let Some(subject) = subjects.next() else {
        return Ok(None);
    };
    let name = &table.names[subject];

    let names = [Role::Model, Role::Test, Role::Config, Role::Device];
    let naming = names.into_iter().chain([Role::Setting]);
    let naming = naming
        .flat_map(|it| columns.with(it))
        .sorted()
        .collect_vec();

    let mut lines = Vec::new();
    for at in 1..table.rows.len() {
        let (earlier, rest) = table.rows.split_at_mut(at);
        let above = &earlier[at - 1];
        let row = &mut rest[0];
        if !row.cells[subject].is_empty() || above.cells[subject].is_empty() {
            continue;
        }

        // A row of nothing but values can as well be their total.
        let is_bare = |(role, cell): (&Role, &String)| {
            cell.is_empty() || matches!(role, Role::Measure | Role::Value)
        };
        if columns.roles.iter().zip(&row.cells).all(is_bare) {
            let cause = format!("line {}: the row has no '{name}'", row.line);
            return Err(Error::new(cause, "Fill it in on every row."));
        }

        let blanks = naming.iter().take_while(|&&it| row.cells[it].is_empty());
        for index in blanks.copied().chain([subject]).collect_vec() {
            row.cells[index].clone_from(&above.cells[index]);
        }
        lines.push(row.line);
    }

    Ok(lines.first().map(|line| {
        let rows = count(lines.len(), "row");
        format!("took the blank '{name}' of {rows} from the row above, from line {line}")
    }))
}

/// The first filled cell, and its column.
fn label(row: &[String]) -> Option<(usize, &String)> {
    row.iter().find_position(|cell| !cell.is_empty())
}
