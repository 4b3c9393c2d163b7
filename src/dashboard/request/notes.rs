//! What is said above the matrix.

use itertools::Itertools;

use super::submission::Submission;
use crate::cost::Estimate;
use crate::dashboard::remark::Remark;
use crate::dashboard::results::result_set::ResultSet;
use crate::plan::{Plan, Severity};
use crate::render::{ab_summary, device_time};
use crate::verdict::{MetricRules, smallest_change_in};

/// More would push the matrix off the screen.
const MOST_NOTES: usize = 12;

/// The plan's notes from the gravest. An A/B plan also says what it runs and, if there are
/// `results` to tell the noise, how small a change it could show.
pub fn plan_remarks(
    submission: &Submission,
    plan: &Plan,
    results: Option<&ResultSet>,
) -> Vec<Remark> {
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

    if let Some(summary) = ab_summary(plan).filter(|_| !plan.cells.is_empty()) {
        let rules = MetricRules::of(&submission.catalog);
        let reach = results.and_then(|results| {
            let reach = smallest_change_in(plan, &results.all, rules)?;
            Some(marked_if_sample(reach, results))
        });

        remarks.extend(
            plan.request
                .note_on_same_sides(&submission.branch)
                .map(Remark::Warning),
        );
        remarks.push(Remark::Info(summary));
        remarks.extend(reach.map(Remark::Info));
    }
    remarks
}

/// What stands beside the plan's size. A bisection's runs can't be foreseen, so it has nothing.
pub fn cost_line(plan: &Plan, estimate: Option<&Estimate>, results: Option<&ResultSet>) -> String {
    match estimate.zip(results) {
        _ if plan.refusal().is_some() || plan.request.bisect => String::new(),
        Some((estimate, results)) => marked_if_sample(device_time(&estimate.total), results),
        None => "Device time: unknown until earlier results are loaded".into(),
    }
}

fn marked_if_sample(sentence: String, results: &ResultSet) -> String {
    match results.is_sample() {
        true => format!("{sentence} (by the sample data)"),
        false => sentence,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::RESULTS;
    use crate::plan::Note;

    fn remarks(query: &str, results: Option<&ResultSet>) -> Vec<Remark> {
        let submission = Submission::of_query(query, "executorch");
        plan_remarks(&submission, &submission.plan(None).0, results)
    }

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

        let remarks = plan_remarks(&Submission::of_query("", "executorch"), &plan, None);
        assert!(matches!(remarks[0], Remark::Alert { .. }));
        assert_eq!(remarks[1], Remark::Warning("Hm.".into()));
        assert_eq!(remarks[12], Remark::Aside("… and 2 more".into()));
    }

    #[test]
    fn results_add_what_an_ab_run_could_show() {
        let count = |query, results| remarks(query, results).len();
        let plain = "models=mv3&devices=apple_iphone_15+public";
        let ab = format!("{plain}&against=main");

        assert_eq!(count(plain, Some(&**RESULTS)), count(plain, None));
        assert_eq!(count(&ab, Some(&**RESULTS)), count(&ab, None) + 1);
    }

    #[test]
    fn a_branch_against_itself_is_warned_of() {
        let is_warned = |query| format!("{:?}", remarks(query, None)).contains("the same code");

        assert!(is_warned("models=mv3&against=main&branch=main"));
        assert!(!is_warned("models=mv3&against=main&branch=next"));
    }

    #[test]
    fn the_device_time_says_where_it_comes_from() {
        let submission = Submission::of_query("models=mv3&os=android", "executorch");
        let (plan, estimate) = submission.plan(Some(&RESULTS.all));

        let line = cost_line(&plan, estimate.as_ref(), Some(&RESULTS));
        assert!(line.starts_with("Device time: about ") && line.ends_with("sample data)"));
        assert!(cost_line(&plan, None, None).contains("unknown"));
    }
}
