//! The signals of a dispatch, and the task that sets them.

use leptos::prelude::*;

use super::draft::Draft;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::dashboard::request::progress::SendProgress;
use crate::dashboard::request::submission::{Attempt, Submission};
use crate::web::browser::Browser;
use crate::web::run::note_as_just_started;
use crate::web::state::{Era, Fleeting, Shared, Slot, watch};

#[derive(Clone, Copy)]
pub struct Sender {
    state: Shared,
    pub draft: Draft,
    /// What came of the last start of the request on screen.
    pub progress: Fleeting<SendProgress>,
    pub phase: RwSignal<Phase>,
    /// What the start is waiting for.
    pub waiting_for: RwSignal<String>,
    owner: StoredValue<Owner>,
}

#[derive(Clone, Copy)]
pub enum Phase {
    Idle,
    /// Nothing has been sent yet, so stopping this browser stops the start.
    Checking(Browser),
    Sending,
}

impl Sender {
    pub fn new(state: Shared) -> Self {
        let draft = Draft::new(state);

        // The catalog's content is left out, since a start can itself change the catalog, and must
        // still say so once that has loaded.
        let subject = Memo::new(move |_| {
            let it = draft.submission.get().ok()?;
            Some((it.request, it.branch, it.workflow, it.access.credentials))
        });
        let repo = state.value(key::REPO);
        let era = Era::of(move || {
            watch(subject);
            watch(repo);
            state.catalogs.era.watch();
        });

        Self {
            state,
            draft,
            progress: Fleeting::new(era),
            phase: RwSignal::new(Phase::Idle),
            waiting_for: RwSignal::default(),
            owner: StoredValue::new(Owner::new()),
        }
    }

    /// `accepted` has the sentence about each run that the user has agreed to cancel.
    pub fn start(self, accepted: Vec<String>) {
        let is_idle = matches!(self.phase.get_untracked(), Phase::Idle);
        if !is_idle || self.state.link.with_untracked(Link::is_started) {
            return;
        }
        let Ok(submission) = self.draft.submission.get_untracked() else {
            return;
        };

        // The button's own scope ends when the button goes, and the start must outlast that.
        let new_browser = || Browser::new(self.state.host(), self.waiting_for);
        let browser = self.owner.get_value().with(new_browser);

        self.progress.clear();
        self.waiting_for.set(String::new());
        self.phase.set(Phase::Checking(browser));
        browser.spawn(self.send(submission, accepted, browser, self.progress.slot()));
    }

    pub fn stop(self) {
        if let Phase::Checking(browser) = self.phase.get_untracked() {
            browser.stop();
            self.phase.set(Phase::Idle);
        }
    }

    /// Leaves the runs that were started, and shows the matrix again.
    pub fn prepare_another(self) {
        self.state.edit(Link::forget_start);
        self.progress.clear();
    }

    async fn send(
        self,
        submission: Submission,
        accepted: Vec<String>,
        browser: Browser,
        slot: Slot<SendProgress>,
    ) {
        let state = self.state;
        let results = state.sources.results.get_untracked();

        let agrees = |dangers: &[String]| {
            // After an edit, the user no longer asks for this request.
            let agrees = slot.is_current() && dangers.iter().all(|it| accepted.contains(it));
            if agrees {
                self.phase.set(Phase::Sending);
            }
            agrees
        };
        let attempt = Attempt {
            history: results.as_ref().and_then(|it| it.to_estimate_by()),
            agrees: &agrees,
            announce: &|detail| state.host().emit("bench-dispatch", &detail),
        };
        let mut progress = submission.send(browser, attempt).await;

        note_as_just_started(progress.started().iter().filter_map(|started| started.run));
        if matches!(self.phase.get_untracked(), Phase::Sending) {
            self.draft.renew_nonce();
        }
        if !slot.is_current() {
            progress = progress.overtaken();
        }

        state.edit(|link| progress.update_link(link));
        self.progress.set(progress);
        self.phase.set(Phase::Idle);
    }
}
