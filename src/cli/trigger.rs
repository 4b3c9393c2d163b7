//! `benchmatrix trigger`.

use clap::Parser;

use super::catalog_arg::CatalogArg;
use super::connection::connect;
use super::environment::event;
use super::exit::Exit;
use super::http::Http;
use super::repository::RepoArg;
use super::request_args::RequestArgs;
use super::{dispatch, output, under_test};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::asking::{self, AskingComment};
use crate::github::{
    self, CatalogPolicy, Client, Dispatch, DispatchOrder, DispatchOutcome, Event, Requester,
    RunFrom, Started,
};
use crate::plan::{Plan, Request};
use crate::render::{COMMENT_LIMIT, Document, Folds};
use crate::text::{count, plain, short};

const EVENTS: &str = "Run it on issue_comment, pull_request or workflow_run, as the workflows of \
    `benchmatrix init` do.";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix trigger")]
pub struct Args {
    /// The label that starts a run
    #[arg(long, default_value = "benchmark")]
    label: String,
    #[command(flatten)]
    repo: RepoArg,
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct CommentFlags {
    #[command(flatten)]
    request: RequestArgs,
}

pub async fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let event = event(EVENTS)?;
    let catalog = catalog_arg.load_own()?;
    let client = connect(args.repo.own_repo(&catalog, catalog_arg)?)?;

    match event.name.as_str() {
        "issue_comment" => on_comment(args, &client, &catalog, &event).await,
        "pull_request" => on_label(&client, &catalog, &event).await,
        "workflow_run" => on_ended_run(args, &client, &event).await,
        other => Err(Error::new(format!("{other} starts nothing"), EVENTS)),
    }
}

/// A stranger gets no answer, so that nobody can have the workflow write for them.
async fn on_comment(
    args: &Args,
    client: &Client<Http>,
    catalog: &Catalog,
    event: &Event,
) -> Result<Exit> {
    let Some(comment) = AskingComment::of(event) else {
        return output::print("The comment asks for no benchmark\n");
    };
    asking::check_asker(client, &comment.author).await?;

    let outcome = start(args, client, catalog, &comment).await;
    let (flags, document) = match &outcome {
        Ok(document) => (comment.flags.clone(), document.clone()),
        Err(error) => {
            let lines = error.to_string().lines().map(Into::into).collect();
            // A slip must not turn the label's request into the whole nightly suite.
            let earlier = asking::accepted_flags(client, comment.pull_request).await?;
            (earlier, answer("The benchmark was not started", lines))
        }
    };

    let markdown = document.markdown(COMMENT_LIMIT);
    let answered = asking::answer(client, comment.pull_request, &flags, &markdown).await;
    output::print(&outcome?.plain_text(Folds::Open))?;
    answered.map(|()| Exit::Done)
}

async fn start(
    args: &Args,
    client: &Client<Http>,
    catalog: &Catalog,
    comment: &AskingComment,
) -> Result<Document> {
    let pull = client.pull_request(comment.pull_request).await?;
    let base = pull.base.sha.as_deref().unwrap_or_default();
    let head = pull.head.sha.as_deref().unwrap_or_default();
    let request = request_of(client, catalog, &comment.flags, base, head).await?;

    if pull.head.repo() != pull.base.repo() {
        let next = format!(
            "A fork's code runs only without secrets, for the commit that is labelled. Read the \
             code, and then add the label '{}', or add it anew. That runs this request.",
            args.label
        );
        return Ok(answer("The benchmark waits for a label", vec![next]));
    }

    let order = DispatchOrder {
        request: &request,
        catalog,
        catalog_policy: CatalogPolicy::PreferBranch,
        from: RunFrom::PullRequest(comment.pull_request),
        workflow: None,
        nonce: dispatch::nonce(),
    };
    let started = match github::dispatch(client, &order, &mut Unattended).await? {
        DispatchOutcome::Sent {
            started, failure, ..
        } => failure.map_or(Ok(started), Err)?,
        _ => {
            let cause = "Starting it might cancel a run in progress";
            return Err(Error::new(cause, "Ask again once that has ended."));
        }
    };

    let title = format!(
        "Measuring {} against {}",
        short(head),
        short(&request.against)
    );
    let line = |run: &Started| format!("{}: {}", count(run.dispatch.jobs, "job"), run.link);
    Ok(answer(&title, started.iter().map(line).collect()))
}

/// Sets the outputs that stand in for the inputs of a dispatch.
async fn on_label(client: &Client<Http>, catalog: &Catalog, event: &Event) -> Result<Exit> {
    let pull = event.pull_request();
    let pull = pull.ok_or_else(|| Error::new("The event names no pull request", EVENTS))?;
    asking::check_labeller(client, &event.text("/sender/login")).await?;

    let flags = asking::accepted_flags(client, pull.number).await?;
    let request = request_of(client, catalog, &flags, &pull.base, &pull.head).await?;
    let plan = Plan::draft(catalog, &request);
    if let Some(refusal) = plan.refusal() {
        return Err(refusal);
    }

    let dispatches = github::dispatches(catalog, &plan, None)?;
    let [Dispatch { inputs, .. }] = dispatches.as_slice() else {
        let cause = "The request needs several workflows, and a label starts one";
        return Err(Error::new(
            cause,
            "Ask for the devices of one, in a comment.",
        ));
    };

    let one_line = |value| plain(value).replace(['\r', '\n'], " ");
    let inputs = inputs
        .iter()
        .map(|(name, it)| (name.as_str(), one_line(it)));
    output::set_outputs(&inputs.chain([("head", pull.head)]).collect::<Vec<_>>())
}

async fn on_ended_run(args: &Args, client: &Client<Http>, event: &Event) -> Result<Exit> {
    match asking::pull_request_of_run(client, event, &args.label).await? {
        Some(number) => output::set_outputs(&[("pr", number.to_string())]),
        None => output::print("The run is of no open pull request with the label\n"),
    }
}

async fn request_of(
    client: &Client<Http>,
    catalog: &Catalog,
    flags: &str,
    base: &str,
    head: &str,
) -> Result<Request> {
    under_test::check_is_own(catalog, "Use `benchmatrix dispatch`.")?;

    let parsed = CommentFlags::try_parse_from(asking::words_of(flags)?).map_err(|error| {
        let said = error.to_string();
        let cause = said.lines().next().unwrap_or_default();

        Error::new(
            cause.trim_start_matches("error: "),
            "Write the flags of a request, such as: /benchmark --models NAME --devices NAME",
        )
    })?;

    let merge_base = client.merge_base(base, head).await?;
    asking::for_pull_request(parsed.request.request()?, &merge_base)
}

fn answer(title: &str, lines: Vec<String>) -> Document {
    Document {
        title: title.into(),
        lines,
        ..Document::default()
    }
}

/// Nobody is there to ask, so no run is put at risk.
struct Unattended;

impl Requester for Unattended {
    fn warn(&mut self, warning: String) {
        output::warn(&warning);
    }

    fn confirm(&mut self, _: &[&Dispatch], dangers: &[String]) -> bool {
        for danger in dangers {
            output::warn(danger);
        }
        dangers.is_empty()
    }

    fn started(&mut self, _: &Started) -> Result<()> {
        Ok(())
    }
}
