//! `--catalog`, and which catalog applies without it.

use std::path::Path;

use super::files;
use crate::catalog::{self, BUNDLED, Catalog};
use crate::error::{Error, Result};
use crate::text;

#[derive(clap::Args)]
pub struct CatalogArg {
    /// A bundled catalog (executorch, executorch-cuda) or a file [default: benchmatrix.toml here, else executorch]
    #[arg(long, global = true, value_name = "NAME_OR_PATH")]
    catalog: Option<String>,
}

impl CatalogArg {
    pub fn named(&self) -> Option<&str> {
        self.catalog
            .as_deref()
            .filter(|name| !name.trim().is_empty())
    }

    /// The catalog's name and text.
    pub fn source(&self) -> Result<(String, String)> {
        match self.named() {
            Some(name) => Self::find(name),
            None if Path::new(catalog::FILE_NAME).exists() => Self::find(catalog::FILE_NAME),
            None => Self::find(BUNDLED[0].0),
        }
    }

    pub fn find(name: &str) -> Result<(String, String)> {
        match catalog::bundled_text(name) {
            Some(toml) => Ok((name.into(), toml.into())),
            None if Path::new(name).exists() => Ok((name.into(), files::text(Path::new(name))?)),
            None => Err(Error::new(
                format!("'{name}' is neither a file nor a bundled catalog"),
                text::suggest(name, BUNDLED.map(|b| b.0)),
            )),
        }
    }

    pub fn load(&self) -> Result<Catalog> {
        let (name, toml) = self.source()?;
        Catalog::bundled(&name)
            .or_else(|_| Catalog::parse(&toml).map_err(|error| error.about(name)))
    }
}
