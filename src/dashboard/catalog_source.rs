//! Where the page's catalog comes from, and how it is read from there.

use super::choice::{Choice, Menu};
use super::chosen_file::ChosenFile;
use super::connection::GitHubAccess;
use super::link::Link;
use crate::catalog::{Catalog, DEFAULT_CATALOG, bundled_names, bundled_text};
use crate::dashboard::key;
use crate::error::{Error, Result};
use crate::github::{self, Repo, Transport};

/// Twice the 1 MiB that a catalog may have, so that the parser gets to refuse one that is just
/// over, in its own words.
pub const MAX_CATALOG_BYTES: u64 = 2 << 20;

/// The value of `catalog` in a link while a file from disk is in use.
pub const FROM_FILE: &str = "file";
const REPOSITORY_PREFIX: &str = "repo:";

/// What the value of `catalog` in a link means.
#[derive(Debug, Clone, PartialEq)]
pub enum CatalogSource {
    /// None was chosen.
    Default,
    Bundled(String),
    File,
    /// `repo:OWNER/NAME`, or `repo:OWNER/NAME@BRANCH`.
    Repository(RepositoryBranch),
    Url(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct RepositoryBranch {
    repo: String,
    /// Without one, the default branch.
    branch: Option<String>,
}

/// Whether the catalog in use is the one that was asked for.
#[derive(Debug, Clone, PartialEq)]
pub enum CatalogState {
    Loading,
    Failed(Error),
    Ready,
}

impl CatalogSource {
    pub fn parse(value: &str) -> Self {
        if let Some(repo_at_branch) = value.strip_prefix(REPOSITORY_PREFIX) {
            return Self::Repository(RepositoryBranch::parse(repo_at_branch));
        }

        match value {
            "" => Self::Default,
            FROM_FILE => Self::File,
            name if bundled_text(name).is_some() => Self::Bundled(name.into()),
            url => Self::Url(url.into()),
        }
    }
}

impl RepositoryBranch {
    fn parse(repo_at_branch: &str) -> Self {
        let (repo, branch) = match repo_at_branch.split_once('@') {
            Some((repo, branch)) => (repo, Some(branch.into())),
            None => (repo_at_branch, None),
        };

        Self {
            repo: repo.into(),
            branch,
        }
    }

    pub async fn fetch(&self, transport: impl Transport, access: &GitHubAccess) -> Result<Catalog> {
        let client = access.client(transport, Some(Repo::parse(&self.repo)?))?;
        github::fetch_catalog(&client, self.branch.as_deref()).await
    }
}

/// The source for `OWNER/NAME` or `OWNER/NAME@BRANCH`.
pub fn repository_source(repo_at_branch: &str) -> String {
    format!("{REPOSITORY_PREFIX}{repo_at_branch}")
}

/// Whoever takes a repository's catalog will want to start runs in that repository too.
pub fn choose_repository(link: &mut Link, repo_at_branch: &str) {
    link.set(key::REPO, &RepositoryBranch::parse(repo_at_branch).repo);
    link.set(key::CATALOG, &repository_source(repo_at_branch));
}

pub fn default_catalog() -> Result<Catalog> {
    Catalog::bundled(DEFAULT_CATALOG)
}

pub fn catalog_menu(source: &str) -> Menu {
    let chosen = match source {
        "" => DEFAULT_CATALOG,
        named => named,
    };
    Menu::new(bundled_names().map(Choice::plain), chosen)
}

pub async fn download_catalog(transport: impl Transport, url: &str) -> Result<Catalog> {
    let bytes = github::download(&transport, url, MAX_CATALOG_BYTES).await?;
    Catalog::parse(&String::from_utf8_lossy(&bytes))
}

pub fn read_catalog(file: &ChosenFile) -> Result<Catalog> {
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
pub fn file_is_gone() -> Error {
    Error::new(
        "This link's catalog was a file, which a link can't carry",
        "Choose the file again.",
    )
}

/// The last argument of the JavaScript functions: nothing, a bundled name, or a catalog's text.
pub fn catalog_of_argument(argument: &str) -> Result<Catalog> {
    match argument {
        "" => default_catalog(),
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

    #[test]
    fn each_kind_of_source_is_told_by_its_spelling() {
        let sources = ["", "file", "ExecuTorch", "own.toml"].map(CatalogSource::parse);
        let expected = [
            CatalogSource::Default,
            CatalogSource::File,
            CatalogSource::Bundled("ExecuTorch".into()),
            CatalogSource::Url("own.toml".into()),
        ];

        assert_eq!(sources, expected);
        assert_eq!(catalog_menu("").chosen, "executorch");
    }

    #[test]
    fn a_repository_gives_the_catalog_and_becomes_the_target() {
        let mut link = Link::default();
        choose_repository(&mut link, "o/other@next");
        assert_eq!(link.get("repo"), "o/other");

        let CatalogSource::Repository(source) = CatalogSource::parse(link.get("catalog")) else {
            panic!("{link:?}");
        };
        assert_eq!(source.branch.as_deref(), Some("next"));

        let missing = block_on(source.fetch(FakeGitHub::default(), &access())).unwrap_err();
        assert_eq!(missing.cause, "there is no benchmatrix.toml");
    }

    #[test]
    fn a_url_a_file_and_an_argument_give_the_same_catalog() {
        let small = Catalog::parse(SMALL);
        let host = FakeGitHub::default();
        host.always("GET https://host.test/c.toml", reply(200, SMALL));

        let downloaded = block_on(download_catalog(host, "https://host.test/c.toml"));
        assert_eq!(downloaded, small);
        assert_eq!(read_catalog(&ChosenFile::with_text("c.toml", SMALL)), small);
        assert_eq!(catalog_of_argument(SMALL), small);
        assert_eq!(catalog_of_argument("executorch"), catalog_of_argument(""));

        let too_large = read_catalog(&ChosenFile::unreadable("big.toml")).unwrap_err();
        assert!(too_large.cause.starts_with("big.toml: it can't be read"));
    }
}
