//! The steps of a dispatch, in their order.

use std::borrow::Cow;

use super::inputs::Dispatch;
use super::launch::{Started, launch};
use super::order::{CatalogPolicy, DispatchOrder, RunFrom};
use super::preflight::{Launch, prepare};
use super::target::{pin_base, target};
use crate::catalog::{Catalog, FILE_NAME};
use crate::error::{Error, Result};
use crate::github::catalogs::repository_catalog;
use crate::github::client::Client;
use crate::github::transport::Transport;
use crate::plan::Plan;

/// Whoever asked for the dispatch: a terminal, or the page. The methods are called in this order.
pub trait Requester {
    /// Something is amiss, but the dispatch goes on. This can come at any time before `confirm`.
    fn warn(&mut self, warning: String);

    /// The plan is final, though it may yet be refused. An error ends the dispatch.
    fn review(&mut self, _catalog: &Catalog, _plan: &Plan) -> Result<()> {
        Ok(())
    }

    /// Every check has passed. Whether to send these, given one sentence for each run that they
    /// would cancel. It is asked even where there is no such run.
    fn confirm(&mut self, dispatches: &[&Dispatch], dangers: &[String]) -> bool;

    /// One workflow has started. An error keeps the rest from starting.
    fn started(&mut self, started: &Started) -> Result<()>;
}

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
    let mut warnings = Vec::new();
    let outcome = steps(client, order, requester, &mut warnings).await;
    pass_on(&mut warnings, requester);
    outcome
}

async fn steps<T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'_>,
    requester: &mut impl Requester,
    warnings: &mut Vec<String>,
) -> Result<DispatchOutcome> {
    let target = match &order.from {
        RunFrom::Branch(name) => target(client, name, None, warnings).await?,
        RunFrom::PullRequest(number) => target(client, "", Some(*number), warnings).await?,
    };

    let catalog = choose_catalog(client, order, &target.branch, warnings).await?;
    if changes_what_was_seen(order, &catalog) {
        let branch = target.branch;
        return Ok(DispatchOutcome::OtherCells { branch });
    }

    let mut request = order.request.clone();
    if !request.against.is_empty() {
        request.against = pin_base(client, &request.against, warnings).await?;
    }

    let plan = Plan::draft(&catalog, &request);
    pass_on(warnings, requester);
    requester.review(&catalog, &plan)?;
    if let Some(refusal) = plan.refusal() {
        return Err(refusal);
    }

    let nonce = format!("{:08x}", order.nonce);
    let planned = (&*catalog, &plan);
    let launches = prepare(client, planned, &target, order.workflow, &nonce, warnings).await?;
    pass_on(warnings, requester);

    let dispatches: Vec<_> = launches.iter().map(|launch| &launch.dispatch).collect();
    let dangers: Vec<_> = launches.iter().flat_map(|l| l.dangers(client)).collect();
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

fn pass_on(warnings: &mut Vec<String>, requester: &mut impl Requester) {
    for warning in warnings.drain(..) {
        requester.warn(warning);
    }
}

async fn choose_catalog<'a, T: Transport>(
    client: &Client<T>,
    order: &DispatchOrder<'a>,
    branch: &str,
    warnings: &mut Vec<String>,
) -> Result<Cow<'a, Catalog>> {
    let at_hand = Cow::Borrowed(order.catalog);
    if order.catalog_policy == CatalogPolicy::KeepChosen {
        return Ok(at_hand);
    }

    let on_branch = repository_catalog(client, branch, warnings).await?;
    if order.catalog_policy == CatalogPolicy::PreferBranchToLocalFile {
        match &on_branch {
            None => warnings.push(format!(
                "No {FILE_NAME} could be read on '{branch}', so the local one is used"
            )),
            Some(catalog) if catalog != order.catalog => warnings.push(format!(
                "The local {FILE_NAME} differs from the one on '{branch}', which is used. \
                 Push your changes to run them"
            )),
            Some(_) => {}
        }
    }

    Ok(on_branch.map_or(at_hand, Cow::Owned))
}

fn changes_what_was_seen(order: &DispatchOrder, catalog: &Catalog) -> bool {
    let cells = |catalog| Plan::draft(catalog, order.request).cells;

    order.catalog_policy == CatalogPolicy::PreferBranchIfSameCells
        && cells(catalog) != cells(order.catalog)
}

async fn launch_all<T: Transport>(
    client: &Client<T>,
    launches: &[Launch],
    requester: &mut impl Requester,
    started: &mut Vec<Started>,
) -> Result<()> {
    for next in launches {
        let run = launch(client, next, started).await?;
        let shown = requester.started(&run);
        started.push(run);
        shown?;
    }
    Ok(())
}
