//! `benchmatrix cache`.

use indicatif::HumanBytes;

use super::exit::Exit;
use super::output;
use crate::error::Result;
use crate::measure::local::{Cache, Shelf, Usage};
use crate::render::log_safe;
use crate::text::count;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  benchmatrix cache --clear

BENCHMATRIX_CACHE moves the cache, and BENCHMATRIX_CACHE_SIZE bounds it, as in 20GB.")]
pub struct Args {
    /// Remove all that no run is using
    #[arg(long)]
    clear: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let cache = Cache::from_environment()?;
    if args.clear {
        cache.clear()?;
    }

    let folder = log_safe(&cache.folder.to_string_lossy()).to_string();
    let checkouts = describe(cache.usage(Shelf::Checkouts)?, "checkout");
    let limit = HumanBytes(cache.most_bytes);
    let logs = describe(cache.usage(Shelf::Logs)?, "run");
    let scratch = describe(cache.usage(Shelf::Scratch)?, "run");

    output::print(&format!(
        "Folder     {folder}\n\
         Commits    {checkouts}; the limit is {limit}\n\
         Logs       {logs}\n\
         Temporary  {scratch}\n"
    ))
}

fn describe(usage: Usage, noun: &str) -> String {
    let entries = count(usage.entries, noun);
    let size = HumanBytes(usage.bytes);

    match (usage.entries, usage.in_use) {
        (0, _) => "none".into(),
        (_, 0) => format!("{entries}, {size}"),
        (_, in_use) => format!("{entries} ({in_use} in use), {size}"),
    }
}
