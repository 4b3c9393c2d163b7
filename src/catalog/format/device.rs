//! `[devices.NAME]` and its variants.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::values::{Args, OneOrMany, covers};
use crate::catalog::reported::{DeviceNames, device_label};

/// What a device's bare name means, where it has several variants.
pub const DEFAULT_VARIANT: &str = "public";

/// A machine that benchmarks run on.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Device {
    /// One line for lists and pickers.
    pub(in crate::catalog) about: String,
    /// The platform it belongs to.
    pub(in crate::catalog) platform: String,
    /// An arg that gives each variant's size. A cell runs on the smallest that meets its needs.
    pub(in crate::catalog) sized_by: String,
    // A device takes every key of a variant, and its variants inherit the values.
    #[serde(flatten)]
    pub(in crate::catalog) shared: Variant,
    /// Kinds of this device, asked for as DEVICE+VARIANT.
    pub(in crate::catalog) variants: IndexMap<String, Variant>,
}

/// One kind of a device. It adds to the device's traits and args, and takes the device's other
/// values where it has none.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Variant {
    #[serde(skip)]
    pub device: String,
    /// Empty for the one variant of a device that lists none.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub platform: String,
    #[serde(skip)]
    pub sized_by: String,

    /// One line for lists and pickers.
    pub about: String,
    /// What it has, for `needs`.
    #[serde(with = "OneOrMany")]
    pub traits: Vec<String>,
    /// Values for `needs` comparisons and {device.KEY}.
    pub args: Args,
    /// Values for {pool}. Cells are dealt evenly over them.
    pub pools: Vec<Value>,
    /// Other names that a request may use.
    #[serde(with = "OneOrMany")]
    pub aliases: Vec<String>,
    /// Globs for the device names in its results.
    #[serde(with = "OneOrMany")]
    pub reports_as: Vec<String>,
}

impl Device {
    /// The kinds of machine that a job can run on: always at least one.
    pub fn into_variants(self, name: &str) -> Vec<Variant> {
        let device = Variant {
            device: name.into(),
            platform: self.platform,
            sized_by: self.sized_by,
            about: self.about,
            ..self.shared
        };
        if self.variants.is_empty() {
            return vec![device];
        }

        let default = self.variants.get_index_of(DEFAULT_VARIANT).unwrap_or(0);
        let mut variants: Vec<Variant> = self
            .variants
            .into_iter()
            .map(|(name, variant)| variant.inheriting(name, &device))
            .collect();

        // An alias means one variant, so only one can have the device's.
        variants[default].aliases.extend(device.aliases);
        variants
    }
}

impl Variant {
    /// Every field is named here, so that a new key can't be added without saying how it is
    /// inherited.
    fn inheriting(self, name: String, device: &Self) -> Self {
        Self {
            device: device.device.clone(),
            name,
            platform: device.platform.clone(),
            sized_by: device.sized_by.clone(),
            about: or_inherited(self.about, &device.about),
            traits: device.traits.iter().cloned().chain(self.traits).collect(),
            args: device.args.clone().into_iter().chain(self.args).collect(),
            pools: or_inherited(self.pools, &device.pools),
            aliases: self.aliases,
            reports_as: or_inherited(self.reports_as, &device.reports_as),
        }
    }

    /// None unless its device's variants are sizes of one runner.
    pub fn size(&self) -> Option<f64> {
        self.args
            .get(&self.sized_by)
            .filter(|_| !self.sized_by.is_empty())?
            .as_f64()
    }

    pub fn label(&self) -> String {
        device_label(&self.device, &self.name)
    }

    pub fn names(&self) -> DeviceNames<'_> {
        DeviceNames {
            device: &self.device,
            variant: &self.name,
            aliases: &self.aliases,
            reports_as: &self.reports_as,
        }
    }

    pub fn has_alias(&self, typed: &str) -> bool {
        self.aliases
            .iter()
            .any(|alias| alias.eq_ignore_ascii_case(typed))
    }

    /// Whether a rule's glob applies to it. In a rule, a bare device name covers every variant.
    pub fn is_covered_by(&self, pattern: &str) -> bool {
        covers(pattern, &self.device) || covers(pattern, &self.label()) || self.has_alias(pattern)
    }
}

/// The variant's value, or the device's where the variant leaves it empty.
fn or_inherited<T: Clone + Default + PartialEq>(of_variant: T, of_device: &T) -> T {
    if of_variant == T::default() {
        of_device.clone()
    } else {
        of_variant
    }
}
