//! The signal of a dispatch, and the task that sets it.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::dashboard::key;
use crate::dashboard::request::sending::{SendProgress, SendStep, SendSubject, Submission};
use crate::web::browser::Browser;
use crate::web::state::Shared;

#[derive(Clone, Copy)]
pub struct Sender {
    state: Shared,
    browser: Browser,
    pub progress: RwSignal<SendProgress>,
}

impl Sender {
    pub fn new(state: Shared) -> Self {
        let progress = RwSignal::new(SendProgress::default());

        // Another request, or another place to send it to, starts afresh.
        let subject = state.derive(SendSubject::of);
        Effect::new(move || {
            subject.track();
            if progress.get_untracked().step != SendStep::Busy {
                progress.set(SendProgress::default());
            }
        });

        Self {
            state,
            browser: state.browser(),
            progress,
        }
    }

    /// `accepted_dangers` is how many runs the user has agreed to cancel.
    pub fn start(self, accepted_dangers: usize) {
        if !self.progress.get_untracked().step.can_start() {
            return;
        }

        self.progress.write().step = SendStep::Busy;
        self.state.progress.set(String::new());
        spawn_local(self.send(accepted_dangers));
    }

    pub fn back_out(self) {
        self.progress.write().step = SendStep::Idle;
    }

    /// Leaves the runs that were started, and shows the matrix again.
    pub fn prepare_another(self) {
        self.state.set(key::RUN, "");
        self.back_out();
    }

    async fn send(self, accepted_dangers: usize) {
        let state = self.state;
        let submitted = state.link.get_untracked();
        let submission = Submission {
            link: &submitted,
            catalog: &state.catalog.get_untracked(),
            access: &state.access(),
            accepted_dangers,
            nonce: (js_sys::Math::random() * f64::from(u32::MAX)) as u32,
        };

        let announce = |detail| state.host().emit("bench-dispatch", &detail);
        let progress = submission.send(self.browser, announce).await;

        progress
            .step
            .update_link(&mut state.link.write(), &submitted);
        self.progress.set(progress);
    }
}
