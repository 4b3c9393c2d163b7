//! Which way is better for a metric, by its name and its unit.

mod decide;
mod name;
mod phrases;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod vocabulary;

pub use decide::direction;
