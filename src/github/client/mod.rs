//! Talking to GitHub: HTTP over a [`Transport`], with retries, rate limits, pages and redirects.

mod complaint;
mod connection;
mod download;
mod failure;
mod rest;
mod retry;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod token;
mod transport;
mod urls;

pub use complaint::Complaint;
pub use download::download;
pub use failure::{ApiFailure, ApiResult, unless_missing};
pub use rest::{Client, ListPage, NoDetails, path_segment};
pub use retry::Allowance;
pub use token::Token;
pub use transport::{Call, Reply, SendError, Transport};
pub use urls::{DEFAULT_API, origin, site_host, site_of};
