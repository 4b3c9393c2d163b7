//! Asking for series to be measured again.

use leptos::prelude::*;

use crate::dashboard::results::overview::{attributes, request_to_measure};
use crate::record::SeriesKey;
use crate::web::state::Shared;

/// The page opens the request. A widget leaves that to its host, through the event.
pub fn run_again(state: Shared, keys: &[SeriesKey]) {
    let request = request_to_measure(&state.catalog.get_untracked(), keys);
    state.host().emit("bench-request", &attributes(&request));

    if state.host().is_page() {
        state.link.update(|link| link.open_request(&request));
    }
}
