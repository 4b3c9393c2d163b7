//! Plan a model × config × device benchmark, and tell a real change from noise.
//!
//! This is the library behind the `benchmatrix` command and its web page. Its results serialize to
//! the JSON that the command prints.
//!
//! ```
//! use benchmatrix::{Catalog, Request};
//!
//! let catalog = Catalog::bundled("executorch")?;
//! let mut request = Request::default();
//! request.add("models", "mv3, dl3")?;
//! request.add("devices", "samsung_galaxy_s22")?;
//! request.add("configs", "qnn_q8")?;
//! assert_eq!(benchmatrix::plan(&catalog, &request)?.jobs(), 2);
//! # Ok::<(), benchmatrix::Error>(())
//! ```

// No build has both the command line and the page. The wasm build finds the dead code in
// `dashboard` and `web`, and the native build finds it everywhere else.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]

mod api;
mod catalog;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod cost;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
#[cfg_attr(
    all(target_arch = "wasm32", feature = "web"),
    warn(dead_code, unused_imports)
)]
mod dashboard;
mod error;
mod github;
mod json;
#[cfg(not(target_arch = "wasm32"))]
mod measure;
mod parallel;
mod plan;
mod readers;
mod record;
mod remedy;
mod render;
mod report;
#[cfg(not(target_arch = "wasm32"))]
mod starter;
mod store;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;
mod text;
mod time;
mod verdict;
#[cfg(all(target_arch = "wasm32", feature = "web"))]
#[path = "../web/mod.rs"]
#[warn(dead_code, unused_imports)]
mod web;

pub use api::{Results, compare, history, plan};
pub use catalog::Catalog;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use error::Error;
pub use plan::{Plan, Request};
pub use verdict::{Comparison, History};
