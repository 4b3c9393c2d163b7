//! Choosing the branch whose history is judged.

use itertools::Itertools;

use super::result_set::ResultSet;
use crate::dashboard::choice::{Choice, Menu};
use crate::error::Error;
use crate::verdict::check_branch;

/// A branch without runs has no alerts, which must not pass for good news.
pub fn branch_refusal(results: &ResultSet, chosen: &str) -> Option<Error> {
    check_branch(&results.all, chosen)
        .err()
        .filter(|_| !chosen.is_empty())
}

/// None where there is no choice. The branch with most runs is the default, so its value is empty.
pub fn branch_menu(results: &ResultSet, chosen: &str) -> Option<Menu> {
    let has_history = |branch: &&str| {
        let mut runs = results.all.runs.iter();
        runs.any(|run| run.side.is_none() && run.branch == *branch)
    };

    let branches = results.all.branches().into_iter().filter(has_history);
    let mut choices = branches.map(Choice::plain).collect_vec();
    if choices.len() < 2 && chosen.is_empty() {
        return None;
    }

    choices.first_mut()?.value.clear();
    Some(Menu::new(choices, chosen))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::analysis::Analysis;
    use crate::dashboard::results::example::{RESULTS, analyse};

    #[test]
    fn a_branch_without_runs_is_refused() {
        let is_refused = |name| branch_refusal(&RESULTS, name).is_some();
        assert_eq!(["", "main", "mian"].map(is_refused), [false, false, true]);
    }

    #[test]
    fn the_branch_with_most_runs_is_the_default() {
        assert_eq!(branch_menu(&RESULTS, ""), None);

        let mut all = RESULTS.history();
        all.runs[0].branch = "feature".into();
        let results = analyse(all).results.clone();
        let offered = [Choice::new("", "main"), Choice::plain("feature")];
        assert_eq!(branch_menu(&results, "").unwrap().choices, offered);

        let runs_on = |branch| Analysis::new(results.clone(), branch).dataset.runs.len();
        assert_eq!([runs_on(""), runs_on("feature")], [59, 1]);
    }
}
