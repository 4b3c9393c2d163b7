//! Gives a record the names of the cell that it was measured for, in place of a tool's own.

use serde_json::Value;

use super::info::{Info, MetricInfo};
use super::v3::Record;
use crate::catalog::Args;
use crate::plan::CellRef;

impl Record {
    /// Names the record by the cell's model and config, and keeps the cell's row and args in it.
    pub fn named_by(mut self, cell: &CellRef) -> Self {
        // Where a tool's test stood as the model, it now has to live on in the metric's name.
        let test = self.metric_info(MetricInfo::Subject);
        if !test.is_empty() && test == self.model.name {
            self.metric.name = format!("{test} {}", self.metric.name);
        }

        self.model.name.clone_from(&cell.model);
        self.model.config.clone_from(&cell.config.name);

        self.with_info(Info::Row, &json_unless_empty(&cell.row))
            .with_info(Info::ConfigArgs, &json_unless_empty(&cell.config.args))
    }

    /// Makes the record a result of the cell: its names, its id, its turn and its device.
    pub fn of_cell(self, cell: &CellRef) -> Self {
        let mut record = self
            .named_by(cell)
            .with_info(Info::CellId, &cell.id().unwrap_or_default())
            .with_info(Info::Side, &cell.axis("side").unwrap_or_default())
            .with_info(Info::Repeat, &cell.axis("repeat").unwrap_or_default());

        // Whoever writes v3 chooses the device's name. A tool just reports the machine, and hosted
        // runners change CPU from job to job, which would split the series.
        let chose_device = !record.device().is_empty() && !record.is_from_a_tool();
        match &cell.variant {
            Some(variant) if !chose_device => {
                let machine = record.device().to_owned();
                record.runner_mut().name = variant.label();
                record.with_info(Info::Instance, &machine)
            }
            _ => record,
        }
    }
}

fn json_unless_empty(args: &Args) -> String {
    if args.is_empty() {
        return String::new();
    }
    Value::from(args.clone()).to_string()
}
