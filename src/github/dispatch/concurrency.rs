//! Which runs a new one would cancel: those of its concurrency group, on whichever branch.

use super::context::NewRun;
use super::expression::{Term, evaluate};
use super::form::InputForm;
use super::partial::are_equal;
use super::workflow_file::Concurrency;
use crate::github::api::Run;

pub struct Endangered {
    pub run: Run,
    /// Otherwise it depends on something that can't be known, such as that run's inputs.
    pub is_sure: bool,
}

/// Those of a workflow's unfinished runs that the new one would cancel, or might.
pub fn endangered(new: &NewRun, runs: Vec<Run>) -> Vec<Endangered> {
    let Some(rule) = rule(new.form) else {
        return Vec::new();
    };
    let new_group = evaluate(&rule.group, &|name| new.value(name));
    let cancels_running = truth_of(&evaluate(&rule.cancels_running, &|name| new.value(name)));

    let danger_to = |run: Run| {
        let group = evaluate(&rule.group, &|name| new.value_in(&run, name));
        // Even without `cancel-in-progress` a newer run replaces one that is waiting.
        let is_exposed = match run.is_waiting_its_turn() {
            true => Some(true),
            false => cancels_running,
        };

        let conditions = [are_one_group(&new_group, &group), is_exposed];
        let is_sure = conditions == [Some(true); 2];
        (!conditions.contains(&Some(false))).then_some(Endangered { run, is_sure })
    };
    runs.into_iter().filter_map(danger_to).collect()
}

/// The workflow file's rule, or else the one that the catalog's `cancels_running` stands for.
fn rule(form: &InputForm) -> Option<Concurrency> {
    let declared = form.declared.and_then(|file| file.concurrency.clone());
    let from_catalog = form.workflow.cancels_running.then(|| Concurrency {
        group: "${{ github.ref_name }} ${{ github.sha }}".into(),
        cancels_running: "true".into(),
    });

    declared.or(from_catalog)
}

fn truth_of(setting: &[Term]) -> Option<bool> {
    match setting {
        [] => Some(false),
        [term] if term.text().eq_ignore_ascii_case("false") => Some(false),
        [term] => term.truth(),
        _ => None,
    }
}

/// Where the whole names can't be told apart, one part that differs is taken to do so.
fn are_one_group(a: &[Term], b: &[Term]) -> Option<bool> {
    let name = |terms: &[Term]| terms.iter().map(Term::text).collect::<String>();
    let differ = |(a, b): (&Term, &Term)| are_equal(a.text(), b.text()) == Some(false);

    are_equal(&name(a), &name(b)).or_else(|| a.iter().zip(b).any(differ).then_some(false))
}
