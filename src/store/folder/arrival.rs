//! A record on its way into the store, and the run that it is given there.
//!
//! Stamping must not change a verdict. So results that are runs of their own when they are read
//! from their files are never put under one run's id.

use std::collections::HashMap;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::record::{Id, Info, Record, SeriesKey, Settings, Stamp, Time};
use crate::store::join::looks_like_an_id;
use crate::time;

/// In seconds: twice what a job on GitHub's runners may take. Results that span more were not all
/// measured by the job that collects them.
const LONGEST_JOB: i64 = 12 * 3600;

/// A record, and the path of the file that it was read from.
#[derive(Clone)]
pub struct Collected {
    pub record: Record,
    pub file: String,
}

/// What there is to stamp records with.
pub struct Stamps {
    /// What the user said.
    pub stated: Stamp,
    /// What the environment says of the current job. Its time is now.
    pub of_job: Stamp,
}

impl Stamps {
    /// Another tool's history is of no run of ours, and need not be of the branch that imports it.
    fn for_history(&self) -> Self {
        let stated = Stamp {
            repo: self.stated.repo.clone(),
            branch: self.stated.branch.clone(),
            ..Stamp::default()
        };
        let of_job = Stamp::default();
        Self { stated, of_job }
    }
}

pub struct Arrival {
    pub record: Record,
    pub file: String,
    /// The record's stamp as it came.
    pub own: Stamp,
    /// When it says that it was measured, by its stamp or else by its file's date.
    pub own_time: Option<i64>,
    /// The stamp that it would get if it were collected alone into an empty store.
    pub plain: Stamp,
    /// The parts of its stamp that would be the same if another job collected it.
    pub certain: Stamp,
    /// It names its run, and that is not the one that collects it.
    pub is_of_another_run: bool,
    /// The repeat and the job that it came with, before any numbering.
    pub own_repeat: String,
    pub own_job: Option<Id>,
}

/// What a run has one result of. A second one would be averaged with the first.
#[derive(PartialEq, Eq, Hash)]
pub struct Slot {
    series: SeriesKey,
    workload: Settings,
    side: String,
    repeat: String,
    job: Option<Id>,
}

impl Slot {
    pub fn of(record: &Record) -> Self {
        let mut workload = record.settings();
        workload.retain(|_, value| !looks_like_an_id(value));

        Self {
            series: SeriesKey::of(record),
            workload,
            side: record.info(Info::Side).to_ascii_lowercase(),
            repeat: record.info(Info::Repeat).into(),
            job: record.job_id.clone(),
        }
    }
}

impl Arrival {
    pub fn new(Collected { mut record, file }: Collected, stamps: &Stamps) -> Self {
        // Some writers put 0 for what they don't know.
        let mut own = record.stamp.clone();
        own.time = own.time.filter(|time| !matches!(time, Time::Seconds(..=0)));
        own.run = own.run.filter(|id| id.number() != Some(0));

        let of_history = record.is_imported().then(|| stamps.for_history());
        let stamps = of_history.as_ref().unwrap_or(stamps);

        let date = time::parse(record.info(Info::Date));
        let mut certain = own.clone();
        certain.fill_from(&stamps.stated);
        certain.time = certain.time.or(date.map(Time::Seconds));

        let mut plain = certain.clone();
        plain.fill_from(&stamps.of_job);
        record.stamp = plain.clone();

        Self {
            is_of_another_run: own.run.is_some() && own.run != stamps.of_job.run,
            own_repeat: record.info(Info::Repeat).into(),
            own_job: record.job_id.clone(),
            record,
            file,
            own_time: own.seconds().or(date),
            own,
            plain,
            certain,
        }
    }

    /// Whether its time alone tells its run.
    pub fn is_self_dated(&self) -> bool {
        self.own.run.is_none() && self.own_time.is_some() && self.own_time == self.plain.seconds()
    }

    /// The same, for a record that may be of the job that collects it.
    fn is_dated_here(&self) -> bool {
        self.is_self_dated() && !self.record.is_imported()
    }

    /// Whether nothing but the moment of collecting gave it a time.
    pub fn is_undated(&self) -> bool {
        self.certain.time.is_none()
    }

    /// Leaves it to its time and commit to tell its run.
    fn leave_run(&mut self) {
        self.record.stamp.run = None;
        self.record.stamp.attempt.clone_from(&self.own.attempt);
    }

    /// The job's commit is not the one that it measured.
    fn leave_commit(&mut self) {
        self.record.stamp.commit.clone_from(&self.certain.commit);
    }
}

/// An undated record must have a run, or collecting it twice couldn't be told from measuring twice.
pub fn check_stamped(arrivals: &[Arrival]) -> Result<()> {
    let are_any_dated = arrivals.iter().any(|arrival| !arrival.is_undated());
    let can_be_stored = |arrival: &Arrival| {
        let has_run = arrival.plain.run.is_some() && arrival.plain.commit.is_some();
        let has_time = arrival.certain.seconds().is_some();
        has_run || has_time || (arrival.record.is_failure() && are_any_dated)
    };

    if arrivals.iter().all(can_be_stored) {
        return Ok(());
    }
    Err(Error::new(
        "Records without a time need their run and commit to be stored",
        "Outside GitHub Actions, pass --run-id and --commit, or else --time.",
    ))
}

/// Takes the job's run and commit back from dated records, where those would pool them.
///
/// `stored` are the records that the store has already.
pub fn keep_dated_runs_apart<'a>(
    arrivals: &mut [Arrival],
    stored: impl Iterator<Item = &'a Record>,
    now: i64,
) {
    let dated = || arrivals.iter().filter(|arrival| arrival.is_dated_here());
    let times = dated().filter_map(|arrival| arrival.own_time);
    let Some((first, last)) = times.minmax().into_option() else {
        return;
    };

    let is_archive = last - first > LONGEST_JOB;
    let builds = dated().map(|arrival| arrival.record.info(Info::BuildCommit));
    let has_several_builds = !builds.filter(|build| !build.is_empty()).all_equal();
    let are_several_runs = is_archive || would_share_a_slot(arrivals, stored);

    for arrival in arrivals.iter_mut().filter(|it| it.is_dated_here()) {
        if are_several_runs {
            arrival.leave_run();
        }

        let is_old = arrival
            .own_time
            .is_some_and(|time| now - time > LONGEST_JOB);
        if (is_archive && is_old) || has_several_builds {
            arrival.leave_commit();
        }
    }
}

/// Whether one run would hold a dated result, and another of the same thing from another time.
fn would_share_a_slot<'a>(arrivals: &[Arrival], stored: impl Iterator<Item = &'a Record>) -> bool {
    let place = |record: &Record| {
        let run = Stamp {
            time: None,
            ..record.stamp.clone()
        };
        (run, Slot::of(record))
    };

    let mut times = HashMap::new();
    for arrival in arrivals.iter().filter(|arrival| arrival.is_dated_here()) {
        times.insert(place(&arrival.record), arrival.own_time);
    }

    let is_of_another_time = |record: &Record| {
        let time = times.get(&place(record));
        time.is_some_and(|time| *time != record.stamp.seconds())
    };
    let mut stored = stored.filter(|record| record.stamp.run.is_some());

    arrivals.iter().any(|it| is_of_another_time(&it.record)) || stored.any(is_of_another_time)
}
