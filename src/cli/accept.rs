//! `benchmatrix accept`.

use std::path::{Path, PathBuf};

use super::alert_args::AlertArgs;
use super::catalog_arg::CatalogArg;
use super::exit::Exit;
use super::{files, output};
use crate::catalog::{Catalog, FILE_NAME, bundled_text, with_acceptance};
use crate::error::{Error, Result};
use crate::github::request_for_alert;
use crate::plan::Plan;
use crate::text::count;
use crate::verdict::{AlertState, Alerts};

/// A catalog that only judges results.
const BARE_CATALOG: &str = "version = 1\n";

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  benchmatrix accept 3f9a1c07 --history store --reason 'The larger model is more accurate'")]
pub struct Args {
    /// The alert's id, or the start of it
    id: String,
    /// The store that has the alert
    #[arg(long, value_name = "PATH", required = true)]
    history: Vec<PathBuf>,
    /// Why the change is worth it, for whoever reviews the catalog
    #[arg(long, value_name = "TEXT")]
    reason: String,
    #[command(flatten)]
    which: AlertArgs,
}

pub fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let catalog = catalog_arg.load()?;
    let dataset = args.which.read(&catalog, &args.history)?;
    let alerts_by = |catalog: &Catalog| args.which.alerts(catalog, dataset.clone());

    let alerts = alerts_by(&catalog);
    let alert = alerts.find(&args.id)?;
    if alert.state == AlertState::Accepted {
        output::say(&format!("{} needs nothing more. {}", alert.id, alert.why));
        return Ok(Exit::Done);
    }
    let acceptance = alert.acceptance(&args.reason)?;

    let (mut path, mut toml) = catalog_arg.source()?;
    if CatalogArg::is_remote(&path) {
        let next = "Run this in a checkout of its repository, without --catalog.";
        return Err(Error::new(
            "The catalog is no file here, so it can't be added to",
            next,
        ));
    }
    let is_new = bundled_text(&path).is_some();
    if is_new {
        refuse_if_named(catalog_arg)?;
        path = FILE_NAME.into();

        // The new file takes the bundled catalog's place, so it is a copy if that was of any use.
        let by_bare = alerts_by(&Catalog::parse(BARE_CATALOG)?);
        if by_bare.alerts == alerts.alerts && !plans_any(&catalog, &alerts) {
            toml = BARE_CATALOG.into();
        }
    }

    let edited = with_acceptance(&toml, &acceptance)?;
    Catalog::parse(&edited).map_err(|error| error.about(format!("{path}, once added to")))?;
    files::write(Path::new(&path), &edited)?;

    let series = count(alert.series.len(), "series");
    let place = match (is_new, toml == BARE_CATALOG) {
        (false, _) => path,
        (true, true) => format!("a new {path}"),
        (true, false) => format!("{path}, a new copy of the catalog {}", catalog.name),
    };
    output::say(&format!(
        "Accepted {} for {series} in {place}. Commit that file",
        alert.id
    ));
    Ok(Exit::Done)
}

/// The same flag would not find a copy.
fn refuse_if_named(catalog_arg: &CatalogArg) -> Result<()> {
    match catalog_arg.named() {
        None => Ok(()),
        Some(name) => Err(Error::new(
            format!("The catalog '{name}' is part of the program, so it can't be added to"),
            format!("Save a copy of catalogs/{name}.toml, and name that file with --catalog."),
        )),
    }
}

fn plans_any(catalog: &Catalog, alerts: &Alerts) -> bool {
    let requests = alerts
        .alerts
        .iter()
        .map(|it| request_for_alert(catalog, it));
    { requests }.any(|request| !Plan::draft(catalog, &request).cells.is_empty())
}
