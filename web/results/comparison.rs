//! The two tabs that set a head against a base: an A/B run, and any two commits.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::key;
use crate::dashboard::results::ab_runs::ab_menu;
use crate::dashboard::results::commits::Revisions;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::result_set::ResultSet;
use crate::dashboard::results::verdicts::Verdicts;
use crate::web::components::{Dropdown, EmptyState, RowAction, VerdictTable};
use crate::web::state::use_shared;

const NO_SUCH_RUN: &str = "These results have no such A/B run.";
const TWO_COMMITS: &str = "It takes two commits that these results have runs of.";

type MaybeVerdicts = Memo<Option<Arc<Verdicts>>>;

#[component]
pub fn AbRuns(
    results: Arc<ResultSet>,
    verdicts: MaybeVerdicts,
    filter: Memo<Filter>,
) -> impl IntoView {
    let menu = use_shared().derive(move |link| ab_menu(&results, link.get(key::AB)));

    view! {
        <div class="stack">
            <Dropdown name=key::AB label="A/B run" menu=menu.into() />
            <Outcome verdicts filter action=RowAction::ShowPairs hint=NO_SUCH_RUN />
        </div>
    }
    .into_any()
}

#[component]
pub fn CommitComparison(
    results: Arc<ResultSet>,
    verdicts: MaybeVerdicts,
    filter: Memo<Filter>,
) -> impl IntoView {
    let results = StoredValue::new(results);
    let revisions = use_shared().derive(Revisions::of);

    let base_menu = Signal::derive(move || revisions.get().base_menu(&results.get_value().all));
    let head_menu = Signal::derive(move || revisions.get().head_menu(&results.get_value().all));

    view! {
        <div class="stack">
            <div class="fields">
                <Dropdown name=key::BASE label="Base" menu=base_menu />
                <Dropdown name=key::TIP label="Head" menu=head_menu />
            </div>
            <Outcome verdicts filter action=RowAction::OpenSeries hint=TWO_COMMITS />
        </div>
    }
    .into_any()
}

#[component]
fn Outcome(
    verdicts: MaybeVerdicts,
    filter: Memo<Filter>,
    action: RowAction,
    /// Why there could be no verdicts.
    hint: &'static str,
) -> impl IntoView {
    move || match verdicts.get() {
        Some(verdicts) => view! { <VerdictTable verdicts filter action /> }.into_any(),
        None => view! { <EmptyState title="Nothing to compare" hint /> }.into_any(),
    }
}
