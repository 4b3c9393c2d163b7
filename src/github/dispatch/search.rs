//! Finding the run that a dispatch made, where GitHub's reply doesn't name it.

use super::form::InputForm;
use crate::github::api::Run;
use crate::github::client::{Client, Transport};

/// Seconds before each look, 15 in all. GitHub usually lists a run within five.
const LOOKS: [f64; 6] = [0.5, 1.5, 2.0, 3.0, 4.0, 4.0];
/// How many seconds the local clock is allowed to be ahead of GitHub's.
const CLOCK_SKEW: f64 = 30.0;
/// The usual endings of an input that asks for a nonce.
const NONCE_NAMES: [&str; 5] = [
    "nonce",
    "distinct_id",
    "dispatch_id",
    "request_id",
    "correlation_id",
];

/// The input that takes a nonce: one that the catalog says does, or one that is named as if it did.
pub fn nonce_input<'a>(form: &InputForm<'a>) -> Option<&'a str> {
    let Some(file) = form.declared else {
        return form.workflow.input_for("{nonce}");
    };

    let mut names = file.inputs.iter().map(|input| input.name.as_str());
    names.find(|name| match form.workflow.inputs.get(*name) {
        Some(role) => role == "{nonce}",
        None => sounds_like_nonce(name),
    })
}

fn sounds_like_nonce(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('-', "_");
    NONCE_NAMES.iter().any(|ending| name.ends_with(ending))
}

/// What sets the new run apart, from the best sign to the worst.
enum RunSign<'a> {
    NonceInTitle(&'a str),
    /// Its id is none of those that were listed before.
    NotAmong(Vec<u64>),
    /// The runs couldn't be listed before, so only the time is left to go by.
    CreatedSince(f64),
}

pub enum Sighting {
    /// The run that shows the nonce.
    Sure(Box<Run>),
    /// The new runs, any of which could be someone else's. There may be none.
    Candidates(Vec<Run>),
}

pub struct RunSearch<'a, T> {
    client: &'a Client<T>,
    file: &'a str,
    branch: &'a str,
    sign: RunSign<'a>,
}

impl<'a, T: Transport> RunSearch<'a, T> {
    /// Call this just before the dispatch. Give the nonce only if the run's title will show it.
    pub async fn prepare(
        client: &'a Client<T>,
        file: &'a str,
        branch: &'a str,
        nonce: Option<&'a str>,
    ) -> Self {
        let sign = match nonce {
            Some(nonce) => RunSign::NonceInTitle(nonce),
            None => match client.dispatched_runs(file, Some(branch)).await {
                Ok(runs) => RunSign::NotAmong(runs.iter().map(|run| run.id).collect()),
                Err(_) => RunSign::CreatedSince(client.transport().now() - CLOCK_SKEW),
            },
        };

        Self {
            client,
            file,
            branch,
            sign,
        }
    }

    pub async fn find(&self) -> Sighting {
        let mut candidates = Vec::new();

        for pause in LOOKS {
            self.client.transport().sleep(pause).await;
            let listing = self.client.dispatched_runs(self.file, Some(self.branch));
            let Ok(runs) = listing.await else { break };

            match self.sight(runs) {
                // The first to appear gets one more look, so that a rival can show up beside it.
                Sighting::Candidates(new) if candidates.is_empty() => candidates = new,
                settled => return settled,
            }
        }
        Sighting::Candidates(candidates)
    }

    fn sight(&self, runs: Vec<Run>) -> Sighting {
        let mut fitting = runs.into_iter().filter(|run| self.fits(run));

        if let RunSign::NonceInTitle(_) = self.sign
            && let Some(run) = fitting.next()
        {
            return Sighting::Sure(Box::new(run));
        }
        Sighting::Candidates(fitting.collect())
    }

    fn fits(&self, run: &Run) -> bool {
        match &self.sign {
            RunSign::NonceInTitle(nonce) => {
                let title = run.display_title.as_deref();
                title.is_some_and(|title| title.contains(nonce))
            }
            RunSign::NotAmong(earlier) => !earlier.contains(&run.id),
            RunSign::CreatedSince(time) => run.created().is_some_and(|at| at as f64 >= *time),
        }
    }
}
