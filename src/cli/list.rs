//! `benchmatrix list`.

use indexmap::IndexMap;

use super::exit::Exit;
use super::output::Format;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::render::{self, Document, Listed, Table};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix list devices")]
pub struct Args {
    #[arg(ignore_case = true)]
    what: Listed,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    catalog.expect_cells()?;

    let table = render::listing(catalog, args.what);
    let document = || Document {
        title: format!("{:?} in the catalog {}", args.what, catalog.name),
        tables: vec![table.clone()],
        ..Document::default()
    };

    args.format.print(
        &as_objects(&table),
        document,
        || table.clone(),
        render::Folds::Open,
    )
}

/// For JSON: one object a row, with the columns' names as its keys.
fn as_objects(table: &Table) -> Vec<IndexMap<&str, &String>> {
    table
        .rows
        .iter()
        .map(|row| table.head.iter().copied().zip(row).collect())
        .collect()
}
