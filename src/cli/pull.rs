//! `benchmatrix pull`.

use std::path::PathBuf;

use super::data_branch::DataBranch;
use super::exit::Exit;
use super::output;
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  benchmatrix pull ../store && benchmatrix alerts ../store")]
pub struct Args {
    /// A new folder, or one that this command made
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The branch of the remote `origin` that holds the store [default: benchmark-data]
    #[arg(long, value_name = "NAME")]
    data_branch: Option<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let copy = DataBranch::open(&args.folder, args.data_branch.as_deref())?;
    let name = &copy.name;
    let folder = args.folder.display();

    if copy.pull()? {
        output::say(&format!("{folder} has the results of '{name}'"));
    } else {
        output::say(&format!(
            "note: There is no branch '{name}' yet, so {folder} has no results"
        ));
    }
    Ok(Exit::Done)
}
