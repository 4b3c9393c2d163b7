//! The run view: a run's grid as it fills in, and the recent runs to choose from.

mod panel;

use leptos::prelude::*;

use super::browser::Browser;
use super::catalog_picker;
use super::parts::{
    Views, button, cell, checkbox, empty, entry, field, folded, group, head_cell, heading, input,
    live, loading, nothing, problem, scrolling, text,
};
use super::state::{Shared, spawn};
use crate::error::Result;
use crate::github::{Run, origin};
use crate::order::Order;
use crate::text::items;

const RECENT: usize = 15;
/// A request starts a run for each platform, and each run is polled.
const MAX_PANELS: usize = 4;

pub fn view(state: Shared) -> AnyView {
    let (runs, unplanned) = (state.value("run"), state.value("unplanned"));
    let main = move || match (catalog_picker::pending(state), runs.get()) {
        (Some(pending), _) => group("card", vec![pending]),
        (None, none) if none.is_empty() => group(
            "card",
            vec![empty(
                "No run is open",
                "Paste a run's link, or pick a recent one.",
                Vec::new(),
            )],
        ),
        (None, runs) => panels(state, &runs, unplanned.get().is_empty()),
    };
    let choose = entry(
        "Run",
        "its id, or the link to its page",
        "Follow",
        Box::new(move |run| open(state, &run)),
    );
    let side = group("card stack", vec![choose, connection(state, Vec::new())]);
    group(
        "split",
        vec![side, group("stack", vec![live(main), recent(state)])],
    )
}

/// The link's request is not this run's, so its grid comes from its jobs' names.
fn open(state: Shared, run: &str) {
    state.set("unplanned", "true");
    state.set("run", run);
}

pub fn panels(state: Shared, runs: &str, planned: bool) -> AnyView {
    untrack(|| {
        group(
            "stack",
            items(&[runs.into()])
                .take(MAX_PANELS)
                .map(|run| panel::panel(state, run.into(), planned))
                .collect(),
        )
    })
}

/// Repository, token and API URL, with `more` fields among them.
pub fn connection(state: Shared, more: Views) -> AnyView {
    let mut fields = vec![live(move || {
        let usual = state.catalog.get().repo.clone();
        untrack(|| {
            field(
                state,
                "repo",
                "Repository",
                "text",
                if usual.is_empty() {
                    "owner/name"
                } else {
                    &usual
                },
            )
        })
    })];
    fields.extend(more);
    fields.push(input(
        "Token".into(),
        "password",
        String::new(),
        state.token.into(),
        Box::new(move |token| state.token.set(token)),
    ));
    let destination = move || {
        state.api.track();
        let needs = "The token needs Actions (write to start a run, read to follow one) and Contents (read), or a classic token's repo scope.";
        text(
            "muted",
            format!(
                "{needs} It is sent only to {}.",
                origin(&state.api_url()).unwrap_or_else(|| "a valid API URL".into())
            ),
        )
    };
    // It counts only once it is entered: half a host's name is another host, which must not get the token.
    let api = entry(
        "API URL",
        "https://HOST/api/v3",
        "Use",
        Box::new(move |url| state.api.set(url)),
    );
    let keep = if state.host().is_page() {
        keep_token(state)
    } else {
        nothing()
    };
    group(
        "stack tight",
        vec![
            group("fields", fields),
            live(destination),
            keep,
            folded("GitHub Enterprise", false, vec![api]),
        ],
    )
}

fn keep_token(state: Shared) -> AnyView {
    let is_kept = RwSignal::new(!state.host().kept(&state.api.get_untracked()).is_empty());
    Effect::new(move |earlier: Option<()>| {
        let token = if is_kept.get() {
            state.token.get()
        } else {
            String::new()
        };
        if earlier.is_some() {
            state.host().keep(&state.api.get_untracked(), &token);
        }
    });
    checkbox(
        "check",
        "Keep the token until this tab is closed".into(),
        is_kept.into(),
        Box::new(move |on| is_kept.set(on)),
    )
}

/// Nothing is asked of GitHub until the button is pressed, unless a repository was named.
fn recent(state: Shared) -> AnyView {
    let (browser, runs) = (state.browser(), RwSignal::new(Some(Ok(None))));
    let load = move || {
        runs.set(None);
        spawn(async move { runs.set(Some(list(state, browser).await.map(Some))) });
    };
    Effect::new(move || {
        if state.catalog_state.get().is_none() && !state.peek("repo").is_empty() {
            load();
        }
    });
    let row = move |run: &Run| {
        let id = run.id.to_string();
        let title = button(
            "open",
            run.display_title.clone().unwrap_or_else(|| id.clone()),
            move || open(state, &id),
        );
        let facts = [
            run.describe(),
            run.head_branch.clone().unwrap_or_default(),
            run.owner().into(),
            run.created().map(crate::time::date).unwrap_or_default(),
        ];
        [title]
            .into_iter()
            .chain(facts.map(IntoAny::into_any))
            .map(|content| cell(None, vec![content]))
            .collect()
    };
    let body = move || match runs.get() {
        None => loading(state, "Listing runs"),
        Some(Err(error)) => problem(&error),
        Some(Ok(None)) => nothing(),
        Some(Ok(Some(runs))) if runs.is_empty() => text(
            "muted",
            "This repository has no dispatched runs of the catalog's workflows.",
        ),
        Some(Ok(Some(runs))) => {
            let head = ["run", "state", "branch", "by", "date"].map(|name| head_cell(name.into()));
            scrolling(
                "list",
                "Recent runs".into(),
                head.into(),
                runs.iter().map(row).collect(),
            )
        }
    };
    group(
        "card stack",
        vec![
            group(
                "bar",
                vec![heading("Recent runs".into()), button("", "List runs", load)],
            ),
            live(body),
        ],
    )
}

async fn list(state: Shared, browser: Browser) -> Result<Vec<Run>> {
    let client = state.client(browser, None)?;
    let files: Vec<String> = match state.peek("workflow") {
        none if none.is_empty() => state
            .catalog
            .get_untracked()
            .workflows
            .values()
            .map(|workflow| workflow.file.clone())
            .collect(),
        file => vec![file],
    };
    let (mut runs, mut failures) = (Vec::new(), Vec::new());
    for file in &files {
        client
            .dispatches(file, None)
            .await
            .map_or_else(|failure| failures.push(failure), |own| runs.extend(own));
    }
    // A repository may have only some of the catalog's workflows.
    if let Some(failure) = failures
        .pop()
        .filter(|failure| runs.is_empty() || failure.status != 404)
    {
        return Err(failure.into());
    }
    runs.order_by_key(|run| std::cmp::Reverse(run.id));
    runs.truncate(RECENT);
    Ok(runs)
}
