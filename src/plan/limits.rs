//! Sizes past which a request is refused: our own, and GitHub's.

use super::matrix::include;
use super::planned::{MAX_JOBS, Plan};
use super::request::Request;
use super::resolve::Asked;
use super::seat::Seat;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::remedy::Remedy;
use crate::text;

/// GitHub allows 1 MB for the outputs of one job, and counts two bytes for each character.
const MAX_OUTPUT: usize = 500_000;
/// What GitHub allows for the inputs of one dispatch.
const MAX_REQUEST: usize = 65_535;
/// Our own limit, far above any matrix, since each unknown name is compared with all known ones.
const MAX_NAMES: usize = 2000;
/// Our own limit, since a plan holds an entry for each combination, whether it runs or not.
const MAX_COMBINATIONS: usize = 200_000;
/// Sixteen matrices. A preview shows a plan that is too wide, so that it can be narrowed, but
/// nobody reads one that is wider than this.
const MAX_BUILT_CELLS: usize = 16 * MAX_JOBS;
/// Our own limit, well above what the largest matrix that GitHub takes needs in memory.
const MAX_CELL_BYTES: usize = 32 << 20;
/// Our own limit, with room for three hundred characters for each of the most combinations.
const MAX_REASON_BYTES: usize = 64 << 20;

/// How much a request has come to so far.
#[derive(Default, Clone, Copy)]
pub struct DealtSize {
    pub cells: usize,
    pub jobs: usize,
    /// The length of all that is said about the combinations that are out.
    pub reason_bytes: usize,
}

impl DealtSize {
    pub fn can_be_built(self) -> bool {
        self.cells <= MAX_BUILT_CELLS && !self.has_too_long_reasons()
    }

    pub fn has_too_long_reasons(self) -> bool {
        self.reason_bytes > MAX_REASON_BYTES
    }
}

pub fn check_request(request: &Request) -> Result<()> {
    let lists = [
        &request.suite,
        &request.models,
        &request.os,
        &request.devices,
        &request.configs,
        &request.delegates,
        &request.exclude,
        &request.set,
    ];

    let length: usize = lists.into_iter().flatten().map(String::len).sum();
    let is_short = |list: &Vec<String>| text::items(list).count() <= MAX_NAMES;
    if length <= MAX_REQUEST && lists.into_iter().all(is_short) {
        return Ok(());
    }

    let cause = format!(
        "The request is over the limit of {MAX_REQUEST} characters, or of {MAX_NAMES} names a list"
    );
    Err(Error::new(cause, "Split it up."))
}

pub fn check_combinations(catalog: &Catalog, asked: &Asked) -> Result<()> {
    let per_model = asked.variants.len().saturating_mul(catalog.configs.len());
    let size = asked.models.len().saturating_mul(per_model);
    if size <= MAX_COMBINATIONS {
        return Ok(());
    }

    let cause =
        format!("The request spans {size} combinations, over the limit of {MAX_COMBINATIONS}");
    Err(Error::new(cause, "Name fewer models or devices."))
}

/// Refuses a plan that would take too much memory, before its cells are built.
pub fn check_weight(size: DealtSize, seats: &[Seat]) -> Result<()> {
    if size.has_too_long_reasons() {
        let mebibytes = MAX_REASON_BYTES >> 20;
        return Err(Error::new(
            format!("The reasons for what is out are over the limit of {mebibytes} MiB"),
            "Name fewer models or devices, or shorten the reasons in the catalog.",
        ));
    }

    let mut weights = seats.iter().flat_map(Seat::weights);
    if size.can_be_built()
        && weights
            .try_fold(MAX_CELL_BYTES, usize::checked_sub)
            .is_some()
    {
        return Ok(());
    }

    check_jobs(size.jobs)?;
    let mebibytes = MAX_CELL_BYTES >> 20;
    Err(Error::new(
        format!("The matrix and its cells' args are over the limit of {mebibytes} MiB"),
        "Ask for fewer jobs, or shorten the configs' args and the values under [matrix].",
    ))
}

fn check_jobs(jobs: usize) -> Result<()> {
    if jobs <= MAX_JOBS {
        return Ok(());
    }

    let jobs = text::count(jobs, "job");
    Err(Error::new(
        format!("The matrix has {jobs}, and GitHub runs at most {MAX_JOBS}"),
        "Ask for fewer models, devices, configs or repeats.",
    ))
}

/// GitHub fails a workflow whose matrix is empty or too large, and says little about why.
pub fn check_matrix(plan: &Plan) -> Result<()> {
    if plan.request.models.is_empty() {
        return Err(Error::new("The request names no model", Remedy::NameModels));
    }
    if plan.cells.is_empty() {
        return Err(nothing_to_run(plan));
    }
    check_bisection(plan)?;
    check_jobs(plan.jobs)?;

    let size = plan.matrix().to_string().len() + include(plan.export_rows()).to_string().len();
    if size > MAX_OUTPUT {
        let cause = format!(
            "The matrix takes {size} characters, and a job's outputs hold about {MAX_OUTPUT}"
        );
        let next = "Ask for fewer jobs, or shorten the values under [matrix].";
        return Err(Error::new(cause, next));
    }
    Ok(())
}

fn check_bisection(plan: &Plan) -> Result<()> {
    let is_paired = |cell| plan.is_paired(cell);

    let (cause, next) = if !plan.request.bisect {
        return Ok(());
    } else if !plan.is_ab() {
        (
            "A bisection needs a good commit",
            "Name one from before the change as the base.",
        )
    } else if !plan.cells.iter().all(is_paired) {
        (
            "A bisection measures many commits in one job, and this workflow's jobs hold only one",
            "Run `benchmatrix bisect` on a machine that can, or set `paired` in the catalog.",
        )
    } else if !plan.request.repeat.is_empty() {
        (
            "A bisection takes no repeats",
            "Leave them out: it goes on until it is sure.",
        )
    } else {
        return Ok(());
    };
    Err(Error::new(cause, next))
}

fn nothing_to_run(plan: &Plan) -> Error {
    let first_surprise = plan.excluded.iter().find(|out| out.reason.is_surprise());
    let example = match first_surprise.or(plan.excluded.first()) {
        Some(out) => format!(" ({}: {})", out.model, out.message),
        None => String::new(),
    };

    let cause = format!("Nothing to run: every combination is out{example}");
    Error::new(cause, Remedy::SeeReasons)
}
