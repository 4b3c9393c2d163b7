//! Getting results in: from files, folders and zips, a URL, a run, or the sample.

use std::io::{BufRead, Cursor};
use std::sync::Arc;

use leptos::prelude::*;

use crate::catalog::Catalog;
use crate::dashboard::sample;
use crate::error::{Error, Result};
use crate::github::{self, RunRef};
use crate::readers::archive::MAX_BYTES;
use crate::readers::{FileErrors, is_result_name};
use crate::store::{DatasetBuilder, Provenance};
use crate::text::count;
use crate::web::browser::Browser;
use crate::web::parts::{
    Views, button, empty, entry, file_button, folded, group, live, loading, problem, text,
};
use crate::web::run::connection;
use crate::web::state::{Shared, spawn};

const SAMPLE: &str = "sample";
const MAX_FAULTS: usize = 8;

#[derive(Clone, Copy)]
pub struct Sources {
    state: Shared,
    browser: Browser,
    is_loading: RwSignal<bool>,
    faults: RwSignal<Vec<Error>>,
    /// All that was dropped so far, so that more can be added.
    dropped: StoredValue<DatasetBuilder>,
    /// Notified to load the same source again.
    retry: RwSignal<()>,
}

impl Sources {
    pub fn new(state: Shared) -> Self {
        let (is_loading, faults, dropped, retry) = Default::default();
        let sources = Self {
            state,
            browser: state.browser(),
            is_loading,
            faults,
            dropped,
            retry,
        };
        let source = state.value("src");
        let is_ready = Memo::new(move |_| state.catalog_state.get() != Some(Ok(())));
        Effect::new(move || {
            let (source, browser) = (source.get(), state.browser());
            sources.retry.track();
            sources.is_loading.set(!source.is_empty());
            if source.is_empty() && sources.dropped.with_value(DatasetBuilder::is_empty) {
                state.results.set(None);
            } else if !source.is_empty() && is_ready.get() {
                sources.dropped.set_value(DatasetBuilder::default());
                state.progress.set(String::new());
                spawn(async move {
                    let (mut reader, mut faults) =
                        (DatasetBuilder::default(), FileErrors::default());
                    let outcome = sources
                        .fetch(browser, &source, &mut reader, &mut faults)
                        .await;
                    faults.broken.extend(outcome.err());
                    sources.show(reader, faults);
                });
            }
        });
        sources
    }

    async fn fetch(
        self,
        browser: Browser,
        source: &str,
        reader: &mut DatasetBuilder,
        faults: &mut FileErrors,
    ) -> Result<()> {
        let (state, catalog) = (self.state, self.state.catalog.get_untracked());
        if source == SAMPLE {
            return sample::read(reader);
        }
        if let Ok(RunRef { repo, id }) = RunRef::parse(source) {
            crate::github::read_run(&state.client(browser, repo)?, &catalog, id, reader, faults)
                .await?;
            faults.broken.iter_mut().for_each(|error| {
                *error = error.clone().adding(
                    " You can also download the artifact from the run's page, and drop it here.",
                )
            });
            return Ok(());
        }
        let bytes = github::download(&browser, &state.host().resolve(source), MAX_BYTES)
            .await
            .map_err(|error| error.about(source))?;
        read(reader, &catalog, source, &bytes, faults);
        Ok(())
    }

    fn show(
        self,
        reader: DatasetBuilder,
        FileErrors {
            skipped,
            mut broken,
        }: FileErrors,
    ) {
        let dataset = reader.finish();
        broken.extend(skipped);
        self.state
            .results
            .set((!dataset.runs.is_empty()).then(|| Arc::new(dataset)));
        self.faults.set(broken);
        self.is_loading.set(false);
    }

    fn take(self, event: &web_sys::Event) {
        let files = self.browser.files(event, MAX_BYTES);
        spawn(async move {
            let (files, mut faults, catalog) = (
                files.await,
                FileErrors::default(),
                self.state.catalog.get_untracked(),
            );
            // In a folder, such as a checkout of the store, only what may be a result counts.
            let is_wanted =
                |path: &str| !path.contains('/') || (is_result_name(path) && !path.contains("/."));
            self.dropped.update_value(|reader| {
                for (path, bytes) in files.iter().filter(|file| is_wanted(&file.0)) {
                    match bytes {
                        Some(bytes) => read(reader, &catalog, path, bytes, &mut faults),
                        None => faults.broken.push(Error::new(
                            format!("{path}: it can't be read, or is over 256 MiB"),
                            "Make a bundle with `benchmatrix pack`.",
                        )),
                    }
                }
            });
            self.state.set("src", "");
            self.show(self.dropped.get_value(), faults);
        });
    }

    pub fn drop_zone(self, children: Views) -> AnyView {
        let accept = |event: web_sys::DragEvent| event.prevent_default();
        let take = move |event: web_sys::DragEvent| (event.prevent_default(), self.take(&event)).1;
        view! { <div class="stack" on:dragover=accept on:drop=take>{children}</div> }.into_any()
    }

    pub fn panel(self) -> AnyView {
        let (state, source) = (self.state, self.state.value("src"));
        let load = move |source: &str| (state.set("src", source), self.retry.notify()).1;
        let has_results = Memo::new(move |_| state.results.with(Option::is_some));
        let ways = move || {
            let files = vec![
                button(
                    if has_results.get_untracked() {
                        ""
                    } else {
                        "primary"
                    },
                    "Load sample data",
                    move || load(SAMPLE),
                ),
                file_button(
                    "Choose files",
                    false,
                    Box::new(move |event| self.take(event)),
                ),
                file_button(
                    "Choose a folder",
                    true,
                    Box::new(move |event| self.take(event)),
                ),
            ];
            let remote = entry(
                "From a URL or a run",
                "a bundle's URL, or a run's id or link",
                "Load",
                Box::new(move |source| load(&source)),
            );
            vec![
                group("row", files),
                remote,
                folded(
                    "Repository and token, for a run",
                    false,
                    vec![connection(state, Vec::new())],
                ),
            ]
        };
        let hint = "Drop result files, folders or artifact zips here. They are read in your browser, and go nowhere else.";
        let choices = move || match has_results.get() {
            true => untrack(|| folded("Load other results", false, ways())),
            false => untrack(|| {
                group(
                    "card",
                    vec![empty(
                        "See what changed, and what is only noise",
                        hint,
                        ways(),
                    )],
                )
            }),
        };
        let status = move || {
            let faults = self.faults.get();
            let mut parts: Views = faults.iter().take(MAX_FAULTS).map(problem).collect();
            parts.extend((faults.len() > MAX_FAULTS).then(|| {
                text(
                    "muted",
                    format!("… and {}", count(faults.len() - MAX_FAULTS, "more file")),
                )
            }));
            parts.extend(
                self.is_loading
                    .get()
                    .then(|| loading(state, "Loading results")),
            );
            parts.extend((source.get() == SAMPLE).then(|| {
                text(
                    "note warn",
                    "Sample data: these numbers are invented, and were measured on no device.",
                )
            }));
            group("stack tight", parts)
        };
        group("stack tight", vec![live(choices), live(status)])
    }
}

fn read(
    reader: &mut DatasetBuilder,
    catalog: &Catalog,
    path: &str,
    bytes: &[u8],
    faults: &mut FileErrors,
) {
    faults.visit(
        path,
        Cursor::new(bytes),
        &mut |path, file: &mut dyn BufRead| reader.read(file, &Provenance::of_path(catalog, path)),
    );
}
