//! A whole request, in the catalog's things.

use itertools::Itertools;

use super::configs::{self, AskedConfigs};
use super::exclusions::{self, Exclusion};
use super::models::{self, AskedModel};
use super::params::{self, AskedParams};
use super::{devices, repeats};
use crate::catalog::{Catalog, Suite, Variant};
use crate::plan::note::Notes;
use crate::plan::planned::DEFAULT_REPEATS;
use crate::plan::request::Request;
use crate::text;

pub struct Asked<'a> {
    pub request: &'a Request,
    pub models: Vec<AskedModel<'a>>,
    pub variants: Vec<&'a Variant>,
    pub configs: AskedConfigs<'a>,
    /// An empty list lets every delegate through.
    pub delegates: Vec<&'a str>,
    pub exclusions: Vec<Exclusion<'a>>,
    pub params: AskedParams,
    /// How many runs each side of an A/B run has, where the request states it.
    pub repeats: Option<usize>,
}

impl<'a> Asked<'a> {
    /// The order of the steps is the order of their notes.
    pub fn resolve(catalog: &'a Catalog, request: &'a Request, notes: &mut Notes) -> Self {
        let suites = suites(catalog, request, notes);
        let variants = devices::resolve(catalog, request, &suites, notes);
        let configs = configs::resolve(catalog, request, &suites, notes);
        let params = params::resolve(catalog, request, notes);
        let models = models::resolve(catalog, request, &suites, &variants, notes);
        let delegates = configs::resolve_delegates(catalog, request, notes);
        let exclusions = exclusions::resolve(request, notes);
        let repeats = repeats::resolve(request, notes);

        Self {
            request,
            models,
            variants,
            configs,
            delegates,
            exclusions,
            params,
            repeats,
        }
    }

    /// How many jobs a cell on this platform takes.
    pub fn jobs_on(&self, catalog: &Catalog, platform: &str) -> usize {
        if self.request.against.is_empty() || catalog.pairs_on(platform) {
            return 1;
        }
        2 * self.repeats.unwrap_or(DEFAULT_REPEATS)
    }

    /// The request in the catalog's spelling, with suites and platforms unfolded.
    pub fn canonical(&self) -> Request {
        let configs = &self.configs.filter;

        Request {
            suite: Vec::new(),
            os: Vec::new(),
            models: self.models.iter().map(|model| model.name.clone()).collect(),
            devices: self.variants.iter().copied().map(Variant::label).collect(),
            configs: configs.iter().map(|config| config.name.clone()).collect(),
            delegates: self.delegates.iter().copied().map(String::from).collect(),
            exclude: self.exclusions.iter().map(Exclusion::to_string).collect(),
            set: self.params.changed.clone(),
            repeat: self.repeats.map(|n| n.to_string()).unwrap_or_default(),
            ..self.request.clone()
        }
    }
}

fn suites<'a>(catalog: &'a Catalog, request: &Request, notes: &mut Notes) -> Vec<&'a Suite> {
    let mut suites = Vec::new();

    for typed in text::items(&request.suite).unique() {
        let mut known = catalog.suites.iter();
        match known.find(|(name, _)| name.eq_ignore_ascii_case(typed)) {
            Some((_, suite)) => suites.push(suite),
            None => notes.refuse(
                format!("Unknown suite '{typed}'"),
                text::suggest(typed, catalog.suites.keys()),
            ),
        }
    }
    suites
}
