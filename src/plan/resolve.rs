//! Turns the names in a request into the catalog's things, with a note for each that is unknown.

use indexmap::IndexMap;
use serde_json::Value;

use super::limits::{self, MAX_JOBS};
use super::{Notes, Request, Severity};
use crate::catalog::{Args, Catalog, Config, Family, Suite, Variant};
use crate::error::Error;
use crate::order::{unique, unique_by};
use crate::text::{self, items};

/// Runs a side when an A/B request doesn't say: the fewest with which most real changes are found.
const DEFAULT_REPEAT: usize = 5;

pub struct Asked<'a> {
    pub request: &'a Request,
    pub models: Vec<Model<'a>>,
    pub variants: Vec<&'a Variant>,
    /// The filter, in its order. Empty lets every config through.
    pub configs: Vec<&'a Config>,
    /// Configs that the request names outright. A model that can't run one is a refusal.
    pub demanded: Vec<&'a Config>,
    pub delegates: Vec<&'a str>,
    pub excludes: Vec<[&'a str; 3]>,
    pub params: Args,
    set: Vec<String>,
    repeat: Option<usize>,
}

pub struct Model<'a> {
    pub name: String,
    /// None for an unknown model.
    pub family: Option<&'a Family>,
    /// Where only a suite asks for it, and only on some platforms.
    pub only_on: Option<Vec<&'a str>>,
}

pub fn resolve<'a>(catalog: &'a Catalog, request: &'a Request, notes: &mut Notes) -> Asked<'a> {
    static NOTHING: std::sync::LazyLock<Request> = std::sync::LazyLock::new(Request::default);
    let request = if limits::fits(request, notes) {
        request
    } else {
        &NOTHING
    };
    let suites = suites(catalog, request, notes);
    let variants = variants(catalog, request, &suites, notes);
    let (configs, demanded) = configs(catalog, request, &suites, notes);
    let (params, set) = params(catalog, request, notes);
    Asked {
        request,
        models: models(catalog, request, &suites, &variants, notes),
        variants,
        configs,
        demanded,
        delegates: delegates(catalog, request, notes),
        excludes: excludes(request, notes),
        params,
        set,
        repeat: repeat(request, notes),
    }
}

impl Asked<'_> {
    pub fn canonical(&self) -> Request {
        Request {
            suite: Vec::new(),
            os: Vec::new(),
            models: self.models.iter().map(|model| model.name.clone()).collect(),
            devices: self
                .variants
                .iter()
                .map(|variant| variant.label())
                .collect(),
            configs: self
                .configs
                .iter()
                .map(|config| config.name.clone())
                .collect(),
            delegates: self.delegates.iter().map(|name| name.to_string()).collect(),
            exclude: self.excludes.iter().map(|globs| globs.join(":")).collect(),
            set: self.set.clone(),
            repeat: self.repeat.map(|n| n.to_string()).unwrap_or_default(),
            ..self.request.clone()
        }
    }
}

fn suites<'a>(catalog: &'a Catalog, request: &Request, notes: &mut Notes) -> Vec<&'a Suite> {
    let find = |typed: &str| {
        let found = catalog
            .suites
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(typed));
        if found.is_none() {
            notes.add(
                Severity::Error,
                format!("Unknown suite '{typed}'"),
                text::suggest(typed, catalog.suites.keys()),
            );
        }
        found.map(|found| found.1)
    };
    unique(items(&request.suite))
        .into_iter()
        .filter_map(find)
        .collect()
}

fn variants<'a>(
    catalog: &'a Catalog,
    request: &Request,
    suites: &[&Suite],
    notes: &mut Notes,
) -> Vec<&'a Variant> {
    let known = |typed| {
        catalog
            .platform(typed)
            .map_err(|error| notes.refuse(error))
            .ok()
    };
    let mut platforms = unique(unique(items(&request.os)).into_iter().filter_map(known));
    let is_wanted =
        |variant: &Variant| platforms.is_empty() || platforms.contains(&variant.platform.as_str());
    let typed = unique(items(&request.devices));
    let mut chosen: Vec<&Variant> = Vec::new();
    for typed in &typed {
        let globbed = catalog
            .variants
            .iter()
            .filter(|v| text::is_glob(typed) && v.is_covered_by(typed) && is_wanted(v));
        let globbed: Vec<_> = globbed.collect();
        match catalog.variant(typed) {
            Ok(variant) if is_wanted(variant) => chosen.push(variant),
            Ok(variant) => notes.add(
                Severity::Error,
                format!(
                    "Device '{}' is on {}, not on {}",
                    variant.label(),
                    variant.platform,
                    platforms.join(" or ")
                ),
                "Drop the device, or leave the platform out: it follows from the devices.",
            ),
            Err(error) if globbed.is_empty() => notes.refuse(error),
            Err(_) => chosen.extend(globbed),
        }
    }
    if typed.is_empty() {
        let of_suites = suites
            .iter()
            .flat_map(|suite| &suite.devices)
            .filter_map(|name| catalog.variant(name).ok());
        chosen.extend(of_suites.filter(|variant| is_wanted(variant)));
        if chosen.is_empty() && platforms.is_empty() {
            platforms = catalog.platforms.keys().map(String::as_str).collect();
        }
    }
    for platform in platforms {
        if !notes.refused() && !chosen.iter().any(|variant| variant.platform == platform) {
            match catalog.platforms[platform].default_devices.as_slice() {
                [] => chosen.extend(
                    catalog
                        .variants
                        .iter()
                        .filter(|variant| variant.platform == platform),
                ),
                names => chosen.extend(names.iter().filter_map(|name| catalog.variant(name).ok())),
            }
        }
    }
    unique_by(chosen, |a, b| {
        (&a.device, &a.name).cmp(&(&b.device, &b.name))
    })
}

fn models<'a>(
    catalog: &'a Catalog,
    request: &Request,
    suites: &[&Suite],
    variants: &[&'a Variant],
    notes: &mut Notes,
) -> Vec<Model<'a>> {
    let mut all: IndexMap<String, Model> = IndexMap::new();
    let mut add = |typed: &str, platform: Option<&'a str>| {
        let entry = all.entry(typed.to_ascii_lowercase());
        let known = entry.or_insert_with(|| model(catalog, typed, request.strict, notes));
        match (&mut known.only_on, platform) {
            (Some(platforms), Some(platform)) => platforms.push(platform),
            (only_on, _) => *only_on = None,
        }
    };
    for suite in suites {
        suite.models.iter().for_each(|name| add(name, None));
        for platform in unique(variants.iter().map(|variant| variant.platform.as_str())) {
            let own = suite
                .models_on
                .iter()
                .filter(|(name, _)| name.eq_ignore_ascii_case(platform));
            own.flat_map(|(_, models)| models)
                .for_each(|name| add(name, Some(platform)));
        }
    }
    for typed in unique(items(&request.models).map(without_hub_link)) {
        let globbed: Vec<_> = catalog
            .known_models()
            .filter(|name| text::is_glob(typed) && text::glob(typed, name))
            .collect();
        if globbed.is_empty() {
            add(typed, None);
        }
        globbed.into_iter().for_each(|name| add(name, None));
    }
    all.into_values().collect()
}

fn model<'a>(catalog: &'a Catalog, typed: &str, strict: bool, notes: &mut Notes) -> Model<'a> {
    let known = catalog.known_model(typed);
    let name = known.unwrap_or(typed);
    let family = (known.is_some() || catalog.accepts_name(typed))
        .then(|| catalog.family(name))
        .flatten();
    match family {
        None => {
            let forms = match catalog.model_names.as_slice() {
                [] => String::new(),
                forms => format!(
                    " An unlisted model is written as {}.",
                    forms.join(" or ").replace(['{', '}'], "")
                ),
            };
            let level = if strict {
                Severity::Error
            } else {
                Severity::Warning
            };
            notes.add(
                level,
                format!("Unknown model '{typed}'"),
                text::suggest(typed, catalog.known_models()) + &forms,
            );
        }
        Some(family) if !family.warn.is_empty() => {
            notes.add(Severity::Warning, format!("'{name}': {}", family.warn), "")
        }
        Some(_) => {}
    }
    if family.is_some()
        && known.is_none()
        && let Some(near) = catalog
            .known_models()
            .find(|known| text::slips(typed, known, 1).is_some())
    {
        notes.add(
            Severity::Note,
            format!("'{typed}' is planned as typed"),
            format!("Did you mean '{near}'?"),
        );
    }
    Model {
        name: name.into(),
        family,
        only_on: Some(Vec::new()),
    }
}

/// The id in a link to a model's page, or to any file under it.
fn without_hub_link(typed: &str) -> &str {
    let path = ["https://", "http://", "www."]
        .iter()
        .fold(typed, |rest, prefix| strip(rest, prefix).unwrap_or(rest));
    let Some(path) = ["huggingface.co/", "hf.co/"]
        .iter()
        .find_map(|host| strip(path, host))
    else {
        return typed;
    };
    let path = path.split(['?', '#']).next().unwrap_or(path);
    path.match_indices('/')
        .nth(1)
        .map_or(path, |(end, _)| &path[..end])
}

fn strip<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|halves| halves.1)
}

fn configs<'a>(
    catalog: &'a Catalog,
    request: &Request,
    suites: &[&Suite],
    notes: &mut Notes,
) -> (Vec<&'a Config>, Vec<&'a Config>) {
    let (mut all, mut demanded) = (Vec::new(), Vec::new());
    let typed = unique(items(&request.configs));
    for typed in &typed {
        let found = catalog.configs_named(typed);
        if found.is_empty() {
            notes.refuse(catalog.unknown_config(typed));
        }
        demanded.extend(
            found
                .iter()
                .filter(|config| config.name.eq_ignore_ascii_case(typed)),
        );
        all.extend(found);
    }
    if typed.is_empty() {
        all.extend(
            suites
                .iter()
                .flat_map(|suite| &suite.configs)
                .flat_map(|name| catalog.configs_named(name)),
        );
    }
    (once_each(all), once_each(demanded))
}

pub fn once_each<'a>(configs: impl IntoIterator<Item = &'a Config>) -> Vec<&'a Config> {
    unique_by(configs.into_iter().collect(), |a, b| a.name.cmp(&b.name))
}

fn delegates<'a>(catalog: &'a Catalog, request: &Request, notes: &mut Notes) -> Vec<&'a str> {
    let known = unique(
        catalog
            .configs
            .iter()
            .map(Config::delegate)
            .filter(|name| !name.is_empty()),
    );
    let mut chosen = Vec::new();
    for typed in unique(items(&request.delegates)) {
        let before = chosen.len();
        chosen.extend(known.iter().filter(|name| text::glob(typed, name)));
        if chosen.len() == before {
            notes.add(
                Severity::Error,
                format!("Unknown delegate '{typed}'"),
                text::suggest(typed, &known),
            );
        }
    }
    unique(chosen)
}

fn excludes<'a>(request: &'a Request, notes: &mut Notes) -> Vec<[&'a str; 3]> {
    let split = |typed: &'a str| match typed.rsplitn(3, ':').collect::<Vec<_>>()[..] {
        [device, config, model] => Some([model, config, device]),
        _ => {
            let next = "Write MODEL:CONFIG:DEVICE, with * for a part that may be anything.";
            notes.add(
                Severity::Error,
                format!("'{typed}' is not an exclusion"),
                next,
            );
            None
        }
    };
    unique(items(&request.exclude))
        .into_iter()
        .filter_map(split)
        .collect()
}

/// Every parameter's value, and the settings that differ from their defaults.
fn params(catalog: &Catalog, request: &Request, notes: &mut Notes) -> (Args, Vec<String>) {
    let mut params = catalog.params.clone();
    for setting in &request.set {
        match param(catalog, setting) {
            Ok((key, value)) => drop(params.insert(key, value)),
            Err(error) => notes.refuse(error),
        }
    }
    let changed = params
        .iter()
        .filter(|(key, value)| catalog.params.get(*key) != Some(value));
    let set = changed.map(|pair| text::settings([pair])).collect();
    (params, set)
}

/// A value takes the type of its default, and an empty one is the default.
fn param(catalog: &Catalog, setting: &str) -> Result<(String, Value), Error> {
    let (key, typed) = setting
        .split_once('=')
        .map(|(key, typed)| (key.trim(), typed.trim()))
        .ok_or_else(|| Error::new(format!("'{setting}' sets nothing"), "Write KEY=VALUE."))?;
    let (key, default) = (catalog
        .params
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key)))
    .ok_or_else(|| {
        Error::new(
            format!("Unknown parameter '{key}'"),
            text::suggest(key, catalog.params.keys()),
        )
    })?;
    let value = match default {
        _ if typed.is_empty() => Some(default.clone()),
        Value::String(_) => Some(typed.into()),
        _ => serde_json::from_str(typed)
            .ok()
            .filter(|v| std::mem::discriminant(v) == std::mem::discriminant(default)),
    };
    let misfit = || {
        Error::new(
            format!("'{key}' can't be '{typed}'"),
            format!("Give a value like {default}."),
        )
    };
    Ok((key.clone(), value.ok_or_else(misfit)?))
}

fn repeat(request: &Request, notes: &mut Notes) -> Option<usize> {
    let repeat = match request.repeat.as_str() {
        "" => Some(DEFAULT_REPEAT),
        typed => typed
            .parse()
            .ok()
            .filter(|n| (1..=MAX_JOBS / 2).contains(n)),
    };
    match (request.against.is_empty(), repeat) {
        (_, None) => {
            let next = format!("Give a whole number from 1 to {}.", MAX_JOBS / 2);
            notes.add(
                Severity::Error,
                format!("'{}' is not a number of repeats", request.repeat),
                next,
            );
        }
        (true, _) if !request.repeat.is_empty() => {
            notes.add(
                Severity::Error,
                "Repeats are for an A/B run",
                "Name the base to run against, or leave them out.",
            );
        }
        (false, Some(1)) => {
            notes.add(
                Severity::Warning,
                "One run a side can't tell a change from noise",
                "Ask for 5 repeats or more.",
            );
        }
        _ => {}
    }
    repeat.filter(|_| !request.against.is_empty())
}
