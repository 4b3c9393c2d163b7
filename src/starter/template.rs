//! A file that each release writes in its own way, and that its owner may have edited since.

use diffy::{Line, create_patch};

pub struct Template {
    pub today: String,
    /// Newest first.
    pub earlier: Vec<String>,
}

/// What it takes to bring one copy of a template up to date.
pub enum Renewal {
    /// It comes from today's, with or without edits.
    Current,
    /// It is an earlier release's, as that wrote it.
    Unedited,
    /// It is an earlier release's with edits, and this is today's with the same edits.
    Merged(String),
    /// Its edits are in lines that have changed since, or little of any release's is left.
    Conflict,
}

impl Template {
    /// A three-way merge, from the release that the copy is nearest to.
    pub fn renew(&self, copy: &str) -> Renewal {
        if !self.is_origin_of(copy) {
            return Renewal::Conflict;
        }

        match self.nearest(copy) {
            original if original == self.today => Renewal::Current,
            original if original == copy => Renewal::Unedited,
            original => match diffy::merge(original, copy, &self.today) {
                Ok(merged) => Renewal::Merged(merged),
                Err(_) => Renewal::Conflict,
            },
        }
    }

    /// Whether the copy still has most lines of some release's file.
    pub fn is_origin_of(&self, copy: &str) -> bool {
        let original = self.nearest(copy);
        2 * lost_lines(original, copy) < original.lines().count()
    }

    pub fn nearest(&self, copy: &str) -> &str {
        let distance = |original: &&String| lost_lines(original, copy) + lost_lines(copy, original);
        let releases = [&self.today].into_iter().chain(&self.earlier);

        releases.min_by_key(distance).unwrap_or(&self.today)
    }
}

/// How many lines of `before` are not in `after`.
fn lost_lines(before: &str, after: &str) -> usize {
    let patch = create_patch(before, after);
    let lines = patch.hunks().iter().flat_map(|hunk| hunk.lines());

    lines.filter(|line| matches!(line, Line::Delete(_))).count()
}
