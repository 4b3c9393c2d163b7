//! What a plan builds, and what it runs.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ids::CellId;
use crate::catalog::{Args, DeviceNames, device_label};

/// One model, config and device variant.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    pub id: CellId,
    /// The id of the export that it runs.
    pub export: String,
    pub model: String,
    pub config: String,
    pub device: String,
    pub variant: String,
    pub platform: String,
    /// The one of the variant's pools that it was dealt, or null where there are none.
    pub pool: Value,
    /// The config's args.
    pub args: Args,
    /// The variant that was asked for, where this one took the cell over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
    pub reports_as: Vec<String>,
    /// A glob for the artifact that holds its results.
    pub artifact: String,
    /// The catalog's `[matrix]`, filled in.
    pub row: Args,
}

/// One model and config, built once for all the devices that run it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Export {
    pub id: String,
    pub model: String,
    pub config: String,
    pub args: Args,
    /// The part of the catalog's `[matrix]` that is the same on every device, filled in.
    pub row: Args,
}

impl Cell {
    /// A plan keeps no aliases: they are names for requests.
    pub fn device_names(&self) -> DeviceNames<'_> {
        DeviceNames {
            device: &self.device,
            variant: &self.variant,
            aliases: &[],
            reports_as: &self.reports_as,
        }
    }

    pub fn device_label(&self) -> String {
        device_label(&self.device, &self.variant)
    }
}
