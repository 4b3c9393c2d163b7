//! Sets the catalog at hand against the branch's, which is the one that the workflow will read.

use std::borrow::Cow;

use super::order::{CatalogPolicy, DispatchOrder};
use super::requester::{Requester, if_allowed};
use crate::catalog::{Catalog, FILE_NAME};
use crate::error::Result;
use crate::github::client::{Client, Transport};
use crate::plan::Plan;

/// The one to plan with.
pub async fn choose_catalog<'a, T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'a>,
    branch: &str,
    requester: &mut impl Requester,
) -> Result<Cow<'a, Catalog>> {
    let at_hand = Cow::Borrowed(order.catalog);
    if order.catalog_policy == CatalogPolicy::KeepChosen {
        warn_if_overruled(client, order, branch, requester).await;
        return Ok(at_hand);
    }

    let on_branch = catalog_on_branch(client, branch, requester).await?;
    if order.catalog_policy == CatalogPolicy::PreferBranchToLocalFile {
        match &on_branch {
            None => requester.warn(format!(
                "No {FILE_NAME} could be read on '{branch}', so the local one is used"
            )),
            Some(catalog) if catalog != order.catalog => requester.warn(format!(
                "The local {FILE_NAME} differs from the one on '{branch}', which is used. \
                 Push your changes to run them"
            )),
            Some(_) => {}
        }
    }

    let applies = |catalog: &Catalog| match order.catalog_policy {
        CatalogPolicy::CheckChosen => may_plan_the_run(catalog, order),
        CatalogPolicy::PreferBranchIfSameCells => !catalog.is_rules_only,
        _ => true,
    };
    Ok(on_branch.filter(applies).map_or(at_hand, Cow::Owned))
}

pub fn changes_what_was_seen(order: &DispatchOrder, catalog: &Catalog) -> bool {
    let goes_by_what_was_seen = matches!(
        order.catalog_policy,
        CatalogPolicy::PreferBranchIfSameCells | CatalogPolicy::CheckChosen
    );
    goes_by_what_was_seen && gives_other_cells(catalog, order)
}

/// The branch's catalog is only a hint here, so one that can't be read stops nothing.
async fn warn_if_overruled<T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'_>,
    branch: &str,
    requester: &mut impl Requester,
) {
    if let Ok(Some(toml)) = client.file(FILE_NAME, Some(branch)).await
        && let Ok(catalog) = Catalog::parse(&toml)
        && may_plan_the_run(&catalog, order)
        && gives_other_cells(&catalog, order)
    {
        requester.warn(format!(
            "The {FILE_NAME} on '{branch}' gives other jobs than the catalog that you named. \
             If the workflow reads that file, those will run"
        ));
    }
}

async fn catalog_on_branch<T: Transport>(
    client: &Client<T>,
    branch: &str,
    requester: &mut impl Requester,
) -> Result<Option<Catalog>> {
    let lookup = client.file(FILE_NAME, Some(branch)).await;
    let Some(toml) = if_allowed(lookup, requester)?.flatten() else {
        return Ok(None);
    };

    let catalog = Catalog::parse(&toml)
        .map_err(|error| error.about(format!("{FILE_NAME} of {} at {branch}", client.repo)))?;
    Ok(Some(catalog))
}

/// A repository can have further catalogs, each for workflows of its own.
fn may_plan_the_run(on_branch: &Catalog, order: &DispatchOrder) -> bool {
    let is_ordered = |file: &str| {
        let mut at_hand = order.catalog.workflows.values();
        order.workflow == Some(file) || at_hand.any(|workflow| workflow.file == file)
    };

    let mut workflows = on_branch.workflows.values();
    let shares_one = workflows.any(|workflow| is_ordered(&workflow.file));
    !on_branch.is_rules_only && (shares_one || on_branch.workflows.is_empty())
}

fn gives_other_cells(catalog: &Catalog, order: &DispatchOrder) -> bool {
    let cells = |catalog| Plan::draft(catalog, order.request).cells;
    cells(catalog) != cells(order.catalog)
}
