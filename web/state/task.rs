//! Work over the network that starts afresh whenever its inputs change, and can be stopped.

use leptos::prelude::*;

use super::era::{Era, Fleeting, Slot, watch};
use crate::github::Transport;
use crate::web::browser::Browser;
use crate::web::host::Host;

/// Longer than the gap between two keystrokes, so that half a name is not sent to GitHub.
const TYPING_PAUSE_SECONDS: f64 = 0.4;

pub struct Task<T> {
    /// The last that the work has reported for the present inputs.
    pub outcome: Fleeting<T>,
    pub control: TaskControl,
}

#[derive(Clone, Copy)]
pub struct TaskControl {
    /// What the work is waiting for.
    pub progress: RwSignal<String>,
    /// It lasts until the work is begun again.
    ending: Fleeting<TaskState>,
    restart: Trigger,
    browser: StoredValue<Option<Browser>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TaskState {
    Working,
    Done,
    Stopped,
}

impl<T: Clone + Send + Sync + 'static> Task<T> {
    pub fn new<K, F>(
        host: Host,
        inputs: Memo<K>,
        work: impl Fn(K, Browser, Slot<T>) -> F + 'static,
    ) -> Self
    where
        K: Clone + Send + Sync + 'static,
        F: Future<Output = ()> + 'static,
    {
        let era = Era::of(move || watch(inputs));
        let outcome = Fleeting::new(era);
        let begin = move |browser| Box::pin(work(inputs.get(), browser, outcome.slot())) as _;

        Self {
            outcome,
            control: TaskControl::start(host, era, Box::new(begin)),
        }
    }

    /// The same for inputs that are typed. After a change, it waits for a pause in the typing.
    pub fn after_typing<K, F>(
        host: Host,
        inputs: Memo<K>,
        work: impl Fn(K, Browser, Slot<T>) -> F + 'static,
    ) -> Self
    where
        K: Clone + Send + Sync + 'static,
        F: Future<Output = ()> + 'static,
    {
        let pause = std::cell::Cell::new(0.0);

        Self::new(host, inputs, move |inputs, browser, slot| {
            let seconds = pause.replace(TYPING_PAUSE_SECONDS);
            let working = work(inputs, browser, slot);
            async move {
                browser.sleep(seconds).await;
                working.await;
            }
        })
    }
}

type Work = std::pin::Pin<Box<dyn Future<Output = ()>>>;

impl TaskControl {
    fn start(host: Host, inputs: Era, begin: Box<dyn Fn(Browser) -> Work>) -> Self {
        let restart = Trigger::new();
        let turn = Era::of(move || {
            inputs.watch();
            restart.track();
        });
        let control = Self {
            progress: RwSignal::default(),
            ending: Fleeting::new(turn),
            restart,
            browser: StoredValue::new(None),
        };

        Effect::new(move || {
            turn.watch();

            // This browser belongs to this run of the effect, so the next run stops the work.
            let browser = Browser::new(host.clone(), control.progress);
            control.browser.set_value(Some(browser));
            browser.tell("");

            let ending = control.ending.slot();
            let work = untrack(|| begin(browser));
            browser.spawn(async move {
                work.await;
                ending.set(TaskState::Done);
            });
        });
        control
    }

    pub fn state(self) -> TaskState {
        self.ending.get().unwrap_or(TaskState::Working)
    }

    pub fn again(self) {
        self.restart.notify();
    }

    pub fn stop(self) {
        if let Some(browser) = self.browser.get_value() {
            browser.stop();
        }
        self.ending.set(TaskState::Stopped);
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Task<T> {}
