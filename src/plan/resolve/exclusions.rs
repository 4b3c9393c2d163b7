//! The combinations that a request leaves out.

use std::fmt;

use itertools::Itertools;

use crate::catalog::{Config, Variant, covers};
use crate::plan::note::Notes;
use crate::plan::request::Request;
use crate::text;

/// Three globs, typed as `MODEL:CONFIG:DEVICE`.
pub struct Exclusion<'a> {
    pub model: &'a str,
    pub config: &'a str,
    pub device: &'a str,
}

impl<'a> Exclusion<'a> {
    /// It is split from the end, since only a model's name can hold a colon.
    fn parse(typed: &'a str) -> Option<Self> {
        let (rest, device) = typed.rsplit_once(':')?;
        let (model, config) = rest.rsplit_once(':')?;

        Some(Self {
            model,
            config,
            device,
        })
    }

    pub fn covers(&self, model: &str, config: &Config, variant: &Variant) -> bool {
        covers(self.model, model)
            && config.is_covered_by(self.config)
            && variant.is_covered_by(self.device)
    }
}

impl fmt::Display for Exclusion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.model, self.config, self.device)
    }
}

pub fn resolve<'a>(request: &'a Request, notes: &mut Notes) -> Vec<Exclusion<'a>> {
    let mut exclusions = Vec::new();

    for typed in text::items(&request.exclude).unique() {
        match Exclusion::parse(typed) {
            Some(exclusion) => exclusions.push(exclusion),
            None => notes.refuse(
                format!("'{typed}' is not an exclusion"),
                "Write MODEL:CONFIG:DEVICE, with * for a part that may be anything.",
            ),
        }
    }
    exclusions
}
