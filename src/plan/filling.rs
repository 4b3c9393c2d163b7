//! Fills the catalog's placeholders, such as `{model}` and `{params.runs}`, for one cell.

use serde_json::Value;

use super::cell::{Cell, Export};
use super::ids::{CellId, config_id, export_id};
use crate::catalog::{Args, Catalog, Config, Variant, template};
use crate::text;

/// What a cell's placeholders are filled from.
pub struct Filling<'a> {
    pub catalog: &'a Catalog,
    pub model: &'a str,
    pub config: &'a Config,
    pub variant: &'a Variant,
    pub pool: Option<&'a Value>,
    pub params: &'a Args,
}

impl<'a> Filling<'a> {
    /// For a cell outside of a plan, which has no pool and the catalog's default params.
    pub fn unplanned(
        catalog: &'a Catalog,
        model: &'a str,
        config: &'a Config,
        variant: &'a Variant,
    ) -> Self {
        Self {
            catalog,
            model,
            config,
            variant,
            pool: None,
            params: &catalog.params,
        }
    }

    pub fn cell(&self, moved_from: Option<String>) -> Cell {
        let workflow = self.catalog.workflow_for(&self.variant.platform);
        let artifact = workflow.map(|workflow| self.text(&workflow.results));

        Cell {
            id: self.cell_id(),
            export: export_id(self.model, &self.config.name),
            model: self.model.into(),
            config: self.config.name.clone(),
            device: self.variant.device.clone(),
            variant: self.variant.name.clone(),
            platform: self.variant.platform.clone(),
            pool: self.pool.cloned().unwrap_or_default(),
            args: self.config.args.clone(),
            moved_from,
            reports_as: self.variant.reports_as.clone(),
            artifact: artifact.unwrap_or_default(),
            row: self.row(self.catalog.matrix.iter()),
        }
    }

    pub fn export(&self) -> Export {
        let matrix = self.catalog.matrix.iter();
        let on_any_device = matrix.filter(|(_, pattern)| !template::depends_on_device(pattern));

        Export {
            id: export_id(self.model, &self.config.name),
            model: self.model.into(),
            config: self.config.name.clone(),
            args: self.config.args.clone(),
            row: self.row(on_any_device),
        }
    }

    pub fn text(&self, pattern: &str) -> String {
        template::fill_text(pattern, &|name| self.value(name))
    }

    fn row(&self, patterns: impl Iterator<Item = (&'a String, &'a Value)>) -> Args {
        let fill = |pattern| template::fill(pattern, &|name| self.value(name));
        patterns
            .map(|(key, pattern)| (key.clone(), fill(pattern)))
            .collect()
    }

    /// A placeholder's value. One that this cell's model, config or device doesn't set is empty.
    pub fn value(&self, placeholder: &str) -> Value {
        let value = match placeholder.split_once('.') {
            Some(("params", key)) => self.params.get(key).cloned(),
            Some(("config", key)) => self.config.args.get(key).cloned(),
            Some(("device", key)) => self.variant.args.get(key).cloned(),
            Some(("model", key)) => self.model_value(key),
            _ => self.built_in_value(placeholder),
        };
        value.unwrap_or_else(|| "".into())
    }

    /// One of the family's args, or else a part of the model's name.
    fn model_value(&self, key: &str) -> Option<Value> {
        let family = self.catalog.family(self.model);
        if let Some(value) = family.and_then(|family| family.args.get(key)) {
            return Some(value.clone());
        }

        let parts = self.catalog.name_parts(self.model)?;
        let (_, part) = parts.into_iter().find(|(name, _)| *name == key)?;
        Some(part.into())
    }

    fn built_in_value(&self, placeholder: &str) -> Option<Value> {
        let value = match placeholder {
            "model" => self.model.into(),
            "model_safe" => text::file_safe(self.model).into(),
            "config" => self.config.name.as_str().into(),
            "config_id" => config_id(self.model, &self.config.name).into(),
            "export_id" => export_id(self.model, &self.config.name).into(),
            "args" => self.config.args.clone().into(),
            "cell_id" => self.cell_id().as_str().into(),
            "device" => self.variant.device.as_str().into(),
            "variant" => self.variant.name.as_str().into(),
            "platform" => self.variant.platform.as_str().into(),
            "pool" => self.pool?.clone(),
            _ => return None,
        };
        Some(value)
    }

    fn cell_id(&self) -> CellId {
        let Variant { device, name, .. } = self.variant;
        CellId::of(self.model, &self.config.name, device, name)
    }
}
