//! `benchmatrix bisect`.

use std::path::PathBuf;
use std::time::Duration;

use super::exit::Exit;
use super::machine::{MachineArgs, length};
use super::output::{self, Format};
use super::request_args::RequestArgs;
use super::result_files;
use super::sitting::{self, Sitting, Target};
use super::tolerance::tolerance;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::{MeasuredCell, request_for};
use crate::measure::DEFAULT_MAX_RUNS;
use crate::plan::Request;
use crate::store::Dataset;
use crate::verdict::{self, MetricRules};

#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  benchmatrix bisect --models mv3 --devices pixel --good v1.2 --bad main
  benchmatrix bisect --good HEAD~40 -- python bench.py
  benchmatrix bisect 3f9a1c07 --history store --store store",
    mut_arg("against", |arg| arg.hide(true)),
    mut_arg("head", |arg| arg.hide(true)),
    mut_arg("bisect", |arg| arg.hide(true)),
    mut_arg("repeat", |arg| arg.hide(true))
)]
pub struct Args {
    /// An alert's id, in place of a request and two commits
    #[arg(requires = "history")]
    alert: Option<String>,
    /// Measure this command in place of a request
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
    /// A branch, tag or commit from before the change
    #[arg(long, value_name = "REF", required_unless_present = "alert")]
    good: Option<String>,
    /// One from after it [default: HEAD]
    #[arg(long, value_name = "REF")]
    bad: Option<String>,
    /// The metric to follow, or a glob [default: the one that moved most]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// The most runs to make
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_RUNS,
        value_parser = clap::value_parser!(u32).range(2..))]
    max_runs: u32,
    /// Start no run that would end after this time, such as 2h
    #[arg(long, value_parser = length, value_name = "TIME")]
    budget: Option<Duration>,
    /// Add to a search that had all its runs. One that was cut short goes on anyway, unless --fresh
    #[arg(long = "continue", conflicts_with = "fresh")]
    continues: bool,
    /// The store that has the alert, or an unfinished bisection to continue
    #[arg(long, value_name = "PATH")]
    history: Vec<PathBuf>,
    /// The alert's branch, or a glob [default: the one with most runs]
    #[arg(long, requires = "alert")]
    branch: Option<String>,
    /// The smallest change that matters [default: the catalog's, else 10%]
    #[arg(long, value_parser = tolerance, value_name = "SHARE")]
    tolerance: Option<f64>,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    request: RequestArgs,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let rules = MetricRules {
        catalog,
        tolerance: args.tolerance,
    };
    let history = result_files::dataset_without_notes(catalog, &args.history)?;

    sitting::run(&Sitting {
        earlier: history.bisections.clone(),
        target: target(args, history, rules)?,
        command: &args.command,
        max_runs: args.max_runs,
        budget: args.budget,
        continues: args.continues,
        rules,
        machine: &args.machine,
        format: args.format,
    })
}

fn target(args: &Args, history: Dataset, rules: MetricRules) -> Result<Target> {
    let request = args.request.request()?;
    let of_ab_runs = [&request.against, &request.head, &request.repeat];
    if of_ab_runs.iter().any(|value| !value.is_empty()) {
        let next = "Name the commits with --good and --bad, and limit the runs with --max-runs.";
        return Err(Error::new(
            "A bisection takes no --against, --head or --repeat",
            next,
        ));
    }

    let usual = match &args.alert {
        Some(id) => target_of_alert(args, id, request, history, rules)?,
        None => Target {
            request,
            good: String::new(),
            bad: "HEAD".into(),
            metric: String::new(),
        },
    };
    Ok(Target {
        request: usual.request,
        good: args.good.clone().unwrap_or(usual.good),
        bad: args.bad.clone().unwrap_or(usual.bad),
        metric: args.metric.clone().unwrap_or(usual.metric),
    })
}

fn target_of_alert(
    args: &Args,
    id: &str,
    typed: Request,
    history: Dataset,
    rules: MetricRules,
) -> Result<Target> {
    if let Some(branch) = &args.branch {
        verdict::check_branch(&history, branch)?;
    }
    let alerts = verdict::alerts(history, rules, args.branch.as_deref());
    let alert = alerts.find(id)?;

    if !alert.has_commits() && args.good.is_none() {
        return Err(Error::new(
            format!("The alert {} doesn't lie between two commits", alert.id),
            "Name the commits with --good and --bad.",
        ));
    }

    let series = alert.worst_named(args.metric.as_deref().unwrap_or_default());
    if series.key.is_of_pool() && args.machine.stores_apart_from_pool() {
        output::warn("The alert is a pool's, so it hears of this search only with --in-pool");
    }

    let [good, bad] = alert.ends_to_bisect(series);
    let cell = MeasuredCell::new(&series.key, &series.cell_id);
    let own = request_for(rules.catalog, &[cell], &typed);
    Ok(Target {
        request: match args.command.is_empty() {
            true => typed.or_cells_of(own),
            false => typed,
        },
        good,
        bad: Some(bad)
            .filter(|it| !it.is_empty())
            .unwrap_or("HEAD".into()),
        metric: series.key.metric.clone(),
    })
}
