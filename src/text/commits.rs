//! Commits by name.

/// As `git describe` marks a tree with uncommitted changes.
const DIRTY: &str = "-dirty";

/// The name of a tree with uncommitted changes, which no commit can be taken for. `changes` is
/// their digest, so that two states of one tree differ too.
pub fn uncommitted(commit: &str, changes: &str) -> String {
    format!("{commit}{DIRTY}-{changes}")
}

pub fn is_uncommitted(commit: &str) -> bool {
    commit.contains(DIRTY)
}

/// The first seven digits of a commit's hash, and any mark of uncommitted changes.
pub fn short(commit: &str) -> String {
    let digits = commit.get(..7).unwrap_or(commit);
    let mark = if is_uncommitted(commit) && !is_uncommitted(digits) {
        DIRTY
    } else {
        ""
    };

    format!("{digits}{mark}")
}
