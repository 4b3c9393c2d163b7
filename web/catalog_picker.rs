//! Which catalog is in use: a bundled one, or one from a repository, a URL or a file.

use std::sync::Arc;

use leptos::prelude::*;

use super::browser::Browser;
use super::parts::{
    entry, file_button, folded, group, live, loading, nothing, problem, select, text,
};
use super::state::{Shared, spawn};
use crate::catalog::{BUNDLED, Catalog, FILE_NAME, bundled_text};
use crate::error::{Error, Result};
use crate::github::{self, Repo};

/// In a link, `repo:OWNER/NAME@BRANCH` is a repository's catalog, and `file` one that was chosen from disk.
pub const OF_REPO: &str = "repo:";
const OF_FILE: &str = "file";
const MAX_BYTES: u64 = 2 << 20;

fn show(state: Shared, loaded: Result<Catalog>) {
    state.catalog_state.set(
        loaded
            .map(|catalog| state.catalog.set(Arc::new(catalog)))
            .err()
            .map(Err),
    );
}

pub fn follow_link(state: Shared) {
    let source = state.value("catalog");
    Effect::new(move |earlier: Option<()>| match source.get() {
        name if name.is_empty() => show(state, Catalog::bundled(BUNDLED[0].0)),
        name if bundled_text(&name).is_some() => show(state, Catalog::bundled(&name)),
        name if name == OF_FILE && earlier.is_some() => {}
        name if name == OF_FILE => show(
            state,
            Err(Error::new(
                "This link's catalog was a file, which a link can't carry",
                "Choose the file again.",
            )),
        ),
        name => {
            if name.starts_with(OF_REPO) {
                state.token.track();
            }
            let browser = state.browser();
            state.catalog_state.set(Some(Ok(())));
            spawn(async move {
                show(
                    state,
                    fetch(state, browser, &name)
                        .await
                        .map_err(|error| error.about(&name)),
                )
            });
        }
    });
}

async fn fetch(state: Shared, browser: Browser, source: &str) -> Result<Catalog> {
    let Some(place) = source.strip_prefix(OF_REPO) else {
        return Catalog::parse(&String::from_utf8_lossy(
            &github::download(&browser, &state.host().resolve(source), MAX_BYTES).await?,
        ));
    };
    let (repo, branch) = place
        .split_once('@')
        .map_or((place, None), |(repo, branch)| (repo, Some(branch)));
    let toml = state
        .client(browser, Some(Repo::parse(repo)?))?
        .file(FILE_NAME, branch)
        .await?;
    Catalog::parse(&toml.ok_or_else(|| {
        Error::new(
            format!("there is no {FILE_NAME}"),
            "Check the name. A private repository needs a token.",
        )
    })?)
}

/// What stands in for a view's content while its catalog isn't there.
pub fn pending(state: Shared) -> Option<AnyView> {
    state.catalog_state.get().map(|pending| {
        pending.map_or_else(
            |error| problem(&error),
            |()| loading(state, "Loading the catalog"),
        )
    })
}

pub fn picker(state: Shared) -> AnyView {
    let (source, browser) = (state.value("catalog"), state.browser());
    let choice = move || {
        let chosen = Some(source.get())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| BUNDLED[0].0.into());
        select(
            state,
            "catalog",
            "Catalog",
            &chosen,
            BUNDLED.map(|(name, _)| (name.into(), name.into())).into(),
        )
    };
    let from_file = move |event: &web_sys::Event| {
        let files = browser.files(event, MAX_BYTES);
        spawn(async move {
            let Some((name, bytes)) = files.await.pop() else {
                return;
            };
            let bytes = bytes.ok_or_else(|| {
                Error::new(
                    "it can't be read, or is over the limit of 1 MiB",
                    "Check that it is the right file.",
                )
            });
            state.set("catalog", OF_FILE);
            show(
                state,
                bytes
                    .and_then(|bytes| Catalog::parse(&String::from_utf8_lossy(&bytes)))
                    .map_err(|error| error.about(name)),
            );
        });
    };
    let from_repo = move |name: String| {
        state.set("repo", name.split('@').next().unwrap_or_default());
        state.set("catalog", &format!("{OF_REPO}{name}"));
    };
    let others = vec![
        entry(
            "From a repository",
            "owner/name or owner/name@branch",
            "Load",
            Box::new(from_repo),
        ),
        entry(
            "From a URL",
            "https://…/benchmatrix.toml",
            "Load",
            Box::new(move |url| state.set("catalog", &url)),
        ),
        file_button("Choose a catalog file", false, Box::new(from_file)),
    ];
    let about = move || {
        Some(state.catalog.get().about.clone())
            .filter(|about| !about.is_empty())
            .map_or_else(nothing, |about| text("muted", about))
    };
    group(
        "stack tight",
        vec![
            live(choice),
            live(about),
            folded("Load another catalog", false, others),
        ],
    )
}
