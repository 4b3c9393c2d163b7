//! `benchmatrix dispatch`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::NonEmptyStringValueParser;
use serde_json::json;

use super::catalog_arg::CatalogArg;
use super::connection::connect;
use super::exit::Exit;
use super::http::{Http, now};
use super::repository::RepoArg;
use super::request_args::RequestArgs;
use super::{output, question, result_files, watch};
use crate::catalog::{Catalog, FILE_NAME};
use crate::cost;
use crate::error::{Error, Result};
use crate::github::{
    self, BoardSource, CatalogPolicy, Client, Dispatch, DispatchOrder, DispatchOutcome, Requester,
    RunFrom, Started, Watcher,
};
use crate::plan::{Plan, Severity};
use crate::remedy::Remedy;
use crate::render;
use crate::text;
use crate::verdict::{MetricRules, smallest_change_in};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix dispatch --repo me/executorch --branch main --android --models mv3 --dry-run
  benchmatrix dispatch --pr 12 --suite nightly --against main --repeat 5 --watch
  benchmatrix dispatch --models mv3 --against v1.2 --head 77b01de
  benchmatrix dispatch --models mv3 --against v1.2 --head 77b01de --bisect")]
pub struct Args {
    /// The branch or tag to run [default with --head: the repository's default branch]
    #[arg(long, required_unless_present_any = ["pr", "head"], conflicts_with = "pr")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    branch: Option<String>,
    /// Run a pull request's branch
    #[arg(long, value_name = "N")]
    pr: Option<u64>,
    #[command(flatten)]
    repo: RepoArg,
    /// The workflow's file, in place of the catalog's
    #[arg(long, value_name = "FILE")]
    workflow: Option<String>,
    /// Print what would be sent, and make no request at all
    #[arg(long, conflicts_with = "watch")]
    dry_run: bool,
    /// Follow the run; the exit code then tells its outcome
    #[arg(long)]
    watch: bool,
    /// Start even if that cancels a run in progress
    #[arg(long)]
    force: bool,
    /// Earlier results, to estimate the device time and check it against the budget, and to say
    /// how small a change an A/B run could show
    #[arg(long, value_name = "PATH", num_args = 1..)]
    history: Vec<PathBuf>,
    #[command(flatten)]
    request: RequestArgs,
}

impl Args {
    fn run_from(&self) -> RunFrom {
        match (self.pr, &self.branch) {
            (Some(number), _) => RunFrom::PullRequest(number),
            (None, Some(branch)) => RunFrom::Branch(branch.clone()),
            (None, None) => RunFrom::DefaultBranch,
        }
    }
}

pub async fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let request = args.request.request()?;
    let catalog = catalog_arg.load()?;
    let order = DispatchOrder {
        request: &request,
        catalog: &catalog,
        catalog_policy: catalog_policy(catalog_arg),
        from: args.run_from(),
        workflow: args.workflow.as_deref(),
        nonce: nonce(),
    };
    if args.dry_run {
        return dry_run(args, &order, catalog_arg);
    }

    // No catalog can make jobs without models, so that refusal needn't wait for the branch's.
    if !names_any(&request.models) && !names_any(&request.suite) {
        preview(args, &order, &catalog, &Plan::draft(&catalog, &request))?;
    }

    let client = connect(args.repo.repo(&catalog, catalog_arg)?)?;
    let mut terminal = Terminal {
        args,
        order: &order,
        held_warnings: Some(Vec::new()),
    };

    match github::dispatch(&client, &order, &mut terminal).await? {
        DispatchOutcome::Sent {
            failure: Some(error),
            ..
        } => Err(error),
        DispatchOutcome::Sent {
            catalog, started, ..
        } if args.watch => follow(&client, catalog.into(), &started).await,
        DispatchOutcome::Sent { .. } => Ok(Exit::Done),
        DispatchOutcome::Unconfirmed { dangers, .. } => Err(unconfirmed(&dangers)),
        DispatchOutcome::OtherCells { branch } => Err(Error::new(
            format!("Nothing was started: the {FILE_NAME} on '{branch}' gives other jobs"),
            "Check it, and start again.",
        )),
    }
}

fn catalog_policy(catalog_arg: &CatalogArg) -> CatalogPolicy {
    if catalog_arg.named().is_some() {
        CatalogPolicy::KeepChosen
    } else if Path::new(FILE_NAME).exists() {
        CatalogPolicy::PreferBranchToLocalFile
    } else {
        CatalogPolicy::PreferBranch
    }
}

pub(super) fn nonce() -> u32 {
    let hash = text::stable_hash(&[&now().to_string(), &std::process::id().to_string()]);
    (hash >> 32) as u32
}

fn names_any(list: &[String]) -> bool {
    text::items(list).next().is_some()
}

/// Shows a dispatch's steps as they happen, and asks its questions.
struct Terminal<'a> {
    args: &'a Args,
    order: &'a DispatchOrder<'a>,
    /// Warnings wait here until there is a plan, so that an error about the branch stands alone.
    held_warnings: Option<Vec<String>>,
}

impl Requester for Terminal<'_> {
    fn warn(&mut self, warning: String) {
        match &mut self.held_warnings {
            Some(held) => held.push(warning),
            None => output::warn(&warning),
        }
    }

    fn review(&mut self, catalog: &Catalog, plan: &Plan) -> Result<()> {
        for warning in self.held_warnings.take().unwrap_or_default() {
            output::warn(&warning);
        }
        preview(self.args, self.order, catalog, plan)?;
        question::about_unknown_models(catalog, plan)
    }

    fn confirm(&mut self, dispatches: &[&Dispatch], dangers: &[String]) -> bool {
        say_caveats(self.order, dispatches.iter().copied());

        if dangers.is_empty() || self.args.force {
            for danger in dangers {
                output::warn(danger);
            }
            return true;
        }
        std::io::stdin().is_terminal() && question::agrees(dangers, "Start anyway?")
    }

    fn started(&mut self, started: &Started) -> Result<()> {
        if let Some(doubt) = &started.doubt {
            output::warn(doubt);
        }

        let jobs = text::count(started.dispatch.jobs, "job");
        output::say(&format!(
            "Started {} on {}: {jobs}",
            started.workflow, started.branch
        ));
        output::print(&render::log_safe(&format!("{}\n", started.link)))?;
        Ok(())
    }
}

/// Prints the plan and its notes, or refuses it.
fn preview(args: &Args, order: &DispatchOrder, catalog: &Catalog, plan: &Plan) -> Result<()> {
    let history = result_files::history(catalog, &args.history)?;
    let plan = &mut plan.clone();
    let estimate = cost::charge(plan, catalog, history.as_ref());

    let mut remarks = plan.notes.clone();
    remarks.retain(|note| note.severity != Severity::Error);
    output::notes(&remarks);
    if let Some(refusal) = plan.refusal() {
        return Err(refusal);
    }

    // The page says how many runs its button starts. A command could start several by surprise.
    if !order.request.names_a_place() && github::by_workflow(catalog, plan, None)?.len() > 1 {
        return Err(Error::new(
            "The request names no platform, and would start a workflow for each",
            Remedy::NamePlatform(catalog.platforms.keys().cloned().collect()),
        ));
    }

    let mut document = render::plan_preview(plan);
    if let Some((history, estimate)) = history.zip(estimate) {
        document = render::with_cost(document, &estimate);
        let rules = MetricRules::of(catalog);
        let smallest_change = smallest_change_in(plan, &history, rules);
        document.lines.extend(smallest_change);
    }
    output::say(&document.plain_text(render::Folds::Open));
    Ok(())
}

fn dry_run(args: &Args, order: &DispatchOrder, catalog_arg: &CatalogArg) -> Result<Exit> {
    let plan = Plan::draft(order.catalog, order.request);
    preview(args, order, order.catalog, &plan)?;

    let repo = args.repo.repo(order.catalog, catalog_arg)?;
    let branch = order.from.describe();
    let dispatches = github::dispatches(order.catalog, &plan, order.workflow)?;
    say_caveats(order, &dispatches);

    let shown = |dispatch: &Dispatch| {
        json!({
            "repo": repo.to_string(),
            "workflow": dispatch.workflow.file,
            "ref": branch,
            "inputs": dispatch.inputs,
        })
    };
    output::say("Dry run: nothing is sent. This would be:");
    output::json(&dispatches.iter().map(shown).collect::<Vec<_>>())
}

fn say_caveats<'a>(order: &DispatchOrder, dispatches: impl IntoIterator<Item = &'a Dispatch>) {
    for dispatch in dispatches {
        let file = &dispatch.workflow.file;

        if let Some(caveat) = dispatch.caveat() {
            output::say(&format!("note: {caveat}"));
        } else if order.request.over_budget && !dispatch.request.over_budget {
            output::warn(&format!(
                "{file} has no input for over-budget, so its own plan may refuse the request. \
                 Give it an input for {{options}}"
            ));
        }
    }
}

/// A person at a terminal has seen the dangers and said no. A script has yet to be told of them.
fn unconfirmed(dangers: &[String]) -> Error {
    if std::io::stdin().is_terminal() {
        Error::new("Nothing was started", "Try again once that run has ended.")
    } else {
        let next = "Wait for it, or pass --force to start anyway.";
        Error::new(dangers.join("\n"), next)
    }
}

/// Follows the runs one after another. The exit code is that of the worst.
async fn follow(client: &Client<Http>, catalog: Arc<Catalog>, started: &[Started]) -> Result<Exit> {
    let ways_back = started
        .iter()
        .filter(|started| started.run.is_some())
        .map(|started| watch::command(&started.link, Some(&started.dispatch.request)));
    watch::on_interrupt(ways_back.collect());

    let mut exit = Exit::Done;
    for Started { run, dispatch, .. } in started {
        let Some(id) = *run else { continue };
        let plan = Plan::draft(&catalog, &dispatch.request);
        let watcher = Watcher::new(id, 1, catalog.clone(), BoardSource::Plan(plan));
        exit = exit.max(watch::follow(client, watcher).await?);
    }

    if started.iter().any(|started| started.run.is_none()) {
        output::warn(
            "A run that wasn't found can't be followed. Pass its link to `benchmatrix watch`",
        );
    }
    Ok(exit)
}
