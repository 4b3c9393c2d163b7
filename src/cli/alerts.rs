//! `benchmatrix alerts`.

use std::path::PathBuf;

use super::alert_args::AlertArgs;
use super::catalog_arg::CatalogArg;
use super::connection::connect;
use super::data_branch::{DATA_BRANCH, DataBranch};
use super::environment::in_actions;
use super::exit::Exit;
use super::output::{self, Format};
use super::repository::RepoArg;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::{Repo, keep_issues};
use crate::render::{self, Folds, Whereabouts};
use crate::text::shell_word;
use crate::verdict::{AlertState, Alerts, LapseState};

/// Beside the reader's checkout, so that it doesn't count as a change to that.
const READERS_STORE: &str = "../benchmark-data";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix alerts store
  benchmatrix alerts store --issue --fail-on confirmed,failed,silent")]
pub struct Args {
    /// Result files, folders, zips or bundles
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    which: AlertArgs,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
    /// Show every series, and the closed alerts too
    #[arg(long)]
    all: bool,
    /// Exit with 3 if one of these holds
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "LIST")]
    fail_on: Vec<Condition>,
    /// Keep one GitHub issue for each confirmed alert, and close it when that is over
    #[arg(long)]
    issue: bool,
    #[command(flatten)]
    repo: RepoArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Condition {
    /// An alert is suspected or confirmed
    Open,
    Suspected,
    Confirmed,
    /// A cell failed in the latest night, and not in the one before
    Failed,
    /// A cell gave nothing in the latest night, and did in the one before
    Silent,
}

impl Condition {
    fn is_met(self, alerts: &Alerts) -> bool {
        let has_alert = |state| alerts.open().any(|alert| alert.state == state);
        let has_lapse = |state| alerts.lapses.iter().any(|lapse| lapse.state == state);

        match self {
            Self::Open => alerts.open().next().is_some(),
            Self::Suspected => has_alert(AlertState::Suspected),
            Self::Confirmed => has_alert(AlertState::Confirmed),
            Self::Failed => has_lapse(LapseState::Failed),
            Self::Silent => has_lapse(LapseState::Silent),
        }
    }
}

pub async fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let catalog = &catalog_arg.load()?;
    let dataset = args.which.read(catalog, &args.paths)?;
    let alerts = args.which.alerts(catalog, dataset);

    let here = whereabouts(args, catalog, catalog_arg);
    let elsewhere = || by_data_branch(args, whereabouts(args, catalog, catalog_arg));
    let next = |alert| {
        if in_actions() {
            elsewhere().next_steps(alert)
        } else {
            here.next_steps(alert)
        }
    };
    args.format.print_with_charts(
        &alerts,
        || render::alerts(&alerts, alerts.open().next().map(next)),
        || render::html::alert_charts(&alerts),
        || render::alerts_csv(&alerts),
        if args.all { Folds::Open } else { Folds::Closed },
    )?;

    if args.issue {
        let repo = args.repo.own_repo(catalog, catalog_arg)?;
        issues(repo, &alerts, &elsewhere()).await?;
    }
    let is_met = |condition: &Condition| condition.is_met(&alerts);
    Ok(Exit::failing_on(args.fail_on.iter().any(is_met)))
}

fn whereabouts<'a>(args: &Args, catalog: &'a Catalog, named: &'a CatalogArg) -> Whereabouts<'a> {
    let as_text = |path: &PathBuf| path.to_string_lossy().into_owned();

    Whereabouts {
        catalog,
        catalog_name: named.named(),
        fetch: None,
        history: args.paths.iter().map(as_text).collect(),
        store: args.paths.iter().find(|path| path.is_dir()).map(as_text),
        flags: args.which.words(),
    }
}

/// Someone on another machine has none of our folders, but can pull the data branch.
fn by_data_branch<'a>(args: &Args, here: Whereabouts<'a>) -> Whereabouts<'a> {
    let copy = match args.paths.as_slice() {
        [store] => DataBranch::at(store),
        _ => None,
    };
    let flag = match copy {
        None => return here,
        Some(copy) if copy.name == DATA_BRANCH => String::new(),
        Some(copy) => format!(" --data-branch {}", shell_word(&copy.name)),
    };

    Whereabouts {
        fetch: Some(format!("benchmatrix pull {READERS_STORE}{flag}")),
        history: vec![READERS_STORE.into()],
        store: Some(READERS_STORE.into()),
        ..here
    }
}

async fn issues(repo: Repo, alerts: &Alerts, whereabouts: &Whereabouts<'_>) -> Result<()> {
    let client = connect(repo)?;
    let site = match &whereabouts.catalog.under_test {
        Some(other) => format!("{}/{}", client.site(), other.repo),
        None => client.page(""),
    };

    keep_issues(
        &client,
        alerts,
        |alert| render::issue(alert, &site, whereabouts),
        |change| output::say(&render::issue_change(change)),
    )
    .await
}
