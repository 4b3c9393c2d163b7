//! Keeps the results in step with the link, the dropped files, the catalog and the token.

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;

use super::catalogs::CatalogLoader;
use super::era::Slot;
use super::task::{Task, TaskControl, TaskState};
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::link::Link;
use crate::dashboard::results::dropped::Dropped;
use crate::dashboard::results::loading::{Load, Loaded, Version};
use crate::dashboard::results::result_set::ResultSet;
use crate::dashboard::results::source::Source;
use crate::dashboard::results::source_list::{ListedSource, SourceList, SourceRow};
use crate::web::browser::Browser;
use crate::web::host::Host;

/// What each load gave, so that one more source doesn't read the others again.
type Kept = Vec<(Load, Arc<Loaded>)>;

#[derive(Clone, Copy)]
pub struct SourceLoader {
    /// No link can carry these, so they stay whatever the link does.
    pub dropped: RwSignal<Vec<Arc<Dropped>>>,
    /// How often each source has been asked for again, by its name.
    reloads: RwSignal<BTreeMap<String, u64>>,
    /// The last attempt that was seen to end, by the run's id. Its results have changed then.
    pub ended_runs: RwSignal<BTreeMap<u64, u64>>,
    pub loading: TaskControl,
    pub rows: Memo<Vec<SourceRow>>,
    /// None while any source is still being read, since it could change a verdict.
    pub results: Memo<Option<Arc<ResultSet>>>,
}

impl SourceLoader {
    pub fn new(
        host: StoredValue<Host, LocalStorage>,
        link: RwSignal<Link>,
        catalogs: CatalogLoader,
        access: Memo<GitHubAccess>,
    ) -> Self {
        let dropped = RwSignal::new(Vec::new());
        let reloads = RwSignal::new(BTreeMap::new());
        let ended_runs = RwSignal::new(BTreeMap::new());

        let sources = Memo::new(move |_| {
            let parse = |value: &String| Source::parse(value, |url| host.get_value().resolve(url));
            let of_link = link.read().sources();
            let of_drops = dropped.get().into_iter().map(Source::Dropped);
            Vec::from_iter(of_drops.chain(of_link.iter().map(parse)))
        });
        let load_of = move |source: Source| {
            let version = Version {
                ended_attempt: match &source {
                    Source::Run { run, .. } => ended_runs.read().get(&run.id).copied(),
                    _ => None,
                },
                reloads: reloads.read().get(&source.name()).copied().unwrap_or(0),
            };
            Load::new(source, catalogs.catalog.get(), &access.get(), version)
        };

        // The catalog says which cell a file belongs to, so loading waits for it.
        let loads = Memo::new(move |_| match catalogs.is_ready() {
            true => sources.get().into_iter().map(load_of).collect(),
            false => Vec::new(),
        });
        let kept = StoredValue::new(Kept::new());
        let task = Task::new(host.get_value(), loads, move |loads, browser, slot| {
            load_all(loads, kept, browser, slot)
        });

        let rows = Memo::new(move |_| {
            let mut loaded = task.outcome.get().unwrap_or_default().into_iter();
            let listed = |source| ListedSource {
                source,
                loaded: loaded.next().and_then(|it| it.loaded),
            };
            let all = &Vec::from_iter(sources.get().into_iter().map(listed));
            let catalog = &catalogs.catalog.get();
            SourceList { all, catalog }.rows()
        });
        let results = move |_: Option<&_>| {
            if task.control.state() == TaskState::Working {
                return None;
            }
            let all = &task.outcome.get()?;
            let catalog = &catalogs.catalog.get();
            SourceList { all, catalog }.results().map(Arc::new)
        };

        Self {
            dropped,
            reloads,
            ended_runs,
            loading: task.control,
            rows,
            // Comparing two sets of results would be slow, so each new one counts as changed.
            results: Memo::new_with_compare(results, |old, new| {
                old.into_iter().chain(new).any(Option::is_some)
            }),
        }
    }

    pub fn reload(self, name: &str) {
        *self.reloads.write().entry(name.into()).or_default() += 1;
    }
}

/// Reports all the sources, in their order, each time that one more has been read.
async fn load_all(
    loads: Vec<Load>,
    kept: StoredValue<Kept>,
    browser: Browser,
    slot: Slot<Vec<ListedSource>>,
) {
    kept.write_value().retain(|(load, _)| loads.contains(load));

    let recall = |load: &Load| {
        let kept = kept.read_value();
        kept.iter()
            .find(|(other, _)| other == load)
            .map(|(_, loaded)| loaded.clone())
    };
    let listed = |load: &Load| ListedSource {
        source: load.source.clone(),
        loaded: recall(load),
    };

    let mut all = Vec::from_iter(loads.iter().map(listed));
    slot.set(all.clone());
    for (index, load) in loads.iter().enumerate() {
        if all[index].loaded.is_none() {
            let loaded = Arc::new(load.perform(browser).await);
            kept.write_value().push((load.clone(), loaded.clone()));
            all[index].loaded = Some(loaded);
            slot.set(all.clone());
        }
    }
}
