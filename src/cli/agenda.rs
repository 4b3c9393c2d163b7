//! `benchmatrix agenda`.

use std::path::PathBuf;

use super::alert_args::AlertArgs;
use super::environment::in_actions;
use super::exit::Exit;
use super::output;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::Agenda;
use crate::plan::include;
use crate::render::{self, Folds};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix agenda store")]
pub struct Args {
    /// The store, with the latest night in it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    which: AlertArgs,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let history = args.which.read(catalog, &args.paths)?;
    let alerts = args.which.alerts(catalog, history.clone());
    let agenda = Agenda::of(catalog, &alerts, &history);

    let document = render::agenda(&agenda);
    output::print(&document.plain_text(Folds::Open))?;
    output::summarize(&document);

    // GitHub takes an empty matrix for an error, so then there is no output.
    let rows = agenda.rows();
    if !in_actions() || rows.is_empty() {
        return Ok(Exit::Done);
    }
    output::set_outputs(&[("investigations", render::compact_json(&include(rows)))])
}
