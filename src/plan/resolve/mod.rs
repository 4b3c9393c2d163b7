//! Turns the names in a request into the catalog's things, with a note for each that is unknown.

mod asked;
mod configs;
mod devices;
mod exclusions;
mod models;
mod params;
mod repeats;

pub use asked::Asked;
pub use configs::once_each;
pub use exclusions::Exclusion;
pub use models::{AskedModel, family_of};
pub use repeats::MAX_REPEATS;
