mod bisect;
mod bisect_trouble;
mod error_rates;
pub mod fake;
mod jobs;
mod rounds;
mod trouble;
