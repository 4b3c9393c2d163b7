//! From some of a plan's cells back to a request that gives them.

use itertools::Itertools;

use super::cell::Cell;
use super::planned::Plan;
use super::request::Request;
use super::resolve::family_of;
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
            over_budget: self.over_budget,
            against: self.against.clone(),
            head: self.head.clone(),
            bisect: self.bisect,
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

    /// Takes the other's models, configs and devices, each unless it names its own.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn or_cells_of(mut self, other: Self) -> Self {
        if !self.suite.is_empty() {
            return self;
        }

        let lists = [
            (&mut self.models, other.models),
            (&mut self.configs, other.configs),
            (&mut self.devices, other.devices),
        ];
        for (own, others) in lists.into_iter().filter(|(own, _)| own.is_empty()) {
            *own = others;
        }
        self
    }
}

impl Plan {
    /// The models that were asked for, and left out because the catalog doesn't know them.
    pub(crate) fn unknown_models(&self, catalog: &Catalog) -> Vec<&str> {
        let asked = self.request.models.iter().map(String::as_str);
        asked
            .filter(|name| family_of(catalog, name).is_none())
            .collect()
    }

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
