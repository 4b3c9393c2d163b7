//! A cell's ids, the values of its placeholders, and the way back from a matrix row to its cell.

use serde_json::Value;

use super::ids::{CellId, config_id, export_id};
use super::{Cell, Export};
use crate::catalog::{Args, Catalog, Config, Variant, device_label, template};
use crate::error::{Error, Result};
use crate::text;

/// What a cell's placeholders are filled from.
pub struct Filling<'a> {
    catalog: &'a Catalog,
    model: &'a str,
    config: &'a Config,
    variant: &'a Variant,
    pool: Option<&'a Value>,
    params: &'a Args,
}

impl<'a> Filling<'a> {
    pub fn new(
        catalog: &'a Catalog,
        model: &'a str,
        config: &'a Config,
        variant: &'a Variant,
        pool: Option<&'a Value>,
        params: &'a Args,
    ) -> Self {
        Self {
            catalog,
            model,
            config,
            variant,
            pool,
            params,
        }
    }

    fn cell_id(&self) -> CellId {
        CellId::of(
            self.model,
            &self.config.name,
            &self.variant.device,
            &self.variant.name,
        )
    }

    fn export_id(&self) -> String {
        export_id(self.model, &self.config.name)
    }

    /// A placeholder's value. One that this cell's model, config or device doesn't set is empty.
    fn value(&self, name: &str) -> Value {
        let Self {
            catalog,
            model,
            config,
            variant,
            ..
        } = *self;
        match name.split_once('.') {
            Some(("params", key)) => self.params.get(key).cloned(),
            Some(("config", key)) => config.args.get(key).cloned(),
            Some(("device", key)) => variant.args.get(key).cloned(),
            Some((_, key)) => (catalog
                .family(model)
                .and_then(|family| family.args.get(key).cloned()))
            .or_else(|| {
                Some(
                    catalog
                        .name_parts(model)?
                        .iter()
                        .find(|part| part.0 == key)?
                        .1
                        .into(),
                )
            }),
            None => match name {
                "model" => Some(model.into()),
                "model_safe" => Some(text::file_safe(model).into()),
                "config" => Some(config.name.as_str().into()),
                "config_id" => Some(config_id(model, &config.name).into()),
                "export_id" => Some(self.export_id().into()),
                "args" => Some(config.args.clone().into()),
                "cell_id" => Some(self.cell_id().as_str().into()),
                "device" => Some(variant.device.as_str().into()),
                "variant" => Some(variant.name.as_str().into()),
                "platform" => Some(variant.platform.as_str().into()),
                _ => self.pool.cloned(),
            },
        }
        .unwrap_or_else(|| "".into())
    }

    fn text(&self, pattern: &str) -> String {
        template::fill_text(pattern, &|name| self.value(name))
    }

    fn row(&self, keep: fn(&Value) -> bool) -> Args {
        let kept = self.catalog.matrix.iter().filter(|(_, value)| keep(value));
        kept.map(|(key, value)| (key.clone(), template::fill(value, &|name| self.value(name))))
            .collect()
    }

    pub fn cell(&self, moved_from: Option<String>) -> Cell {
        let workflow = self.catalog.workflow_for(&self.variant.platform);
        Cell {
            id: self.cell_id(),
            export: self.export_id(),
            model: self.model.into(),
            config: self.config.name.clone(),
            device: self.variant.device.clone(),
            variant: self.variant.name.clone(),
            platform: self.variant.platform.clone(),
            pool: self.pool.cloned().unwrap_or_default(),
            args: self.config.args.clone(),
            moved_from,
            reports_as: self.variant.reports_as.clone(),
            artifact: workflow
                .map(|workflow| self.text(&workflow.results))
                .unwrap_or_default(),
            row: self.row(|_| true),
        }
    }

    pub fn export(&self) -> Export {
        Export {
            id: self.export_id(),
            model: self.model.into(),
            config: self.config.name.clone(),
            args: self.config.args.clone(),
            row: self.row(|value| !template::depends_on_device(value)),
        }
    }
}

/// A cell as a job knows it: from its matrix row, or from an entry of a plan's `cells`.
#[derive(Debug, Clone, Default)]
pub struct CellRef {
    pub model: String,
    pub config: Config,
    /// None where the row doesn't tell the device.
    pub variant: Option<Variant>,
    pub row: Args,
    stated_id: Option<String>,
}

impl CellRef {
    pub fn named(model: &str, config: Config) -> Self {
        Self {
            model: model.into(),
            config,
            ..Self::default()
        }
    }

    pub fn parse(catalog: &Catalog, json: &str) -> Result<Self> {
        let next =
            "Pass one row of the matrix, as `toJSON(matrix)` gives it, or one of a plan's cells.";
        let given: Args = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::new(format!("The cell is not a JSON object: {error}"), next))?;
        Self::from_row(catalog, &given)
            .ok_or_else(|| Error::new("The cell names no model and config", next))
    }

    pub fn from_row(catalog: &Catalog, given: &Args) -> Option<Self> {
        let get = |role: &str, usual: &[&str]| {
            let own = catalog
                .matrix
                .iter()
                .filter(|(_, value)| value.as_str().and_then(template::whole) == Some(role));
            let mut keys = own
                .map(|(key, _)| key.as_str())
                .chain([role])
                .chain(usual.iter().copied());
            keys.find_map(|key| given.get(key)?.as_str().filter(|name| !name.is_empty()))
        };
        let (model, config) = (get("model", &[])?, get("config", &["quant"])?);
        let mut config = catalog.config(config).cloned().unwrap_or(Config {
            name: config.into(),
            ..Config::default()
        });
        if let Some(Value::Object(args)) = given.get("args") {
            config.args.clone_from(args);
        }
        let variant = match (
            get("device", &["device_name"]),
            get("variant", &[]).unwrap_or_default(),
        ) {
            (Some(device), name) => Some(
                catalog
                    .variant(&device_label(device, name))
                    .cloned()
                    .unwrap_or(Variant {
                        device: device.into(),
                        name: name.into(),
                        ..Variant::default()
                    }),
            ),
            (None, _) => catalog
                .variants
                .first()
                .filter(|_| catalog.variants.len() == 1)
                .cloned(),
        };
        let row = given
            .get("row")
            .and_then(Value::as_object)
            .unwrap_or(given)
            .clone();
        let model = catalog.known_model(model).unwrap_or(model).into();
        Some(Self {
            model,
            config,
            variant,
            row,
            stated_id: get("cell_id", &["id"]).map(text::file_safe),
        })
    }

    /// The cell of a file in an artifact, where the catalog's pattern for the artifact's name tells.
    pub fn from_path(catalog: &Catalog, path: &str) -> Option<Self> {
        path.rsplit(['/', '\\']).find_map(|part| {
            Self::from_artifact(catalog, part.strip_suffix(".zip").unwrap_or(part))
        })
    }

    fn from_artifact(catalog: &Catalog, name: &str) -> Option<Self> {
        let [variant] = catalog.variants.as_slice() else {
            return None;
        };
        let (before, after) = catalog
            .workflow_for(&variant.platform)?
            .results
            .split_once("{model_safe}")?;
        let found = catalog.configs.iter().filter_map(|config| {
            let filling = Filling::new(catalog, "", config, variant, None, &catalog.params);
            let safe = name
                .strip_prefix(&filling.text(before))?
                .strip_suffix(&filling.text(after))?;
            let known = catalog
                .known_models()
                .find(|model| text::file_safe(model) == safe);
            let model = known.map_or_else(|| safe.replacen('_', "/", 1), Into::into);
            Some(Self {
                model,
                config: config.clone(),
                variant: Some(variant.clone()),
                ..Self::default()
            })
        });
        // Where one config's name ends another's, the longer one is meant.
        found.max_by_key(|cell| cell.config.name.len())
    }

    pub fn id(&self) -> Option<String> {
        let derived = |variant: &Variant| {
            CellId::of(
                &self.model,
                &self.config.name,
                &variant.device,
                &variant.name,
            )
            .as_str()
            .to_owned()
        };
        self.stated_id
            .clone()
            .or_else(|| self.variant.as_ref().map(derived))
    }

    pub fn config_id(&self) -> String {
        config_id(&self.model, &self.config.name)
    }

    pub fn model_path(&self, catalog: &Catalog) -> String {
        let variant = self.variant.clone().unwrap_or_default();
        Filling::new(
            catalog,
            &self.model,
            &self.config,
            &variant,
            None,
            &catalog.params,
        )
        .text(&catalog.model_path)
    }

    /// `side`, `repeat` or `commit` of an A/B row.
    pub fn axis(&self, key: &str) -> Option<String> {
        self.row
            .get(key)
            .map(text::plain)
            .filter(|value| !value.is_empty())
    }
}
