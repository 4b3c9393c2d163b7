//! The signals of one run that is followed, and the tasks that set them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::run::following::{FollowedRun, RunAction, runs_to_follow};
use crate::error::Error;
use crate::github::RunView;
use crate::web::browser::Browser;
use crate::web::state::{Era, Fleeting, Shared, Slot, Task, TaskControl, TaskState, watch};

thread_local! {
    /// The attempts that any view of this page has just started, by the run's id. Only those get
    /// time to show up: for any other run, "not found" is the answer.
    static AWAITED: RefCell<BTreeMap<u64, u64>> = const { RefCell::new(BTreeMap::new()) };
}

pub fn note_as_just_started(runs: impl Iterator<Item = u64>) {
    AWAITED.with_borrow_mut(|awaited| awaited.extend(runs.map(|id| (id, 1))));
}

#[derive(Clone, Copy)]
pub struct RunTracker {
    pub run: Memo<FollowedRun>,
    task: Task<Sighting>,
    browser: Browser,
    pub acting: Fleeting<Acting>,
}

#[derive(Clone, Default)]
struct Sighting {
    view: Option<Arc<RunView>>,
    /// Why it is no longer followed.
    error: Option<Error>,
}

/// How far the user has got with cancelling or retrying the run.
#[derive(Clone, PartialEq)]
pub enum Acting {
    ConfirmingCancel,
    /// GitHub has been asked, and the run doesn't show it yet.
    Waiting,
    /// GitHub has agreed, and may need minutes to stop the jobs.
    Cancelling,
    Failed(Error),
}

impl RunTracker {
    /// `runs` is the value of `run` in a link. Each is followed until it ends.
    pub fn of_each(state: Shared, runs: &str) -> Vec<Self> {
        let runs = runs_to_follow(runs).into_iter();
        runs.map(|run| Self::start(state, run)).collect()
    }

    fn start(state: Shared, run: String) -> Self {
        let run = Memo::new(move |_| {
            FollowedRun::new(
                &run,
                &state.link.get(),
                state.catalog.get(),
                state.access.get(),
            )
        });
        let task = Task::after_typing(state.host(), run, move |run, browser, slot| {
            follow(state, run, browser, slot)
        });

        // What was said of an action is over once the run has ended, or has started again.
        let stage = Memo::new(move |_| {
            let view = task.outcome.get()?.view?;
            Some((view.snapshot.run.attempt(), view.snapshot.is_done()))
        });
        let era = Era::of(move || {
            watch(run);
            watch(stage);
        });

        Self {
            run,
            task,
            browser: state.browser(),
            acting: Fleeting::new(era),
        }
    }

    pub fn seen(self) -> Option<Arc<RunView>> {
        self.task.outcome.get()?.view
    }

    pub fn error(self) -> Option<Error> {
        let has_given_up = self.control().state() == TaskState::Done;
        self.task.outcome.get()?.error.filter(|_| has_given_up)
    }

    pub fn control(self) -> TaskControl {
        self.task.control
    }

    /// A second click finds the first still under way, and does nothing.
    pub fn act(self, action: RunAction) {
        if self.acting.peek() == Some(Acting::Waiting) {
            return;
        }
        let run = self.run.get_untracked();
        let acting = self.acting.slot();
        acting.set(Acting::Waiting);

        self.browser.spawn(async move {
            match run.act(self.browser, action).await {
                Err(error) => return acting.set(Acting::Failed(error)),
                Ok(_) if action == RunAction::Cancel => acting.set(Acting::Cancelling),
                Ok(attempt) => {
                    AWAITED.with_borrow_mut(|awaited| awaited.extend(run.id().zip(Some(attempt))))
                }
            }
            self.control().again();
        });
    }
}

async fn follow(state: Shared, run: FollowedRun, browser: Browser, slot: Slot<Sighting>) {
    let awaited = AWAITED.with_borrow(|awaited| awaited.get(&run.id()?).copied());

    let show = |view: RunView, event| {
        let seen = &view.snapshot.run;
        if view.snapshot.is_done() {
            let ended_runs = state.sources.ended_runs;
            ended_runs.write().insert(seen.id, seen.attempt());
        }
        state.host().emit("bench-run", &event);
        slot.set(Sighting {
            view: Some(view.into()),
            error: None,
        });
    };

    let error = run.follow(browser, awaited.unwrap_or(0), show).await.err();
    slot.set(Sighting {
        error,
        ..slot.peek().unwrap_or_default()
    });
}
