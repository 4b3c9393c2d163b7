//! Where the page's catalog comes from, and how it is read from there.

use std::sync::Arc;

use super::choice::{Choice, Menu};
use super::chosen_file::ChosenFile;
use super::credentials::Credentials;
use super::key;
use super::link::Link;
use crate::catalog::{Catalog, DEFAULT_CATALOG, FILE_NAME, bundled_names, bundled_text};
use crate::error::{Error, Result};
use crate::github::{self, REPOSITORY_PREFIX, Repo, RepoAt, Transport, site_of};

/// In a link, the file's name follows it after a colon. Release 0.1.0 wrote it alone.
const FROM_FILE: &str = "file";

/// What the value of `catalog` in a link means.
#[derive(Debug, Clone, PartialEq)]
pub enum CatalogSource {
    /// None was chosen.
    Default,
    Bundled(String),
    /// By its name.
    File(String),
    /// `OWNER/NAME`, or `OWNER/NAME@BRANCH`.
    Repository(String),
    Url(String),
}

/// A catalog that has to be fetched, with all that its content depends on.
#[derive(Clone, PartialEq)]
pub enum RemoteCatalog {
    Repository {
        place: String,
        credentials: Credentials,
    },
    Url {
        typed: String,
        absolute: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum CatalogState {
    Loading,
    Failed(Error),
    Ready(Arc<Catalog>),
}

impl CatalogSource {
    pub fn parse(value: &str) -> Self {
        if let Some(place) = value.strip_prefix(REPOSITORY_PREFIX) {
            return Self::Repository(place.into());
        }

        match value.split_once(':').unwrap_or((value, "")) {
            _ if value.is_empty() => Self::Default,
            (FROM_FILE, name) => Self::File(name.into()),
            _ if bundled_text(value).is_some() => Self::Bundled(value.into()),
            _ => Self::Url(value.into()),
        }
    }

    pub fn bundled_name(&self) -> Option<&str> {
        match self {
            Self::Default => Some(DEFAULT_CATALOG),
            Self::Bundled(name) => Some(name),
            _ => None,
        }
    }

    pub fn repo(&self) -> Option<Repo> {
        match self {
            Self::Repository(place) => Some(RepoAt::parse(place).ok()?.repo),
            _ => None,
        }
    }

    /// The catalog, unless it has to be fetched. `files` are those chosen so far, oldest first.
    pub fn at_hand(&self, files: &[ChosenFile]) -> Option<Result<Catalog>> {
        let Self::File(name) = self else {
            return self.bundled_name().map(Catalog::bundled);
        };

        let file = files.iter().rfind(|file| file.path == *name);
        Some(file.ok_or_else(file_is_gone).and_then(read_file))
    }

    /// `resolve` makes a URL absolute, which only the hosting page can do.
    pub fn remote(
        &self,
        credentials: &Credentials,
        resolve: impl Fn(&str) -> String,
    ) -> Option<RemoteCatalog> {
        match self {
            Self::Repository(place) => Some(RemoteCatalog::Repository {
                place: place.clone(),
                credentials: credentials.clone(),
            }),
            Self::Url(typed) => Some(RemoteCatalog::Url {
                typed: typed.clone(),
                absolute: resolve(typed),
            }),
            _ => None,
        }
    }

    /// The value of `--catalog` that gives the same catalog.
    pub fn on_command_line(&self, resolve: impl Fn(&str) -> String) -> String {
        match self {
            Self::Default => DEFAULT_CATALOG.into(),
            Self::Bundled(name) | Self::File(name) => name.clone(),
            Self::Repository(place) => repository_source(place),
            Self::Url(typed) => resolve(typed),
        }
    }
}

impl RemoteCatalog {
    pub async fn fetch(&self, transport: impl Transport) -> Result<Catalog> {
        let (name, toml) = match self {
            Self::Repository { place, credentials } => {
                (place, of_repository(transport, place, credentials).await)
            }
            Self::Url { typed, absolute } => {
                (typed, github::download_catalog(&transport, absolute).await)
            }
        };

        let catalog = toml.and_then(|toml| Catalog::parse(&toml));
        catalog.map_err(|error| error.about(name))
    }
}

async fn of_repository(
    transport: impl Transport,
    place: &str,
    credentials: &Credentials,
) -> Result<String> {
    let RepoAt { repo, branch } = RepoAt::parse(place)?;
    github::fetch_catalog(&credentials.client(transport, repo)?, branch.as_deref()).await
}

impl From<Result<Catalog>> for CatalogState {
    fn from(loaded: Result<Catalog>) -> Self {
        loaded.map_or_else(Self::Failed, |catalog| Self::Ready(catalog.into()))
    }
}

/// The source for `OWNER/NAME` or `OWNER/NAME@BRANCH`.
pub fn repository_source(place: &str) -> String {
    format!("{REPOSITORY_PREFIX}{place}")
}

pub fn file_source(file: &ChosenFile) -> String {
    format!("{FROM_FILE}:{}", file.path)
}

/// Whoever takes a repository's catalog will want to start runs in that repository too.
pub fn choose_repository(link: &mut Link, typed: &str) {
    let Ok(place) = RepoAt::parse(typed) else {
        return link.edit(key::CATALOG, &repository_source(typed));
    };

    link.edit(key::REPO, &place.repo.to_string());
    link.edit(key::CATALOG, &repository_source(&place.to_string()));
}

/// The catalog's page on GitHub is no catalog, but names its repository and branch.
pub fn choose_url(link: &mut Link, typed: &str, credentials: &Credentials) {
    let is_on_site = typed.starts_with(&format!("{}/", site_of(credentials.api())));

    match is_on_site && typed.contains("/blob/") && typed.ends_with(FILE_NAME) {
        true => choose_repository(link, typed),
        false => link.edit(key::CATALOG, typed),
    }
}

pub fn catalog_menu(source: &str) -> Menu {
    let chosen = match source {
        "" => DEFAULT_CATALOG,
        named => named,
    };
    Menu::new(bundled_names().map(Choice::plain), chosen)
}

fn read_file(file: &ChosenFile) -> Result<Catalog> {
    let catalog = match &file.bytes {
        Some(bytes) => Catalog::parse(&String::from_utf8_lossy(bytes)),
        None => Err(Error::new(
            "it can't be read, or is over the limit of 1 MiB",
            "Check that it is the right file.",
        )),
    };
    catalog.map_err(|error| error.about(&file.path))
}

/// For a link that was made while a file was in use, and is opened later.
fn file_is_gone() -> Error {
    Error::new(
        "This link's catalog was a file, which a link can't carry",
        "Choose the file again.",
    )
}

/// The last argument of the JavaScript functions: nothing, a bundled name, or a catalog's text.
pub fn catalog_of_argument(argument: &str) -> Result<Catalog> {
    match argument {
        "" => Catalog::bundled(DEFAULT_CATALOG),
        toml if toml.contains('=') => Catalog::parse(toml),
        name => Catalog::bundled(name),
    }
}

#[cfg(test)]
mod tests {
    use pollster::block_on;

    use super::*;
    use crate::dashboard::testing::access;
    use crate::github::fake::{FakeGitHub, reply};
    use crate::testing::SMALL;

    fn fetch(value: &str, host: FakeGitHub) -> Result<Catalog> {
        let resolve = |url: &str| format!("https://host.test/{url}");
        let remote = CatalogSource::parse(value).remote(&access().credentials, resolve);
        block_on(remote.unwrap().fetch(host))
    }

    #[test]
    fn each_kind_of_source_is_told_by_its_spelling() {
        let sources = ["", "file", "file:a", "ExecuTorch", "own.toml"].map(CatalogSource::parse);
        let expected = [
            CatalogSource::Default,
            CatalogSource::File(String::new()),
            CatalogSource::File("a".into()),
            CatalogSource::Bundled("ExecuTorch".into()),
            CatalogSource::Url("own.toml".into()),
        ];

        assert_eq!(sources, expected);
        assert_eq!(catalog_menu("").chosen, "executorch");
    }

    #[test]
    fn a_repository_gives_the_catalog_and_becomes_the_target() {
        let mut link = Link::default();
        let page = "https://github.com/o/other/blob/next/benchmatrix.toml";
        choose_url(&mut link, page, &Credentials::default());
        assert_eq!(link, Link::parse("repo=o/other&catalog=repo:o/other@next"));

        let missing = fetch(link.get("catalog"), FakeGitHub::default()).unwrap_err();
        assert_eq!(missing.cause, "o/other@next: there is no benchmatrix.toml");
    }

    #[test]
    fn a_url_a_file_and_an_argument_give_the_same_catalog() {
        let small = Catalog::parse(SMALL);
        let host = FakeGitHub::default();
        host.always("GET https://host.test/c.toml", reply(200, SMALL));
        assert_eq!(fetch("c.toml", host), small);
        assert_eq!(catalog_of_argument(SMALL), small);
        assert_eq!(catalog_of_argument("executorch"), catalog_of_argument(""));

        let files = [
            ChosenFile::with_text("c", SMALL),
            ChosenFile::unreadable("big"),
        ];
        let of_file = |value| CatalogSource::parse(value).at_hand(&files).unwrap();
        assert_eq!(of_file("file:c"), small);
        assert!(
            of_file("file:big")
                .unwrap_err()
                .cause
                .starts_with("big: it can't be read")
        );
        assert_eq!(of_file("file"), Err(file_is_gone()));
    }
}
