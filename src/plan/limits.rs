//! Sizes past which a request is refused: our own, and GitHub's.

use super::resolve::Asked;
use super::{Notes, Plan, Request, Severity, include};
use crate::catalog::Catalog;
use crate::order::Order;
use crate::remedy::Remedy;
use crate::text;

/// GitHub runs no larger matrix.
pub const MAX_JOBS: usize = 256;
/// About what GitHub allows for the outputs of one job.
const MAX_OUTPUT: usize = 500_000;
/// What GitHub allows for the inputs of one dispatch.
const MAX_REQUEST: usize = 65_535;
const MAX_NAMES: usize = 2000;
const MAX_COMBINATIONS: usize = 200_000;

pub fn fits(request: &Request, notes: &mut Notes) -> bool {
    let Request {
        suite,
        models,
        os,
        devices,
        configs,
        delegates,
        exclude,
        set,
        ..
    } = request;
    let lists = [suite, models, os, devices, configs, delegates, exclude, set];
    let fits = lists
        .iter()
        .copied()
        .flatten()
        .map(String::len)
        .sum::<usize>()
        <= MAX_REQUEST
        && lists
            .iter()
            .all(|list| text::items(list).count() <= MAX_NAMES);
    if !fits {
        let cause = format!(
            "The request is over the limit of {MAX_REQUEST} characters, or of {MAX_NAMES} names a list"
        );
        notes.add(Severity::Error, cause, "Split it up.");
    }
    fits
}

pub fn allows(catalog: &Catalog, asked: &Asked, notes: &mut Notes) -> bool {
    let size = asked
        .models
        .len()
        .saturating_mul(asked.variants.len())
        .saturating_mul(catalog.configs.len());
    if size > MAX_COMBINATIONS {
        let cause =
            format!("The request spans {size} combinations, over the limit of {MAX_COMBINATIONS}");
        notes.add(Severity::Error, cause, "Name fewer models or devices.");
    }
    size <= MAX_COMBINATIONS
}

pub fn check(plan: &Plan, notes: &mut Notes) {
    if notes.refused() {
        return;
    }
    if plan.request.models.is_empty() {
        notes.add(
            Severity::Error,
            "The request names no model",
            Remedy::NameModels,
        );
    } else if plan.cells.is_empty() {
        let mut causes: Vec<_> = plan.excluded.iter().collect();
        causes.order_by_key(|out| !out.reason.is_surprise());
        let cause = causes
            .first()
            .map(|out| format!(" ({}: {})", out.model, out.message))
            .unwrap_or_default();
        let next = Remedy::SeeReasons;
        notes.add(
            Severity::Error,
            format!("Nothing to run: every combination is out{cause}"),
            next,
        );
    } else if plan.jobs > MAX_JOBS {
        let cause = format!(
            "The matrix has {}, and GitHub runs at most {MAX_JOBS}",
            plan.size()
        );
        notes.add(
            Severity::Error,
            cause,
            "Ask for fewer models, devices, configs or repeats.",
        );
    } else {
        let size = plan.matrix().to_string().len() + include(plan.export_rows()).to_string().len();
        if size > MAX_OUTPUT {
            let cause = format!(
                "The matrix takes {size} characters, and a job's outputs hold about {MAX_OUTPUT}"
            );
            notes.add(
                Severity::Error,
                cause,
                "Ask for fewer jobs, or shorten the values under [matrix].",
            );
        }
    }
}
