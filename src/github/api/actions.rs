//! Workflows, runs, jobs and artifacts.

use serde::Deserialize;
use serde_json::{Value, json};

use super::run::{Artifact, Job, Run};
use crate::catalog::Args;
use crate::github::client::{
    ApiResult, Client, Complaint, ListPage, NoDetails, Transport, path_segment, unless_missing,
};
use crate::text::{self, url_value};

/// The most that GitHub lists at once.
const PAGE: usize = 100;
/// The statuses that GitHub documents for a run that hasn't ended.
const UNFINISHED: [&str; 5] = ["in_progress", "queued", "pending", "waiting", "requested"];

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
        let mut filters = String::from("event=workflow_dispatch&");
        if let Some(branch) = branch {
            filters += &format!("branch={}&", url_value(branch));
        }
        self.newest_runs(file, &filters).await
    }

    /// The newest hundred runs of a workflow, whatever started them.
    pub async fn all_runs(&self, file: &str) -> ApiResult<Vec<Run>> {
        self.newest_runs(file, "").await
    }

    /// A workflow's runs that haven't ended, whatever started them and on whichever branch.
    pub async fn unfinished_runs(&self, file: &str) -> ApiResult<Vec<Run>> {
        let mut runs = self.all_runs(file).await?;
        let may_be_more = runs.len() >= PAGE;

        // In a busy workflow, a long run soon falls behind a page of newer ones.
        for status in UNFINISHED.iter().filter(|_| may_be_more) {
            for run in self.newest_runs(file, &format!("status={status}&")).await? {
                if runs.iter().all(|known| known.id != run.id) {
                    runs.push(run);
                }
            }
        }

        runs.retain(|run| !run.state().is_done());
        Ok(runs)
    }

    /// Each of the filters ends in `&`.
    async fn newest_runs(&self, file: &str, filters: &str) -> ApiResult<Vec<Run>> {
        let path = format!("{}/runs?{filters}per_page={PAGE}", workflow_path(file)?);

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

        let body = start_body(branch, inputs);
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

/// What starts a workflow. A server that refuses the last member is asked again without it.
pub fn start_body(branch: &str, inputs: &Args) -> Value {
    json!({ "ref": branch, "inputs": inputs, "return_run_details": true })
}

fn workflow_path(file: &str) -> ApiResult<String> {
    Ok(format!("/actions/workflows/{}", path_segment(file)?))
}
