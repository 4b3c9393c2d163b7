//! The frame around the three views.

use leptos::prelude::*;

use super::components::{CopyButton, Toggle};
use super::request::{RequestScreen, Sender};
use super::results::ResultsScreen;
use super::run::RunScreen;
use super::state::{Shared, use_shared};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::dashboard::navigation::Screen;

/// `defaults` are the deployer's, which the page's address needn't repeat.
#[component]
pub fn App(state: Shared, defaults: Link) -> impl IntoView {
    provide_context(state);

    // It outlives its view, since a dispatch must go on when another view is opened.
    let sender = Sender::new(state);

    let screen = state.derive(Link::screen);
    let content = move || match screen.get() {
        Screen::Request => view! { <RequestScreen sender /> }.into_any(),
        Screen::Run => view! { <RunScreen /> }.into_any(),
        Screen::Results => view! { <ResultsScreen /> }.into_any(),
    };

    if state.host().is_page() {
        view! { <PageFrame screen defaults>{content}</PageFrame> }.into_any()
    } else {
        view! { <div class="bm">{content}</div> }.into_any()
    }
}

/// What the page has and a widget doesn't: a header, and its state in the address bar.
#[component]
fn PageFrame(screen: Memo<Screen>, defaults: Link, children: Children) -> impl IntoView {
    let state = use_shared();
    Effect::new(move || {
        state
            .host()
            .navigate(&state.link.read().query_over(&defaults))
    });

    let tabs = Screen::ALL.map(|target| {
        view! {
            <Toggle
                class="tab"
                label=target.label()
                is_pressed=Signal::derive(move || screen.get() == target)
                on_press=move || state.set(key::VIEW, target.name())
            />
        }
    });

    view! {
        <div class="bm page">
            <header>
                <h1>"benchmatrix"</h1>
                <p class="muted">"Benchmarks of model × config × device, on GitHub Actions"</p>
                <nav aria-label="Views">
                    <div class="tabs">{tabs}</div>
                </nav>
                <CopyButton label="Copy link" text=move || state.host().address() />
            </header>
            <main data-view>{children()}</main>
        </div>
    }
    .into_any()
}
