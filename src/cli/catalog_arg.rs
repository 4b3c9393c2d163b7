//! `--catalog`, and which catalog applies without it.

use std::path::Path;

use super::connection::connect;
use super::files;
use super::http::Http;
use crate::catalog::{self, Catalog, DEFAULT_CATALOG};
use crate::error::{Error, Result};
use crate::github::{REPOSITORY_PREFIX, RepoAt, download_catalog, fetch_catalog};
use crate::text;

#[derive(clap::Args)]
pub struct CatalogArg {
    /// A bundled catalog (executorch, executorch-cuda), a file, a URL or repo:OWNER/NAME@BRANCH
    /// [default: benchmatrix.toml here, else executorch]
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

    /// For results that need no catalog. Where the user has none, no bundled one stands in.
    pub fn load_own(&self) -> Result<Catalog> {
        if self.named().is_none() && !Path::new(catalog::FILE_NAME).exists() {
            return Catalog::parse("version = 1");
        }
        self.load()
    }

    /// The name and text of the catalog that applies.
    pub fn source(&self) -> Result<(String, String)> {
        Self::find(match self.named() {
            Some(name) => name,
            None if Path::new(catalog::FILE_NAME).exists() => catalog::FILE_NAME,
            None => DEFAULT_CATALOG,
        })
    }

    /// The name and text of a bundled catalog, of one elsewhere, or else of a file.
    pub fn find(name: &str) -> Result<(String, String)> {
        if let Some(toml) = catalog::bundled_text(name) {
            return Ok((name.into(), toml.into()));
        }

        if Self::is_remote(name) {
            // The rest of a signed link is a secret.
            let shown = name.split('?').next().unwrap_or(name);
            let toml = pollster::block_on(fetch(name)).map_err(|error| error.about("--catalog"))?;
            return Ok((shown.into(), toml));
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

    pub fn is_remote(name: &str) -> bool {
        name.starts_with(REPOSITORY_PREFIX) || text::web_link(name).is_some()
    }
}

async fn fetch(name: &str) -> Result<String> {
    let Some(place) = name.strip_prefix(REPOSITORY_PREFIX) else {
        return download_catalog(&Http::new(), name).await;
    };

    let RepoAt { repo, branch } = RepoAt::parse(place)?;
    fetch_catalog(&connect(repo)?, branch.as_deref()).await
}
