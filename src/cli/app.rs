//! The commands, and the way from the arguments to an exit code.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::{
    accept, agenda, alerts, bisect, cache, cancel, check, collect, compare, dispatch, download,
    export, history, init, investigate, list, output, pack, plan, prepare, pull, ready, report,
    retry, run, site, track, trigger, watch,
};
use crate::error::Result;

/// Plan a model × config × device benchmark, run it on GitHub Actions, and tell a real change from
/// noise
#[derive(Parser)]
#[command(
    name = "benchmatrix",
    version,
    max_term_width = 120,
    after_help = "\
Examples:
  benchmatrix run --against main -- python bench.py
  benchmatrix plan --models mv3,dl3 --devices samsung_galaxy_s22 --configs qnn_q8
  benchmatrix init
  benchmatrix dispatch --suite nightly --branch main --watch
  benchmatrix compare --base results/main --head results/change

Exit codes: 0 done, 1 refused or failed, 2 usage, 3 a --fail-on condition was met."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    catalog: CatalogArg,
}

// The doc comments here are the text of `--help`.
//
// With `defer`, only the chosen command's arguments are built, which shortens every start. A doc
// comment on a struct of arguments would then replace its command's description.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Measure a request or a command here; with --against, in rounds until each verdict is sure
    Run(run::Args),
    /// Show the jobs that a request gives, and why every other combination is out
    Plan(plan::Args),
    /// Show what there is to ask for
    List(list::Args),
    /// Validate a catalog, and show every problem in its place
    Check(check::Args),
    /// Plan a request, and start its workflow on GitHub
    Dispatch(dispatch::Args),
    /// Follow a run cell by cell; the exit code tells its outcome
    ///
    /// With the request or its plan, every planned cell is shown, also one that has no job.
    /// Without, the cells come from the jobs' names.
    Watch(watch::Args),
    /// Rerun a run's failed jobs
    Retry(retry::Args),
    /// Stop a run
    Cancel(cancel::Args),
    /// Fetch a run's result artifacts, and no others, each into a folder of its name
    Download(download::Args),
    /// Build one export of a plan, in a workflow's job
    Export(export::Args),
    /// Filter a plan's matrix to the cells whose exports were built, so that a failed export takes
    /// no device time
    ///
    /// In a workflow it sets the outputs `benchmark_configs`, `jobs` and `parallel`; elsewhere it
    /// prints the matrix.
    Ready(ready::Args),
    /// Write a cell's config file and test spec, and print their paths and the model's
    Prepare(prepare::Args),
    /// Turn result files, or a Device Farm listing, into v3 records
    ///
    /// Formats are told by content: v3, and those of many tools, which docs/formats.md lists.
    Collect(collect::Args),
    /// Say what became of each planned cell
    Report(report::Args),
    /// Tell a real change from noise: a verdict for each series
    Compare(compare::Args),
    /// In any workflow: store result files, judge them against history or the base, and comment
    Track(track::Args),
    /// In the starter's workflows: act on a pull request's /benchmark comment or label
    ///
    /// On a comment it checks the author's access, and starts the run. On a label it sets the
    /// request as outputs. After a pull request's run it sets the output `pr`.
    Trigger(trigger::Args),
    /// Find each series' change points and noise, and those that have gone silent
    History(history::Args),
    /// Find the commit that changed a benchmark, however noisy it is
    Bisect(bisect::Args),
    /// Show each regression of a history by its cause, until it is fixed or accepted
    Alerts(alerts::Args),
    /// Close an alert as worth its cost, by writing the reason into the catalog
    Accept(accept::Args),
    /// Confirm an alert with an A/B run on this machine, and then bisect it
    Investigate(investigate::Args),
    /// Choose the alerts to investigate with what the night's budget has left
    ///
    /// In a workflow it sets the output `investigations`, if there are any.
    Agenda(agenda::Args),
    /// Fetch the store that the workflow keeps on the repository's data branch
    Pull(pull::Args),
    /// Pack a store into one small bundle, for the page to load from a static host
    Pack(pack::Args),
    /// Write the page with a store's results, ready for a static host
    Site(site::Args),
    /// Show or clear the checkouts, exports and logs that `run` keeps
    Cache(cache::Args),
    /// Write a starter catalog, and a workflow that runs as it stands
    Init(init::Args),
    /// Print the JSON Schema of a catalog, for editors
    #[command(
        after_help = "Example:\n  benchmatrix schema > .github/benchmatrix/catalog.schema.json"
    )]
    Schema,
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(benchmatrix completions bash)")]
    Completions { shell: Shell },
}

/// Runs the command line. It is public only so that the binary can call it.
pub fn main() -> ExitCode {
    let Cli { command, catalog } = Cli::parse();

    let exit = match pollster::block_on(carry_out(command, &catalog)) {
        Ok(exit) => exit,
        Err(error) => {
            output::error(&error);
            Exit::Failed
        }
    };
    ExitCode::from(exit as u8)
}

async fn carry_out(command: Command, catalog: &CatalogArg) -> Result<Exit> {
    match command {
        Command::Run(args) => run::run(&args, &catalog.load()?),
        Command::Export(args) => export::run(&args, &catalog.load()?),
        Command::Plan(args) => plan::run(&args, &catalog.load()?),
        Command::List(args) => list::run(&args, &catalog.load()?),
        Command::Check(args) => check::run(&args, catalog),
        Command::Dispatch(args) => dispatch::run(&args, catalog).await,
        Command::Watch(args) => watch::run(&args, catalog).await,
        Command::Retry(args) => retry::run(&args, catalog).await,
        Command::Cancel(args) => cancel::run(&args, catalog).await,
        Command::Download(args) => download::run(&args, catalog).await,
        Command::Ready(args) => ready::run(&args),
        Command::Prepare(args) => prepare::run(&args, &catalog.load()?),
        Command::Collect(args) => collect::run(&args, catalog),
        Command::Report(args) => report::run(&args, catalog).await,
        Command::Compare(args) => compare::run(&args, catalog).await,
        Command::Track(args) => track::run(&args, catalog).await,
        Command::Trigger(args) => trigger::run(&args, catalog).await,
        Command::History(args) => history::run(&args, &catalog.load()?),
        Command::Bisect(args) => bisect::run(&args, &catalog.load()?),
        Command::Alerts(args) => alerts::run(&args, catalog).await,
        Command::Investigate(args) => investigate::run(&args, &catalog.load()?),
        Command::Agenda(args) => agenda::run(&args, &catalog.load()?),
        Command::Accept(args) => accept::run(&args, catalog),
        Command::Pull(args) => pull::run(&args),
        Command::Pack(args) => pack::run(&args, &catalog.load()?),
        Command::Site(args) => site::run(&args, catalog),
        Command::Cache(args) => cache::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Schema => output::json(&crate::catalog::json_schema()),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: Shell) -> Result<Exit> {
    // Given stdout itself, the generator would panic when the reader closes the pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "benchmatrix", &mut script);

    output::print(&String::from_utf8_lossy(&script))
}
