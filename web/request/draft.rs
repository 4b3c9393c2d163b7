//! The request as it stands, and its plan.

use std::sync::Arc;

use leptos::prelude::*;

use crate::cost::Estimate;
use crate::dashboard::request::picker::request_with;
use crate::dashboard::request::submission::Submission;
use crate::error::Result;
use crate::plan::Plan;
use crate::web::state::Shared;

/// A refused request still has a plan. An error is that of a link that holds no valid request.
#[derive(Clone, Copy)]
pub struct Draft {
    pub submission: Memo<Result<Submission>>,
    pub plan: Memo<Result<Arc<Plan>>>,
    pub estimate: Memo<Option<Estimate>>,
    nonce: RwSignal<u32>,
}

impl Draft {
    pub fn new(state: Shared) -> Self {
        let nonce = RwSignal::new(new_nonce());
        let submission = Memo::new(move |_| {
            let link = state.link.get();
            let request = request_with(link.clone(), state.typed_name.get())?;
            Ok(Submission::new(
                &link,
                request,
                state.catalog.get(),
                state.access.get(),
                nonce.get(),
            ))
        });

        // The two memos below compare their own parts.
        let costed = move |_: Option<&_>| {
            let results = state.sources.results.get();
            let history = results.as_ref().and_then(|it| it.to_estimate_by());
            let (plan, estimate) = submission.get()?.plan(history);
            Ok((Arc::new(plan), estimate))
        };
        let costed: Memo<Result<_>> = Memo::new_with_compare(costed, |_, _| true);

        Self {
            submission,
            plan: Memo::new(move |_| Ok(costed.get()?.0)),
            estimate: Memo::new(move |_| costed.get().ok()?.1),
            nonce,
        }
    }

    /// A run is found again by its nonce, so no two starts may share one.
    pub fn renew_nonce(self) {
        self.nonce.set(new_nonce());
    }
}

fn new_nonce() -> u32 {
    (js_sys::Math::random() * f64::from(u32::MAX)) as u32
}
