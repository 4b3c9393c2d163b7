//! What came of pressing Start, and what the page says of it.

use crate::catalog::FILE_NAME;
use crate::dashboard::grid::{Hyperlink, Tone};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::error::Error;
use crate::github::{Sending, Started};

#[derive(Debug, Clone, PartialEq)]
pub enum SendStep {
    /// Starting would cancel other runs. There is a sentence about each.
    Asking {
        dangers: Vec<String>,
        sendings: Vec<Sending>,
    },
    /// Nothing was started.
    Refused(Error),
    /// Nothing was started, because the catalog at this source gives other jobs.
    OtherCatalog(String),
    /// The workflows were sent one by one, up to the first that failed.
    Sent {
        started: Vec<Started>,
        failure: Option<Error>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct SendProgress {
    pub step: SendStep,
    pub warnings: Vec<String>,
    /// The inputs were edited while it was under way.
    pub is_overtaken: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StartedNote {
    pub tone: Tone,
    pub text: String,
    pub link: Hyperlink,
}

impl SendProgress {
    /// Of an attempt at other inputs, only what GitHub may have done still matters.
    pub fn overtaken(self) -> Self {
        let step = match self.step {
            SendStep::Sent { started, failure } => SendStep::Sent {
                started,
                failure: failure.map(|error| error.about("The request before your edit")),
            },
            _ => SendStep::Refused(Error::new(
                "Nothing was started, and the request has changed since",
                "Start it again.",
            )),
        };

        Self {
            step,
            warnings: Vec::new(),
            is_overtaken: true,
        }
    }

    /// The runs that starting would cancel, while the user has yet to answer.
    pub fn dangers(&self) -> Option<Vec<String>> {
        match &self.step {
            SendStep::Asking { dangers, .. } => Some(dangers.clone()),
            _ => None,
        }
    }

    pub fn started(&self) -> &[Started] {
        match &self.step {
            SendStep::Sent { started, .. } => started,
            _ => &[],
        }
    }

    /// What was sent for the inputs on screen.
    pub fn sent(&self) -> Vec<Sending> {
        let sending = |started: &Started| Sending {
            dispatch: started.dispatch.clone(),
            branch: started.branch.clone(),
        };
        self.started()
            .iter()
            .filter(|_| !self.is_overtaken)
            .map(sending)
            .collect()
    }

    pub fn started_notes(&self) -> Vec<StartedNote> {
        let of_what = match self.is_overtaken {
            true => " for the request as it was before your edit",
            false => "",
        };

        let note = |started: &Started| {
            let doubt = started.doubt.as_deref().unwrap_or_default();
            let label = match started.run {
                Some(id) => format!("Open run {id} on GitHub"),
                None => "Open the list of runs".into(),
            };

            StartedNote {
                tone: if doubt.is_empty() && !self.is_overtaken {
                    Tone::Good
                } else {
                    Tone::Warn
                },
                text: format!("Started {}{of_what}. {doubt}", started.workflow),
                link: Hyperlink::new(label, &started.link),
            }
        };
        self.started().iter().map(note).collect()
    }

    pub fn error(&self) -> Option<Error> {
        match &self.step {
            SendStep::Refused(error) => Some(error.clone()),
            SendStep::Sent { failure, .. } => failure.clone(),
            SendStep::OtherCatalog(_) => Some(Error::new(
                format!(
                    "Nothing was started: the branch has a {FILE_NAME} of its own, \
                     which gives other jobs"
                ),
                "The matrix now shows those. Check it, and start again.",
            )),
            SendStep::Asking { .. } => None,
        }
    }

    /// Points the link at what came of it.
    pub fn update_link(&self, link: &mut Link) {
        if let SendStep::OtherCatalog(source) = &self.step {
            link.set(key::CATALOG, source);
        }
        if !self.sent().is_empty() {
            link.set_started_runs(self.started().iter().filter_map(|started| started.run));
        }
    }
}
