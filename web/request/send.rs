//! Starting a run: where, with which token, what will be sent, and what came of it.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::json;

use super::Settled;
use crate::catalog::FILE_NAME;
use crate::error::{Error, Result};
use crate::github::Client;
use crate::github::{self, Launch, Started};
use crate::plan::{Plan, Request};
use crate::text::{self, count};
use crate::web::browser::Browser;
use crate::web::catalog_picker::OF_REPO;
use crate::web::exports::to_js;
use crate::web::parts::{
    Views, announced, button, field, folded, group, heading, link, live, loading, nothing, problem,
    text,
};
use crate::web::run::connection;
use crate::web::state::{Shared, spawn};

#[derive(Clone, Default)]
enum Step {
    #[default]
    Idle,
    Busy,
    /// Starting would cancel these runs.
    Asking(Vec<String>),
    Ended(Vec<Started>, Option<Error>),
}

#[derive(Clone, Copy)]
pub struct Sender {
    state: Shared,
    browser: Browser,
    step: RwSignal<Step>,
    warnings: RwSignal<Vec<String>>,
}

impl Sender {
    pub fn new(state: Shared) -> Self {
        let sender = Self {
            state,
            browser: state.browser(),
            step: RwSignal::default(),
            warnings: RwSignal::default(),
        };
        // An answer is about one request to one place. Another of either starts afresh.
        let subject = Memo::new(move |_| {
            state.link.with(|link| {
                (
                    link.request().ok(),
                    ["repo", "branch", "workflow"].map(|key| link.get(key).to_owned()),
                )
            })
        });
        Effect::new(move || {
            subject.track();
            if !matches!(sender.step.get_untracked(), Step::Busy) {
                sender.step.set(Step::Idle);
                sender.warnings.set(Vec::new());
            }
        });
        sender
    }

    /// `accepted` are the dangers that the user has agreed to. A second click finds the step busy, and does nothing.
    fn start(self, accepted: Vec<String>) {
        if matches!(self.step.get_untracked(), Step::Busy)
            || matches!(self.step.get_untracked(), Step::Ended(started, _) if !started.is_empty())
        {
            return;
        }
        self.step.set(Step::Busy);
        self.state.progress.set(String::new());
        spawn(async move {
            let mut warnings = Vec::new();
            let step = self.send(&accepted, &mut warnings).await;
            self.warnings.set(warnings);
            self.step
                .set(step.unwrap_or_else(|error| Step::Ended(Vec::new(), Some(error))));
        });
    }

    async fn send(self, accepted: &[String], warnings: &mut Vec<String>) -> Result<Step> {
        let state = self.state;
        let request = state.link.get_untracked().request()?;
        let client = state.client(self.browser, None)?;
        let launches = self.prepare(&client, request.clone(), warnings).await?;
        let dangers: Vec<_> = launches
            .iter()
            .flat_map(|launch| launch.dangers(&client))
            .collect();
        if dangers.len() > accepted.len() {
            return Ok(Step::Asking(dangers));
        }
        let (mut started, mut failure) = (Vec::new(), None);
        for launch in &launches {
            match github::launch(&client, launch, &started).await {
                Ok(own) => {
                    let (repo, inputs) = (client.repo.to_string(), &launch.dispatch.inputs);
                    let detail = json!({ "repo": repo, "workflow": own.workflow, "ref": launch.branch, "inputs": inputs, "run": own.run, "url": own.link });
                    state.host().emit("bench-dispatch", to_js(&detail));
                    started.push(own);
                }
                Err(error) => {
                    failure = Some(error);
                    break;
                }
            }
        }
        if state.link.get_untracked().request() == Ok(request) {
            state.set(
                "run",
                &text::some_of(
                    started
                        .iter()
                        .filter_map(|own| own.run)
                        .map(|id| id.to_string()),
                    usize::MAX,
                )
                .replace(' ', ""),
            );
            state.set("unplanned", "");
        }
        Ok(Step::Ended(started, failure))
    }

    async fn prepare(
        self,
        client: &Client<Browser>,
        mut request: Request,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Launch>> {
        let (state, mut catalog) = (self.state, self.state.catalog.get_untracked());
        let (branch, workflow, previewed) = (
            state.peek("branch"),
            state.peek("workflow"),
            crate::plan(&catalog, &request)?,
        );
        if branch.trim().is_empty() || state.token.get_untracked().trim().is_empty() {
            return Err(Error::new(
                "A branch and a token are needed",
                "Fill both in. Without a token, use “Copy as command”.",
            ));
        }
        let pull_request = branch
            .trim()
            .strip_prefix('#')
            .and_then(|number| number.parse().ok());
        let target = github::target(client, &branch, pull_request, warnings).await?;
        let source = state.peek("catalog");
        if (source.is_empty() || source.starts_with(OF_REPO))
            && let Some(theirs) =
                github::repository_catalog(client, &target.branch, warnings).await?
        {
            if Plan::draft(&theirs, &request).cells != previewed.cells {
                state.set(
                    "catalog",
                    &format!("{OF_REPO}{}@{}", client.repo, target.branch),
                );
                let cause = format!(
                    "Nothing was started: the branch has a {FILE_NAME} of its own, which gives other jobs"
                );
                return Err(Error::new(
                    cause,
                    "The matrix now shows those. Check it, and start again.",
                ));
            }
            catalog = Arc::new(theirs);
        }
        if !request.against.is_empty() {
            request.against = github::pin_base(client, &request.against, warnings).await?;
        }
        let nonce = format!(
            "{:08x}",
            (js_sys::Math::random() * f64::from(u32::MAX)) as u32
        );
        github::prepare(
            client,
            (&catalog, &crate::plan(&catalog, &request)?),
            &target,
            Some(&workflow),
            &nonce,
            warnings,
        )
        .await
    }
}

pub fn panel(state: Shared, sender: Sender, plan: Settled) -> AnyView {
    let (workflow, branch) = (state.value("workflow"), state.value("branch"));
    let dispatches = Memo::new(move |_| {
        let plan = plan.get().filter(|plan| plan.refusal().is_none())?;
        Some(github::dispatches(
            &state.catalog.get_untracked(),
            &plan,
            Some(&workflow.get()),
        ))
    });
    let preview = move || match dispatches.get() {
        None => text(
            "muted",
            "Once the request has jobs, what will be sent shows here.",
        ),
        Some(Err(error)) => problem(&error),
        Some(Ok(all)) => {
            let body = |own: &github::Dispatch| {
                text(
                    "code",
                    format!(
                        "{}\n{:#}",
                        own.workflow.file,
                        json!({ "ref": branch.get(), "inputs": own.inputs })
                    ),
                )
            };
            let caveats = all
                .iter()
                .filter_map(github::Dispatch::caveat)
                .map(|caveat| text("muted", caveat + "."));
            folded(
                "What will be sent",
                true,
                all.iter().map(body).chain(caveats).collect(),
            )
        }
    };
    let runs = Memo::new(move |_| dispatches.get().and_then(Result::ok).map(|all| all.len()));
    let start = move || match runs.get() {
        Some(1) => button("primary", "Start run", move || sender.start(Vec::new())),
        Some(several) => button(
            "primary",
            format!("Start {}", count(several, "run")),
            move || sender.start(Vec::new()),
        ),
        None => nothing(),
    };
    let outcome = move || {
        let mut parts: Views = sender
            .warnings
            .get()
            .into_iter()
            .map(|warning| text("note warn", warning))
            .collect();
        match sender.step.get() {
            Step::Idle => parts.push(live(start)),
            Step::Busy => parts.push(loading(state, "Starting")),
            Step::Asking(dangers) => {
                parts.extend(dangers.iter().map(|danger| text("note warn", danger)));
                let wait = button("primary", "Don't start", move || {
                    sender.step.set(Step::Idle)
                });
                parts.push(group(
                    "row",
                    vec![
                        wait,
                        button("danger", "Start anyway", move || {
                            sender.start(dangers.clone())
                        }),
                    ],
                ));
            }
            Step::Ended(started, failure) => {
                parts.extend(
                    started
                        .iter()
                        .map(started_note)
                        .chain(failure.as_ref().map(problem)),
                );
                parts.push(if started.is_empty() {
                    live(start)
                } else {
                    button("", "Prepare another run", move || again(sender))
                });
            }
        }
        group("stack start", parts)
    };
    let notice = move || {
        Some(state.catalog.get().notice.clone())
            .filter(|notice| !notice.is_empty())
            .map_or_else(nothing, |notice| text("note", notice))
    };
    let target = vec![
        field(state, "branch", "Branch", "text", "name, or #12 for a PR"),
        field(state, "workflow", "Workflow", "text", "the catalog's"),
    ];
    group(
        "card stack",
        vec![
            heading("Start it on GitHub".into()),
            live(notice),
            connection(state, target),
            live(preview),
            announced(live(outcome)),
        ],
    )
}

fn again(sender: Sender) {
    sender.state.set("run", "");
    sender.step.set(Step::Idle);
}

fn started_note(started: &Started) -> AnyView {
    let label = started.run.map_or("Open the list of runs".into(), |id| {
        format!("Open run {id} on GitHub")
    });
    let said = format!(
        "Started {}. {}",
        started.workflow,
        started.doubt.as_deref().unwrap_or_default()
    );
    group(
        if started.doubt.is_some() {
            "note warn"
        } else {
            "note good"
        },
        vec![text("", said), link(label, started.link.clone())],
    )
}
