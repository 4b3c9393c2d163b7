//! The card that lists the repository's recent runs.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::dashboard::catalog_source::CatalogState;
use crate::dashboard::key;
use crate::dashboard::run::recent::RecentRun;
use crate::error::{Error, Result};
use crate::web::browser::Browser;
use crate::web::components::{ErrorAlert, Loading, ScrollingTable};
use crate::web::state::{Shared, use_shared};

#[derive(Clone)]
enum RunList {
    NotAskedFor,
    Loading,
    Failed(Error),
    Loaded(Vec<RecentRun>),
}

/// Unless the link names a repository, nothing is asked of GitHub until the button is pressed.
#[component]
pub fn RecentRuns() -> impl IntoView {
    let state = use_shared();
    let browser = state.browser();
    let list = RwSignal::new(RunList::NotAskedFor);

    let load = move || {
        list.set(RunList::Loading);
        spawn_local(async move {
            let runs = fetch(state, browser).await;
            list.set(runs.map_or_else(RunList::Failed, RunList::Loaded));
        });
    };
    Effect::new(move || {
        if state.catalog_state.get() == CatalogState::Ready && !state.peek(key::REPO).is_empty() {
            load();
        }
    });

    let content = move || match list.get() {
        RunList::NotAskedFor => ().into_any(),
        RunList::Loading => view! { <Loading what="Listing runs" /> }.into_any(),
        RunList::Failed(error) => view! { <ErrorAlert error /> }.into_any(),
        RunList::Loaded(runs) => view! { <RunTable runs /> }.into_any(),
    };

    view! {
        <div class="card stack">
            <div class="bar">
                <h2>"Recent runs"</h2>
                <button type="button" on:click=move |_| load()>"List runs"</button>
            </div>
            {content}
        </div>
    }
    .into_any()
}

async fn fetch(state: Shared, browser: Browser) -> Result<Vec<RecentRun>> {
    let client = state.access().client(browser, None)?;
    let catalog = state.catalog.get_untracked();

    RecentRun::fetch_all(&client, &catalog, &state.peek(key::WORKFLOW)).await
}

#[component]
fn RunTable(runs: Vec<RecentRun>) -> impl IntoView {
    if runs.is_empty() {
        return view! {
            <p class="muted">
                "This repository has no dispatched runs of the catalog's workflows."
            </p>
        }
        .into_any();
    }

    let head = ["run", "state", "branch", "by", "date"].map(String::from);
    let rows = runs
        .into_iter()
        .map(|run| view! { <RunRow run /> })
        .collect_view();

    view! { <ScrollingTable title="Recent runs" head=head.into()>{rows}</ScrollingTable> }
        .into_any()
}

#[component]
fn RunRow(run: RecentRun) -> impl IntoView {
    let state = use_shared();
    let id = run.id.to_string();
    let open = move |_| state.link.update(|link| link.open_run(&id));

    view! {
        <tr>
            <td>
                <button type="button" class="open" on:click=open>{run.title}</button>
            </td>
            <td>{run.state}</td>
            <td>{run.branch}</td>
            <td>{run.started_by}</td>
            <td>{run.date}</td>
        </tr>
    }
    .into_any()
}
