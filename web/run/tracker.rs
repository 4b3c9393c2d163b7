//! The signals of one run that is followed, and the tasks that set them.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::dashboard::key;
use crate::dashboard::run::following::{FollowedRun, RunAction, RunOrigin};
use crate::error::{Error, Result};
use crate::github::{RunView, Transport};
use crate::web::browser::Browser;
use crate::web::state::Shared;

/// Longer than the gap between two keystrokes, so that half a repository's name or half a token is
/// not sent to GitHub.
const TYPING_PAUSE_SECONDS: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct RunTracker {
    state: Shared,
    browser: Browser,
    /// Its id, or its link.
    run: StoredValue<String>,
    origin: RunOrigin,
    /// The attempt to wait for. Setting it follows the run afresh.
    attempt: RwSignal<u64>,
    pub seen: RwSignal<Option<Arc<RunView>>>,
    pub error: RwSignal<Option<Error>>,
    /// GitHub has been asked to cancel or retry, and the run doesn't show it yet.
    pub is_acting: RwSignal<bool>,
}

impl RunTracker {
    /// Follows the run until it ends, and starts over whenever the connection changes.
    pub fn start(state: Shared, run: String, origin: RunOrigin) -> Self {
        let tracker = Self {
            state,
            browser: state.browser(),
            run: StoredValue::new(run),
            origin,
            attempt: RwSignal::new(0),
            seen: RwSignal::new(None),
            error: RwSignal::new(None),
            is_acting: RwSignal::new(false),
        };
        let repo = state.value(key::REPO);

        Effect::new(move |earlier_run: Option<()>| {
            repo.track();
            state.token.track();
            state.api_url.track();
            let attempt = tracker.attempt.get();
            let pause = earlier_run.map_or(0.0, |()| TYPING_PAUSE_SECONDS);

            // This browser belongs to this run of the effect, so the next run stops the task.
            let browser = state.browser();
            spawn_local(async move {
                browser.sleep(pause).await;
                tracker.error.set(None);

                let outcome = tracker.follow(browser, attempt).await;
                tracker.error.set(outcome.err());
            });
        });
        tracker
    }

    pub fn look_again(self) {
        self.attempt.notify();
    }

    /// A second click finds the first still under way, and does nothing.
    pub fn act(self, action: RunAction) {
        if self.is_acting.get_untracked() {
            return;
        }
        self.is_acting.set(true);

        spawn_local(async move {
            match self.ask_for(action).await {
                Ok(attempt) => self.attempt.set(attempt),
                Err(error) => {
                    self.is_acting.set(false);
                    self.error.set(Some(error));
                }
            }
        });
    }

    async fn ask_for(self, action: RunAction) -> Result<u64> {
        self.open(self.browser)?.act(action).await
    }

    async fn follow(self, browser: Browser, attempt: u64) -> Result<()> {
        let state = self.state;
        let run = self.open(browser)?;
        let catalog = state.catalog.get_untracked();
        let plan = self.origin.plan(&state.link.get_untracked(), &catalog);

        let show = |view, event| {
            state.host().emit("bench-run", &event);
            state.progress.set(String::new());
            self.is_acting.set(false);
            self.seen.set(Some(Arc::new(view)));
        };
        run.follow(catalog, plan, attempt, show).await
    }

    fn open(self, browser: Browser) -> Result<FollowedRun<Browser>> {
        FollowedRun::open(browser, &self.state.access(), &self.run.get_value())
    }
}
