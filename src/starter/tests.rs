//! `init --update`, on what 0.1.0 wrote and on what people make of that.

use std::collections::BTreeMap;
use std::path::Path;

use super::action::{ACTION_PATH, action_with, with_source};
use super::files::{PULL_REQUESTS_PATH, SCHEMA_PATH, WORKFLOW};
use super::*;
use crate::catalog::{Catalog, FILE_NAME};
use crate::error::Result;

const WORKFLOW_PATH: &str = ".github/workflows/benchmatrix.yml";
const BENCH_PATH: &str = "benchmarks/bench.py";
const FORCE: UpdateOptions = UpdateOptions {
    source: None,
    force: true,
};

#[derive(Clone, PartialEq, Debug)]
struct Project(BTreeMap<String, String>);

impl Project {
    fn of_first_release() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/init-0.1.0");
        let file = |path: &str| {
            (
                path.into(),
                std::fs::read_to_string(root.join(path)).unwrap(),
            )
        };

        let paths = [
            FILE_NAME,
            SCHEMA_PATH,
            ACTION_PATH,
            WORKFLOW_PATH,
            BENCH_PATH,
        ];
        Self(paths.map(file).into())
    }

    fn of_today() -> Self {
        let files = Starter::fresh("").unwrap().files.into_iter();
        Self(files.map(|file| (file.path, file.text)).collect())
    }

    fn edited(mut self, path: &str, from: &str, to: &str) -> Self {
        let text = self.0.get_mut(path).unwrap();
        assert!(text.contains(from), "{from}");

        *text = text.replacen(from, to, 1);
        self
    }

    fn update(&self, options: UpdateOptions) -> Result<Update> {
        Update::of(&|path| Ok(self.0.get(path).cloned()), options)
    }

    /// Every update must also leave nothing for a second one to do.
    fn updated_with(mut self, options: UpdateOptions) -> Self {
        let update = self.update(options).unwrap();
        assert!(update.conflicts.is_empty(), "{}", update.conflicts[0].why);
        for change in update.changes {
            self.0.insert(change.path, change.text);
        }

        let second = self.update(options).unwrap();
        assert!(second.changes.is_empty() && second.conflicts.is_empty());
        self
    }

    fn updated(self) -> Self {
        self.updated_with(UpdateOptions::default())
    }

    fn catalog(&self) -> Catalog {
        Catalog::parse(&self.0[FILE_NAME]).unwrap()
    }
}

#[test]
fn the_first_releases_files_become_todays_and_its_benchmark_stays() {
    let before =
        Project::of_first_release().edited(FILE_NAME, "[configs.int8]", "[configs.int8] # Ours");
    let today = Project::of_today();

    let after = before.clone().updated();

    for path in [WORKFLOW_PATH, PULL_REQUESTS_PATH, ACTION_PATH, SCHEMA_PATH] {
        assert_eq!(after.0[path], today.0[path]);
    }
    assert_eq!(after.0[BENCH_PATH], before.0[BENCH_PATH]);

    let mut lines = after.0[FILE_NAME].lines();
    let is_kept = |old| lines.any(|line| line == old);
    assert!(before.0[FILE_NAME].lines().all(is_kept));

    let catalog = after.catalog();
    let measure = catalog.commands.measure.as_deref().unwrap();
    assert!(measure.ends_with(r#"bench.py run "$BENCH_EXPORT" "$BENCH_RESULTS""#));
    assert!(catalog.workflows["benchmatrix"].paired);
    assert_eq!(catalog.matrix, today.catalog().matrix);
}

#[test]
fn todays_files_are_left_as_they_are_with_their_edits() {
    let project = Project::of_today()
        .edited(WORKFLOW_PATH, "--fail-on regressed", "--fail-on failed")
        .edited(FILE_NAME, "paired = true", "");

    assert_eq!(project.clone().updated(), project);
}

#[test]
fn edits_are_carried_over() {
    let job =
        "\n  lint:\n    needs: plan\n    runs-on: big\n    steps: [{ run: make }]\n\n  export:\n";
    let edit = |project: Project| {
        project
            .edited(WORKFLOW_PATH, "17 3 * * *", "0 5 * * 1")
            .edited(WORKFLOW_PATH, "runs-on: ubuntu-latest", "runs-on: [ours]")
            .edited(WORKFLOW_PATH, "\n  export:\n", job)
    };

    let after = edit(Project::of_first_release()).updated();

    assert_eq!(
        after.0[WORKFLOW_PATH],
        edit(Project::of_today()).0[WORKFLOW_PATH]
    );
}

#[test]
fn the_second_workflow_stays_away_once_it_is_deleted() {
    let mut project = Project::of_first_release().updated();
    project.0.remove(PULL_REQUESTS_PATH).unwrap();

    assert_eq!(project.clone().updated(), project);
}

#[test]
fn an_edit_that_cannot_be_carried_over_is_shown_and_kept() {
    let added_job = |job: &str| format!("\n  mine: {job}\n\n  export:\n");
    let cases = [
        (
            "python3 benchmarks/bench.py run",
            "./mine".into(),
            "have changed",
        ),
        (
            "\n  export:\n",
            added_job("{ needs: verdict }"),
            "'verdict'",
        ),
        (
            "\n  export:\n",
            added_job("{ name: ls outcome/results }"),
            "outcome/",
        ),
    ];

    for (from, to, why) in cases {
        let before = Project::of_first_release().edited(WORKFLOW_PATH, from, &to);

        let refused = before.update(UpdateOptions::default()).unwrap();
        let conflict = &refused.conflicts[0];
        assert!(conflict.why.contains(why), "{}", conflict.why);
        assert!(conflict.edits.contains("mine") && !conflict.edits.contains("cron"));

        let forced = before.clone().updated_with(FORCE);
        assert_eq!(forced.0[WORKFLOW_PATH], WORKFLOW);
        assert_eq!(
            forced.0[&format!("{WORKFLOW_PATH}.orig")],
            before.0[WORKFLOW_PATH]
        );
    }
}

#[test]
fn a_rewritten_workflow_is_a_conflict_and_no_earlier_copy_is_overwritten() {
    let mut before = Project::of_first_release();
    before.0.insert(WORKFLOW_PATH.into(), "on: push\n".into());
    before
        .0
        .insert(format!("{WORKFLOW_PATH}.orig"), "older".into());
    assert_eq!(
        before
            .update(UpdateOptions::default())
            .unwrap()
            .conflicts
            .len(),
        1
    );

    let after = before.updated_with(FORCE);

    assert_eq!(after.0[&format!("{WORKFLOW_PATH}.orig")], "older");
    assert_eq!(after.0[&format!("{WORKFLOW_PATH}.orig.orig")], "on: push\n");
}

#[test]
fn the_source_stays_until_another_is_named() {
    let mut before = Project::of_first_release();
    let action = with_source(&before.0[ACTION_PATH], "git@host:a/b#v1");
    before.0.insert(ACTION_PATH.into(), action);

    let kept = before.updated();
    assert_eq!(kept.0[ACTION_PATH], action_with("git@host:a/b#v1"));
    assert!(kept.0[ACTION_PATH].contains("git@host"));

    let with = |source| UpdateOptions {
        source: Some(source),
        force: false,
    };
    assert!(kept.update(with("a\"b")).is_err());
    assert_eq!(
        kept.updated_with(with("tools")).0[ACTION_PATH],
        action_with("tools")
    );
}

#[test]
fn windows_line_ends_are_no_edit_and_stay() {
    let on_windows = |mut project: Project| {
        for text in project.0.values_mut() {
            *text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        }
        project
    };

    let mut after = on_windows(Project::of_first_release()).updated();
    let mut expected = on_windows(Project::of_first_release().updated());

    // A new file has no line ends to keep.
    for project in [&mut after, &mut expected] {
        project.0.remove(PULL_REQUESTS_PATH).unwrap();
    }
    assert_eq!(after, expected);
}

#[test]
fn a_renamed_workflow_is_updated_and_one_of_the_users_own_is_not() {
    let own = "[workflows.own]\nfile = \"own.yml\"\n\n[workflows.benchmatrix]\n";
    let mut before = Project::of_first_release()
        .edited(FILE_NAME, "\"benchmatrix.yml\"", "\"perf.yml\"")
        .edited(FILE_NAME, "[workflows.benchmatrix]\n", own);
    let workflow = before.0.remove(WORKFLOW_PATH).unwrap();
    before
        .0
        .insert(".github/workflows/perf.yml".into(), workflow);
    before
        .0
        .insert(".github/workflows/own.yml".into(), "on: push\n".into());

    let steps = before.update(UpdateOptions::default()).unwrap().next_steps;
    let after = before.updated();

    assert_eq!(after.0[".github/workflows/perf.yml"], WORKFLOW);
    assert_eq!(after.0[".github/workflows/own.yml"], "on: push\n");
    assert!(!after.0.contains_key(WORKFLOW_PATH));

    // Both cover every platform, and the user's own can't take paired rows.
    assert!(!after.catalog().workflows["benchmatrix"].paired);
    assert!(steps.concat().contains("still gives each side a job"));
}

#[test]
fn what_a_catalog_states_stays_however_it_is_written() {
    let tail = "families = [{ models = \"m\" }]\nconfigs.c = {}\ndevices.d = {}\n";
    let updated = |head: &str| {
        let mut project = Project::of_first_release();
        project
            .0
            .insert(FILE_NAME.into(), format!("version = 1\n{head}\n{tail}"));
        project.updated().catalog()
    };

    let inline = updated("workflows = { w = { file = 'benchmatrix.yml' } }\ncommands.export = ''");
    assert!(inline.workflows["w"].paired && inline.commands.measure.is_some());
    assert_eq!(inline.commands.export.as_deref(), Some(""));

    let dotted = updated("workflows.w.file = 'benchmatrix.yml'\ncommands = { measure = 'make' }");
    assert!(dotted.workflows["w"].paired && dotted.commands.export.is_none());

    let farm = updated("workflows.w = { file = 'benchmatrix.yml', paired = false }");
    assert!(!farm.workflows["w"].paired);
}
