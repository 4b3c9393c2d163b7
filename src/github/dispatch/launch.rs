//! Sends one dispatch, never twice, and says how sure it is of the run that this made.

use super::preflight::Launch;
use super::requester::Started;
use super::search::{RunSearch, Sighting};
use crate::error::{Error, Result};
use crate::github::api::Run;
use crate::github::client::{Client, Transport};
use crate::text;

/// How many candidates a message links to before it only counts the rest.
const MOST_LINKS: usize = 5;
const GUESS: &str =
    "This match is a guess: without a nonce in its name, the run could be someone else's";

pub async fn launch<T: Transport>(client: &Client<T>, launch: &Launch) -> Result<Started> {
    let file = &launch.dispatch.workflow.file;
    let branch = &launch.branch;
    let search = RunSearch::prepare(client, file, branch, launch.nonce.as_deref()).await;

    let sent = SentLaunch { client, launch };
    match client
        .start_workflow(file, branch, &launch.dispatch.inputs)
        .await
    {
        Ok(Some(run)) => Ok(sent.found(&run, None)),
        Ok(None) => Ok(sent.accepted(search.find().await)),
        Err(failure) if failure.outcome_unknown => {
            sent.unanswered(&failure.error.cause, search.find().await)
        }
        Err(failure) => Err(failure.into()),
    }
}

struct SentLaunch<'a, T> {
    client: &'a Client<T>,
    launch: &'a Launch,
}

impl<T: Transport> SentLaunch<'_, T> {
    /// GitHub said yes, but named no run.
    fn accepted(&self, sighting: Sighting) -> Started {
        let candidates = match sighting {
            Sighting::Sure(run) => return self.found(&run, None),
            Sighting::Candidates(runs) => runs,
        };

        let file = self.file();
        match candidates.as_slice() {
            [run] => self.found(run, Some(GUESS.into())),
            [] => self.not_found(format!(
                "GitHub accepted {file}, but its run is not listed yet. Don't send it again"
            )),
            several => self.not_found(format!(
                "GitHub accepted {file}, but several runs started at once, so which is yours \
                 would be a guess: {}",
                self.links(several)
            )),
        }
    }

    /// The reply was lost, an error or not GitHub's, so only a new run can show that it worked.
    fn unanswered(&self, cause: &str, sighting: Sighting) -> Result<Started> {
        let candidates = match sighting {
            Sighting::Sure(run) => {
                let doubt = format!("{cause}, but the run did start");
                return Ok(self.found(&run, Some(doubt)));
            }
            Sighting::Candidates(runs) => runs,
        };

        let seen = match candidates.as_slice() {
            [run] => {
                let doubt =
                    format!("{cause}, so it was not sent again. A new run has appeared. {GUESS}");
                return Ok(self.found(run, Some(doubt)));
            }
            [] => "No run of it has appeared".into(),
            several => format!("It may be one of {}", self.links(several)),
        };

        Err(Error::new(
            format!(
                "{cause}. It is unknown whether the run started, so it was not sent again. {seen}"
            ),
            format!("Look at {} before you send it again.", self.list_link()),
        ))
    }

    fn found(&self, run: &Run, doubt: Option<String>) -> Started {
        self.started(Some(run.id), self.client.run_link(run), doubt)
    }

    fn not_found(&self, doubt: String) -> Started {
        self.started(None, self.list_link(), Some(doubt))
    }

    fn started(&self, run: Option<u64>, link: String, doubt: Option<String>) -> Started {
        Started {
            workflow: self.file().into(),
            branch: self.launch.branch.clone(),
            dispatch: self.launch.dispatch.clone(),
            run,
            link,
            doubt,
        }
    }

    fn file(&self) -> &str {
        &self.launch.dispatch.workflow.file
    }

    /// To the list of the workflow's runs.
    fn list_link(&self) -> String {
        let file = text::url_value(self.file());
        self.client.page(&format!("/actions/workflows/{file}"))
    }

    fn links(&self, runs: &[Run]) -> String {
        let link = |run: &Run| format!("{} (by {})", self.client.run_link(run), run.owner());
        text::some_of(runs.iter().map(link), MOST_LINKS)
    }
}
