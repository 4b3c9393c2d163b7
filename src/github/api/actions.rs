//! Workflows, runs, jobs and artifacts.

use serde::Deserialize;
use serde_json::json;

use super::run::{Artifact, Job, Run};
use crate::catalog::Args;
use crate::github::client::{
    ApiResult, Client, Complaint, ListPage, NoDetails, Transport, path_segment, unless_missing,
};
use crate::text::{self, url_value};

/// What GitHub knows of a workflow besides its file.
#[derive(Deserialize)]
pub struct WorkflowStatus {
    state: Option<String>,
}

impl WorkflowStatus {
    /// The reason follows the word, as in `disabled_manually` and `disabled_inactivity`.
    pub fn is_disabled(&self) -> bool {
        let state = self.state.as_deref().unwrap_or_default();
        state.starts_with("disabled")
    }
}

#[derive(Deserialize)]
struct DispatchReply {
    workflow_run_id: u64,
    html_url: Option<String>,
}

#[derive(Deserialize)]
struct RunsPage {
    workflow_runs: Vec<Run>,
}

#[derive(Deserialize)]
struct JobsPage {
    jobs: Vec<Job>,
}

impl ListPage for JobsPage {
    type Item = Job;

    fn items(self) -> Vec<Job> {
        self.jobs
    }
}

#[derive(Deserialize)]
struct ArtifactsPage {
    artifacts: Vec<Artifact>,
}

impl ListPage for ArtifactsPage {
    type Item = Artifact;

    fn items(self) -> Vec<Artifact> {
        self.artifacts
    }
}

impl<T: Transport> Client<T> {
    pub async fn workflow(&self, file: &str) -> ApiResult<Option<WorkflowStatus>> {
        let doing = format!("read the workflow {file}");
        unless_missing(self.get(&doing, &workflow_path(file)?).await)
    }

    /// The newest hundred dispatched runs of a workflow, on one branch or on all.
    pub async fn dispatched_runs(&self, file: &str, branch: Option<&str>) -> ApiResult<Vec<Run>> {
        let mut path = format!("{}/runs?event=workflow_dispatch", workflow_path(file)?);
        if let Some(branch) = branch {
            path += &format!("&branch={}", url_value(branch));
        }
        path += "&per_page=100";

        let page: RunsPage = self.get(&format!("list the runs of {file}"), &path).await?;
        Ok(page.workflow_runs)
    }

    /// Starts a workflow, and gives the new run's id and link. An older server doesn't tell them.
    pub async fn start_workflow(
        &self,
        file: &str,
        branch: &str,
        inputs: &Args,
    ) -> ApiResult<Option<Run>> {
        let doing = format!("start {file}");
        let path = format!("{}/dispatches", workflow_path(file)?);

        let body = json!({ "ref": branch, "inputs": inputs, "return_run_details": true });
        let details: Option<DispatchReply> =
            match self.write(&doing, "POST", &path, Some(&body)).await {
                Err(failure) if failure.complaint == Complaint::UnknownParameter => {
                    let body = json!({ "ref": branch, "inputs": inputs });
                    self.write(&doing, "POST", &path, Some(&body)).await?
                }
                outcome => outcome?,
            };

        Ok(details.map(|details| Run {
            id: details.workflow_run_id,
            html_url: details.html_url,
            ..Run::default()
        }))
    }

    pub async fn run(&self, id: u64) -> ApiResult<Run> {
        let path = format!("/actions/runs/{id}");
        self.get(&format!("read run {id}"), &path).await
    }

    /// The run's page on GitHub.
    pub fn run_link(&self, run: &Run) -> String {
        match run.html_url.as_deref().and_then(text::web_link) {
            Some(link) => link.into(),
            None => self.page(&format!("/actions/runs/{}", run.id)),
        }
    }

    /// The jobs of a run's latest attempt.
    pub async fn jobs(&self, run: u64) -> ApiResult<Vec<Job>> {
        let doing = format!("list the jobs of run {run}");
        let path = format!("/actions/runs/{run}/jobs?filter=latest&per_page=100");
        self.list::<JobsPage>(&doing, &path).await
    }

    pub async fn artifacts(&self, run: u64) -> ApiResult<Vec<Artifact>> {
        let doing = format!("list the artifacts of run {run}");
        let path = format!("/actions/runs/{run}/artifacts?per_page=100");
        self.list::<ArtifactsPage>(&doing, &path).await
    }

    pub async fn download(&self, artifact: &Artifact, limit: u64) -> ApiResult<Vec<u8>> {
        let doing = format!("download {}", artifact.name);
        let path = format!("/actions/artifacts/{}/zip", artifact.id);
        self.bytes(&doing, &path, limit).await
    }

    pub async fn rerun_failed_jobs(&self, run: u64) -> ApiResult<()> {
        let doing = format!("retry run {run}");
        let path = format!("/actions/runs/{run}/rerun-failed-jobs");
        self.write::<NoDetails>(&doing, "POST", &path, None).await?;
        Ok(())
    }

    pub async fn cancel(&self, run: u64) -> ApiResult<()> {
        let doing = format!("cancel run {run}");
        let path = format!("/actions/runs/{run}/cancel");
        self.write::<NoDetails>(&doing, "POST", &path, None).await?;
        Ok(())
    }
}

fn workflow_path(file: &str) -> ApiResult<String> {
    Ok(format!("/actions/workflows/{}", path_segment(file)?))
}
