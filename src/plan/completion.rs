//! Fills in the names that GitHub cut from a job's name, where the catalog leaves no doubt.

use itertools::{Itertools, iproduct};

use super::ids::{CellId, export_id};
use super::job_name::{JobName, Stage};
use super::shown::{ShownName, ShownNames};
use crate::catalog::{Catalog, Variant};

impl ShownNames {
    pub fn completed(self, catalog: &Catalog, job: &JobName) -> Self {
        let by_id = job.id.and_then(|id| self.behind_id(catalog, job.stage, id));
        by_id.unwrap_or_else(|| self.by_their_starts(catalog))
    }

    /// An id is a hash of the whole names, so it tells which of those that fit are meant.
    fn behind_id(&self, catalog: &Catalog, stage: Stage, id: &str) -> Option<Self> {
        let models = candidates(&self.model, catalog.known_models());
        let configs = candidates(&self.config, catalog.configs.iter().map(|it| &*it.name));
        let variants = catalog.variants.iter();
        let variants = variants
            .filter(|it| self.device.fits(&it.label()))
            .collect_vec();

        iproduct!(models, configs).find_map(|(model, config)| {
            let has_id =
                |it: &&&Variant| CellId::of(model, config, &it.device, &it.name).as_str() == id;
            let device = match stage {
                Stage::Export => (export_id(model, config) == id).then(|| self.device.clone())?,
                Stage::Benchmark => ShownName::Whole(variants.iter().find(has_id)?.label()),
            };

            Some(Self {
                model: ShownName::Whole(model.into()),
                config: ShownName::Whole(config.into()),
                device,
            })
        })
    }

    /// A request can name any model of a hub, so a model's start proves nothing.
    fn by_their_starts(self, catalog: &Catalog) -> Self {
        let configs = catalog.configs.iter().map(|config| config.name.clone());
        let devices = catalog.variants.iter().map(|variant| variant.label());

        let device = match (self.device, devices.clone().exactly_one()) {
            (ShownName::Absent, Ok(only)) => ShownName::Whole(only),
            (device, _) => only_fit(device, devices),
        };
        Self {
            model: self.model,
            config: only_fit(self.config, configs),
            device,
        }
    }
}

fn candidates<'a>(shown: &'a ShownName, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    match shown {
        ShownName::Whole(name) => vec![name],
        _ => known.filter(|name| shown.fits(name)).collect(),
    }
}

/// A cut name in full, where only one known name starts so.
fn only_fit(shown: ShownName, known: impl Iterator<Item = String>) -> ShownName {
    if !matches!(shown, ShownName::CutShort(_)) {
        return shown;
    }

    let only_fit = known.filter(|name| shown.fits(name)).exactly_one().ok();
    only_fit.map_or(shown, ShownName::Whole)
}
