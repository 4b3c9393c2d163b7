//! A run as a dataset: the results in its artifacts, and a failure for each job that left none.

use std::io::BufRead;

use super::api::{Job, Run, RunState};
use super::artifacts::visit_results;
use super::client::{Client, Transport};
use super::follow::{Board, StagedJob, Tile};
use super::names::Repo;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::plan::{Side, Stage};
use crate::readers::FileErrors;
use crate::record::{FailureKind, Info, Record, Stamp, Time};
use crate::store::{Dataset, DatasetBuilder, FailedRun, Provenance};

/// Its records are stamped with what GitHub says of the run.
pub async fn read_run<T: Transport>(
    client: &Client<T>,
    catalog: &Catalog,
    run: &Run,
    errors: &mut FileErrors,
) -> Result<DatasetBuilder> {
    let stamp = stamp_of(&client.repo, run);
    let mut builder = DatasetBuilder::default();

    let mut read = |path: &str, file: &mut dyn BufRead| {
        let provenance = Provenance {
            stamp: Some(stamp.clone()),
            ..Provenance::of_path(catalog, path)
        };
        builder.read(file, &provenance)
    };
    let outcome = visit_results(client, catalog, run, errors, &mut read).await;

    match client.jobs(run.id).await {
        Ok(jobs) => add_broken_jobs(&mut builder, catalog, &jobs, &stamp),
        Err(failure) => {
            let cause = failure.error.cause;
            builder.note(format!("{cause}. So a cell that failed may be missing"));
        }
    }
    if !run.state().is_done() {
        builder.note(format!("Run {} is still going, so more may come", run.id));
    }

    // Where every job broke, that explains why there are no artifacts.
    match outcome {
        Err(error) if builder.is_empty() => return Err(error),
        Err(error) => builder.note(error.cause),
        Ok(()) => {}
    }
    Ok(builder)
}

fn stamp_of(repo: &Repo, run: &Run) -> Stamp {
    Stamp {
        repo: Some(repo.to_string()),
        branch: run.head_branch.clone(),
        commit: run.head_sha.clone(),
        run: Some(run.id.into()),
        attempt: Some(run.attempt().into()),
        time: run.created().map(Time::Seconds),
    }
}

/// A job that breaks early uploads nothing, not even a report of its failure.
fn add_broken_jobs(builder: &mut DatasetBuilder, catalog: &Catalog, jobs: &[Job], stamp: &Stamp) {
    let reported = builder.clone().finish();
    let board = Board::of_names(catalog, jobs);

    let all_jobs = board.tiles.iter().flat_map(|tile| &tile.jobs);
    let sides = all_jobs.map(|staged| staged.side);
    let is_ab = sides
        .chain(reported.runs.iter().map(|run| run.side))
        .any(|it| it.is_some());

    for tile in &board.tiles {
        for staged in tile.broken_jobs() {
            let side = staged.side.or(is_ab.then_some(Side::Head));
            if !is_reported(&reported, tile, side) {
                let provenance = Provenance {
                    stamp: Some(stamp_of_side(stamp, &reported, side)),
                    ..Provenance::default()
                };
                builder.add_record(failure(catalog, tile, staged, side), &provenance);
            }
        }
    }

    for job in board.unplaced.iter().filter(|job| job.state().is_broken()) {
        builder.note(format!("The job '{}' {}", job.name, ending(job)));
    }
}

fn is_reported(reported: &Dataset, tile: &Tile, side: Option<Side>) -> bool {
    let is_of_tile = |failure: &FailedRun| match tile.cell_id.as_str() {
        id if !id.is_empty() && !failure.cell.is_empty() => failure.cell == id,
        _ => (&failure.key.model, &failure.key.config) == (&tile.model, &tile.config),
    };
    // One job measures both sides in rounds, and fails for either.
    let is_of_side = |it: &FailedRun| it.rounds.is_some() || reported.runs[it.run].side == side;

    let mut failures = reported.failures.iter();
    failures.any(|failure| is_of_tile(failure) && is_of_side(failure))
}

/// GitHub knows only the commit that the workflow came from, which is never the base.
fn stamp_of_side(stamp: &Stamp, reported: &Dataset, side: Option<Side>) -> Stamp {
    let of_side = reported.runs.iter().find(|run| run.side == side);
    let usual = stamp.commit.clone().filter(|_| side != Some(Side::Base));

    Stamp {
        commit: of_side.map(|run| run.commit.clone()).or(usual),
        ..stamp.clone()
    }
}

fn failure(catalog: &Catalog, tile: &Tile, staged: &StagedJob, side: Option<Side>) -> Record {
    let (kind, what) = match staged.stage {
        Stage::Export => (FailureKind::Export, "export"),
        Stage::Benchmark => (FailureKind::Job, "job"),
    };
    let cause = format!("Its {what} {}", ending(&staged.job));

    let mut record = Record::failure(&catalog.name, kind, &cause)
        .on(tile.known_device(), "")
        .with_info(Info::CellId, &tile.cell_id)
        .with_info(Info::Side, side.map_or("", Side::name));
    record.model.name.clone_from(&tile.model);
    record.model.config.clone_from(&tile.config);
    record
}

fn ending(job: &Job) -> String {
    match job.state() {
        RunState::Cancelled => "was cancelled".into(),
        _ => job.describe(),
    }
}
