//! With real git repositories and processes. Signals are tested in `tests/checkouts.rs`.

mod caching;
mod checkouts;
mod commands;
mod repository;
mod scene;
mod submodules;
