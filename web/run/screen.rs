//! The layout of the run view.

use leptos::prelude::*;

use super::panel::RunPanels;
use super::recent::RecentRuns;
use super::tracker::RunTracker;
use crate::dashboard::key;
use crate::web::catalog::WithCatalog;
use crate::web::components::{ConnectionFields, EmptyState, Entry, LinkField};
use crate::web::state::use_shared;

#[component]
pub fn RunScreen() -> impl IntoView {
    let state = use_shared();
    let open = Callback::new(move |run: String| state.edit(|link| link.open_run(&run)));

    view! {
        <div class="split">
            <div class="card stack">
                <Entry
                    label="Run"
                    placeholder="its id, or the link to its page"
                    action="Follow"
                    on_enter=open
                />
                <ConnectionFields>
                    <LinkField name=key::WORKFLOW label="Workflow" placeholder="the catalog's" />
                </ConnectionFields>
            </div>
            <div class="stack">
                <WithCatalog>
                    <OpenRuns />
                    <RecentRuns />
                </WithCatalog>
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn OpenRuns() -> impl IntoView {
    let state = use_shared();
    let runs = state.value(key::RUN);

    move || match runs.get().as_str() {
        "" => view! {
            <div class="card">
                <EmptyState
                    title="No run is open"
                    hint="Paste a run's link, or pick a recent one."
                />
            </div>
        }
        .into_any(),
        runs => view! { <RunPanels trackers=RunTracker::of_each(state, runs) /> }.into_any(),
    }
}
