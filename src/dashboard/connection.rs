//! Where the page's requests to GitHub go, and with which token.

use super::link::Link;
use crate::catalog::Catalog;
use crate::dashboard::key;
use crate::error::{Error, Result};
use crate::github::{Client, DEFAULT_API, Repo, Token, Transport, origin, site_of};

/// The connection's fields at one moment. It has no `Debug`, since it holds the token.
#[derive(Clone)]
pub struct GitHubAccess {
    pub api_url: String,
    pub token: String,
    pub repo: String,
}

impl GitHubAccess {
    /// The repository is the one that the link names, or else the catalog's.
    pub fn new(link: &Link, catalog: &Catalog, api_url: &str, token: &str) -> Self {
        let repo = match link.get(key::REPO) {
            "" => &catalog.repo,
            named => named,
        };

        Self {
            api_url: api_or_default(api_url).into(),
            token: token.into(),
            repo: repo.into(),
        }
    }

    /// The web site that the API belongs to.
    pub fn site(&self) -> String {
        site_of(&self.api_url)
    }

    /// `other_repo` is one that a run's link or a catalog's source names, in place of the field's.
    pub fn client<T: Transport>(
        &self,
        transport: T,
        other_repo: Option<Repo>,
    ) -> Result<Client<T>> {
        let repo = match other_repo {
            Some(repo) => repo,
            None => self.usual_repo()?,
        };

        Client::new(transport, &self.api_url, repo, Token::new(&self.token)?)
    }

    fn usual_repo(&self) -> Result<Repo> {
        if self.repo.is_empty() {
            let next = "Fill it in as OWNER/NAME.";
            return Err(Error::new("No repository is named", next));
        }
        Repo::parse(&self.repo)
    }
}

fn api_or_default(api_url: &str) -> &str {
    match api_url.trim() {
        "" => DEFAULT_API,
        _ => api_url,
    }
}

/// What the token needs, and the one place that it is sent to.
pub fn token_notice(api_url: &str) -> String {
    let destination = origin(api_or_default(api_url)).unwrap_or_else(|| "a valid API URL".into());

    format!(
        "The token needs Actions (write to start a run, read to follow one) and Contents (read), \
         or a classic token's repo scope. It is sent only to {destination}."
    )
}

/// An empty field means the catalog's repository, so that is what it shows.
pub fn repo_placeholder(catalog: &Catalog) -> String {
    match catalog.repo.as_str() {
        "" => "owner/name".into(),
        usual => usual.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::github::fake::FakeGitHub;
    use crate::testing::SMALL;

    fn repo(query: &str, catalog: &Catalog, other: Option<Repo>) -> Result<String> {
        let access = GitHubAccess::new(&Link::parse(query), catalog, "", "");
        Ok(access
            .client(FakeGitHub::default(), other)?
            .repo
            .to_string())
    }

    #[test]
    fn the_nearest_name_of_a_repository_wins() {
        let catalog = Catalog::parse(&format!("repo = 'o/usual'\n{SMALL}")).unwrap();
        let other = Repo::parse("o/other").ok();

        assert_eq!(
            repo("", &catalog, None).unwrap(),
            repo_placeholder(&catalog)
        );
        assert_eq!(repo("repo=o/named", &catalog, None).unwrap(), "o/named");
        assert_eq!(repo("repo=o/named", &catalog, other).unwrap(), "o/other");

        let unnamed = repo("", &Catalog::default(), None).unwrap_err();
        assert_eq!(unnamed.cause, "No repository is named");
    }

    #[test]
    fn the_notice_says_where_the_token_goes() {
        assert!(token_notice(" ").ends_with(" to https://api.github.com."));
        assert!(token_notice("https://ghe.test/api/v3").ends_with(" to https://ghe.test."));
        assert!(token_notice("nonsense").ends_with(" to a valid API URL."));
    }
}
