//! Checks of `[configs]`.

use super::names::{TakenNames, check_name};
use super::references::{expect_need_met, expect_platform};
use crate::catalog::assembled::Catalog;
use crate::catalog::finding::{Findings, below};

pub fn check_configs(catalog: &Catalog, findings: &mut Findings) {
    let mut taken = TakenNames::default();
    let mut last_entry = None;

    for config in &catalog.configs {
        let path = ["configs", &config.entry];
        check_name(&config.name, &path, findings);
        taken.claim(&config.name, &path, findings);

        // The configs of a sweep share the rest of their table, which is checked only once.
        if last_entry == Some(&config.entry) {
            continue;
        }
        last_entry = Some(&config.entry);

        for platform in &config.platforms {
            expect_platform(catalog, platform, &below(&path, "platforms"), findings);
        }
        for need in &config.needs {
            expect_need_met(catalog, need, &below(&path, "needs"), findings);
        }
    }
}
