//! Which catalog is in use: a bundled one, or one from a repository, a URL or a file.

mod gate;
mod picker;

pub use gate::WithCatalog;
pub use picker::CatalogPicker;
