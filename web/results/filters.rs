//! The fields that narrow the results.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::key;
use crate::dashboard::results::branches::branch_menu;
use crate::dashboard::results::filter::{Facet, Filterable};
use crate::dashboard::results::result_set::ResultSet;
use crate::web::components::{Dropdown, LinkField};
use crate::web::state::use_shared;

/// A tab has only the fields that apply to it.
#[component]
pub fn Filters(
    results: Arc<ResultSet>,
    filterable: Memo<Filterable>,
    is_of_history: Memo<bool>,
) -> impl IntoView {
    let state = use_shared();
    let facets = Facet::ALL.map(|facet| view! { <FacetFilter facet filterable /> });

    let verdict = state.value(key::VERDICT);
    let verdicts = Signal::derive(move || filterable.read().verdict_menu(&verdict.get()));
    let branches = state.derive(move |link| branch_menu(&results, link.get(key::ON)));
    let branch_choices = Signal::derive(move || branches.get().unwrap_or_default());

    view! {
        <div class="fields filters">
            <div class="contents">{facets}</div>
            <Show when=move || !filterable.read().verdicts.is_empty()>
                <Dropdown name=key::VERDICT label="Verdict" menu=verdicts />
            </Show>
            <Show when=move || is_of_history.get()>
                <Show when=move || branches.read().is_some()>
                    <Dropdown name=key::ON label="Branch" menu=branch_choices />
                </Show>
                <LinkField name=key::FROM label="From" kind="date" />
                <LinkField name=key::TO label="To" kind="date" />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn FacetFilter(facet: Facet, filterable: Memo<Filterable>) -> impl IntoView {
    let chosen = use_shared().value(facet.key());
    let menu = Signal::derive(move || filterable.read().facet_menu(facet, &chosen.get()));

    view! { <Dropdown name=facet.key() label=facet.label() menu /> }
}
