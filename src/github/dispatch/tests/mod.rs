//! Whole dispatches, over a fake GitHub.

mod finding;
mod flow;
mod preflight;
mod scene;
mod workflow_files;
