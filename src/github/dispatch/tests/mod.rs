//! Whole dispatches, over a fake GitHub.

mod concurrency;
mod finding;
mod flow;
mod preflight;
mod scene;
mod sides;
mod workflow_files;
