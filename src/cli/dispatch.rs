//! `benchmatrix dispatch`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::http::{Http, now};
use super::repository::{RepoArg, connect};
use super::request_args::RequestArgs;
use super::{files, output, watch};
use crate::catalog::{Catalog, FILE_NAME};
use crate::error::{Error, Result};
use crate::github::Client;
use crate::github::{self, Follower, Launch, Started};
use crate::plan::{Plan, Request, Severity};
use crate::remedy::Remedy;
use crate::render;
use crate::text;
use crate::verdict::{MetricRules, smallest_change_in};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix dispatch --repo me/executorch --branch main --android --models mv3 --dry-run
  benchmatrix dispatch --pr 12 --suite nightly --against main --repeat 5 --watch")]
pub struct Args {
    /// The branch or tag to run
    #[arg(long, required_unless_present = "pr", conflicts_with = "pr", value_parser = clap::builder::NonEmptyStringValueParser::new())]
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
    /// Earlier results, to say how small a change an A/B run could show
    #[arg(long, value_name = "PATH", num_args = 1..)]
    history: Vec<PathBuf>,
    #[command(flatten)]
    request: RequestArgs,
}

pub async fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let (mut request, mut catalog) = (args.request.request()?, catalog_arg.load()?);
    if args.dry_run {
        return dry_run(args, &catalog, &preview(args, &catalog, &request)?);
    }
    if text::items(&request.models)
        .chain(text::items(&request.suite))
        .next()
        .is_none()
    {
        preview(args, &catalog, &request)?;
    }
    let (client, mut warnings) = (connect(args.repo.repo(&catalog)?)?, Vec::new());
    let target = github::target(
        &client,
        args.branch.as_deref().unwrap_or_default(),
        args.pr,
        &mut warnings,
    )
    .await?;
    if catalog_arg.named().is_none() {
        let has_local = Path::new(FILE_NAME).exists();
        match github::repository_catalog(&client, &target.branch, &mut warnings).await? {
            Some(theirs) if has_local && theirs != catalog => {
                warnings.push(format!(
                    "The local {FILE_NAME} differs from the one on '{}', which is used. Push your changes to run them",
                    target.branch
                ));
                catalog = theirs;
            }
            Some(theirs) => catalog = theirs,
            None if has_local => warnings.push(format!(
                "No {FILE_NAME} could be read on '{}', so the local one is used",
                target.branch
            )),
            None => {}
        }
    }
    if !request.against.is_empty() {
        request.against = github::pin_base(&client, &request.against, &mut warnings).await?;
    }
    warnings
        .drain(..)
        .for_each(|warning| output::warn(&warning));
    let plan = preview(args, &catalog, &request)?;
    let nonce = format!(
        "{:08x}",
        text::stable_hash(&[&now().to_string(), &std::process::id().to_string()]) >> 32
    );
    let launches = github::prepare(
        &client,
        (&catalog, &plan),
        &target,
        args.workflow.as_deref(),
        &nonce,
        &mut warnings,
    )
    .await;
    warnings.iter().for_each(|warning| output::warn(warning));
    let launches = launches?;
    launches
        .iter()
        .filter_map(|launch| launch.dispatch.caveat())
        .for_each(|caveat| output::say(&format!("note: {caveat}")));
    confirm(
        &launches
            .iter()
            .flat_map(|launch| launch.dangers(&client))
            .collect::<Vec<_>>(),
        args.force,
    )?;
    let started = send(&client, &launches).await?;
    if args.watch {
        follow(&client, &catalog, &launches, &started).await
    } else {
        Ok(Exit::Done)
    }
}

fn preview(args: &Args, catalog: &Catalog, request: &Request) -> Result<Plan> {
    let mut plan = crate::plan::Plan::draft(catalog, request);
    let refusal = plan.refusal();
    plan.notes.retain(|note| note.level != Severity::Error);
    output::notes(&plan.notes);
    refusal.map_or(Ok(()), Err)?;
    let names_a_place = [&request.os, &request.devices, &request.suite]
        .iter()
        .any(|list| text::items(list).next().is_some());
    if !names_a_place && github::by_workflow(catalog, &plan, None)?.len() > 1 {
        let platforms = catalog.platforms.keys().cloned().collect();
        return Err(Error::new(
            "The request names no platform, and would start a workflow for each",
            Remedy::NamePlatform(platforms),
        ));
    }
    let mut document = render::plan(&plan, false);
    if !args.history.is_empty() {
        let history = files::dataset(catalog, &args.history)?;
        document.lines.extend(smallest_change_in(
            &plan,
            &history,
            MetricRules {
                catalog,
                tolerance: None,
            },
        ));
    }
    output::say(&document.text(true).replace("(--explain", "(plan --explain"));
    Ok(plan)
}

fn dry_run(args: &Args, catalog: &Catalog, plan: &Plan) -> Result<Exit> {
    let repo = args.repo.repo(catalog)?;
    let branch = args.branch.clone().unwrap_or_else(|| {
        format!(
            "<the branch of pull request {}>",
            args.pr.unwrap_or_default()
        )
    });
    let dispatches = github::dispatches(catalog, plan, args.workflow.as_deref())?;
    dispatches
        .iter()
        .filter_map(github::Dispatch::caveat)
        .for_each(|caveat| output::say(&format!("note: {caveat}")));
    let shown = |d: &github::Dispatch| json!({ "repo": repo.to_string(), "workflow": d.workflow.file, "ref": branch, "inputs": d.inputs });
    output::say("Dry run: nothing is sent. This would be:");
    output::json(&dispatches.iter().map(shown).collect::<Vec<_>>())
}

fn confirm(dangers: &[String], force: bool) -> Result<()> {
    if dangers.is_empty() || force {
        dangers.iter().for_each(|danger| output::warn(danger));
        return Ok(());
    }
    if !std::io::stdin().is_terminal() {
        return Err(Error::new(
            dangers.join("\n"),
            "Wait for it, or pass --force to start anyway.",
        ));
    }
    output::say(&format!("{}\nStart anyway? [y/N]", dangers.join("\n")));
    let answer = std::io::stdin()
        .lines()
        .next()
        .and_then(Result::ok)
        .unwrap_or_default();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Error::new(
            "Nothing was started",
            "Try again once that run has ended.",
        )),
    }
}

async fn send(client: &Client<Http>, launches: &[Launch]) -> Result<Vec<Started>> {
    let mut all = Vec::new();
    for launch in launches {
        let started = github::launch(client, launch, &all).await?;
        started.doubt.iter().for_each(|doubt| output::warn(doubt));
        output::say(&format!(
            "Started {} on {}: {}",
            started.workflow,
            launch.branch,
            text::count(launch.dispatch.jobs, "job")
        ));
        output::print(&render::log_safe(&format!("{}\n", started.link)))?;
        all.push(started);
    }
    Ok(all)
}

async fn follow(
    client: &Client<Http>,
    catalog: &Catalog,
    launches: &[Launch],
    started: &[Started],
) -> Result<Exit> {
    let found = || {
        launches
            .iter()
            .zip(started)
            .filter_map(|(launch, started)| {
                Some((&launch.dispatch.request, started.run?, &started.link))
            })
    };
    watch::on_interrupt(
        found()
            .map(|(request, _, link)| watch::command(link, Some(request)))
            .collect(),
    );
    let mut exit = Exit::Done;
    for (request, id, _) in found() {
        exit = exit.max(
            watch::follow(
                client,
                catalog,
                Some(&Plan::draft(catalog, request)),
                Follower::new(id, 1),
            )
            .await?,
        );
    }
    if found().count() < started.len() {
        output::warn(
            "A run that wasn't found can't be followed. Pass its link to `benchmatrix watch`",
        );
    }
    Ok(exit)
}
