//! Walks every combination of a request, and deals those that run over their pools.

use std::collections::HashMap;

use serde_json::Value;

use super::excluded::{Excluded, Obstacle, Reason};
use super::filling::Filling;
use super::limits::DealtSize;
use super::note::{Notes, Severity};
use super::objections;
use super::resolve::{Asked, AskedModel};
use super::rules::{Hosting, ModelRules, is_among};
use super::seat::Seat;
use crate::catalog::{Catalog, Config, Variant};

/// What became of the combinations. Past the limits they are counted, but no longer kept.
#[derive(Default)]
pub struct Dealt<'a> {
    pub seats: Vec<Seat<'a>>,
    pub excluded: Vec<Excluded>,
    pub size: DealtSize,
}

struct Dealer<'a> {
    catalog: &'a Catalog,
    asked: &'a Asked<'a>,
    dealt: Dealt<'a>,
    /// How many cells each variant has so far, by its label.
    cell_counts: HashMap<String, usize>,
    /// The variants that have a cell of the current model so far, by the config's name.
    hosts: HashMap<&'a str, Vec<&'a Variant>>,
}

/// One model, config and variant, as it was asked for.
#[derive(Clone, Copy)]
struct Combination<'a> {
    model: &'a str,
    config: &'a Config,
    variant: &'a Variant,
}

/// Cells are in the order of models, then devices, then configs.
pub fn deal<'a>(catalog: &'a Catalog, asked: &'a Asked<'a>, notes: &mut Notes) -> Dealt<'a> {
    let mut dealer = Dealer {
        catalog,
        asked,
        dealt: Dealt::default(),
        cell_counts: HashMap::new(),
        hosts: HashMap::new(),
    };

    for model in &asked.models {
        match ModelRules::of(model, catalog, asked) {
            Some(rules) => {
                dealer.deal_model(&rules, notes);
                objections::refuse_unsupported_configs(&rules, notes);
            }
            None => dealer.leave_out_unknown(model),
        }
    }

    objections::warn_of_idle_exclusions(catalog, asked, notes);
    dealer.dealt
}

impl<'a> Dealer<'a> {
    fn deal_model(&mut self, rules: &ModelRules<'a>, notes: &mut Notes) {
        let configs = rules.configs_in_order();
        self.hosts.clear();

        for &variant in &self.asked.variants {
            for &config in &configs {
                if self.dealt.size.has_too_long_reasons() {
                    return;
                }

                let combination = Combination {
                    model: &rules.model.name,
                    config,
                    variant,
                };
                match rules.decide(config, variant) {
                    Ok(hosting) => self.take_in(combination, hosting, notes),
                    Err(obstacle) => self.leave_out(combination, obstacle),
                }
            }
        }
    }

    /// A combination that moves is out on the variant that was asked for, and runs on its host.
    fn take_in(&mut self, combination: Combination<'a>, hosting: Hosting<'a>, notes: &mut Notes) {
        if let Some(obstacle) = hosting.moved_by {
            let Combination { model, config, .. } = combination;
            let message = format!("'{model}' with '{}': {}", config.name, obstacle.message);
            self.dealt.size.reason_bytes += message.len();

            // A choice of size is no news, and there is one for nearly every cell.
            if self.dealt.size.can_be_built() && hosting.host.size().is_none() {
                notes.add(Severity::Note, message, "");
            }
            self.leave_out(combination, obstacle);
        }

        self.add_cell(combination, hosting.host);
    }

    fn add_cell(&mut self, combination: Combination<'a>, host: &'a Variant) {
        let Combination { model, config, .. } = combination;

        // A cell can move to a variant that has it already.
        let hosts = self.hosts.entry(&config.name).or_default();
        if is_among(host, hosts) {
            return;
        }
        let needs_export = hosts.is_empty();
        hosts.push(host);

        let filling = Filling {
            catalog: self.catalog,
            model,
            config,
            variant: host,
            pool: self.next_pool(host),
            params: &self.asked.params.values,
        };
        let host_is_asked = is_among(host, &self.asked.variants);
        let seat = Seat {
            filling,
            moved_from: (!host_is_asked).then_some(combination.variant),
            needs_export,
            jobs: self.asked.jobs_on(self.catalog, &host.platform),
        };

        self.dealt.size.cells += 1;
        self.dealt.size.jobs += seat.jobs;
        if self.dealt.size.can_be_built() {
            self.dealt.seats.push(seat);
        }
    }

    /// A variant's pools take turns over the whole request, so that its jobs queue evenly.
    fn next_pool(&mut self, host: &'a Variant) -> Option<&'a Value> {
        let cells = self.cell_counts.entry(host.label()).or_default();
        let turn = cells.checked_rem(host.pools.len())?;

        *cells += 1;
        host.pools.get(turn)
    }

    fn leave_out(&mut self, combination: Combination, obstacle: Obstacle) {
        let Combination {
            model,
            config,
            variant,
        } = combination;
        let excluded = Excluded::new(model, &config.name, variant, obstacle);
        self.exclude(excluded);
    }

    /// One entry for each device stands for all of the configs.
    fn leave_out_unknown(&mut self, model: &AskedModel) {
        for variant in &self.asked.variants {
            let message = "The catalog has no such model";
            let obstacle = Obstacle::new(Reason::UnknownModel, "families".to_owned(), message);
            let excluded = Excluded::new(&model.name, "*", variant, obstacle);
            self.exclude(excluded);
        }
    }

    fn exclude(&mut self, excluded: Excluded) {
        self.dealt.size.reason_bytes += excluded.text_length();
        if self.dealt.size.can_be_built() {
            self.dealt.excluded.push(excluded);
        }
    }
}
