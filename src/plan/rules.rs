//! Decides whether one combination of model, config and device runs, and on which variant.

use super::decided_by::DecidedBy;
use super::excluded::{Obstacle, Reason};
use super::resolve::{Asked, AskedModel, once_each};
use crate::catalog::{Catalog, Config, Family, Variant, covers, meets};

/// The rules as they apply to one known model.
pub struct ModelRules<'a> {
    catalog: &'a Catalog,
    pub asked: &'a Asked<'a>,
    pub model: &'a AskedModel<'a>,
    family: &'a Family,
    /// In the family's order.
    pub family_configs: Vec<&'a Config>,
}

/// Where a combination runs.
pub struct Hosting<'a> {
    pub host: &'a Variant,
    /// Why it isn't on the variant that was asked for, where the host is another.
    pub moved_by: Option<Obstacle>,
}

/// Something that a config or a model needs, and a variant lacks.
struct UnmetNeed<'a> {
    need: &'a str,
    /// `config` or `model`.
    whose: &'static str,
    rule: String,
}

/// Whether a list holds this very entry of the catalog.
pub fn is_among<T>(entry: &T, list: &[&T]) -> bool {
    list.iter().any(|&listed| std::ptr::eq(listed, entry))
}

/// The first of a rule's globs that applies. With none at all the rule covers everything.
fn covering(globs: &[String], applies: impl Fn(&str) -> bool) -> Option<&str> {
    let first = globs.iter().map(String::as_str).find(|glob| applies(glob));
    first.or(globs.is_empty().then_some(""))
}

impl<'a> ModelRules<'a> {
    /// None for an unknown model.
    pub fn of(model: &'a AskedModel, catalog: &'a Catalog, asked: &'a Asked) -> Option<Self> {
        let family = model.family?;
        let family_configs = match family.configs.as_slice() {
            [] => catalog.configs.iter().collect(),
            names => once_each(names.iter().flat_map(|name| catalog.configs_named(name))),
        };

        Some(Self {
            catalog,
            asked,
            model,
            family,
            family_configs,
        })
    }

    /// All of the catalog's configs in the order of their cells: those asked for come first, and
    /// then the family's.
    pub fn configs_in_order(&self) -> Vec<&'a Config> {
        let preferred = self.asked.configs.filter.iter().chain(&self.family_configs);
        once_each(preferred.copied().chain(&self.catalog.configs))
    }

    /// Where a combination runs. The first check that fails gives the reason why it doesn't.
    pub fn decide(&self, config: &Config, variant: &'a Variant) -> Result<Hosting<'a>, Obstacle> {
        self.check_fit(config, variant)?;
        self.check_filters(config)?;
        self.check_exclusions(config, variant)?;

        let hosting = self.find_host(config, variant)?;
        self.check_exclusions(config, hosting.host)?;
        Ok(hosting)
    }

    /// Whether a combination could run, whatever the request's filters and exclusions say.
    pub fn check_support(&self, config: &Config, variant: &'a Variant) -> Result<(), Obstacle> {
        self.check_fit(config, variant)?;
        self.find_host(config, variant)?;
        Ok(())
    }

    fn check_fit(&self, config: &Config, variant: &Variant) -> Result<(), Obstacle> {
        if !is_among(config, &self.family_configs) {
            let family = self.family.label();
            let message = format!("The model's family ({family}) doesn't have this config");
            return Err(Obstacle::new(
                Reason::NotForModel,
                self.family_rule(),
                message,
            ));
        }

        let is_the_variants = |platform: &String| platform.eq_ignore_ascii_case(&variant.platform);
        if !config.platforms.is_empty() && !config.platforms.iter().any(is_the_variants) {
            let rule = format!("configs.{}.platforms", config.entry);
            let message = format!("The config runs only on {}", config.platforms.join(" and "));
            return Err(Obstacle::new(Reason::OtherPlatform, rule, message));
        }

        if !self.model.is_asked_on(variant) {
            let message = format!("The suite leaves it out on {}", variant.platform);
            return Err(Obstacle::new(Reason::NotInSuite, DecidedBy::Suite, message));
        }
        Ok(())
    }

    fn check_filters(&self, config: &Config) -> Result<(), Obstacle> {
        let configs = &self.asked.configs.filter;
        if !configs.is_empty() && !is_among(config, configs) {
            let message = "The request asks for other configs";
            return Err(Obstacle::new(Reason::Filtered, DecidedBy::Configs, message));
        }

        let delegates = &self.asked.delegates;
        if !delegates.is_empty() && !delegates.contains(&config.delegate()) {
            let message = "The request asks for other delegates";
            return Err(Obstacle::new(
                Reason::Filtered,
                DecidedBy::Delegates,
                message,
            ));
        }
        Ok(())
    }

    pub fn check_exclusions(&self, config: &Config, variant: &Variant) -> Result<(), Obstacle> {
        for exclusion in &self.asked.exclusions {
            if exclusion.covers(&self.model.name, config, variant) {
                let rule = DecidedBy::Exclusion(exclusion.to_string());
                return Err(Obstacle::new(
                    Reason::Excluded,
                    rule,
                    "The request excludes it",
                ));
            }
        }
        Ok(())
    }

    /// On the smallest size that fits, if the device has sizes. Else on the variant itself, or on
    /// the first other one of its device that has what it lacks.
    fn find_host(&self, config: &Config, variant: &'a Variant) -> Result<Hosting<'a>, Obstacle> {
        if let Some(host) = self.smallest_fit(config, variant) {
            self.check_enabled(config, host)?;

            let rule = format!("devices.{}.sized_by", host.device);
            let message = format!("It runs on {}, the smallest that fits", host.label());
            let is_another = !is_among(host, &[variant]);
            return Ok(Hosting {
                host,
                moved_by: is_another.then(|| Obstacle::new(Reason::Moved, rule, message)),
            });
        }

        self.check_enabled(config, variant)?;
        let Some(UnmetNeed { need, whose, rule }) = self.unmet_need(config, variant) else {
            return Ok(Hosting {
                host: variant,
                moved_by: None,
            });
        };

        let can_take_over = |other: &&Variant| {
            other.device == variant.device && self.unmet_need(config, other).is_none()
        };
        let Some(host) = self.catalog.variants.iter().find(can_take_over) else {
            let device = variant.label();
            let message = format!("The {whose} needs {need}, which {device} doesn't have");
            return Err(Obstacle::new(Reason::UnmetNeed, rule, message));
        };
        self.check_enabled(config, host)?;

        let message = format!("Needs {need}, so it runs on {}", host.label());
        Ok(Hosting {
            host,
            moved_by: Some(Obstacle::new(Reason::Moved, rule, message)),
        })
    }

    /// Of a device that comes in sizes, the smallest variant that meets the needs. The first wins
    /// a tie.
    fn smallest_fit(&self, config: &Config, variant: &Variant) -> Option<&'a Variant> {
        variant.size()?;

        let sizes = self
            .catalog
            .variants
            .iter()
            .filter(|other| other.device == variant.device);
        let fitting = sizes.filter(|other| self.unmet_need(config, other).is_none());
        let with_size = fitting.filter_map(|other| Some((other, other.size()?)));

        let (smallest, _) = with_size.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        Some(smallest)
    }

    fn check_enabled(&self, config: &Config, variant: &Variant) -> Result<(), Obstacle> {
        if self.asked.request.include_disabled {
            return Ok(());
        }

        if config.ready == Some(false) {
            let rule = format!("configs.{}.ready", config.entry);
            return Err(Obstacle::new(
                Reason::NotReady,
                rule,
                "The config is not ready yet",
            ));
        }

        for entry in &self.catalog.disabled {
            let model = covering(&entry.model, |glob| covers(glob, &self.model.name));
            let of_config = covering(&entry.config, |glob| config.is_covered_by(glob));
            let device = covering(&entry.device, |glob| variant.is_covered_by(glob));

            if let (Some(model), Some(of_config), Some(device)) = (model, of_config, device) {
                let globs = [model, of_config, device];
                return Err(Obstacle::disabled(&globs, &entry.reason, &entry.issue));
            }
        }
        Ok(())
    }

    /// The first need that a variant doesn't meet. The config's come before the model's.
    fn unmet_need<'c>(&'c self, config: &'c Config, variant: &Variant) -> Option<UnmetNeed<'c>> {
        let is_unmet = |need: &&String| !meets(variant, need);

        if let Some(need) = config.needs.iter().find(is_unmet) {
            return Some(UnmetNeed {
                need,
                whose: "config",
                rule: format!("configs.{}.needs", config.entry),
            });
        }

        Some(UnmetNeed {
            need: self.family.needs.iter().find(is_unmet)?,
            whose: "model",
            rule: self.family_rule(),
        })
    }

    fn family_rule(&self) -> String {
        format!("families: {}", self.family.label())
    }
}
