//! `--repo`, and the connection to that repository on GitHub.

use super::catalog_arg::CatalogArg;
use super::environment::{env, output_of};
use super::http::Http;
use crate::catalog::{self, Catalog};
use crate::error::{Error, Result};
use crate::github::{Client, DEFAULT_API, Repo, Run, RunRef, Token, site_of};
use crate::remedy::Remedy;

#[derive(clap::Args)]
pub struct RepoArg {
    /// The repository [default: your catalog's, GITHUB_REPOSITORY, a bundled catalog's, then the git remote `origin`]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
}

impl RepoArg {
    pub fn named(&self) -> Option<String> {
        self.repo.clone()
    }

    /// A bundled catalog's repository is someone else's, so in a workflow the workflow's own comes first.
    pub fn repo(&self, catalog: &Catalog) -> Result<Repo> {
        let (stated, running) = (
            Some(catalog.repo.clone()).filter(|repo| !repo.is_empty()),
            env("GITHUB_REPOSITORY"),
        );
        let is_bundled =
            catalog::bundled_text(&catalog.name).is_some() && !catalog.notice.is_empty();
        let usual = if is_bundled {
            running.or(stated)
        } else {
            stated.or(running)
        };
        let found = self
            .named()
            .or(usual)
            .or_else(|| output_of("git", &["remote", "get-url", "origin"]));
        Repo::parse(
            &found.ok_or_else(|| Error::new("No repository is named", Remedy::NameRepository))?,
        )
    }

    /// A pasted link's repository outranks every other.
    pub fn open(&self, run: &str, catalog: &Catalog) -> Result<(Client<Http>, u64)> {
        let RunRef { repo, id } = RunRef::parse(run)?;
        Ok((connect(repo.map_or_else(|| self.repo(catalog), Ok)?)?, id))
    }

    /// The run, and the catalog that knows its workflow unless one is named.
    pub async fn read(
        &self,
        run: &str,
        catalog: &CatalogArg,
    ) -> Result<(Client<Http>, Run, Catalog)> {
        let at_hand = catalog.load()?;
        let (client, id) = self.open(run, &at_hand)?;
        let run = client.run(id).await?;
        let catalog = if catalog.named().is_some() {
            at_hand
        } else {
            crate::github::catalog_of_run(&client, &run, &at_hand)
                .await
                .unwrap_or(at_hand)
        };
        Ok((client, run, catalog))
    }
}

pub fn connect(repo: Repo) -> Result<Client<Http>> {
    let api = env("GITHUB_API_URL").unwrap_or_else(|| DEFAULT_API.into());
    // `gh` holds a token for each host, and only this host's may be sent here.
    let site = site_of(&api);
    let from_gh = || {
        output_of(
            "gh",
            &["auth", "token", "--hostname", site.split_once("://")?.1],
        )
    };
    let token = env("GITHUB_TOKEN")
        .or_else(|| env("GH_TOKEN"))
        .or_else(from_gh);
    Client::new(
        Http::new(),
        &api,
        repo,
        Token::new(&token.unwrap_or_default())?,
    )
}
