//! Makes records of a table's rows.

use indexmap::IndexMap;

use super::cells::{Row, Table};
use super::columns::{Columns, is_no_value};
use super::dates::DateOrder;
use super::layout::{fill_merged_cells, remove_totals};
use super::numbers::Notation;
use super::outcomes::{has_failed, is_failure};
use super::roles::{Role, key};
use super::unlike_rows;
use crate::catalog::Better;
use crate::error::{Error, Result};
use crate::readers::log::Findings;
use crate::readers::private::without_secrets;
use crate::readers::tool_run::ToolRun;
use crate::record::split_unit;
use crate::text::{count, some_of};

const TOOL: &str = "CSV";

/// A record takes some kilobytes on its way to a store.
const MOST_RECORDS: usize = 200_000;

/// How many columns a mention names.
const MOST_NAMED: usize = 5;

/// The roles whose cells say which run and series a row is of.
const NAMING: [Role; 12] = [
    Role::Metric,
    Role::Test,
    Role::Model,
    Role::Config,
    Role::Device,
    Role::Os,
    Role::Date,
    Role::Commit,
    Role::Branch,
    Role::Setting,
    Role::Unit,
    Role::UnitOfSome,
];

struct Sheet<'a> {
    table: &'a Table,
    columns: Columns,
    notation: Notation,
    dates: DateOrder,
    /// Rows that agree in all that names them are samples of one run.
    runs: IndexMap<Vec<&'a str>, ToolRun>,
    /// The rows that didn't fail, by all that names them.
    repeats: IndexMap<Vec<&'a str>, Vec<&'a Row>>,
    failures: Vec<ToolRun>,
    records: usize,
    /// The lines of the cells that say that they have no value.
    gaps: Vec<usize>,
}

pub fn read_results(mut table: Table, found: &mut Findings) -> Result<()> {
    let totals = remove_totals(&mut table);
    let columns = Columns::of(&table);
    if !columns.roles.contains(&Role::Value) && !columns.roles.contains(&Role::Measure) {
        return Ok(());
    }
    let merged_cells = fill_merged_cells(&mut table, &columns)?;

    let mut sheet = Sheet::new(&table, columns);
    for row in &table.rows {
        sheet
            .add(row)
            .map_err(|error| error.about(format!("line {}", row.line)))?;
    }

    found
        .mentions
        .extend(sheet.mentions().chain(merged_cells).chain(totals));
    table.end(found)?;
    for run in sheet.runs.into_values().chain(sheet.failures) {
        found.records.extend(run.into_records(TOOL));
    }
    Ok(())
}

impl<'a> Sheet<'a> {
    fn new(table: &'a Table, columns: Columns) -> Self {
        let numbers = columns.with(Role::Value).chain(columns.with(Role::Measure));
        let numbers = numbers.flat_map(|index| table.column(index));
        let dates = columns
            .with(Role::Date)
            .flat_map(|index| table.column(index));

        // Spreadsheets put semicolons between the cells where the decimal mark is a comma.
        let doubts_points = table.separator == b';' && table.names.len() > 1;
        Self {
            table,
            notation: Notation::of(numbers, doubts_points),
            dates: DateOrder::of(dates),
            columns,
            runs: IndexMap::new(),
            repeats: IndexMap::new(),
            failures: Vec::new(),
            records: 0,
            gaps: Vec::new(),
        }
    }

    fn value_columns(&self) -> impl Iterator<Item = usize> {
        self.columns
            .with(Role::Value)
            .chain(self.columns.with(Role::Measure))
    }

    /// Empty if the table has no such column.
    fn cell(&self, row: &'a Row, role: Role) -> &'a str {
        self.columns
            .with(role)
            .next()
            .map_or("", |index| &row.cells[index])
    }

    fn add(&mut self, row: &'a Row) -> Result<()> {
        if let Some(outcome) = self.failure(row)? {
            let mut run = self.run_of(row)?;
            run.fail(&format!("The row says {}", without_secrets(&outcome)));
            self.failures.push(run);
            return Ok(());
        }

        let naming = self.naming(row);
        self.repeats.entry(naming).or_default().push(row);

        let values: Vec<usize> = self.value_columns().collect();
        for index in values {
            match row.cells[index].as_str() {
                "" => {}
                cell if is_no_value(cell) => self.gaps.push(row.line),
                _ => self.add_value(row, index)?,
            }
        }
        Ok(())
    }

    /// What the row says, if that is that its run failed.
    fn failure(&self, row: &Row) -> Result<Option<String>> {
        for index in self.columns.with(Role::Status) {
            let column = &self.table.names[index];
            let cell = &row.cells[index];
            let in_column = |error: Error| error.about(format!("column '{column}'"));

            if !is_no_value(cell) && has_failed(column, cell).map_err(in_column)? {
                return Ok(Some(format!("'{cell}' under '{column}'")));
            }
        }

        let mut values = self.value_columns().map(|index| &row.cells[index]);
        Ok(values.find(|it| is_failure(it)).map(|it| format!("'{it}'")))
    }

    fn naming(&self, row: &'a Row) -> Vec<&'a str> {
        let cells = self.columns.roles.iter().zip(&row.cells);
        let naming = cells.filter(|(role, _)| NAMING.contains(role));

        naming.map(|(_, cell)| cell.as_str()).collect()
    }

    /// What `time_unit` says, for `real_time`.
    fn unit_beside(&self, row: &'a Row, column: &str) -> &'a str {
        let is_its_unit = |&index: &usize| {
            key(column).contains(key(&self.table.names[index]).trim_end_matches("_unit"))
        };
        let index = self.columns.with(Role::UnitOfSome).find(is_its_unit);

        index.map_or("", |index| &row.cells[index])
    }

    fn add_value(&mut self, row: &'a Row, index: usize) -> Result<()> {
        let column = &self.table.names[index];
        let in_column = |error: Error| error.about(format!("column '{column}'"));
        let (value, own_unit) = self.notation.read(&row.cells[index]).map_err(in_column)?;

        let metric = self.metric(row, index)?;
        let of_column = split_unit(column).unit.unwrap_or_default();
        let units = [
            own_unit,
            &of_column,
            self.unit_beside(row, column),
            self.cell(row, Role::Unit),
        ];
        let unit = units
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let better = self.better(row)?;

        // Values in two units can't be the samples of one record.
        let mut key = self.naming(row);
        key.push(own_unit);

        if !self.runs.contains_key(&key) {
            self.runs.insert(key.clone(), self.run_of(row)?);
        }
        let run = &mut self.runs[&key];
        self.records += usize::from(!run.has(&metric));
        run.add(&metric, [value], unit, better);

        if self.records > MOST_RECORDS {
            let cause = format!("the table is over the limit of {MOST_RECORDS} records");
            return Err(Error::new(cause, "Split it into several files."));
        }
        Ok(())
    }

    /// With no column for the metric, `name,value` names one in each row.
    fn names_metric(&self) -> Role {
        let has = |role| self.columns.roles.contains(&role);
        match has(Role::Value) && has(Role::Test) && !has(Role::Metric) {
            true => Role::Test,
            false => Role::Metric,
        }
    }

    fn metric(&self, row: &'a Row, index: usize) -> Result<String> {
        let column = &self.table.names[index];
        let Some(naming) = self.columns.with(self.names_metric()).next() else {
            return Ok(column.clone());
        };

        match (row.cells[naming].as_str(), self.columns.roles[index]) {
            ("", _) => Err(Error::new(
                format!("the row has no '{}'", self.table.names[naming]),
                "Fill it in on every row.",
            )),
            (metric, Role::Value) => Ok(metric.into()),
            (metric, _) => Ok(format!("{metric} {column}")),
        }
    }

    fn better(&self, row: &'a Row) -> Result<Option<Better>> {
        match self.cell(row, Role::Better) {
            "" => Ok(None),
            cell => Better::parse(cell).map(Some).ok_or_else(|| {
                Error::new(
                    format!("'{cell}' is no direction"),
                    "Write lower or higher.",
                )
            }),
        }
    }

    fn run_of(&self, row: &'a Row) -> Result<ToolRun> {
        let cell = |role| self.cell(row, role);
        let stated = |role| Some(cell(role).to_owned()).filter(|it| !it.is_empty());
        let mut run = ToolRun::default();

        run.name(cell(Role::Model));
        run.config = cell(Role::Config).into();
        run.device = cell(Role::Device).into();
        run.os = cell(Role::Os).into();
        run.stamp.commit = stated(Role::Commit);
        run.stamp.branch = stated(Role::Branch);

        if self.names_metric() != Role::Test {
            run.test = without_secrets(cell(Role::Test));
        }
        if self.columns.roles.contains(&Role::Date) {
            run.date = self.dates.read(cell(Role::Date))?.to_string();
        }

        // A cell replaces the config and the device, and its rows must stay apart even so.
        let roles = [Role::Setting, Role::Config, Role::Device];
        for index in roles.into_iter().flat_map(|role| self.columns.with(role)) {
            let value = Some(row.cells[index].as_str()).filter(|it| !it.is_empty());
            run.set(&key(&self.table.names[index]), value.unwrap_or("none"));
        }
        Ok(run)
    }

    fn mentions(&self) -> impl Iterator<Item = String> {
        let unlike = self
            .repeats
            .values()
            .find_map(|rows| unlike_rows::mention(self.table, &self.columns, self.notation, rows));

        let unreadable = self.columns.unreadable_measures(self.table);
        let guessed = self
            .columns
            .guessed_settings
            .iter()
            .copied()
            .chain(unreadable);
        let names = some_of(guessed.map(|index| &self.table.names[index]), MOST_NAMED);
        let settings = format!("read as settings, and not as metrics: {names}");

        let gaps = self.gaps.first().map(|line| {
            format!(
                "passed over {} with no value, from line {line}",
                count(self.gaps.len(), "cell")
            )
        });
        [unlike, (!names.is_empty()).then_some(settings), gaps]
            .into_iter()
            .flatten()
    }
}
