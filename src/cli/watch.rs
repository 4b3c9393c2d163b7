//! `benchmatrix watch`.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::http::Http;
use super::repository::RepoArg;
use super::request_args::RequestArgs;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::{Board, Follower};
use crate::github::{Client, Run};
use crate::plan::{Plan, Request};
use crate::render;
use crate::text::shell_word;

/// Lines of the live view, which must fit a small terminal.
const LIVE_LINES: usize = 20;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  benchmatrix watch https://github.com/me/models/actions/runs/123"
)]
pub struct Args {
    /// The run's id or link
    run: String,
    #[command(flatten)]
    repo: RepoArg,
    /// The output of `plan --format json`
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    request: RequestArgs,
}

pub async fn run(args: &Args, catalog: &CatalogArg) -> Result<Exit> {
    let request = args.request.request()?;
    let (client, run, catalog) = args.repo.read(&args.run, catalog).await?;
    let mut plan = match &args.plan {
        Some(path) => Some(files::plan(path)?),
        None => (request != Request::default())
            .then(|| crate::plan(&catalog, &request))
            .transpose()?,
    };
    plan.iter_mut()
        .for_each(|plan| plan.keep_workflow(run.workflow_file()));
    on_interrupt(vec![command(
        &client.run_link(&run),
        plan.as_ref().map(|plan| &plan.request),
    )]);
    follow(&client, &catalog, plan.as_ref(), Follower::new(run.id, 0)).await
}

pub fn command(link: &str, request: Option<&Request>) -> String {
    format!(
        "benchmatrix watch {} {}",
        shell_word(link),
        request.map(Request::flags).unwrap_or_default()
    )
    .trim_end()
    .into()
}

pub fn on_interrupt(commands: Vec<String>) {
    let leave = move || {
        output::say(&format!(
            "\nThe run goes on. To come back:\n  {}",
            commands.join("\n  ")
        ));
        std::process::exit(Exit::Interrupted as i32)
    };
    // Without a handler Ctrl-C still leaves the run going; only the hint is lost.
    let _ = ctrlc::set_handler(leave);
}

pub async fn follow(
    client: &Client<Http>,
    catalog: &Catalog,
    plan: Option<&Plan>,
    mut follower: Follower,
) -> Result<Exit> {
    let live = std::io::stderr().is_terminal().then(|| {
        let style = ProgressStyle::with_template("{spinner} {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = ProgressBar::new_spinner().with_style(style);
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
        bar
    });
    let (mut told, mut last) = (HashMap::new(), None);
    while let Some(snapshot) = follower.next(client).await? {
        let board = snapshot.board(catalog, plan);
        match &live {
            Some(bar) => bar.set_message(
                render::board(&snapshot.run, &board)
                    .text(true)
                    .lines()
                    .take(LIVE_LINES)
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            None => tell_changes(&snapshot.run, &board, &mut told),
        }
        last = Some((snapshot, board));
    }
    live.iter().for_each(ProgressBar::finish_and_clear);
    let Some((snapshot, board)) = last else {
        return Ok(Exit::Failed);
    };
    let mut document = render::board(&snapshot.run, &board);
    if !snapshot.passed() {
        document.command = Some((
            "To rerun what failed:".into(),
            format!(
                "benchmatrix retry {}",
                shell_word(&client.run_link(&snapshot.run))
            ),
        ));
    }
    output::print(&document.text(true))?;
    Ok(if snapshot.passed() {
        Exit::Done
    } else {
        Exit::Failed
    })
}

/// One plain line for each cell or job whose state is new.
fn tell_changes(run: &Run, board: &Board, told: &mut HashMap<String, String>) {
    let cells = board.tiles.iter().map(|t| {
        (
            format!("{} {} {}", t.model, t.config, t.device),
            t.describe(run.state().is_done()),
        )
    });
    let unplaced = board
        .unplaced
        .iter()
        .map(|job| (format!("unplaced job {}", job.name), job.describe()));
    let others = board
        .others
        .iter()
        .map(|job| (format!("job {}", job.name), job.describe()));
    let now: indexmap::IndexMap<_, _> = [(format!("run {}", run.id), run.describe())]
        .into_iter()
        .chain(others)
        .chain(cells)
        .chain(unplaced)
        .collect();
    for (name, state) in now {
        if told.insert(name.clone(), state.clone()).as_ref() != Some(&state) {
            output::say(&format!("{name}: {state}"));
        }
    }
}
