//! From some of a plan's cells back to a request that gives them.

use itertools::Itertools;

use super::cell::Cell;
use super::planned::Plan;
use super::request::Request;
use crate::catalog::Catalog;

impl Request {
    /// The product of the cells' models, devices and configs, with this request's other settings.
    pub(crate) fn spanning(&self, cells: &[&Cell]) -> Self {
        let models = cells.iter().map(|cell| cell.model.clone());
        let devices = cells.iter().map(|cell| device_asked_for(cell));

        let mut configs = cells
            .iter()
            .map(|cell| cell.config.clone())
            .unique()
            .collect_vec();
        configs.sort_by_key(|name| self.configs.iter().position(|asked| asked == name));

        Self {
            models: models.unique().collect(),
            devices: devices.unique().collect(),
            configs,
            set: self.set.clone(),
            include_disabled: self.include_disabled,
            against: self.against.clone(),
            repeat: self.repeat.clone(),
            ..Self::default()
        }
    }

    /// A request for just these cells: their product, less what else it would give.
    pub(crate) fn exactly(&self, catalog: &Catalog, cells: &[&Cell]) -> Self {
        let product = Self {
            skip_unsupported: true,
            ..self.spanning(cells)
        };
        let all_cells = Plan::draft(catalog, &product).cells;

        let is_unwanted = |cell: &&Cell| !cells.iter().any(|wanted| wanted.id == cell.id);
        let exclude = all_cells
            .iter()
            .filter(is_unwanted)
            .map(exclusion_of)
            .collect_vec();

        // The switch is kept only where the request could be refused without it.
        let has_cell = |(model, config): (&String, &String)| {
            let is_it = |cell: &Cell| cell.model == *model && cell.config == *config;
            all_cells.iter().any(is_it)
        };
        let mut pairs = product.models.iter().cartesian_product(&product.configs);
        let skip_unsupported = !exclude.is_empty() || !pairs.all(has_cell);

        Self {
            exclude,
            skip_unsupported,
            ..product
        }
    }
}

impl Plan {
    /// Keeps only the cells that one of the plan's workflows runs. An unknown file keeps all.
    pub(crate) fn keep_workflow(&mut self, file: Option<&str>) {
        let mut workflows = self.workflows.iter();

        if let Some(workflow) = workflows.find(|workflow| Some(workflow.file.as_str()) == file) {
            self.cells.retain(|cell| workflow.covers(&cell.platform));
        }
    }
}

fn device_asked_for(cell: &Cell) -> String {
    match &cell.moved_from {
        Some(asked) => asked.clone(),
        None => cell.device_label(),
    }
}

fn exclusion_of(cell: &Cell) -> String {
    format!("{}:{}:{}", cell.model, cell.config, cell.device_label())
}
