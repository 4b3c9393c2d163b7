//! `collect --artifacts`: fetches what a Device Farm listing names, and reads it.

use std::io::IsTerminal;
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::http::Http;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github;
use crate::plan::CellRef;
use crate::readers::archive;
use crate::readers::farm::{App, ConfigFile, Harvest, Listing};
use crate::record::{Info, Record};

const PARALLEL_DOWNLOADS: usize = 4;

pub struct ListingJob<'a> {
    pub path: &'a Path,
    pub app: App,
    /// The folder of config files that `prepare` wrote.
    pub configs: Option<&'a Path>,
    /// Outranks what the listing tells of its cell.
    pub cell: Option<&'a CellRef>,
}

pub fn records(job: &ListingJob, catalog: &Catalog) -> Result<Vec<Record>> {
    let listing = Listing::read(files::open(job.path)?, job.app);
    let listing = listing.map_err(|error| error.about(job.path.display()))?;
    let config_files = match job.configs {
        Some(folder) => config_files(catalog, folder)?,
        None => Vec::new(),
    };

    let (records, warnings) = listing.records(catalog, harvest(&listing), &config_files);
    let Some(cell) = job.cell else {
        for warning in &warnings {
            output::warn(warning);
        }
        return Ok(records);
    };

    let id = cell.id().unwrap_or_default();
    let of_cell = |record: Record| record.named_by(cell).with_info(Info::CellId, &id);
    Ok(records.into_iter().map(of_cell).collect())
}

fn config_files(catalog: &Catalog, folder: &Path) -> Result<Vec<ConfigFile>> {
    let mut found = Vec::new();

    for path in files::under(folder)? {
        if path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }

        let id = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        match files::text(&path).and_then(|json| CellRef::parse(catalog, &json)) {
            Ok(cell) => found.push(ConfigFile { id, cell }),
            Err(error) => output::warn(&format!("Skipped {}: {}", path.display(), error.cause)),
        }
    }
    Ok(found)
}

/// Fetches a few phones' artifacts at a time.
fn harvest(listing: &Listing) -> Vec<Harvest> {
    let http = Http::new();
    let fetch = |url: &str| pollster::block_on(github::download(&http, url, archive::MAX_BYTES));
    let total = listing.phones.len();
    let bar = ProgressBar::new(total as u64);

    let harvest_phone = |index: usize| {
        let phone = &listing.phones[index];
        let harvest = phone.harvest(listing.app, &fetch);

        bar.inc(1);
        if !std::io::stderr().is_terminal() {
            output::say(&format!("Read {} ({} of {total})", phone.name, index + 1));
        }
        harvest
    };
    let harvests = match rayon::ThreadPoolBuilder::new()
        .num_threads(PARALLEL_DOWNLOADS)
        .build()
    {
        Ok(pool) => pool.install(|| (0..total).into_par_iter().map(harvest_phone).collect()),
        Err(_) => (0..total).map(harvest_phone).collect(),
    };

    bar.finish_and_clear();
    harvests
}
