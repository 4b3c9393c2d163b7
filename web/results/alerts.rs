//! The open alerts, each with its chart and with what can be done about it.

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::StillChart;
use super::rerun::ask_for;
use crate::dashboard::key;
use crate::dashboard::results::alerts::{AlertCard, AlertRequests, headline, shown_alerts};
use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::repo_pages::RepoPages;
use crate::dashboard::results::result_set::ResultSet;
use crate::dashboard::results::series::OpenSeries;
use crate::web::components::{CopyButton, MentionLink, RowLimit, ShowMore};
use crate::web::state::use_shared;

/// Each takes about a third of a screen.
const FIRST_ALERTS: usize = 3;
const NOT_FROM_HERE: &str = "To be confirmed or bisected from here, it needs two commits, and a \
                             cell of the catalog that a pool measures.";

#[component]
pub fn OpenAlerts(
    analysis: Memo<Arc<Analysis>>,
    filter: Memo<Filter>,
    pages: Memo<RepoPages>,
) -> impl IntoView {
    let limit = RowLimit::new(FIRST_ALERTS);
    let total = Signal::derive(move || shown_alerts(&analysis.get(), &filter.get()).len());
    let label = Signal::derive(|| "Show more alerts".into());

    let cards = move || {
        let analysis = analysis.get();
        let filter = filter.get();
        let shown = shown_alerts(&analysis, &filter)
            .into_iter()
            .take(limit.get());

        let cards = shown.map(|alert| {
            let card = alert.card(&analysis, &pages.get());
            let series = OpenSeries::find(analysis.clone(), &card.series_id, &filter.period);
            view! { <Card card series results=analysis.results.clone() /> }
        });
        cards.collect_view()
    };

    view! {
        <div class="stack">
            <h2>{move || headline(&analysis.get(), &filter.get())}</h2>
            {cards}
            <ShowMore limit total label />
        </div>
    }
    .into_any()
}

#[component]
fn Card(card: AlertCard, series: Option<OpenSeries>, results: Arc<ResultSet>) -> impl IntoView {
    let state = use_shared();
    let open = move |_| state.set(key::SERIES, &card.series_id);
    let accept_command = move || card.accept_command.clone();

    let facts = card.facts.into_iter().map(|fact| view! { <p>{fact}</p> });
    let culprits = card.culprits.into_iter().map(|mention| {
        view! { <p class="strong">"Culprit: " <MentionLink mention /></p> }
    });
    let buttons = match card.requests {
        Some(requests) => view! { <MeasureButtons requests results /> }.into_any(),
        None => view! { <p class="muted">{NOT_FROM_HERE}</p> }.into_any(),
    };

    view! {
        <article class="finding alert bad" aria-label=format!("Alert {}", card.id)>
            <div class="stack tight">
                <p>
                    <span class="verdict">{card.state}</span>
                    " "
                    <span class="muted">{card.id.clone()}</span>
                </p>
                <h3>
                    <button type="button" class="open" on:click=open>{card.title}</button>
                </h3>
                {facts.collect_view()}
                <p>"Commits: " <MentionLink mention=card.range /></p>
                {culprits.collect_view()}
                <div class="row">
                    {buttons}
                    <CopyButton label="Copy the command to accept it" text=accept_command />
                </div>
            </div>
            {series.map(|series| view! { <StillChart series /> })}
        </article>
    }
    .into_any()
}

/// Each opens its request, which is then started like any other.
#[component]
fn MeasureButtons(requests: AlertRequests, results: Arc<ResultSet>) -> impl IntoView {
    let state = use_shared();
    let button = move |label: &'static str, request| {
        let results = results.clone();
        let ask = move |_| ask_for(state, &request, &results);
        view! { <button type="button" on:click=ask>{label}</button> }
    };

    view! {
        {button("Confirm it", requests.confirm)}
        {button("Bisect it", requests.bisect)}
    }
    .into_any()
}
