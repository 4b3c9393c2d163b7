//! `benchmatrix site`.

use std::path::PathBuf;

use super::catalog_arg::CatalogArg;
use super::environment::env;
use super::exit::Exit;
use super::repository::RepoArg;
use super::site_folder::SiteFolder;
use super::{output, result_files};
use crate::catalog::{self, Catalog};
use crate::dashboard::site::{PageFiles, Site, SiteCatalog};
use crate::error::{Error, Result};
use crate::github::{self, Repo};
use crate::render::{self, Folds};
use crate::store::Dataset;
use crate::text::count;
use crate::verdict::{self, MetricRules};

/// build.rs lists the files of `dist/` here. There are none if the page wasn't built first.
const PAGE: PageFiles = include!(concat!(env!("OUT_DIR"), "/page.rs"));

const NO_PAGE: &str = "\
This binary was built without the page, so index.html is a plain report of the alerts
  For the page, use a release's binary or wheel. Or, in a checkout of benchmatrix, run
  `scripts/build && cargo install --locked --path .`";

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  benchmatrix site store --output public && python3 -m http.server --directory public")]
pub struct Args {
    /// Result files, folders, zips or bundles
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A new or empty folder, or one that this command wrote before
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    repo: RepoArg,
}

pub fn run(args: &Args, catalog_arg: &CatalogArg) -> Result<Exit> {
    let catalog = catalog_arg.load()?;
    let folder = SiteFolder::open(&args.output, &args.paths)?;

    let dataset = result_files::dataset_without_notes(&catalog, &args.paths)?;
    if dataset.runs.is_empty() {
        return Err(result_files::no_results(&args.paths, &[]));
    }
    let series = count(dataset.series.len(), "series");
    let runs = count(dataset.runs.len(), "run");

    let site = Site {
        bundle: dataset.bundle(),
        catalog: site_catalog(catalog_arg)?,
        repo: repo(args, &catalog, catalog_arg)?,
        api_url: api_url()?,
    };
    let files = if PAGE.is_empty() {
        output::warn(NO_PAGE);
        site.with_index(plain_report(dataset, &catalog))
    } else {
        site.with_page(PAGE)?
    };
    folder.write(&files)?;

    let path = args.output.display();
    output::say(&format!("Wrote {series} over {runs} to {path}"));
    Ok(Exit::Done)
}

fn site_catalog(catalog_arg: &CatalogArg) -> Result<SiteCatalog> {
    let (name, toml) = catalog_arg.source()?;

    Ok(match catalog::bundled_text(&name) {
        Some(_) => SiteCatalog::Bundled(name),
        None => SiteCatalog::Own(toml),
    })
}

/// Results can be shown without a repository, so only a `--repo` that is wrong is an error.
fn repo(args: &Args, catalog: &Catalog, catalog_arg: &CatalogArg) -> Result<Option<Repo>> {
    match args.repo.own_repo(catalog, catalog_arg) {
        Err(error) if args.repo.named().is_some() => Err(error),
        found => Ok(found.ok()),
    }
}

/// The URL is published, so it must hold no password.
fn api_url() -> Result<Option<String>> {
    match env("GITHUB_API_URL") {
        Some(url) if github::origin(&url).is_none() => Err(Error::new(
            "GITHUB_API_URL is not a plain http or https URL",
            "Set it to the API's address, with no user or password, or unset it.",
        )),
        url => Ok(url),
    }
}

fn plain_report(dataset: Dataset, catalog: &Catalog) -> String {
    let alerts = verdict::alerts(dataset, MetricRules::of(catalog), None);
    let charts = render::html::alert_charts(&alerts);

    render::alerts(&alerts, None).html(&charts, Folds::Closed)
}
