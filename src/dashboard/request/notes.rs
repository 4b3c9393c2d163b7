//! What is said above the matrix.

use itertools::Itertools;

use crate::catalog::Catalog;
use crate::dashboard::remark::Remark;
use crate::plan::{Plan, Severity};
use crate::render::ab_summary;
use crate::store::Dataset;
use crate::verdict::{MetricRules, smallest_change_in};

/// More would push the matrix off the screen.
const MOST_NOTES: usize = 12;

/// The plan's notes from the gravest. An A/B plan also says what it runs and, if there are
/// `results` to tell the noise, how small a change it could show.
pub fn plan_remarks(catalog: &Catalog, plan: &Plan, results: Option<&Dataset>) -> Vec<Remark> {
    let gravest_first = [Severity::Error, Severity::Warning, Severity::Note];
    let of_severity = |severity| {
        plan.notes
            .iter()
            .filter(move |note| note.severity == severity)
    };

    let notes = gravest_first.into_iter().flat_map(of_severity);
    let mut remarks = notes.take(MOST_NOTES).map(Remark::from).collect_vec();

    let left_out = plan.notes.len() - remarks.len();
    if left_out > 0 {
        remarks.push(Remark::Aside(format!("… and {left_out} more")));
    }

    if let Some(summary) = ab_summary(plan) {
        let rules = MetricRules::of(catalog);
        let reach = results.and_then(|results| smallest_change_in(plan, results, rules));

        remarks.push(Remark::Info(summary));
        remarks.extend(reach.map(Remark::Info));
    }
    remarks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{CATALOG, DATASET};
    use crate::plan::Note;
    use crate::testing::executorch;

    #[test]
    fn the_gravest_notes_are_never_the_ones_left_out() {
        let note = |severity| Note {
            severity,
            message: "Hm".into(),
            next: "".into(),
        };
        let mut notes = vec![note(Severity::Note); 12];
        notes.extend([note(Severity::Warning), note(Severity::Error)]);
        let plan = Plan {
            notes,
            ..Plan::default()
        };

        let remarks = plan_remarks(&CATALOG, &plan, None);
        assert!(matches!(remarks[0], Remark::Alert { .. }));
        assert_eq!(remarks[1], Remark::Warning("Hm.".into()));
        assert_eq!(remarks[12], Remark::Aside("… and 2 more".into()));
    }

    #[test]
    fn results_add_what_an_ab_run_could_show() {
        let count = |query, results| plan_remarks(&CATALOG, &executorch(query), results).len();
        let plain = "models=mv3&devices=apple_iphone_15+public";
        let ab = format!("{plain}&against=main");

        assert_eq!(count(plain, Some(&*DATASET)), count(plain, None));
        assert_eq!(count(&ab, Some(&*DATASET)), count(&ab, None) + 1);
    }
}
