//! The card that lists the repository's recent runs.

use leptos::prelude::*;

use crate::dashboard::run::recent::{RecentRun, RunList, RunListing};
use crate::web::components::{ErrorAlert, ScrollingTable, TaskStatus};
use crate::web::state::{Task, use_shared};

const HEAD: [&str; 6] = ["id", "run", "state", "branch", "by", "started"];

/// Unless someone has named a repository, nothing is asked of GitHub until the button is pressed.
#[component]
pub fn RecentRuns() -> impl IntoView {
    let state = use_shared();
    let is_asked_for = RwSignal::new(false);

    let listing = Memo::new(move |_| {
        let listing = RunListing::new(&state.link.get(), state.catalog.get(), state.access.get());
        (listing.names_a_repository() || is_asked_for.get()).then_some(listing)
    });
    let task = Task::after_typing(state.host(), listing, |listing, browser, slot| async move {
        if let Some(listing) = listing {
            let Err(error) = listing.watch(browser, |list| slot.set(Ok(list))).await;
            slot.set(Err(error));
        }
    });
    let list = Memo::new(move |_| task.outcome.get());

    let content = move || match list.get() {
        None if listing.read().is_none() => ().into_any(),
        None => view! { <TaskStatus what="Listing runs" task=task.control /> }.into_any(),
        Some(Err(error)) => view! { <ErrorAlert error /> }.into_any(),
        Some(Ok(list)) => view! { <RunTable list progress=task.control.progress /> }.into_any(),
    };
    let list_again = move |_| {
        is_asked_for.set(true);
        task.outcome.clear();
        task.control.again();
    };

    view! {
        <div class="card stack">
            <div class="bar">
                <h2>"Recent runs"</h2>
                <button type="button" on:click=list_again>"List runs"</button>
            </div>
            {content}
        </div>
    }
    .into_any()
}

#[component]
fn RunTable(list: RunList, progress: RwSignal<String>) -> impl IntoView {
    let RunList { repo, runs } = list;
    if runs.is_empty() {
        return view! { <p class="muted">{format!("{repo} has no runs of these workflows.")}</p> }
            .into_any();
    }

    let head = HEAD.map(String::from).into();
    let rows = runs.into_iter().map(|run| view! { <RunRow run /> });
    view! {
        <p class="muted">{move || format!("In {repo}. {}", progress.get())}</p>
        <ScrollingTable title="Recent runs" head>{rows.collect_view()}</ScrollingTable>
    }
    .into_any()
}

#[component]
fn RunRow(run: RecentRun) -> impl IntoView {
    let state = use_shared();
    let open = move |_| state.edit(|link| link.open_run(&run.reference));

    view! {
        <tr>
            <td>{run.id}</td>
            <td>
                <button type="button" class="open" on:click=open>{run.title}</button>
            </td>
            <td>{run.state}</td>
            <td>{run.branch}</td>
            <td>{run.started_by}</td>
            <td>{run.time}</td>
        </tr>
    }
    .into_any()
}
