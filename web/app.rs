//! The frame around the three views.

use leptos::prelude::*;

use super::parts::{group, live, switch, text};
use super::state::Shared;
use super::{catalog_picker, request, results, run};

const VIEWS: [(&str, &str); 3] = [
    ("request", "Request"),
    ("run", "Run"),
    ("results", "Results"),
];

pub fn app(state: Shared) -> AnyView {
    let named = state.value("view");
    let current = Memo::new(move |_| {
        named.with(|name| {
            VIEWS
                .iter()
                .map(|view| view.0)
                .find(|own| own == name)
                .unwrap_or(VIEWS[0].0)
        })
    });
    catalog_picker::follow_link(state);
    // These outlive their views: a dispatch must go on, and dropped files must stay, when another tab is opened.
    let (sender, sources) = (request::Sender::new(state), results::Sources::new(state));
    let body = live(move || {
        let name = current.get();
        untrack(|| match name {
            "run" => run::view(state),
            "results" => results::view(state, sources),
            _ => request::view(state, sender),
        })
    });
    if !state.host().is_page() {
        return group("bm", vec![body]);
    }
    Effect::new(move || state.host().navigate(&state.link.with(|link| link.query())));
    let tab = move |(name, label): (&'static str, &str)| {
        switch(
            "tab",
            label.into(),
            Some(current.get() == name),
            Box::new(move || state.set("view", name)),
        )
    };
    view! {
        <div class="bm page">
            <header>
                <h1>"benchmatrix"</h1>
                {text("muted", "Benchmarks of model × config × device, on GitHub Actions")}
                <nav aria-label="Views">{live(move || group("tabs", VIEWS.map(tab).into()))}</nav>
            </header>
            <main>{body}</main>
        </div>
    }
    .into_any()
}
