//! `--catalog`, and which catalog applies without it.

use std::path::Path;

use super::files;
use crate::catalog::{self, Catalog, DEFAULT_CATALOG};
use crate::error::{Error, Result};
use crate::text;

#[derive(clap::Args)]
pub struct CatalogArg {
    /// A bundled catalog (executorch, executorch-cuda) or a file [default: benchmatrix.toml here,
    /// else executorch]
    #[arg(long, global = true, value_name = "NAME_OR_PATH")]
    catalog: Option<String>,
}

impl CatalogArg {
    /// A blank name counts as none, since workflows pass unset inputs that way.
    pub fn named(&self) -> Option<&str> {
        let name = self.catalog.as_deref()?;
        (!name.trim().is_empty()).then_some(name)
    }

    pub fn load(&self) -> Result<Catalog> {
        let (name, toml) = self.source()?;

        Catalog::bundled(&name)
            .or_else(|_| Catalog::parse(&toml).map_err(|error| error.about(name)))
    }

    /// The name and text of the catalog that applies.
    pub fn source(&self) -> Result<(String, String)> {
        Self::find(match self.named() {
            Some(name) => name,
            None if Path::new(catalog::FILE_NAME).exists() => catalog::FILE_NAME,
            None => DEFAULT_CATALOG,
        })
    }

    /// The name and text of a bundled catalog, or else of a file.
    pub fn find(name: &str) -> Result<(String, String)> {
        if let Some(toml) = catalog::bundled_text(name) {
            return Ok((name.into(), toml.into()));
        }

        let path = Path::new(name);
        if !path.exists() {
            return Err(Error::new(
                format!("'{name}' is neither a file nor a bundled catalog"),
                text::suggest(name, catalog::bundled_names()),
            ));
        }
        Ok((name.into(), files::text(path)?))
    }
}
