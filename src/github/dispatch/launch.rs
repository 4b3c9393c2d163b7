//! Sends a dispatch once, and finds its run.

use super::find::{self, Before, Match};
use super::inputs::Dispatch;
use super::preflight::Launch;
use crate::error::{Error, Result};
use crate::github::{Client, Run, Transport};
use crate::text;

/// Seconds before each look for the run. GitHub usually lists it within five.
const LOOKS: [f64; 6] = [0.5, 1.5, 2.0, 3.0, 4.0, 4.0];

#[derive(Debug, Clone, PartialEq)]
pub struct Started {
    pub workflow: String,
    pub branch: String,
    /// What was sent.
    pub dispatch: Dispatch,
    /// None where the run wasn't found, or couldn't be told from someone else's.
    pub run: Option<u64>,
    /// To the run, or else to the workflow's list of runs.
    pub link: String,
    /// What is unsure about it.
    pub doubt: Option<String>,
}

/// `earlier` are the request's workflows that have started already, which an error then names.
pub async fn launch<T: Transport>(
    client: &Client<T>,
    launch: &Launch,
    earlier: &[Started],
) -> Result<Started> {
    send(client, launch).await.map_err(|mut error| {
        for Started { workflow, link, .. } in earlier {
            error = error.adding(&format!(
                "\n{workflow} did start, so leave its devices out when you try again: {link}"
            ));
        }
        error
    })
}

async fn send<T: Transport>(client: &Client<T>, launch: &Launch) -> Result<Started> {
    let Launch {
        dispatch,
        branch,
        nonce,
        ..
    } = launch;
    let file = &dispatch.workflow.file;
    let listed = match nonce {
        Some(_) => None,
        None => client
            .dispatches(file, Some(branch))
            .await
            .ok()
            .map(|runs| runs.iter().map(|run| run.id).collect()),
    };
    let before = Before {
        runs: listed,
        time: client.transport.now(),
        nonce: nonce.as_deref(),
    };
    let found = |run: &Run, doubt| Started {
        workflow: file.clone(),
        branch: branch.clone(),
        dispatch: dispatch.clone(),
        run: Some(run.id),
        link: client.run_link(run),
        doubt,
    };
    let lost = match client.dispatch(file, branch, &dispatch.inputs).await {
        Ok(Some(run)) => return Ok(found(&run, None)),
        Ok(None) => None,
        Err(failure) if failure.outcome_unknown => Some(failure.error.cause),
        Err(failure) => return Err(failure.into()),
    };
    let list = client.page(&format!("/actions/workflows/{}", text::url_value(file)));
    let guess =
        "This match is a guess: without a nonce in its name, the run could be someone else's";
    let runs = match look(client, launch, &before).await {
        Match::Sure(run) => {
            return Ok(found(
                &run,
                lost.map(|cause| format!("{cause}, but the run did start")),
            ));
        }
        Match::Among(runs) => runs,
    };
    let links = || {
        text::some_of(
            runs.iter()
                .map(|run| format!("{} (by {})", client.run_link(run), run.owner())),
            5,
        )
    };
    let unfound = |doubt: String| {
        Ok(Started {
            workflow: file.clone(),
            branch: branch.clone(),
            dispatch: dispatch.clone(),
            run: None,
            link: list.clone(),
            doubt: Some(doubt),
        })
    };
    match (runs.as_slice(), lost) {
        ([run], None) => Ok(found(run, Some(guess.into()))),
        ([run], Some(cause)) => Ok(found(
            run,
            Some(format!(
                "{cause}, so it was not sent again. A new run has appeared. {guess}"
            )),
        )),
        ([], None) => unfound(format!(
            "GitHub accepted {file}, but its run is not listed yet. Don't send it again"
        )),
        (_, None) => unfound(format!(
            "GitHub accepted {file}, but several runs started at once, so which is yours would be a guess: {}",
            links()
        )),
        (_, Some(cause)) => {
            let seen = if runs.is_empty() {
                "No run of it has appeared".into()
            } else {
                format!("It may be one of {}", links())
            };
            let cause = format!(
                "{cause}. It is unknown whether the run started, so it was not sent again. {seen}"
            );
            Err(Error::new(
                cause,
                format!("Look at {list} before you send it again."),
            ))
        }
    }
}

async fn look<T: Transport>(client: &Client<T>, launch: &Launch, before: &Before<'_>) -> Match {
    let mut seen = Vec::new();
    for pause in LOOKS {
        client.transport.sleep(pause).await;
        let Ok(runs) = client
            .dispatches(&launch.dispatch.workflow.file, Some(&launch.branch))
            .await
        else {
            break;
        };
        match find::matching(before, runs) {
            // One more look gives a rival's run time to show up beside the first.
            Match::Among(runs) if seen.is_empty() => seen = runs,
            settled => return settled,
        }
    }
    Match::Among(seen)
}
