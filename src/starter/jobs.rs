//! Whether a merged workflow still holds together. A merge sees only lines, so it would keep an
//! edit that leans on a job or a file that today's workflow no longer has.

use diffy::{Line, create_patch};
use yaml_rust2::{Yaml, YamlLoader};

/// The files and folders that 0.1.0's jobs kept in the workspace.
const MOVED_PATHS: [&str; 8] = [
    "measured.json",
    "exported",
    "collected",
    "outcome/",
    "plan/plan.json",
    "bundle/",
    "side/",
    "'side'",
];

/// Why today's workflow can't take the edits that `merged` has, if it can't.
pub fn flaw_in(merged: &str, today: &str) -> Option<String> {
    if let Some(path) = moved_path_in_edits(merged, today) {
        return Some(format!("they use {path}, which is no longer there"));
    }

    let Ok(documents) = YamlLoader::load_from_str(merged) else {
        return Some("with them it is no valid YAML".into());
    };
    let job = lost_job(&documents.first()?["jobs"])?;
    Some(format!("they need the job '{job}', which is gone"))
}

fn moved_path_in_edits(merged: &str, today: &str) -> Option<&'static str> {
    let patch = create_patch(today, merged);
    let lines = patch.hunks().iter().flat_map(|hunk| hunk.lines());

    let mut added = lines.filter_map(|line| match line {
        Line::Insert(text) if !text.trim_start().starts_with('#') => Some(text),
        _ => None,
    });
    added.find_map(|line| MOVED_PATHS.into_iter().find(|path| line.contains(path)))
}

/// A job that another one needs, and that isn't there.
fn lost_job(jobs: &Yaml) -> Option<&str> {
    let mut needed = jobs.as_hash()?.values().flat_map(needs_of);
    needed.find(|name| jobs[*name].is_badvalue())
}

fn needs_of(job: &Yaml) -> Vec<&str> {
    match &job["needs"] {
        Yaml::Array(names) => names.iter().filter_map(Yaml::as_str).collect(),
        name => name.as_str().into_iter().collect(),
    }
}
