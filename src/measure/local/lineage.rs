//! The commits between two, along first parents.

use super::repository::Repository;
use crate::error::{Error, Result};
use crate::record::Commit;
use crate::text::short;

impl Repository {
    /// From the good commit to the bad one, both included. Each is given by its full hash.
    ///
    /// A merged branch counts as its merge, since its own commits may never have been benchmarked
    /// or even built.
    pub fn lineage(&self, good: &str, bad: &str) -> Result<Vec<Commit>> {
        if good == bad {
            let cause = format!("The good and the bad commit are both {}", short(good));
            return Err(Error::new(cause, "Name an older commit as the good one."));
        }

        let mut commits = self.log(&["--max-count=1", good])?;
        commits.extend(self.log(&["--first-parent", "--reverse", &format!("{good}..{bad}")])?);

        let parent = match commits.get(1) {
            Some(first) => self.git().commit(&format!("{}^", first.hash))?,
            None => {
                let cause = format!("The bad commit {} is older than the good one", short(bad));
                let next = "Swap them. The older one is the good one, even if it is slower.";
                return Err(Error::new(cause, next));
            }
        };
        match parent {
            Some(parent) if parent == good => Ok(commits),
            fork => Err(off_the_line(good, bad, fork.as_deref())),
        }
    }

    fn log(&self, selection: &[&str]) -> Result<Vec<Commit>> {
        let command = ["rev-list", "--no-commit-header", "--format=%H %s"];
        let lines = self.git().text(&[&command, selection, &["--"]].concat())?;

        let commit = |line: &str| {
            let (hash, subject) = line.split_once(' ').unwrap_or((line, ""));
            Commit {
                hash: hash.into(),
                subject: subject.into(),
            }
        };
        Ok(lines.lines().map(commit).collect())
    }
}

/// `fork` is the last commit on the bad one's line that the good one has too.
fn off_the_line(good: &str, bad: &str, fork: Option<&str>) -> Error {
    let cause = format!(
        "The first parents of {} don't lead back to {}",
        short(bad),
        short(good)
    );

    let next = match fork {
        Some(fork) => format!(
            "Name a good commit on that line. The two part at {}.",
            short(fork)
        ),
        None => "Name a good commit on that line. If this clone is shallow, first run `git fetch \
                 --unshallow`."
            .into(),
    };
    Error::new(cause, next)
}
