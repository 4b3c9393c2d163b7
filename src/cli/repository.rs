//! `--repo`, and which repository and catalog a run belongs to.

use super::catalog_arg::CatalogArg;
use super::connection::connect;
use super::environment::{env, output_of};
use super::http::Http;
use super::output;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::{Client, Repo, Run, RunRef};
use crate::github::{Kinship, RunsCatalog, catalog_of_run};
use crate::remedy::Remedy;

#[derive(clap::Args)]
pub struct RepoArg {
    /// The repository [default: your catalog's, GITHUB_REPOSITORY, that of a bundled catalog that
    /// you named, then the git remote `origin`]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
}

pub struct FetchedRun {
    pub client: Client<Http>,
    pub run: Run,
    /// The one that `--catalog` names, or else the run's own.
    pub catalog: Catalog,
}

impl RepoArg {
    pub fn named(&self) -> Option<String> {
        self.repo.clone()
    }

    /// Where runs are. A bundled catalog that nobody chose serves only outside any repository.
    pub fn repo(&self, catalog: &Catalog, catalog_arg: &CatalogArg) -> Result<Repo> {
        self.own_repo(catalog, catalog_arg)
            .or_else(|_| self.first_of(usual_repo(catalog)))
    }

    /// Where comments and issues go. A bundled catalog that nobody chose has no say in that.
    pub fn own_repo(&self, catalog: &Catalog, catalog_arg: &CatalogArg) -> Result<Repo> {
        if catalog_arg.named().is_none() && catalog.is_bundled() {
            return self.first_of(env("GITHUB_REPOSITORY"));
        }
        self.first_of(usual_repo(catalog))
    }

    fn first_of(&self, usual: Option<String>) -> Result<Repo> {
        let name = self
            .named()
            .or(usual)
            .or_else(|| output_of("git", &["remote", "get-url", "origin"]));

        match name {
            Some(name) => Repo::parse(&name),
            None => Err(Error::new("No repository is named", Remedy::NameRepository)),
        }
    }

    /// A client and the id for a run's id or link. A link's repository outranks every other.
    pub fn open(
        &self,
        run: &str,
        catalog: &Catalog,
        catalog_arg: &CatalogArg,
    ) -> Result<(Client<Http>, u64)> {
        let RunRef { repo, id } = RunRef::parse(run)?;
        let repo = match repo {
            Some(of_link) => of_link,
            None => self.repo(catalog, catalog_arg)?,
        };

        Ok((connect(repo)?, id))
    }

    pub async fn fetch_run(&self, run: &str, catalog_arg: &CatalogArg) -> Result<FetchedRun> {
        let at_hand = catalog_arg.load()?;
        let (client, id) = self.open(run, &at_hand, catalog_arg)?;
        let run = client.run(id).await?;

        let catalog = match catalog_arg.named() {
            Some(_) => at_hand,
            None => self.catalog_for(&client, &run, at_hand, catalog_arg).await,
        };
        Ok(FetchedRun {
            client,
            run,
            catalog,
        })
    }

    /// The run's own catalog, where the one at hand is another repository's or lacks its workflow.
    pub async fn catalog_for(
        &self,
        client: &Client<Http>,
        run: &Run,
        at_hand: Catalog,
        catalog_arg: &CatalogArg,
    ) -> Catalog {
        let kinship = match self.own_repo(&at_hand, catalog_arg) {
            _ if catalog_arg.named().is_some() => Kinship::Own,
            _ if at_hand.is_bundled() => Kinship::Unknown,
            Ok(own) if !own.is(&client.repo) => Kinship::Foreign,
            _ => Kinship::Own,
        };

        let RunsCatalog { other, note } = catalog_of_run(client, run, &at_hand, kinship).await;
        if let Some(note) = note {
            output::say(&format!("note: {note}"));
        }
        other.unwrap_or(at_hand)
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
