//! The list of recent runs.

use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::{Client, Run, Transport, recent_runs};
use crate::time;

/// One row of the list.
#[derive(Debug, Clone, PartialEq)]
pub struct RecentRun {
    pub id: u64,
    pub title: String,
    pub state: String,
    pub branch: String,
    pub started_by: String,
    pub date: String,
}

impl RecentRun {
    /// `workflow` is a file's name, or empty for all of the catalog's workflows.
    pub async fn fetch_all(
        client: &Client<impl Transport>,
        catalog: &Catalog,
        workflow: &str,
    ) -> Result<Vec<Self>> {
        let runs = recent_runs(client, catalog, Some(workflow)).await?;
        Ok(runs.iter().map(Self::from).collect())
    }
}

impl From<&Run> for RecentRun {
    fn from(run: &Run) -> Self {
        Self {
            id: run.id,
            title: run.display_title.clone().unwrap_or(run.id.to_string()),
            state: run.describe(),
            branch: run.head_branch.clone().unwrap_or_default(),
            started_by: run.owner().into(),
            date: run.created().map(time::date).unwrap_or_default(),
        }
    }
}

#[test]
fn a_run_without_a_title_goes_by_its_id() {
    let row = RecentRun::from(&Run {
        id: 7,
        created_at: Some("2026-01-02T03:04:05Z".into()),
        ..Run::default()
    });

    assert_eq!([row.title, row.date], ["7", "2026-01-02"]);
}
