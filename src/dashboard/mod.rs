//! What the page shows, as plain values. The components in `web/` only draw them.
//!
//! Each of the page's three views has a folder. The files beside the folders serve all three.

pub mod catalog_source;
pub mod choice;
pub mod chosen_file;
pub mod connection;
pub mod credentials;
pub mod grid;
pub mod key;
pub mod link;
pub mod navigation;
pub mod remark;
pub mod remedy;
pub mod request;
pub mod results;
pub mod run;
mod secrets;
#[cfg(not(target_arch = "wasm32"))]
pub mod site;
#[cfg(test)]
mod testing;
