//! A comparison as a pull request's comment, which is read at a glance.

use super::compare::{comparison, headline};
use super::document::Document;
use crate::store::Dataset;
use crate::text::short;
use crate::verdict::{Compared, Comparison, Verdict};

/// The first that any series has is the verdict of the whole.
const LEADS: [(Verdict, &str); 7] = [
    (Verdict::Regressed, "Regressed"),
    (Verdict::Failed, "Failed"),
    (Verdict::Missing, "Results are missing"),
    (Verdict::Improved, "Improved"),
    (Verdict::Inconclusive, "Not sure yet"),
    (Verdict::Unchanged, "No change"),
    (Verdict::New, "Nothing to compare with yet"),
];

/// The verdict first, then the commits, then the series that need a look.
pub fn comment(verdicts: &Comparison, compared: &Compared) -> Document {
    let mut document = comparison(verdicts);

    let is_given = |(verdict, _): &(Verdict, _)| verdicts.verdicts().any(|it| it == *verdict);
    if let Some((_, lead)) = LEADS.into_iter().find(is_given) {
        document.title = format!("{lead}. {}", headline(verdicts));
    }
    document.lines.splice(..0, commits(compared));

    if let Some(unchanged) = document.tables.last_mut() {
        unchanged.folded = true;
    }
    document
}

fn commits(compared: &Compared) -> Option<String> {
    let head = last_commit(&compared.head)?;
    let earlier = |history: &Dataset| {
        let mut runs = history.runs.iter().rev();
        runs.find(|run| !run.commit.is_empty() && run.commit != head)
            .map(|run| short(&run.commit))
    };

    let against = match &compared.base {
        Some(base) => last_commit(base).map(|base| format!(" against base {}", short(base))),
        None => earlier(&compared.history).map(|last| format!(" against the history up to {last}")),
    };
    Some(format!(
        "Head {}{}",
        short(head),
        against.unwrap_or_default()
    ))
}

fn last_commit(side: &Dataset) -> Option<&str> {
    let commit = &side.runs.last()?.commit;
    (!commit.is_empty()).then_some(commit)
}
