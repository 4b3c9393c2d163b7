//! From cells back to a request that gives them.

use super::{Cell, Plan, Request};
use crate::catalog::Catalog;
use crate::order::{Order, unique};

impl Request {
    /// The plain product of the cells' models, devices and configs, with this request's other settings.
    pub(crate) fn spanning(&self, cells: &[&Cell]) -> Self {
        let mut configs = unique(cells.iter().map(|cell| cell.config.clone()));
        configs.order_by_key(|name| self.configs.iter().position(|asked| asked == name));
        Self {
            models: unique(cells.iter().map(|cell| cell.model.clone())),
            devices: unique(cells.iter().map(|cell| {
                cell.moved_from
                    .clone()
                    .unwrap_or_else(|| cell.device_label())
            })),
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
        let mut request = self.spanning(cells);
        let wide = Plan::draft(
            catalog,
            &Self {
                skip_unsupported: true,
                ..request.clone()
            },
        );
        let extra = wide
            .cells
            .iter()
            .filter(|cell| !cells.iter().any(|wanted| wanted.id == cell.id));
        request.exclude = extra
            .map(|cell| format!("{}:{}:{}", cell.model, cell.config, cell.device_label()))
            .collect();
        let runs = |model: &String, config: &String| {
            wide.cells
                .iter()
                .any(|c| c.model == *model && c.config == *config)
        };
        request.skip_unsupported = !request.exclude.is_empty()
            || !request
                .models
                .iter()
                .all(|model| request.configs.iter().all(|config| runs(model, config)));
        request
    }
}

impl Plan {
    /// Keeps the cells of one of the plan's workflows, for the run of that one. An unknown file keeps all.
    pub(crate) fn keep_workflow(&mut self, file: Option<&str>) {
        if let Some(workflow) = self
            .workflows
            .iter()
            .find(|workflow| Some(&*workflow.file) == file)
        {
            self.cells.retain(|cell| workflow.covers(&cell.platform));
        }
    }
}
