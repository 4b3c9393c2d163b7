//! The requests to offer in place of one that a workflow's inputs can't express.

use std::hash::Hash;

use indexmap::IndexMap;
use itertools::Itertools;

use super::form::InputForm;
use crate::plan::{Cell, Plan, Request};
use crate::remedy::Offer;
use crate::text::count;

/// More parts than this would be no help to someone who must send each by hand.
const MAX_PARTS: usize = 6;

type CellGroup<'c> = Vec<&'c Cell>;

/// Each part of the request that can be sent, and then the smallest wider request that can.
pub fn offers(form: &InputForm, request: &Request, cells: &[&Cell]) -> Vec<Offer> {
    let asked = Request {
        include_disabled: false,
        ..request.clone()
    };

    let parts = products(&runnable(form, &asked, cells))
        .into_iter()
        .filter_map(|part| offer(form, &asked.spanning(&part), cells))
        .take(MAX_PARTS);
    let whole = widenings(&asked, cells)
        .iter()
        .find_map(|wider| offer(form, wider, cells));

    parts.chain(whole).unique().collect()
}

/// None unless the request can be sent. Its size counts the cells beyond those `wanted`.
fn offer(form: &InputForm, request: &Request, wanted: &[&Cell]) -> Option<Offer> {
    let plan = Plan::draft(form.catalog, request);
    if plan.refusal().is_some() {
        return None;
    }

    let dispatch = form.fill(&plan.request, &plan.cells.iter().collect_vec())?;
    let jobs = count(dispatch.jobs, "job");

    let is_extra = |cell: &&Cell| wanted.iter().all(|other| other.id != cell.id);
    Some(Offer {
        flags: dispatch.request.flags(),
        values: dispatch.request.pairs(),
        size: match plan.cells.iter().filter(is_extra).count() {
            0 => jobs,
            extra => format!("{jobs}, {extra} of them not asked for"),
        },
    })
}

/// The cells that are planned even without `include-disabled`, which an input may not carry.
fn runnable<'c>(form: &InputForm, asked: &Request, cells: &[&'c Cell]) -> CellGroup<'c> {
    let lenient = Request {
        skip_unsupported: true,
        ..asked.spanning(cells)
    };
    let planned = Plan::draft(form.catalog, &lenient).cells;

    let is_planned = |cell: &&Cell| planned.iter().any(|other| other.id == cell.id);
    cells.iter().copied().filter(is_planned).collect()
}

/// Requests that say less and less: first with the settings, and then without them.
fn widenings(asked: &Request, cells: &[&Cell]) -> Vec<Request> {
    let platform = cells.first().map(|cell| cell.platform.clone());
    let mut requests = Vec::new();

    for set in [asked.set.clone(), Vec::new()] {
        let product = Request {
            set,
            ..asked.spanning(cells)
        };
        let any_config = Request {
            configs: Vec::new(),
            ..product.clone()
        };
        let usual_devices = Request {
            devices: Vec::new(),
            os: Vec::from_iter(platform.clone()),
            ..any_config.clone()
        };
        requests.extend([product, any_config, usual_devices]);
    }
    requests
}

/// Splits cells into groups that are each a full product of models, devices and configs.
fn products<'c>(cells: &[&'c Cell]) -> Vec<CellGroup<'c>> {
    let models = |group: &[&Cell]| distinct(group, |cell| cell.model.clone());
    let configs = |group: &[&Cell]| distinct(group, |cell| cell.config.clone());
    let devices = |group: &[&Cell]| distinct(group, Cell::device_label);

    // Groups that agree on two of the three are merged along the third, so each stays a product.
    let singles = cells.iter().map(|&cell| vec![cell]).collect();
    let across_configs = merge(singles, |group| (models(group), devices(group)));
    let across_devices = merge(across_configs, |group| (models(group), configs(group)));
    merge(across_devices, |group| (configs(group), devices(group)))
}

fn distinct(cells: &[&Cell], name: impl Fn(&Cell) -> String) -> Vec<String> {
    cells.iter().copied().map(name).unique().collect()
}

/// Joins the groups that have the same key, in the order that they first appear.
fn merge<'c, K: Hash + Eq>(
    groups: Vec<CellGroup<'c>>,
    key: impl Fn(&[&Cell]) -> K,
) -> Vec<CellGroup<'c>> {
    let mut merged: IndexMap<K, CellGroup> = IndexMap::new();
    for group in groups {
        merged.entry(key(&group)).or_default().extend(group);
    }
    merged.into_values().collect()
}
