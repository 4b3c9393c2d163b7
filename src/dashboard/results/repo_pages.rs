//! Links from results to their commits and runs on GitHub.

use super::result_set::ResultSet;
use crate::dashboard::connection::GitHubAccess;
use crate::github::Repo;
use crate::store::RunInfo;

/// Repositories and commits come from result files, so each is checked before it is linked.
#[derive(Debug, Clone, PartialEq)]
pub struct RepoPages {
    site: String,
    /// Stands in where a run names none.
    usual_repo: String,
    /// The repository that has the commits, where that isn't the one with the runs.
    under_test: Option<String>,
}

impl RepoPages {
    pub fn new(access: &GitHubAccess, results: &ResultSet) -> Self {
        let mut of_results = results.all.runs.iter().rev().map(|run| &run.repo);
        let chosen = Some(&access.repo).filter(|_| access.is_repo_chosen && !results.is_sample());
        let usual_repo = of_results.find(|repo| !repo.is_empty()).or(chosen);

        Self {
            site: access.site(),
            usual_repo: usual_repo.cloned().unwrap_or_default(),
            under_test: results
                .catalog
                .under_test
                .as_ref()
                .map(|it| it.repo.clone()),
        }
    }

    /// The same, in the repository of a run.
    pub fn of_run(&self, run: &RunInfo) -> Self {
        let mut pages = self.clone();
        if !run.repo.is_empty() {
            pages.usual_repo.clone_from(&run.repo);
        }
        pages
    }

    pub fn commit(&self, hash: &str) -> Option<String> {
        Some(format!("{}/commit/{}", self.of_code()?, checked(hash)?))
    }

    pub fn range(&self, good: &str, bad: &str) -> Option<String> {
        Some(format!(
            "{}/compare/{}...{}",
            self.of_code()?,
            checked(good)?,
            checked(bad)?
        ))
    }

    pub fn run(&self, id: u64) -> Option<String> {
        Some(format!(
            "{}/actions/runs/{id}",
            self.home(&self.usual_repo)?
        ))
    }

    fn of_code(&self) -> Option<String> {
        self.home(self.under_test.as_ref().unwrap_or(&self.usual_repo))
    }

    fn home(&self, repo: &str) -> Option<String> {
        Some(format!("{}/{}", self.site, Repo::parse(repo).ok()?))
    }
}

fn checked(hash: &str) -> Option<&str> {
    (!hash.is_empty() && hash.chars().all(|c| c.is_ascii_hexdigit())).then_some(hash)
}

#[test]
fn only_a_real_repository_and_commit_are_linked() {
    let of = |repo: &str| RepoPages {
        site: "SITE".into(),
        usual_repo: repo.into(),
        under_test: None,
    };

    assert_eq!(
        of("o/r").range("ab", "cd").unwrap(),
        "SITE/o/r/compare/ab...cd"
    );
    assert_eq!(of("o/r").run(7).unwrap(), "SITE/o/r/actions/runs/7");
    assert_eq!(of("o/r").commit("../x"), None);
    assert_eq!(of("javascript:alert(1)").commit("abc"), None);
}
