//! Each bisection, with the commits that it measured.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::results::bisections::{BisectionCard, shown_bisections};
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::repo_pages::RepoPages;
use crate::dashboard::results::result_set::ResultSet;
use crate::text::count;
use crate::web::components::{MentionLink, RowLimit, ShowMore, TitledTable};

const FIRST_BISECTIONS: usize = 5;

#[component]
pub fn Bisections(
    results: Arc<ResultSet>,
    filter: Memo<Filter>,
    pages: Memo<RepoPages>,
) -> impl IntoView {
    let results = StoredValue::new(results);
    let limit = RowLimit::new(FIRST_BISECTIONS);
    let total = Signal::derive(move || shown_bisections(&results.get_value(), &filter.get()).len());

    let cards = move || {
        let results = results.get_value();
        let shown = shown_bisections(&results, &filter.get())
            .into_iter()
            .take(limit.get());
        shown
            .map(|it| view! { <Card card=BisectionCard::of(it, &pages.get()) /> })
            .collect_view()
    };

    view! {
        <div class="stack">
            <h2>{move || count(total.get(), "bisection")}</h2>
            {cards}
            <ShowMore limit total />
        </div>
    }
    .into_any()
}

#[component]
fn Card(card: BisectionCard) -> impl IntoView {
    view! {
        <div class="stack tight finding plain">
            <h3><MentionLink mention=card.answer /></h3>
            <p>{card.facts}</p>
            <p>"Commits: " <MentionLink mention=card.range /></p>
            <TitledTable table=card.table />
        </div>
    }
    .into_any()
}
