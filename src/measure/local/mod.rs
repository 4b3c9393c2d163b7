//! The executor that runs commands on this machine, and keeps checkouts of other commits.

mod bookmark;
mod builder;
mod cache;
mod cache_settings;
mod changes;
mod checkout;
mod clone;
mod disk;
mod environment;
mod export_key;
mod git;
mod group;
mod interrupt;
mod job;
mod lineage;
mod logs;
mod machine;
mod process;
mod repository;
mod runner;
mod settings;
mod stderr;
mod submodules;
#[cfg(all(test, unix))]
mod tests;
mod turn;

pub use bookmark::{Bookmark, Marked};
pub use builder::Options;
pub use cache::{Cache, Shelf, Usage};
pub use environment::host_name;
pub use git::{Git, GitError, Setting};
pub use machine::LocalExecutor;
pub use repository::Repository;
