//! The verdict of an A/B run that has ended, as the results view would give it.

use std::sync::Arc;

use super::following::FollowedRun;
use crate::dashboard::remark::Remark;
use crate::dashboard::results::ab_runs::{judge, title_of};
use crate::dashboard::results::loading::{Load, Version};
use crate::dashboard::results::source::Source;
use crate::dashboard::results::source_list::{ListedSource, SourceList};
use crate::dashboard::results::verdicts::Verdicts;
use crate::github::{RunView, Transport};

#[derive(Clone)]
pub struct RunOutcome {
    /// With their titles. One run can set several pairs of commits against each other.
    pub verdicts: Vec<(String, Arc<Verdicts>)>,
    pub remarks: Vec<Remark>,
}

/// None for any other run, whose artifacts are not downloaded unless someone asks.
pub fn load_of_ended_ab_run(run: &FollowedRun, view: &RunView) -> Option<Load> {
    let source = Source::parse(&run.run, str::to_owned);
    let version = Version {
        ended_attempt: Some(view.snapshot.run.attempt()),
        reloads: 0,
    };
    let load = Load::new(source, run.catalog.clone(), &run.access, version);

    (view.snapshot.is_done() && run.may_be_ab(view)).then_some(load)
}

impl RunOutcome {
    pub async fn read(load: &Load, transport: impl Transport) -> Self {
        let loaded = load.perform(transport).await;
        let remarks = loaded.remarks.clone();

        let all = &[ListedSource {
            source: load.source.clone(),
            loaded: Some(loaded.into()),
        }];
        let catalog = &load.catalog;
        let results = SourceList { all, catalog }.results();
        let verdicts = results.iter().flat_map(|results| {
            let trials = results.trials.iter();
            trials.map(|trial| (title_of(trial), judge(results, trial).into()))
        });

        Self {
            verdicts: verdicts.collect(),
            remarks,
        }
    }
}
