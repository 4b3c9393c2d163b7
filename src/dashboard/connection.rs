//! Where the page's requests to GitHub go, and with which token.

use super::catalog_source::CatalogSource;
use super::credentials::Credentials;
use super::key;
use super::link::Link;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::{Client, Kinship, Repo, RepoAt, Transport, site_of};
use crate::text::slips;

/// The connection's fields at one moment.
#[derive(Clone, PartialEq)]
pub struct GitHubAccess {
    pub credentials: Credentials,
    pub repo: String,
    /// Someone named the repository. Otherwise it is only a bundled catalog's.
    pub is_repo_chosen: bool,
    /// The repository that the catalog is for, where that is known.
    pub home_of_catalog: Option<Repo>,
}

impl GitHubAccess {
    /// The repository is the one that the link names, or else the catalog's.
    pub fn new(link: &Link, catalog: &Catalog, credentials: Credentials) -> Self {
        let source = CatalogSource::parse(link.get(key::CATALOG));
        let of_source = source.repo();
        let repo = match (link.get(key::REPO), catalog.repo.as_str()) {
            ("", "") => of_source.iter().map(Repo::to_string).collect(),
            ("", usual) | (usual, _) => usual.to_owned(),
        };

        let is_bundled = source.bundled_name().is_some();
        Self {
            credentials,
            is_repo_chosen: link.has(key::REPO) || (!is_bundled && !repo.is_empty()),
            home_of_catalog: of_source.or(Repo::parse(&repo).ok().filter(|_| !is_bundled)),
            repo,
        }
    }

    /// The web site that the API belongs to.
    pub fn site(&self) -> String {
        site_of(self.credentials.api())
    }

    pub fn kinship(&self, repo: &Repo) -> Kinship {
        match &self.home_of_catalog {
            None => Kinship::Unknown,
            Some(home) if home.is(repo) => Kinship::Own,
            Some(_) => Kinship::Foreign,
        }
    }

    /// `other_repo` is one that a run's link names, in place of the field's.
    pub fn client<T: Transport>(
        &self,
        transport: T,
        other_repo: Option<Repo>,
    ) -> Result<Client<T>> {
        let repo = match other_repo {
            Some(repo) => repo,
            None => self.usual_repo()?,
        };
        self.credentials.client(transport, repo)
    }

    fn usual_repo(&self) -> Result<Repo> {
        if self.repo.is_empty() {
            let next = "Fill it in as OWNER/NAME.";
            return Err(Error::new("No repository is named", next));
        }
        Repo::parse(&self.repo)
    }
}

/// Takes what is typed as the repository. Of an address, the link gets only the name and the
/// branch, since the rest can hold a password.
pub fn enter_repository(link: &mut Link, typed: &str) {
    match RepoAt::parse(typed) {
        Ok(RepoAt { repo, branch }) => {
            link.edit(key::REPO, &repo.to_string());
            if let Some(branch) = branch {
                link.edit(key::BRANCH, &branch);
            }
        }
        Err(_) => link.edit(
            key::REPO,
            typed.split([':', '@']).next().unwrap_or_default(),
        ),
    }
}

/// An empty field means the catalog's repository, so that is what it shows.
pub fn repo_placeholder(access: &GitHubAccess) -> String {
    match access.repo.as_str() {
        "" => "owner/name".into(),
        usual => usual.into(),
    }
}

/// Whether a field's text came all at once. Typing gives one more character at a time.
pub fn is_pasted(before: &str, after: &str) -> bool {
    slips(before, after, 1).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::github::fake::FakeGitHub;
    use crate::testing::SMALL;

    fn access(query: &str, catalog: &Catalog) -> GitHubAccess {
        GitHubAccess::new(&Link::parse(query), catalog, Credentials::default())
    }

    fn repo(query: &str, catalog: &Catalog, other: Option<Repo>) -> Result<String> {
        let client = access(query, catalog).client(FakeGitHub::default(), other)?;
        Ok(client.repo.to_string())
    }

    #[test]
    fn the_nearest_name_of_a_repository_wins() {
        let catalog = Catalog::parse(&format!("repo = 'o/usual'\n{SMALL}")).unwrap();
        let other = Repo::parse("o/other").ok();

        assert_eq!(repo("", &catalog, None).unwrap(), "o/usual");
        assert_eq!(repo("repo=o/named", &catalog, None).unwrap(), "o/named");
        assert_eq!(repo("repo=o/named", &catalog, other).unwrap(), "o/other");

        let unnamed = repo("", &Catalog::default(), None).unwrap_err();
        assert_eq!(unnamed.cause, "No repository is named");
    }

    #[test]
    fn a_catalog_is_for_the_repository_that_it_came_from_or_is_used_with() {
        let repo = Repo::parse("O/R").unwrap();
        let kinship = |query| access(query, &Catalog::default()).kinship(&repo);

        assert_eq!(kinship("repo=o/r"), Kinship::Unknown);
        assert_eq!(kinship("repo=o/r&catalog=own.toml"), Kinship::Own);
        assert_eq!(kinship("repo=o/other&catalog=own.toml"), Kinship::Foreign);
        assert_eq!(kinship("repo=o/r&catalog=repo:o/other"), Kinship::Foreign);
    }

    #[test]
    fn no_start_of_a_remote_gets_its_password_into_the_link() {
        let remote = "https://me:secret@host/o/r/tree/next";
        let mut link = Link::default();

        for end in 0..=remote.len() {
            enter_repository(&mut link, &remote[..end]);
            assert!(
                !link.query_over(&Link::default()).contains("sec"),
                "{link:?}"
            );
        }
        assert_eq!(link, Link::parse("repo=o/r&branch=next"));
    }

    #[test]
    fn a_paste_is_told_from_a_key() {
        assert!(is_pasted("", "abc") && is_pasted("abc", "xyz"));
        assert!(!is_pasted("abc", "abcd") && !is_pasted("abc", "ac"));
    }
}
