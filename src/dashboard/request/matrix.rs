//! A plan as a grid: the cells that run, and the combinations that are out.

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::catalog::Catalog;
use crate::dashboard::grid::{Grid, Hyperlink, RowHead, Square, Tone};
use crate::dashboard::remedy::page_rule;
use crate::plan::{Cell, Excluded, MAX_JOBS, Plan};
use crate::{render, text};

/// Every job of the largest matrix may have a row of its own, and some rows have no job.
pub const FIRST_MATRIX_ROWS: usize = MAX_JOBS + 64;

/// Which of the rows without any job are shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum IdleRows {
    /// Not those that are out for a plain reason, such as another family's config.
    Surprising,
    All,
}

pub fn matrix_title(plan: &Plan) -> String {
    match plan.refusal() {
        Some(_) => "This request can't run yet".into(),
        None => plan.size(),
    }
}

/// Models and devices are in the order of the request.
pub fn matrix_grid(catalog: &Catalog, plan: &Plan, idle_rows: IdleRows) -> Grid {
    let mut grid = Grid::with_devices(&plan.request.devices);
    let mut shown_rows = HashSet::new();

    for cell in &plan.cells {
        let row = RowHead::with_args(catalog, &cell.model, &cell.config);
        grid.put(row, &cell.device_label(), running_square(cell));
        shown_rows.insert((&cell.model, &cell.config));
    }

    for out in &plan.excluded {
        if idle_rows == IdleRows::All || out.reason.is_surprise() {
            shown_rows.insert((&out.model, &out.config));
        }
    }
    for out in &plan.excluded {
        if shown_rows.contains(&(&out.model, &out.config)) {
            let row = RowHead::with_args(catalog, &out.model, &out.config);
            grid.put(row, &out.device, excluded_square(out));
        }
    }

    let models: IndexSet<_> = plan.request.models.iter().collect();
    grid.sort_rows_by_key(|row| models.get_index_of(&row.model));
    grid
}

fn running_square(cell: &Cell) -> Square {
    let detail = match render::pool(&cell.pool).as_str() {
        "" => String::new(),
        pool => format!("pool {pool}"),
    };

    Square {
        tone: Tone::Good,
        label: "runs".into(),
        detail,
        hint: text::plain(&cell.pool),
        ..Square::default()
    }
}

fn excluded_square(out: &Excluded) -> Square {
    let tone = if out.reason.is_surprise() {
        Tone::Warn
    } else {
        Tone::Out
    };
    let issue = out.link.as_ref().map(|url| Hyperlink::new("issue", url));

    Square {
        tone,
        label: out.reason.label().into(),
        detail: out.message_without_link().into(),
        hint: format!("Rule: {}", page_rule(&out.rule)),
        link: issue,
        series: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SMALL, draft, executorch};

    fn lines(query: &str, idle_rows: IdleRows) -> Vec<String> {
        let catalog = Catalog::parse(SMALL).unwrap();
        matrix_grid(&catalog, &draft(&catalog, query), idle_rows).lines()
    }

    #[test]
    fn a_row_that_is_out_for_a_plain_reason_is_shown_only_on_request() {
        let query = "models=org/m,tiny&devices=box";
        let surprising = [
            "org/m plain box: ✓ runs",
            "tiny plain box: ✓ runs",
            "tiny npu box: ! unmet need",
        ];

        assert_eq!(lines(query, IdleRows::Surprising), surprising);
        assert_eq!(
            lines(query, IdleRows::All)[1],
            "org/m npu box: – not for model"
        );
    }

    #[test]
    fn an_issue_is_a_link_beside_the_reason() {
        let plan = executorch("models=resnet50&devices=samsung_galaxy_s22+private");
        let disabled = plan.excluded.iter().find(|out| out.link.is_some());
        let square = excluded_square(disabled.unwrap());

        assert!(square.link.unwrap().url.ends_with("/issues/7892"));
        assert!(!square.detail.contains("http"));
    }

    #[test]
    fn a_rule_of_the_request_names_its_field() {
        let plan = executorch("models=mv3&configs=xnnpack_q8&exclude=mv3:*:apple*");
        let squares = plan.excluded.iter().map(excluded_square);
        let hints: HashSet<_> = squares.map(|square| square.hint).collect();

        assert!(hints.contains("Rule: Configs"), "{hints:?}");
        assert!(hints.contains("Rule: Leave out mv3:*:apple*"), "{hints:?}");
        assert!(hints.iter().all(|hint| !hint.contains("--")));
    }

    #[test]
    fn the_title_is_the_size_of_a_plan_that_can_run() {
        assert_eq!(matrix_title(&executorch("models=mv3")), "5 jobs");

        let refused = executorch("models=mv3&devices=nope");
        assert_eq!(matrix_title(&refused), "This request can't run yet");
    }
}
