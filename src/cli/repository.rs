//! `--repo`, and the connection to that repository on GitHub.

use super::catalog_arg::CatalogArg;
use super::environment::{env, output_of};
use super::http::Http;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::{Client, DEFAULT_API, Repo, Run, RunRef, Token, site_host};
use crate::remedy::Remedy;

#[derive(clap::Args)]
pub struct RepoArg {
    /// The repository [default: your catalog's, GITHUB_REPOSITORY, a bundled catalog's, then the
    /// git remote `origin`]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
}

pub struct FetchedRun {
    pub client: Client<Http>,
    pub run: Run,
    /// The one that `--catalog` names, or else the one that knows the run's workflow.
    pub catalog: Catalog,
}

impl RepoArg {
    pub fn named(&self) -> Option<String> {
        self.repo.clone()
    }

    pub fn repo(&self, catalog: &Catalog) -> Result<Repo> {
        let name = self
            .named()
            .or_else(|| usual_repo(catalog))
            .or_else(|| output_of("git", &["remote", "get-url", "origin"]));

        match name {
            Some(name) => Repo::parse(&name),
            None => Err(Error::new("No repository is named", Remedy::NameRepository)),
        }
    }

    /// A client and the id for a run's id or link. A link's repository outranks every other.
    pub fn open(&self, run: &str, catalog: &Catalog) -> Result<(Client<Http>, u64)> {
        let RunRef { repo, id } = RunRef::parse(run)?;
        let repo = match repo {
            Some(of_link) => of_link,
            None => self.repo(catalog)?,
        };

        Ok((connect(repo)?, id))
    }

    pub async fn fetch_run(&self, run: &str, catalog_arg: &CatalogArg) -> Result<FetchedRun> {
        let mut catalog = catalog_arg.load()?;
        let (client, id) = self.open(run, &catalog)?;
        let run = client.run(id).await?;

        if catalog_arg.named().is_none()
            && let Some(of_run) = crate::github::catalog_of_run(&client, &run, &catalog).await
        {
            catalog = of_run;
        }
        Ok(FetchedRun {
            client,
            run,
            catalog,
        })
    }
}

/// A bundled catalog's repository is someone else's, so in a workflow the workflow's comes first.
fn usual_repo(catalog: &Catalog) -> Option<String> {
    let of_catalog = Some(catalog.repo.clone()).filter(|repo| !repo.is_empty());
    let of_workflow = env("GITHUB_REPOSITORY");

    if catalog.is_bundled() {
        of_workflow.or(of_catalog)
    } else {
        of_catalog.or(of_workflow)
    }
}

pub fn connect(repo: Repo) -> Result<Client<Http>> {
    let api = env("GITHUB_API_URL").unwrap_or_else(|| DEFAULT_API.into());
    let token = env("GITHUB_TOKEN")
        .or_else(|| env("GH_TOKEN"))
        .or_else(|| token_from_gh(&api))
        .unwrap_or_default();

    Client::new(Http::new(), &api, repo, Token::new(&token)?)
}

/// `gh` holds a token for each host, and only this API's may be sent to it.
fn token_from_gh(api: &str) -> Option<String> {
    let host = site_host(api)?;
    output_of("gh", &["auth", "token", "--hostname", &host])
}
