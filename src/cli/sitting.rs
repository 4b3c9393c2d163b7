//! One sitting of a bisection on this machine, up to its printed answer and its record.

use std::time::{Duration, Instant};

use super::exit::Exit;
use super::machine::{self, MachineArgs};
use super::output::{self, Format};
use super::progress::LiveLines;
use super::under_test;
use crate::error::{Error, Result};
use crate::measure::local::{Bookmark, LocalExecutor, Marked, Options, Repository};
use crate::measure::{Assignment, Ending, Hunt, Quest, Settings};
use crate::plan::Request;
use crate::record::Bisection;
use crate::render::{self, Folds};
use crate::text::count;
use crate::verdict::MetricRules;

/// Working out an answer takes longer than a very quick run, so it is done no more often.
const BETWEEN_UPDATES: Duration = Duration::from_millis(500);

/// What to bisect.
pub struct Target {
    pub request: Request,
    pub good: String,
    pub bad: String,
    pub metric: String,
}

pub struct Sitting<'a> {
    pub target: Target,
    /// In place of the target's request, unless it is empty.
    pub command: &'a [String],
    /// The store's bisections, one of which may be continued.
    pub earlier: Vec<Bisection>,
    pub max_runs: u32,
    pub budget: Option<Duration>,
    /// Goes on even after a search that had all its runs.
    pub continues: bool,
    pub rules: MetricRules<'a>,
    pub machine: &'a MachineArgs,
    pub format: Format,
}

pub fn run(sitting: &Sitting) -> Result<Exit> {
    let repository = under_test::repository(sitting.rules.catalog)?;
    let mut quest = quest(sitting, &repository)?;
    sitting.machine.check_store()?;

    let bookmark = Bookmark::open(&repository, identity(&quest))?;
    let goes_on = |marked: &Marked| sitting.continues || !marked.used_its_runs;
    quest.earlier.extend(
        bookmark
            .read()
            .filter(goes_on)
            .map(|marked| marked.bisection),
    );
    quest.earlier.retain(|_| !sitting.machine.fresh);
    quest.earlier.sort_by_key(|earlier| earlier.time);
    if let Some(earlier) = quest.unfinished() {
        let runs = count(earlier.runs.len(), "run");
        output::say(&format!("Continuing after {runs}. --fresh starts anew"));
    }

    let options = Options {
        fresh: sitting.machine.fresh,
        ..Options::default()
    };
    let mut hunt = Hunt::new(&quest);
    let ending = hunt.run(
        &mut LocalExecutor::new(repository, options)?,
        watcher(&bookmark),
    );
    for error in &hunt.lost {
        output::warn(&error.cause);
    }

    match hunt.answer() {
        Some(bisection) => conclude(sitting, &quest, &bookmark, bisection, &ending)?,
        None if matches!(ending, Ending::OutOfRuns | Ending::OutOfTime) => {
            let next = "Allow more, or ask for fewer cells.";
            return Err(Error::new(
                "There are too few runs for one round of each cell",
                next,
            ));
        }
        None => {}
    }
    match ending {
        Ending::Broken(error) => Err(error),
        Ending::Interrupted => Ok(Exit::Interrupted),
        _ => Ok(Exit::Done),
    }
}

fn quest<'a>(sitting: &Sitting<'a>, repository: &Repository) -> Result<Quest<'a>> {
    let Sitting { target, rules, .. } = sitting;
    let settings = Settings {
        overrides: sitting.machine.overrides(),
        ..Settings::default()
    };
    let assignment = match sitting.command {
        [] => Assignment::of_request(rules.catalog, &target.request, &settings)?,
        words => Assignment::of_command(rules.catalog, words, &target.request, &settings)?,
    };
    output::notes(&assignment.notes);

    let good = repository.resolve(&target.good)?;
    let bad = repository.resolve(&target.bad)?;
    Ok(Quest {
        jobs: assignment.jobs,
        commits: repository.lineage(&good, &bad)?,
        metric: target.metric.clone(),
        max_runs: sitting.max_runs as usize,
        budget: sitting.budget,
        earlier: sitting.earlier.clone(),
        rules: *rules,
        occasion: sitting.machine.occasion(repository.branch()),
        seed: machine::seed(),
    })
}

/// Runs that were made with other commands say nothing of these.
fn identity(quest: &Quest) -> impl std::hash::Hash {
    let tasks = quest
        .jobs
        .iter()
        .map(|job| (&job.task.export, &job.task.measure));
    let ends = [0, quest.bad()].map(|end| &quest.commits[end].hash);

    (tasks.collect::<Vec<_>>(), ends, &quest.metric)
}

/// Shows how the search goes, and keeps its place in case this process is killed.
fn watcher(bookmark: &Bookmark) -> impl FnMut(&Hunt) {
    let lines = LiveLines::new();
    lines.set_title("Preparing the good and the bad commit".into());
    let mut last_update: Option<Instant> = None;
    let mut last_left = None;

    move |hunt| {
        let is_due = last_update.is_none_or(|last| last.elapsed() >= BETWEEN_UPDATES);
        let Some(bisection) = is_due.then(|| hunt.answer()).flatten() else {
            return;
        };
        last_update = Some(Instant::now());

        let line = render::bisection_progress(&bisection);
        if LiveLines::are_shown() {
            lines.set_title(line);
        } else if last_left.replace(bisection.commits.len()) != Some(bisection.commits.len()) {
            lines.say(&line);
        }

        // The write at the end reports what goes wrong.
        let _ = bookmark.write(&Marked {
            bisection,
            used_its_runs: false,
        });
    }
}

fn conclude(
    sitting: &Sitting,
    quest: &Quest,
    bookmark: &Bookmark,
    bisection: Bisection,
    ending: &Ending,
) -> Result<()> {
    let stamp = quest.occasion.stamp.clone();
    let kept = sitting
        .machine
        .keep_bisection(&bisection, quest.rules.catalog, stamp);

    let document = || render::bisection(&bisection, &quest.commits);
    let charts = || render::html::bisection_charts(&bisection, &quest.commits);
    let csv = || document().tables.remove(0);
    sitting
        .format
        .print_with_charts(&bisection, document, charts, csv, Folds::Open)?;

    let used_its_runs = *ending == Ending::OutOfRuns;
    if !bisection.is_final {
        let flag = if used_its_runs {
            " with --continue"
        } else {
            ""
        };
        output::say(&format!("To go on, run the same command again{flag}"));
    }
    bookmark
        .write(&Marked {
            bisection,
            used_its_runs,
        })
        .and(kept)
}
