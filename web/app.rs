//! The frame around the three views.

use leptos::prelude::*;

use super::catalog::load_catalog_of_link;
use super::components::Toggle;
use super::request::{RequestScreen, Sender};
use super::results::{ResultsLoader, ResultsScreen};
use super::run::RunScreen;
use super::state::{Shared, use_shared};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::dashboard::navigation::Screen;

#[component]
pub fn App(state: Shared) -> impl IntoView {
    provide_context(state);
    load_catalog_of_link(state);

    // These outlive their views. A dispatch must go on, and dropped files must stay, when another
    // view is opened.
    let sender = Sender::new(state);
    let loader = ResultsLoader::new(state);

    let screen = state.derive(Link::screen);
    let content = move || match screen.get() {
        Screen::Request => view! { <RequestScreen sender /> }.into_any(),
        Screen::Run => view! { <RunScreen /> }.into_any(),
        Screen::Results => view! { <ResultsScreen loader /> }.into_any(),
    };

    if state.host().is_page() {
        view! { <PageFrame screen>{content}</PageFrame> }.into_any()
    } else {
        view! { <div class="bm">{content}</div> }.into_any()
    }
}

/// What the page has and a widget doesn't: a header, and its state in the address bar.
#[component]
fn PageFrame(screen: Memo<Screen>, children: Children) -> impl IntoView {
    let state = use_shared();
    Effect::new(move || state.host().navigate(&state.link.with(Link::query)));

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
            </header>
            <main>{children()}</main>
        </div>
    }
    .into_any()
}
