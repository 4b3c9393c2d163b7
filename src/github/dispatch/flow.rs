//! The steps of a dispatch, in their order.

use std::borrow::Cow;

use super::launch::launch;
use super::order::{CatalogPolicy, DispatchOrder};
use super::preflight::{Launch, Preflight};
use super::requester::{Requester, Started, if_allowed};
use super::target::{Target, pin_base};
use crate::catalog::{Catalog, FILE_NAME};
use crate::error::{Error, Result};
use crate::github::client::{Client, Transport};
use crate::plan::Plan;

/// How a dispatch ended, unless it was refused before anything was sent.
#[derive(Debug, Clone, PartialEq)]
pub enum DispatchOutcome {
    /// Nothing was sent, because this branch's catalog gives other cells than the one at hand.
    /// Only [`CatalogPolicy::PreferBranchIfSameCells`] ends so.
    OtherCells { branch: String },
    /// Nothing was sent, because the requester did not accept these dangers.
    Unconfirmed { dangers: Vec<String> },
    /// The workflows were sent one by one, up to the first that failed.
    Sent {
        /// The catalog that they were planned with.
        catalog: Box<Catalog>,
        started: Vec<Started>,
        failure: Option<Error>,
    },
}

/// Checks an order against the repository, and starts a run of each workflow that it needs.
///
/// An error means that nothing was sent.
pub async fn dispatch<T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'_>,
    requester: &mut impl Requester,
) -> Result<DispatchOutcome> {
    let target = Target::look_up(client, &order.from, requester).await?;

    let catalog = choose_catalog(client, order, &target.branch, requester).await?;
    if changes_what_was_seen(order, &catalog) {
        let branch = target.branch;
        return Ok(DispatchOutcome::OtherCells { branch });
    }

    let plan = final_plan(client, order, &catalog, requester).await?;
    let preflight = Preflight {
        client,
        catalog: &catalog,
        plan: &plan,
        target: &target,
        nonce: format!("{:08x}", order.nonce),
    };
    let launches = preflight.check_all(order.workflow, requester).await?;

    let dispatches: Vec<_> = launches.iter().map(|launch| &launch.dispatch).collect();
    let dangers: Vec<_> = launches
        .iter()
        .flat_map(|launch| launch.dangers(client))
        .collect();
    if !requester.confirm(&dispatches, &dangers) {
        return Ok(DispatchOutcome::Unconfirmed { dangers });
    }

    let mut started = Vec::new();
    let sent = launch_all(client, &launches, requester, &mut started).await;
    Ok(DispatchOutcome::Sent {
        catalog: Box::new(catalog.into_owned()),
        started,
        failure: sent.err(),
    })
}

async fn choose_catalog<'a, T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'a>,
    branch: &str,
    requester: &mut impl Requester,
) -> Result<Cow<'a, Catalog>> {
    let at_hand = Cow::Borrowed(order.catalog);
    if order.catalog_policy == CatalogPolicy::KeepChosen {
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

    Ok(on_branch.map_or(at_hand, Cow::Owned))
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

fn changes_what_was_seen(order: &DispatchOrder, catalog: &Catalog) -> bool {
    let cells = |catalog| Plan::draft(catalog, order.request).cells;

    order.catalog_policy == CatalogPolicy::PreferBranchIfSameCells
        && cells(catalog) != cells(order.catalog)
}

/// Plans the request with its base pinned, and lets the requester see that plan.
async fn final_plan<T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'_>,
    catalog: &Catalog,
    requester: &mut impl Requester,
) -> Result<Plan> {
    let mut request = order.request.clone();
    if !request.against.is_empty() {
        request.against = pin_base(client, &request.against, requester).await?;
    }

    let plan = Plan::draft(catalog, &request);
    requester.review(catalog, &plan)?;
    match plan.refusal() {
        Some(refusal) => Err(refusal),
        None => Ok(plan),
    }
}

/// Adds each workflow to `started`, up to the first that fails.
async fn launch_all<T: Transport>(
    client: &Client<T>,
    launches: &[Launch],
    requester: &mut impl Requester,
    started: &mut Vec<Started>,
) -> Result<()> {
    for next in launches {
        let outcome = launch(client, next).await;
        let run = outcome.map_err(|error| naming_what_started(error, started))?;

        let shown = requester.started(&run);
        started.push(run);
        shown?;
    }
    Ok(())
}

/// To send the whole request again would start these a second time.
fn naming_what_started(mut error: Error, started: &[Started]) -> Error {
    for Started { workflow, link, .. } in started {
        error = error.adding(&format!(
            "\n{workflow} did start, so leave its devices out when you try again: {link}"
        ));
    }
    error
}
