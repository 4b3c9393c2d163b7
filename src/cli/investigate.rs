//! `benchmatrix investigate`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::alert_args::AlertArgs;
use super::exit::Exit;
use super::http::now;
use super::machine::{MachineArgs, length};
use super::output::{self, Format};
use super::sitting::{self, Sitting, Target};
use super::under_test;
use super::{files, result_files};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::Investigation;
use crate::measure::{Assignment, DEFAULT_MAX_RUNS, Ending, Order, Settings};
use crate::plan::Request;
use crate::render::{self, Folds};
use crate::verdict::{Alert, AlertState};

#[derive(clap::Args)]
#[command(
    after_help = "\
Example:
  benchmatrix investigate 3f9a1c07 --history store --store store --in-pool",
    mut_arg("store", |arg| arg.required(true))
)]
pub struct Args {
    /// An alert's id
    #[arg(required_unless_present = "cell", conflicts_with = "cell")]
    alert: Option<String>,
    /// In a workflow: the job's matrix row, in place of an alert
    #[arg(long, value_name = "JSON_OR_FILE")]
    cell: Option<String>,
    /// The store that has the alert
    #[arg(long, value_name = "PATH", required = true)]
    history: Vec<PathBuf>,
    /// Start no run that would end after this time, such as 2h [default: the row's, else none]
    #[arg(long, value_parser = length, value_name = "TIME")]
    budget: Option<Duration>,
    /// Of the A/B run's verdict, and then of the bisection
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    which: AlertArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let started = Instant::now();
    let mut investigation = investigation(args, catalog)?;
    let budget = args.budget.or(investigation.budget());

    if !investigation.request.bisect {
        if confirm(args, catalog, &investigation.request, budget)? == Exit::Interrupted {
            return Ok(Exit::Interrupted);
        }

        let alert = alert(args, catalog, &investigation.alert)?;
        output::say(&format!(
            "{} is {}. {}",
            alert.id,
            alert.state.label(),
            alert.why
        ));
        if alert.state != AlertState::Confirmed {
            return Ok(Exit::Done);
        }
        investigation.follow(&alert);
    }

    let left = budget.map(|budget| budget.saturating_sub(started.elapsed()));
    if left == Some(Duration::ZERO) {
        output::say("No time is left to bisect it. The next investigation will");
        return Ok(Exit::Done);
    }

    let id = investigation.alert.clone();
    let outcome = bisect(args, catalog, investigation, left);
    if let Err(error) = &outcome
        && let Ok(alert) = alert(args, catalog, &id)
    {
        let breakdown = Investigation::breakdown(&alert, error, now() as i64);
        let stamp = args.machine.occasion(None).stamp;
        args.machine.keep_bisection(&breakdown, catalog, stamp)?;
    }
    outcome
}

fn investigation(args: &Args, catalog: &Catalog) -> Result<Investigation> {
    if let Some(cell) = &args.cell {
        return Investigation::of_row(&files::cell(catalog, cell)?.row);
    }

    let alert = alert(args, catalog, args.alert.as_deref().unwrap_or_default())?;
    if !alert.has_commits() {
        return Err(Error::new(
            format!("The alert {} doesn't lie between two commits", alert.id),
            "Name the commits yourself, to `run` or `bisect`.",
        ));
    }
    if alert.worst().key.is_of_pool() && args.machine.stores_apart_from_pool() {
        return Err(Error::new(
            format!(
                "The alert {} is a pool's, and no other machine can settle it",
                alert.id
            ),
            "If this machine is one of that pool, pass --in-pool. Else use `run` or `bisect`.",
        ));
    }
    Ok(Investigation::of(catalog, &alert))
}

/// As it stands with all that this command has stored so far.
fn alert(args: &Args, catalog: &Catalog, id: &str) -> Result<Alert> {
    let dataset = args.which.read(catalog, &stores(args))?;
    args.which.alerts(catalog, dataset).find(id).cloned()
}

fn stores(args: &Args) -> Vec<PathBuf> {
    let own = args.machine.store.iter().filter(|store| store.exists());
    args.history.iter().chain(own).unique().cloned().collect()
}

fn confirm(
    args: &Args,
    catalog: &Catalog,
    request: &Request,
    budget: Option<Duration>,
) -> Result<Exit> {
    let settings = Settings {
        overrides: args.machine.overrides(),
        ..Settings::default()
    };
    let assignment = Assignment::of_request(catalog, request, &settings)?;

    let repository = under_test::repository(catalog)?;
    let order = Order {
        budget,
        ..args
            .machine
            .order(&repository, assignment, args.which.rules(catalog))?
    };
    let measured = args
        .machine
        .measure(repository, &order, HashMap::new(), |measured| {
            let document = || render::measured(&order, measured);
            let charts = || render::html::verdict_charts(&measured.comparison);
            let csv = || render::comparison_csv(&measured.comparison);
            args.format.print_with_charts(
                &measured.comparison,
                document,
                charts,
                csv,
                Folds::Closed,
            )
        })?;

    match measured.ending {
        Ending::Interrupted => Ok(Exit::Interrupted),
        _ => Ok(Exit::Done),
    }
}

fn bisect(
    args: &Args,
    catalog: &Catalog,
    Investigation {
        request, metric, ..
    }: Investigation,
    budget: Option<Duration>,
) -> Result<Exit> {
    let history = result_files::dataset_without_notes(catalog, &stores(args))?;

    sitting::run(&Sitting {
        target: Target {
            good: request.against.clone(),
            bad: request.head.clone(),
            request,
            metric,
        },
        command: &[],
        earlier: history.bisections,
        max_runs: DEFAULT_MAX_RUNS,
        budget,
        continues: true,
        rules: args.which.rules(catalog),
        machine: &args.machine,
        format: args.format,
    })
}
