//! Gives each column its role: by its name where that is enough, and else by its cells.

use super::cells::Table;
use super::dates::is_date;
use super::numbers::{is_number, unit_in};
use super::outcomes::{is_failure, is_outcome};
use super::roles::{Role, key, lists, role_of};
use crate::readers::private::is_private;
use crate::record::split_unit;
use crate::text::finite;

/// What stands for no value, in lower case.
const NO_VALUES: &str = " - -- – — ? na n/a #n/a nan null none";

pub struct Columns {
    pub roles: Vec<Role>,
    /// The columns of numbers that are taken for settings only because of where they stand.
    pub guessed_settings: Vec<usize>,
}

impl Columns {
    pub fn of(table: &Table) -> Self {
        let mut roles = Vec::new();
        for index in 0..table.names.len() {
            let role = role_by_name_and_cells(table, index);

            // Of `benchmark` and `name`, the second only tells the first's rows apart.
            let is_single = !matches!(
                role,
                Role::Measure | Role::Setting | Role::Unused | Role::Status | Role::UnitOfSome
            );
            roles.push(match role {
                Role::Date if roles.contains(&role) => Role::Unused,
                _ if is_single && roles.contains(&role) => Role::Setting,
                _ => role,
            });
        }

        let is_long = roles.contains(&Role::Value);
        let last = roles.iter().rposition(|&role| role == Role::Measure);
        let first_named =
            (0..roles.len()).find(|&at| roles[at] == Role::Measure && is_named_measure(table, at));
        let end = if is_long {
            last.map(|last| last + 1)
        } else {
            first_named
        };

        let is_setting = |&index: &usize| {
            let is_whole = || table.column(index).all(|cell| cell.parse::<i64>().is_ok());
            roles[index] == Role::Measure && !is_named_measure(table, index) && is_whole()
        };
        let guessed_settings: Vec<usize> = (0..end.unwrap_or(0)).filter(is_setting).collect();

        for &index in &guessed_settings {
            roles[index] = Role::Setting;
        }
        Self {
            roles,
            guessed_settings,
        }
    }

    /// The settings that are named as metrics, and whose cells start as numbers do.
    pub fn unreadable_measures(&self, table: &Table) -> impl Iterator<Item = usize> {
        let is_like_a_number = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit());

        self.with(Role::Setting).filter(move |&index| {
            is_named_measure(table, index) && table.column(index).any(is_like_a_number)
        })
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        (0..self.roles.len()).filter(move |&index| self.roles[index] == role)
    }
}

/// A spreadsheet's errors, such as `#DIV/0!`, are none either.
pub fn is_no_value(cell: &str) -> bool {
    let is_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    is_error || lists(NO_VALUES, &cell.to_lowercase())
}

fn role_by_name_and_cells(table: &Table, index: usize) -> Role {
    let name = &table.names[index];
    let filled = table
        .column(index)
        .filter(|cell| !is_no_value(cell) && !is_failure(cell));
    let numbers = filled.clone().filter(|cell| is_number(cell)).count();
    let has_unit = split_unit(name).unit.is_some();

    // `time` is a length of time or a point in it, and `date` or `day` may count days.
    let is_moment = |cell: &str| is_date(cell) && finite(cell).is_none();
    let has_moments = filled.clone().next().is_some_and(is_moment);

    let stated = table.column(index).filter(|cell| !is_no_value(cell));
    let all_are = |is: fn(&str) -> bool| stated.clone().next().is_some() && stated.clone().all(is);
    let whole = key(name);

    match role_of(name) {
        _ if is_outcome(name, stated.clone()) => Role::Status,
        Some(Role::Unused) if whole == "id" && all_are(has_no_digit) => Role::Setting,
        Some(Role::Measure) | None if whole.ends_with("_unit") && all_are(is_unit) => {
            Role::UnitOfSome
        }
        // These are billions, and no bytes.
        Some(Role::Measure) | None
            if whole.contains("param") && all_are(|it| it.ends_with(" B")) =>
        {
            Role::Setting
        }
        // Links and addresses aren't kept, so they can't keep rows apart.
        None if all_are(|cell| is_private("", cell)) => Role::Unused,
        Some(Role::Date) if whole == "day" && !has_moments => Role::Setting,
        Some(Role::Measure) | None if has_moments => Role::Date,
        Some(Role::Measure) if numbers > 0 || has_unit || filled.clone().count() == 0 => {
            Role::Measure
        }
        None if numbers * 2 > filled.count() => Role::Measure,
        Some(Role::Measure) | None => Role::Setting,
        Some(role) => role,
    }
}

fn has_no_digit(cell: &str) -> bool {
    !cell.contains(|c: char| c.is_ascii_digit())
}

fn is_unit(cell: &str) -> bool {
    unit_in(cell).is_some()
}

/// A bare `size` is as often that of the input.
fn is_named_measure(table: &Table, index: usize) -> bool {
    let name = &table.names[index];
    let is_size = key(name).ends_with("size") && split_unit(name).unit.is_none();

    role_of(name) == Some(Role::Measure) && !is_size
}
