//! The files that `init` writes, and how `init --update` brings an earlier release's up to date.

mod action;
mod catalog_edit;
mod files;
mod jobs;
mod line_ends;
mod template;
#[cfg(test)]
mod tests;
mod update;

pub use files::{OriginalCatalog, Starter};
pub use update::{Update, UpdateOptions};
