//! The steps from a request to its plan.

use super::deal::{Dealt, deal};
use super::limits;
use super::note::Notes;
use super::planned::{Plan, VERSION};
use super::request::Request;
use super::resolve::Asked;
use super::seat::Seat;
use crate::catalog::Catalog;

impl Plan {
    /// Plans a request. A refusal is among the notes, so that a preview can still show the rest.
    pub(crate) fn draft(catalog: &Catalog, request: &Request) -> Self {
        let mut notes = Notes::default();

        // Even looking up the names of an oversized request would take too long.
        let checked = catalog.expect_cells().and(limits::check_request(request));
        let request = match checked {
            Ok(()) => request,
            Err(error) => {
                notes.refuse_with(error);
                &Request::default()
            }
        };
        let asked = Asked::resolve(catalog, request, &mut notes);

        let mut dealt = match limits::check_combinations(catalog, &asked) {
            Ok(()) => deal(catalog, &asked, &mut notes),
            Err(error) => {
                notes.refuse_with(error);
                Dealt::default()
            }
        };
        if let Err(error) = limits::check_weight(dealt.size, &dealt.seats) {
            notes.refuse_with(error);
            dealt.seats.clear();
            dealt.excluded.clear();
        }
        let mut plan = Self::of(catalog, &asked, dealt);

        // Only a job that holds both sides can go on until it is sure.
        if plan.is_ab() && !plan.cells.iter().any(|cell| plan.is_paired(cell)) {
            plan.request.repeat = plan.repeats_as_jobs().to_string();
        }

        // An empty matrix is no news once there is a refusal that explains it.
        if !notes.has_refusal()
            && let Err(error) = limits::check_matrix(&plan)
        {
            notes.refuse_with(error);
        }

        plan.limit_jobs(catalog, &|_| None);
        plan.notes = notes.into_vec();
        plan
    }

    fn of(catalog: &Catalog, asked: &Asked, dealt: Dealt) -> Self {
        Self {
            version: VERSION,
            catalog: catalog.name.clone(),
            request: asked.canonical(),
            params: asked.params.values.clone(),
            jobs: dealt.size.jobs,
            cells: dealt.seats.iter().map(Seat::cell).collect(),
            exports: dealt.seats.iter().filter_map(Seat::export).collect(),
            excluded: dealt.excluded,
            notes: Vec::new(),
            row_template: catalog.matrix.clone(),
            workflows: catalog.workflows.values().cloned().collect(),
        }
    }
}
