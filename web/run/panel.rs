//! One run, followed until it ends.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::json;

use crate::catalog::Catalog;
use crate::dashboard::grid::Grid;
use crate::error::{Error, Result};
use crate::github::{self, Board, Follower, Snapshot};
use crate::github::{Client, RunRef, Transport};
use crate::plan::{MAX_JOBS, Plan};
use crate::render;
use crate::web::browser::Browser;
use crate::web::exports::to_js;
use crate::web::grid::grid;
use crate::web::parts::{
    Views, announced, button, group, heading, link, live, loading, nothing, problem, table, text,
};
use crate::web::state::{Shared, spawn};

/// Seconds to wait for typing to pause before asking GitHub with a changed repository or token.
const SETTLE: f64 = 0.4;

struct Seen {
    snapshot: Snapshot,
    board: Board,
    catalog: Arc<Catalog>,
    link: String,
}

#[derive(Clone, Copy)]
struct Panel {
    state: Shared,
    browser: Browser,
    run: StoredValue<String>,
    seen: RwSignal<Option<Arc<Seen>>>,
    error: RwSignal<Option<Error>>,
    /// The attempt to wait for. Setting it follows the run afresh.
    attempt: RwSignal<u64>,
    is_acting: RwSignal<bool>,
}

pub fn panel(state: Shared, run: String, planned: bool) -> AnyView {
    let (seen, error, attempt, is_acting) = Default::default();
    let panel = Panel {
        state,
        browser: state.browser(),
        run: StoredValue::new(run),
        seen,
        error,
        attempt,
        is_acting,
    };
    let repo = state.value("repo");
    Effect::new(move |earlier: Option<()>| {
        repo.track();
        state.token.track();
        state.api.track();
        let (browser, attempt) = (state.browser(), panel.attempt.get());
        spawn(async move {
            browser
                .sleep(if earlier.is_some() { SETTLE } else { 0.0 })
                .await;
            panel.error.set(None);
            panel
                .error
                .set(panel.follow(browser, attempt, planned).await.err());
        });
    });
    let (rows, is_asking) = (RwSignal::new(MAX_JOBS), RwSignal::new(false));
    let drawn = move |draw: Box<dyn Fn(&Seen) -> AnyView + Send + Sync>| {
        live(move || panel.seen.get().map_or_else(nothing, |seen| draw(&seen)))
    };
    let title = drawn(Box::new(
        |Seen {
             snapshot, board, ..
         }| heading(render::board(&snapshot.run, board).title),
    ));
    let body = drawn(Box::new(
        move |Seen {
                  snapshot,
                  board,
                  catalog,
                  ..
              }| {
            let cells = match board.tiles.is_empty() {
                true => text("muted", "No job of the matrix has started."),
                false => grid(
                    state,
                    "The run's cells",
                    Grid::of_board(catalog, &snapshot.run, board),
                    rows,
                    None,
                ),
            };
            let others = render::board(&snapshot.run, board)
                .tables
                .into_iter()
                .skip(1)
                .filter(|own| !own.rows.is_empty());
            group(
                "stack",
                [cells]
                    .into_iter()
                    .chain(others.map(|own| table(&own)))
                    .collect(),
            )
        },
    ));
    let status = move || match panel.error.get() {
        Some(error) => group(
            "stack start",
            vec![
                problem(&error),
                button("", "Look again", move || panel.attempt.notify()),
            ],
        ),
        None if panel.seen.with(Option::is_none) => loading(state, "Reading the run"),
        None => text("muted", state.progress.get()),
    };
    let actions = drawn(Box::new(move |seen| {
        group("row", panel.actions(seen, is_asking))
    }));
    group(
        "card stack",
        vec![
            group("bar", vec![announced(title), actions]),
            live(status),
            body,
        ],
    )
}

impl Panel {
    fn open(self, browser: Browser) -> Result<(Client<Browser>, u64)> {
        let RunRef { repo, id } = RunRef::parse(&self.run.get_value())?;
        Ok((self.state.client(browser, repo)?, id))
    }

    async fn follow(self, browser: Browser, attempt: u64, planned: bool) -> Result<()> {
        let (state, (client, id)) = (self.state, self.open(browser)?);
        let request = state
            .link
            .get_untracked()
            .request()
            .ok()
            .filter(|_| planned);
        let mut plan =
            request.and_then(|request| crate::plan(&state.catalog.get_untracked(), &request).ok());
        let (mut follower, mut known) = (
            Follower::new(id, attempt.max(u64::from(plan.is_some()))),
            None,
        );
        while let Some(snapshot) = follower.next(&client).await? {
            let at_hand = state.catalog.get_untracked();
            let catalog = match known.take() {
                Some(catalog) => catalog,
                None if plan.is_some() => at_hand,
                None => github::catalog_of_run(&client, &snapshot.run, &at_hand)
                    .await
                    .map_or(at_hand, Arc::new),
            };
            plan.iter_mut()
                .for_each(|plan: &mut Plan| plan.keep_workflow(snapshot.run.workflow_file()));
            let (board, link) = (
                snapshot.board(&catalog, plan.as_ref()),
                client.run_link(&snapshot.run),
            );
            let (repo, run) = (client.repo.to_string(), &snapshot.run);
            state.host().emit(
                "bench-run",
                to_js(&json!({ "repo": repo, "run": id, "attempt": run.attempt(), "state": run.state(), "url": link })),
            );
            state.progress.set(String::new());
            self.is_acting.set(false);
            self.seen.set(Some(Arc::new(Seen {
                snapshot,
                board,
                catalog: catalog.clone(),
                link,
            })));
            known = Some(catalog);
        }
        Ok(())
    }

    /// Cancelling takes two clicks, since a run holds devices that may have been hours in coming.
    fn actions(self, seen: &Seen, is_asking: RwSignal<bool>) -> Views {
        let (state, is_done) = (self.state, seen.snapshot.run.state().is_done());
        let mut all = vec![link("Open on GitHub".into(), seen.link.clone())];
        match (is_done, is_asking.get()) {
            _ if self.is_acting.get() => all.push(loading(state, "Asking GitHub")),
            (false, false) => all.push(button("", "Cancel run", move || is_asking.set(true))),
            (false, true) => all.extend([
                button("", "Keep it running", move || is_asking.set(false)),
                button("danger", "Yes, cancel it", move || {
                    (is_asking.set(false), self.act(false)).1
                }),
            ]),
            (true, _) if seen.snapshot.passed() => {}
            (true, _) => all.push(button("primary", "Retry failed jobs", move || {
                self.act(true)
            })),
        }
        if is_done && state.host().is_page() {
            let source = seen.link.clone();
            all.push(button("", "See results", move || {
                [("src", source.as_str()), ("view", "results")]
                    .iter()
                    .for_each(|(key, value)| state.set(key, value))
            }));
        }
        all
    }

    fn act(self, is_retry: bool) {
        if self.is_acting.get_untracked() {
            return;
        }
        self.is_acting.set(true);
        spawn(async move {
            let ask = async {
                let (client, id) = self.open(self.browser)?;
                if is_retry {
                    github::retry(&client, id).await
                } else {
                    github::cancel(&client, id).await.map(|()| 0)
                }
            };
            match ask.await {
                Ok(attempt) => self.attempt.set(attempt),
                Err(error) => (self.is_acting.set(false), self.error.set(Some(error))).1,
            }
        });
    }
}
