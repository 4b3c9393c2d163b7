//! `benchmatrix watch`.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::http::Http;
use super::repository::{FetchedRun, RepoArg};
use super::request_args::RequestArgs;
use super::{files, output};
use crate::error::Result;
use crate::github::{BoardSource, Client, RunView, Watcher};
use crate::plan::Request;
use crate::render;
use crate::text::shell_word;

/// Lines of the live view, which must fit a small terminal.
const LIVE_LINES: usize = 20;
/// The spinner only shows that the program is alive, so it needn't turn fast.
const SPINNER_TICK: Duration = Duration::from_millis(200);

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
    let FetchedRun {
        client,
        run,
        catalog,
    } = args.repo.fetch_run(&args.run, catalog).await?;

    let mut plan = match &args.plan {
        Some(path) => Some(files::plan(path)?),
        None if request == Request::default() => None,
        None => Some(crate::plan(&catalog, &request)?),
    };
    if let Some(plan) = &mut plan {
        plan.keep_workflow(run.workflow_file());
    }

    let planned_request = plan.as_ref().map(|plan| &plan.request);
    on_interrupt(vec![command(&client.run_link(&run), planned_request)]);

    let source = plan.map_or(BoardSource::JobNames, BoardSource::Plan);
    let watcher = Watcher::new(run.id, run.attempt(), catalog.into(), source);
    follow(&client, watcher).await
}

/// The command that follows a run again.
pub fn command(link: &str, request: Option<&Request>) -> String {
    let flags = request.map(Request::flags).unwrap_or_default();
    let command = format!("benchmatrix watch {} {flags}", shell_word(link));

    command.trim_end().into()
}

/// Makes Ctrl-C print the commands that lead back to the runs.
pub fn on_interrupt(commands: Vec<String>) {
    let leave = move || {
        let commands = commands.join("\n  ");
        output::say(&format!("\nThe run goes on. To come back:\n  {commands}"));
        std::process::exit(Exit::Interrupted as i32)
    };

    // Without a handler Ctrl-C still leaves the run going; only the hint is lost.
    let _ = ctrlc::set_handler(leave);
}

/// Shows a run's progress on stderr, and its last board on stdout.
pub async fn follow(client: &Client<Http>, mut watcher: Watcher) -> Result<Exit> {
    let mut progress = RunProgress::new();
    let mut last = None;
    while let Some(view) = watcher.next(client).await? {
        progress.show(&view);
        last = Some(view);
    }
    progress.clear();

    match last {
        Some(view) => conclude(&view),
        None => Ok(Exit::Failed),
    }
}

fn conclude(view: &RunView) -> Result<Exit> {
    let mut document = render::board(&view.snapshot.run, &view.board);
    let mut exit = Exit::Done;

    if !view.snapshot.passed() {
        let retry = format!("benchmatrix retry {}", shell_word(&view.link));
        document.command = Some(render::NextCommand {
            purpose: "To rerun what failed:".into(),
            line: retry,
        });
        exit = Exit::Failed;
    }

    output::print(&document.plain_text(render::Folds::Open))?;
    Ok(exit)
}

enum RunProgress {
    /// At a terminal, the board is redrawn in place.
    Live(ProgressBar),
    /// In a log, each change is one line. This holds the state last told, by cell or job.
    Lines(HashMap<String, String>),
}

impl RunProgress {
    fn new() -> Self {
        if !std::io::stderr().is_terminal() {
            return Self::Lines(HashMap::new());
        }

        let style = ProgressStyle::with_template("{spinner} {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let spinner = ProgressBar::new_spinner().with_style(style);
        spinner.enable_steady_tick(SPINNER_TICK);
        Self::Live(spinner)
    }

    fn show(&mut self, view: &RunView) {
        match self {
            Self::Live(spinner) => {
                let run = &view.snapshot.run;
                spinner.set_message(render::live_board(run, &view.board, LIVE_LINES));
            }
            Self::Lines(told) => {
                for (name, state) in states(view) {
                    if told.get(&name) != Some(&state) {
                        output::say(&format!("{name}: {state}"));
                        told.insert(name, state);
                    }
                }
            }
        }
    }

    fn clear(&self) {
        if let Self::Live(spinner) = self {
            spinner.finish_and_clear();
        }
    }
}

/// The state of the run and of each of its cells and other jobs, by name.
fn states(view: &RunView) -> IndexMap<String, String> {
    let run = &view.snapshot.run;
    let mut states = IndexMap::from([(format!("run {}", run.id), run.describe())]);

    for job in &view.board.others {
        states.insert(format!("job {}", job.name), job.describe());
    }
    for tile in &view.board.tiles {
        let name = format!("{} {} {}", tile.model, tile.config, tile.device);
        states.insert(name, tile.describe(run.state().is_done()));
    }
    for job in &view.board.unplaced {
        states.insert(format!("unplaced job {}", job.name), job.describe());
    }
    states
}
