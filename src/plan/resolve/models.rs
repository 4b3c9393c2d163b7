//! Which models a request asks for.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::catalog::{Catalog, Family, Suite, Variant};
use crate::plan::note::{Notes, Severity};
use crate::plan::request::Request;
use crate::text;

/// The hosts whose links name a model as `HOST/owner/name`.
const HUB_HOSTS: [&str; 2] = ["huggingface.co/", "hf.co/"];

pub struct AskedModel<'a> {
    /// In the catalog's spelling, if the catalog lists it.
    pub name: String,
    /// None for an unknown model.
    pub family: Option<&'a Family>,
    /// For each time that it was asked for, where it is to run.
    scopes: Vec<ModelScope<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum ModelScope<'a> {
    Everywhere,
    /// A suite has the model under `models_on` for this platform.
    Platform(&'a str),
}

impl AskedModel<'_> {
    pub fn is_asked_on(&self, variant: &Variant) -> bool {
        self.scopes.iter().any(|scope| match scope {
            ModelScope::Everywhere => true,
            ModelScope::Platform(platform) => *platform == variant.platform,
        })
    }
}

/// The suites' models and then the request's, each once in any letter case.
pub fn resolve<'a>(
    catalog: &'a Catalog,
    request: &Request,
    suites: &[&Suite],
    variants: &[&'a Variant],
    notes: &mut Notes,
) -> Vec<AskedModel<'a>> {
    let mut mentions = Vec::new();
    for suite in suites {
        mentions.extend(mentions_in(suite, variants));
    }
    for name in typed_names(catalog, request) {
        mentions.push((name, ModelScope::Everywhere));
    }

    let mut models: IndexMap<String, AskedModel> = IndexMap::new();
    for (name, scope) in mentions {
        let model = models
            .entry(name.to_ascii_lowercase())
            .or_insert_with(|| look_up(catalog, request, name, notes));
        model.scopes.push(scope);
    }
    models.into_values().collect()
}

/// A suite's models. Those of a platform count only if one of the variants is on it.
fn mentions_in<'s, 'a>(
    suite: &'s Suite,
    variants: &[&'a Variant],
) -> Vec<(&'s str, ModelScope<'a>)> {
    let mut mentions = Vec::new();
    for name in &suite.models {
        mentions.push((name.as_str(), ModelScope::Everywhere));
    }

    let platforms = variants.iter().map(|variant| variant.platform.as_str());
    for platform in platforms.unique() {
        let scope = ModelScope::Platform(platform);
        for (stated, names) in &suite.models_on {
            if stated.eq_ignore_ascii_case(platform) {
                mentions.extend(names.iter().map(|name| (name.as_str(), scope)));
            }
        }
    }
    mentions
}

/// A glob stands for the listed models that fit it. One that fits none is kept, to be reported.
fn typed_names<'a>(catalog: &'a Catalog, request: &'a Request) -> Vec<&'a str> {
    let mut names = Vec::new();

    for typed in text::items(&request.models).map(without_hub_link).unique() {
        let fits = |name: &&str| text::is_glob(typed) && text::glob(typed, name);
        let fitting = catalog.known_models().filter(fits).collect_vec();

        if fitting.is_empty() {
            names.push(typed);
        }
        names.extend(fitting);
    }
    names
}

/// None for an unknown model.
pub fn family_of<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a Family> {
    let is_valid = catalog.known_model(name).is_some() || catalog.accepts_name(name);
    catalog.family(name).filter(|_| is_valid)
}

fn look_up<'a>(
    catalog: &'a Catalog,
    request: &Request,
    typed: &str,
    notes: &mut Notes,
) -> AskedModel<'a> {
    let listed = catalog.known_model(typed);
    let name = listed.unwrap_or(typed);
    let family = family_of(catalog, name);

    if let Some(family) = family {
        if !family.warn.is_empty() {
            notes.add(Severity::Warning, format!("'{name}': {}", family.warn), "");
        }
        if listed.is_none() {
            note_near_miss(catalog, typed, notes);
        }
    } else {
        let message = format!("Unknown model '{typed}'");
        notes.add(
            request.severity_of_a_miss(),
            message,
            help_with_unknown(catalog, typed),
        );
    }

    AskedModel {
        name: name.into(),
        family,
        scopes: Vec::new(),
    }
}

/// A misspelled hub id is still a valid one, and would only fail once its export runs.
fn note_near_miss(catalog: &Catalog, typed: &str, notes: &mut Notes) {
    let is_one_slip_away = |listed: &&str| text::slips(typed, listed, 1).is_some();

    if let Some(near) = catalog.known_models().find(is_one_slip_away) {
        let message = format!("'{typed}' is planned as typed");
        notes.add(Severity::Note, message, format!("Did you mean '{near}'?"));
    }
}

fn help_with_unknown(catalog: &Catalog, typed: &str) -> String {
    let suggestion = text::suggest(typed, catalog.known_models());
    if catalog.model_names.is_empty() {
        return suggestion;
    }

    let forms = catalog.model_names.join(" or ").replace(['{', '}'], "");
    format!("{suggestion} An unlisted model is written as {forms}.")
}

/// The id in a link to a model's page, or to any file under it. Other text is left as it is.
fn without_hub_link(typed: &str) -> &str {
    let mut address = typed;
    for prefix in ["https://", "http://", "www."] {
        address = after_prefix(address, prefix).unwrap_or(address);
    }

    let Some(rest) = HUB_HOSTS
        .iter()
        .find_map(|host| after_prefix(address, host))
    else {
        return typed;
    };
    let path = rest.split(['?', '#']).next().unwrap_or(rest);

    match path.match_indices('/').nth(1) {
        Some((second_slash, _)) => &path[..second_slash],
        None => path,
    }
}

/// `strip_prefix` in any letter case.
fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
