//! The fields that narrow the results.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::key;
use crate::dashboard::results::filter::{Facet, branch_menu, has_several_branches};
use crate::store::Dataset;
use crate::web::components::{Dropdown, LinkField};
use crate::web::state::use_shared;

#[component]
pub fn Filters(all: Arc<Dataset>) -> impl IntoView {
    let facets = Facet::ALL.map(|facet| view! { <FacetFilter facet all=all.clone() /> });
    let branch = has_several_branches(&all).then(|| view! { <BranchFilter all /> });

    view! {
        <div class="fields filters">
            <div class="contents">{facets} {branch}</div>
            <LinkField name=key::FROM label="From" kind="date" />
            <LinkField name=key::TO label="To" kind="date" />
        </div>
    }
    .into_any()
}

#[component]
fn FacetFilter(facet: Facet, all: Arc<Dataset>) -> impl IntoView {
    let chosen = use_shared().value(facet.key());
    let menu = Signal::derive(move || facet.menu(&all, &chosen.get()));

    view! { <Dropdown name=facet.key() label=facet.label() menu /> }
}

#[component]
fn BranchFilter(all: Arc<Dataset>) -> impl IntoView {
    let chosen = use_shared().value(key::ON);
    let menu = Signal::derive(move || branch_menu(&all, &chosen.get()));

    view! { <Dropdown name=key::ON label="Branch" menu /> }
}
