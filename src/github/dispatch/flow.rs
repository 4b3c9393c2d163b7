//! The steps of a dispatch, in their order.

use super::branch_catalog::{changes_what_was_seen, choose_catalog};
use super::launch::launch;
use super::order::DispatchOrder;
use super::preflight::{Launch, Preflight};
use super::requester::{Requester, Started};
use super::sending::Sending;
use super::target::{Target, pin};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::client::{Client, Transport};
use crate::plan::Plan;

/// How a dispatch ended, unless it was refused before anything was sent.
#[derive(Debug, Clone, PartialEq)]
pub enum DispatchOutcome {
    /// Nothing was sent, because this branch's catalog gives other cells than the one at hand.
    /// Only the policies that go by the cells that were seen end so.
    OtherCells { branch: String },
    /// Nothing was sent, because the requester did not confirm.
    Unconfirmed {
        dangers: Vec<String>,
        /// Just what would have been.
        sendings: Vec<Sending>,
    },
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

    let plan = final_plan(client, order, &catalog, &target, requester).await?;
    let preflight = Preflight {
        client,
        catalog: &catalog,
        plan: &plan,
        target: &target,
        nonce: order.nonce_text(),
    };
    let launches = preflight.check_all(order.workflow, requester).await?;

    let dispatches: Vec<_> = launches.iter().map(|launch| &launch.dispatch).collect();
    let dangers: Vec<_> = launches
        .iter()
        .flat_map(|launch| launch.dangers(client))
        .collect();
    if !requester.confirm(&dispatches, &dangers) {
        let sendings = launches.into_iter().map(Launch::into_sending).collect();
        return Ok(DispatchOutcome::Unconfirmed { dangers, sendings });
    }

    let mut started = Vec::new();
    let sent = launch_all(client, &launches, requester, &mut started).await;
    Ok(DispatchOutcome::Sent {
        catalog: Box::new(catalog.into_owned()),
        started,
        failure: sent.err(),
    })
}

/// Plans the request with its sides pinned, and lets the requester see that plan.
async fn final_plan<T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'_>,
    catalog: &Catalog,
    target: &Target,
    requester: &mut impl Requester,
) -> Result<Plan> {
    let mut request = order.request.clone();
    for side in [&mut request.against, &mut request.head] {
        // Another repository's commits are left for the workflow to look up.
        if !side.is_empty() && catalog.under_test.is_none() {
            *side = pin(client, side, requester).await?;
        }
    }

    if let Some(note) = request.note_on_same_sides(target.commit.as_deref().unwrap_or_default()) {
        requester.warn(note);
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
