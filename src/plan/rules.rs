//! Decides each combination of model, device and config, and deals those that run over their pools.

use super::cell::Filling;
use super::resolve::{Asked, Model, once_each};
use super::{Excluded, Notes, Plan, Reason, Severity};
use crate::catalog::{Catalog, Config, Family, Variant, covers, meets};
use crate::order::unique;
use crate::remedy::Remedy;
use crate::text;

/// Why a combination is out.
struct Out {
    reason: Reason,
    rule: String,
    message: String,
    link: Option<String>,
    linkless: Option<String>,
}

fn out(reason: Reason, rule: impl Into<String>, message: impl Into<String>) -> Out {
    Out {
        reason,
        rule: rule.into(),
        message: message.into(),
        link: None,
        linkless: None,
    }
}

/// The rules as they apply to one known model.
struct ModelRules<'a> {
    catalog: &'a Catalog,
    asked: &'a Asked<'a>,
    model: &'a Model<'a>,
    family: &'a Family,
    /// The family's configs, in order.
    own: Vec<&'a Config>,
}

pub fn deal(catalog: &Catalog, asked: &Asked, plan: &mut Plan, notes: &mut Notes) {
    let mut dealt = vec![0; catalog.variants.len()];
    for model in &asked.models {
        let mut leave_out = |config: &str,
                             variant: &Variant,
                             Out {
                                 reason,
                                 rule,
                                 message,
                                 link,
                                 linkless,
                             }| {
            let (model, config, device) = (model.name.clone(), config.into(), variant.label());
            plan.excluded.push(Excluded {
                model,
                config,
                device,
                reason,
                rule,
                message,
                link,
                linkless: super::excluded::LinklessMessage(linkless),
            });
        };
        let Some(family) = model.family else {
            for variant in &asked.variants {
                leave_out(
                    "*",
                    variant,
                    out(
                        Reason::UnknownModel,
                        "families",
                        "The catalog has no such model",
                    ),
                );
            }
            continue;
        };
        let own = match family.configs.as_slice() {
            [] => catalog.configs.iter().collect(),
            names => once_each(names.iter().flat_map(|name| catalog.configs_named(name))),
        };
        let order = once_each(
            asked
                .configs
                .iter()
                .chain(&own)
                .copied()
                .chain(&catalog.configs),
        );
        let rules = ModelRules {
            catalog,
            asked,
            model,
            family,
            own,
        };
        // For each config, the variants that have its cell.
        let mut placed = vec![Vec::new(); order.len()];
        for (&variant, (place, &config)) in asked
            .variants
            .iter()
            .flat_map(|v| std::iter::repeat(v).zip(order.iter().enumerate()))
        {
            let host = match rules.decide(config, variant) {
                Ok(host) => host,
                Err(why) => {
                    leave_out(&config.name, variant, why);
                    continue;
                }
            };
            let moved = !std::ptr::eq(host, variant);
            if moved {
                let need = rules
                    .unmet(config, variant)
                    .map(|unmet| unmet.0)
                    .unwrap_or_default();
                let message = format!("Needs {need}, so it runs on {}", host.label());
                notes.add(
                    Severity::Note,
                    format!("'{}' with '{}': {message}", model.name, config.name),
                    "",
                );
                leave_out(
                    &config.name,
                    variant,
                    out(Reason::Moved, rules.need_rule(config, need), message),
                );
            }
            let at = catalog.variants.element_offset(host).unwrap_or_default();
            if placed[place].contains(&at) {
                continue;
            }
            placed[place].push(at);
            let pool = host.pools.get(dealt[at] % host.pools.len().max(1));
            dealt[at] += 1;
            let filling = Filling::new(catalog, &model.name, config, host, pool, &asked.params);
            let host_is_asked = asked
                .variants
                .iter()
                .any(|other| std::ptr::eq(*other, host));
            plan.cells
                .push(filling.cell((!host_is_asked).then(|| variant.label())));
            if placed[place].len() == 1 {
                plan.exports.push(filling.export());
            }
        }
        if !asked.request.skip_unsupported {
            asked
                .demanded
                .iter()
                .for_each(|config| rules.refuse_if_unsupported(config, notes));
        }
    }
    warn_of_idle_exclusions(catalog, asked, notes);
}

impl<'a> ModelRules<'a> {
    /// The variant that runs a combination, or why none does.
    fn decide(&self, config: &Config, variant: &'a Variant) -> Result<&'a Variant, Out> {
        self.fits(config, variant)?;
        self.passes_filters(config)?;
        self.not_excluded(config, variant)?;
        let host = self.host(config, variant)?;
        self.not_excluded(config, host).map(|()| host)
    }

    fn fits(&self, config: &Config, variant: &Variant) -> Result<(), Out> {
        if !self.own.iter().any(|own| std::ptr::eq(*own, config)) {
            let family = self.family.label();
            let message = format!("The model's family ({family}) doesn't have this config");
            return Err(out(
                Reason::NotForModel,
                format!("families: {family}"),
                message,
            ));
        }
        if !config.platforms.is_empty()
            && !config
                .platforms
                .iter()
                .any(|p| p.eq_ignore_ascii_case(&variant.platform))
        {
            let message = format!("The config runs only on {}", config.platforms.join(" and "));
            return Err(out(
                Reason::OtherPlatform,
                format!("configs.{}.platforms", config.entry),
                message,
            ));
        }
        if !self.is_asked_on(variant) {
            return Err(out(
                Reason::NotInSuite,
                "--suite",
                format!("The suite leaves it out on {}", variant.platform),
            ));
        }
        Ok(())
    }

    fn is_asked_on(&self, variant: &Variant) -> bool {
        self.model
            .only_on
            .as_ref()
            .is_none_or(|platforms| platforms.contains(&variant.platform.as_str()))
    }

    fn passes_filters(&self, config: &Config) -> Result<(), Out> {
        let Asked {
            configs, delegates, ..
        } = self.asked;
        if !configs.is_empty() && !configs.iter().any(|asked| std::ptr::eq(*asked, config)) {
            return Err(out(
                Reason::Filtered,
                "--configs",
                "The request asks for other configs",
            ));
        }
        if !delegates.is_empty() && !delegates.contains(&config.delegate()) {
            return Err(out(
                Reason::Filtered,
                "--delegates",
                "The request asks for other delegates",
            ));
        }
        Ok(())
    }

    fn not_excluded(&self, config: &Config, variant: &Variant) -> Result<(), Out> {
        let hits = |[m, c, d]: &&[&str; 3]| {
            covers(m, &self.model.name) && config.is_covered_by(c) && variant.is_covered_by(d)
        };
        match self.asked.excludes.iter().find(hits) {
            Some(globs) => Err(out(
                Reason::Excluded,
                format!("--exclude {}", globs.join(":")),
                "The request excludes it",
            )),
            None => Ok(()),
        }
    }

    /// The variant itself, or another of its device that has what it lacks.
    fn host(&self, config: &Config, variant: &'a Variant) -> Result<&'a Variant, Out> {
        if config.ready == Some(false) && !self.asked.request.include_disabled {
            return Err(out(
                Reason::NotReady,
                format!("configs.{}.ready", config.entry),
                "The config is not ready yet",
            ));
        }
        self.enabled(config, variant)?;
        let Some((need, owner)) = self.unmet(config, variant) else {
            return Ok(variant);
        };
        let mut siblings = self
            .catalog
            .variants
            .iter()
            .filter(|other| other.device == variant.device);
        let host = siblings
            .find(|other| self.unmet(config, other).is_none())
            .ok_or_else(|| {
                let message = format!(
                    "The {owner} needs {need}, which {} doesn't have",
                    variant.label()
                );
                out(Reason::UnmetNeed, self.need_rule(config, need), message)
            })?;
        self.enabled(config, host).map(|()| host)
    }

    fn enabled(&self, config: &Config, variant: &Variant) -> Result<(), Out> {
        let rule = self
            .catalog
            .disabled
            .iter()
            .filter(|_| !self.asked.request.include_disabled)
            .find(|rule| {
                covers(&rule.model, &self.model.name)
                    && config.is_covered_by(&rule.config)
                    && variant.is_covered_by(&rule.device)
            });
        let Some(rule) = rule else { return Ok(()) };
        let given = |parts: &[&String]| {
            parts
                .iter()
                .filter(|p| !p.is_empty())
                .map(|p| p.as_str())
                .collect::<Vec<_>>()
                .join(" ")
        };
        Err(Out {
            reason: Reason::Disabled,
            rule: format!(
                "disabled: {}",
                given(&[&rule.model, &rule.config, &rule.device])
            ),
            message: format!("It is disabled: {}", given(&[&rule.reason, &rule.issue])),
            link: text::web_link(&rule.issue).map(Into::into),
            linkless: Some({
                let cause = match text::web_link(&rule.issue) {
                    Some(link) => rule.reason.replace(link, ""),
                    None => given(&[&rule.reason, &rule.issue]),
                };
                format!("It is disabled: {cause}")
                    .trim_end_matches([':', ' '])
                    .into()
            }),
        })
    }

    /// The first need that a variant doesn't meet, and whose it is.
    fn unmet<'c>(
        &'c self,
        config: &'c Config,
        variant: &Variant,
    ) -> Option<(&'c str, &'static str)> {
        let of_config = config.needs.iter().map(|need| (need.as_str(), "config"));
        let of_model = self
            .family
            .needs
            .iter()
            .map(|need| (need.as_str(), "model"));
        of_config
            .chain(of_model)
            .find(|(need, _)| !meets(variant, need))
    }

    fn need_rule(&self, config: &Config, need: &str) -> String {
        if config.needs.iter().any(|own| own == need) {
            format!("configs.{}.needs", config.entry)
        } else {
            format!("families: {}", self.family.label())
        }
    }

    fn refuse_if_unsupported(&self, config: &Config, notes: &mut Notes) {
        let support = |config: &Config, variant| {
            self.fits(config, variant)
                .and_then(|()| self.host(config, variant))
        };
        let wanted = |variant: &&Variant| {
            self.is_asked_on(variant) && self.not_excluded(config, variant).is_ok()
        };
        let variants: Vec<&Variant> = self.asked.variants.iter().copied().filter(wanted).collect();
        let outs: Option<Vec<Out>> = variants
            .iter()
            .map(|variant| support(config, variant).err())
            .collect();
        let Some(outs) = outs.filter(|outs| !outs.is_empty()) else {
            return;
        };
        let places = variants.iter().map(|v| {
            if v.platform.is_empty() {
                v.label()
            } else {
                v.platform.clone()
            }
        });
        let message = format!(
            "Unsupported config '{}' for model '{}' on '{}'. {}",
            config.name,
            self.model.name,
            unique(places).join("', '"),
            unique(outs.iter().map(|why| why.message.as_str())).join(". "),
        );
        let choices = self
            .own
            .iter()
            .filter(|own| variants.iter().any(|variant| support(own, variant).is_ok()));
        let choices = choices.map(|own| own.name.clone()).collect();
        let is_switched_off = outs
            .iter()
            .any(|why| matches!(why.reason, Reason::Disabled | Reason::NotReady));
        notes.add(
            Severity::Error,
            message,
            Remedy::SkipUnsupported {
                choices,
                is_switched_off,
            },
        );
    }
}

/// An exclusion with a slip in it would let through the very jobs it was meant to stop.
fn warn_of_idle_exclusions(catalog: &Catalog, asked: &Asked, notes: &mut Notes) {
    let level = if asked.request.strict {
        Severity::Error
    } else {
        Severity::Warning
    };
    for globs @ [model, config, device] in &asked.excludes {
        let next = if !asked.models.iter().any(|own| covers(model, &own.name)) {
            text::suggest(model, asked.models.iter().map(|own| &own.name))
        } else if !catalog.configs.iter().any(|own| own.is_covered_by(config)) {
            catalog.unknown_config(config).next.to_string()
        } else if !catalog.variants.iter().any(|own| own.is_covered_by(device)) {
            text::suggest(device, catalog.variants.iter().map(Variant::label))
        } else {
            continue;
        };
        notes.add(
            level,
            format!("The exclusion '{}' matches nothing", globs.join(":")),
            next,
        );
    }
}
