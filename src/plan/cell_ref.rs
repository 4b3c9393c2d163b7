//! The way back to a cell from what a job has of it: a matrix row, or an artifact's name.

use serde_json::Value;

use super::cell::Cell;
use super::filling::Filling;
use super::ids::{CellId, config_id};
use crate::catalog::{Args, Catalog, Config, Variant, device_label, template};
use crate::error::{Error, Result};
use crate::text;

/// A cell as a job knows it: from its matrix row, or from an entry of a plan's `cells`.
///
/// The row may be older or newer than the catalog, so names that the catalog lacks are kept.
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

    pub fn of_planned(cell: &Cell) -> Self {
        Self {
            model: cell.model.clone(),
            config: Config {
                name: cell.config.clone(),
                args: cell.args.clone(),
                ..Config::default()
            },
            variant: Some(Variant {
                device: cell.device.clone(),
                name: cell.variant.clone(),
                ..Variant::default()
            }),
            row: cell.row.clone(),
            stated_id: Some(cell.id.as_str().into()),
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
        let model = stated(catalog, given, "model")?;
        let config = stated_config(catalog, given)?;
        // One of a plan's cells has its row inside of it.
        let row = given.get("row").and_then(Value::as_object).unwrap_or(given);

        Some(Self {
            model: catalog.known_model(model).unwrap_or(model).into(),
            config,
            variant: stated_variant(catalog, given),
            row: row.clone(),
            stated_id: stated(catalog, given, "cell_id").map(text::file_safe),
        })
    }

    /// The cell of a file in an artifact, where the catalog's pattern for the artifact's name
    /// tells it.
    pub fn from_path(catalog: &Catalog, path: &str) -> Option<Self> {
        let mut innermost_first = text::artifact_names(path).rev();
        innermost_first.find_map(|name| Self::from_artifact(catalog, name))
    }

    fn from_artifact(catalog: &Catalog, name: &str) -> Option<Self> {
        let variant = only_variant(catalog)?;
        let pattern = &catalog.workflow_for(&variant.platform)?.results;
        let (before, after) = pattern.split_once("{model_safe}")?;

        let with_config = |config: &Config| {
            let filling = Filling::unplanned(catalog, "", config, variant);
            let rest = name.strip_prefix(&filling.text(before))?;
            let model_safe = rest.strip_suffix(&filling.text(after))?;

            Some(Self {
                variant: Some(variant.clone()),
                ..Self::named(&model_behind(catalog, model_safe), config.clone())
            })
        };

        // Where one config's name ends another's, the longer one is meant.
        let fitting = catalog.configs.iter().filter_map(with_config);
        fitting.max_by_key(|cell| cell.config.name.len())
    }

    /// The id that the row states, or else the one that its names give.
    pub fn id(&self) -> Option<String> {
        if self.stated_id.is_some() {
            return self.stated_id.clone();
        }

        let Variant { device, name, .. } = self.variant.as_ref()?;
        let id = CellId::of(&self.model, &self.config.name, device, name);
        Some(id.as_str().into())
    }

    pub fn config_id(&self) -> String {
        config_id(&self.model, &self.config.name)
    }

    pub fn model_path(&self, catalog: &Catalog) -> String {
        let variant = self.variant.clone().unwrap_or_default();
        Filling::unplanned(catalog, &self.model, &self.config, &variant).text(&catalog.model_path)
    }

    /// `side`, `repeat` or `commit` of an A/B row.
    pub fn axis(&self, key: &str) -> Option<String> {
        let value = text::plain(self.row.get(key)?);
        (!value.is_empty()).then_some(value)
    }
}

/// What a row says for a placeholder. It is looked for under the keys that the catalog's matrix
/// gives it, then under its own name, and then under its usual other name.
fn stated<'a>(catalog: &Catalog, row: &'a Args, placeholder: &str) -> Option<&'a str> {
    let is_placeholder =
        |pattern: &Value| pattern.as_str().and_then(template::whole) == Some(placeholder);

    let mut keys: Vec<&str> = Vec::new();
    for (key, pattern) in &catalog.matrix {
        if is_placeholder(pattern) {
            keys.push(key);
        }
    }
    keys.push(placeholder);
    keys.extend(other_name(placeholder));

    let mut values = keys.into_iter().filter_map(|key| row.get(key)?.as_str());
    values.find(|value| !value.is_empty())
}

/// The first two are keys of ExecuTorch's matrices, and the last is one of a plan's cells.
fn other_name(placeholder: &str) -> Option<&'static str> {
    match placeholder {
        "config" => Some("quant"),
        "device" => Some("device_name"),
        "cell_id" => Some("id"),
        _ => None,
    }
}

fn stated_config(catalog: &Catalog, row: &Args) -> Option<Config> {
    let name = stated(catalog, row, "config")?;
    let mut config = catalog.config(name).cloned().unwrap_or(Config {
        name: name.into(),
        ..Config::default()
    });

    if let Some(Value::Object(args)) = row.get("args") {
        config.args.clone_from(args);
    }
    Some(config)
}

fn stated_variant(catalog: &Catalog, row: &Args) -> Option<Variant> {
    let Some(device) = stated(catalog, row, "device") else {
        return only_variant(catalog).cloned();
    };
    let name = stated(catalog, row, "variant").unwrap_or_default();

    let known = catalog.variant(&device_label(device, name));
    Some(known.cloned().unwrap_or(Variant {
        device: device.into(),
        name: name.into(),
        ..Variant::default()
    }))
}

/// A catalog with one device has no need to name it in rows and artifacts.
fn only_variant(catalog: &Catalog) -> Option<&Variant> {
    match catalog.variants.as_slice() {
        [variant] => Some(variant),
        _ => None,
    }
}

/// The model whose file-safe name this is. An unlisted one is taken for `owner/name`.
fn model_behind(catalog: &Catalog, model_safe: &str) -> String {
    let mut known = catalog.known_models();

    match known.find(|model| text::file_safe(model) == model_safe) {
        Some(model) => model.into(),
        None => model_safe.replacen('_', "/", 1),
    }
}
