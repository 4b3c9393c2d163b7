//! Asking for something in the results to be measured.

use crate::dashboard::results::rerun::{attributes, open_request};
use crate::dashboard::results::result_set::ResultSet;
use crate::plan::Request;
use crate::web::state::Shared;

/// The page opens the request. A widget leaves that to its host, through the event.
pub fn ask_for(state: Shared, request: &Request, results: &ResultSet) {
    state
        .host()
        .emit("bench-request", &attributes(request, results));

    if state.host().is_page() {
        state.edit(|link| open_request(link, request, results));
    }
}
