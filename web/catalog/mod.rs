//! Which catalog is in use: a bundled one, or one from a repository, a URL or a file.

mod loader;
mod picker;

pub use loader::{WithCatalog, load_catalog_of_link};
pub use picker::CatalogPicker;
