//! `benchmatrix list`.

use super::exit::Exit;
use super::output::Format;
use crate::catalog::{Args as Members, Catalog};
use crate::error::Result;
use crate::render::{self, Document, Listed};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  benchmatrix list devices")]
pub struct Args {
    #[arg(ignore_case = true)]
    what: Listed,
    #[arg(long, default_value = "table", ignore_case = true)]
    format: Format,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let table = render::listing(catalog, args.what);
    let object = |row: &Vec<String>| {
        table
            .head
            .iter()
            .zip(row)
            .map(|(key, value)| (key.to_string(), value.as_str().into()))
            .collect::<Members>()
    };
    let title = format!("{:?} in the catalog {}", args.what, catalog.name);
    let document = || Document {
        title,
        tables: vec![table.clone()],
        ..Document::default()
    };
    args.format.show(
        &table.rows.iter().map(object).collect::<Vec<_>>(),
        document,
        || table.clone(),
        true,
    )
}
