//! From the files of a project to the changes that bring them up to date. It is all or nothing,
//! since the workflow, the action and the catalog must fit each other.

use diffy::DiffOptions;
use itertools::Itertools;

use super::action::{ACTION_PATH, action_template, check_source, source_in, with_source};
use super::catalog_edit::CatalogEdit;
use super::files::{PULL_REQUESTS, PULL_REQUESTS_PATH, PULL_REQUESTS_STEP};
use super::files::{SCHEMA_PATH, WORKFLOW, WORKFLOW_FILE, schema_text};
use super::jobs::flaw_in;
use super::line_ends;
use super::template::{Renewal, Template};
use crate::catalog::{Catalog, FILE_NAME};
use crate::error::{Error, Result};
use crate::github::WORKFLOW_FOLDER;

const EARLIER_WORKFLOWS: [&str; 1] = [include_str!("../../starter/0.1.0/workflow.yml")];
const OVERLAP: &str = "they are in lines that have changed since";

/// Gives a file's text by its path from the project's root, or None if there is no such file.
type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Option<String>>;

#[derive(Clone, Copy, Default)]
pub struct UpdateOptions<'a> {
    /// In place of the source that the action names.
    pub source: Option<&'a str>,
    /// Replace a file whose edits can't be merged, and keep a copy of it.
    pub force: bool,
}

#[derive(Default)]
pub struct Update {
    /// In the order to write them. The workflows are last, so that an update that broke off is
    /// taken up again.
    pub changes: Vec<Change>,
    /// While there is one, nothing may be written.
    pub conflicts: Vec<Conflict>,
    pub next_steps: Vec<String>,
}

pub struct Change {
    pub path: String,
    pub text: String,
    /// What to show of it: a diff, or a line of words.
    pub shown: String,
}

impl Change {
    /// Whether it is to a workflow that the catalog names.
    fn is_workflow(&self) -> bool {
        self.path.starts_with(WORKFLOW_FOLDER) && self.path != PULL_REQUESTS_PATH
    }
}

pub struct Conflict {
    pub path: String,
    /// Why its edits can't be carried over.
    pub why: String,
    /// A diff from the file that `init` wrote.
    pub edits: String,
}

struct Updater<'a> {
    read: ReadFile<'a>,
    options: UpdateOptions<'a>,
    update: Update,
}

impl Update {
    pub fn of(read: ReadFile, options: UpdateOptions) -> Result<Self> {
        check_source(options.source.unwrap_or_default())?;
        let toml = read(FILE_NAME)?.ok_or_else(|| {
            Error::new(
                format!("There is no {FILE_NAME} here, so there is nothing to update"),
                "Run it in the root of your repository, or start with `benchmatrix init`.",
            )
        })?;
        let catalog = Catalog::parse(&toml).map_err(|error| error.about(FILE_NAME))?;

        let mut updater = Updater {
            read,
            options,
            update: Self::default(),
        };
        let renewed = updater.renew_workflows(&catalog)?;
        updater.renew_action(!renewed.is_empty())?;
        updater.renew_schema()?;
        if !renewed.is_empty() {
            updater.extend_catalog(&toml, &renewed)?;
            updater.add_pull_requests()?;
        }

        let mut update = updater.update;
        update.changes.sort_by_key(Change::is_workflow);
        Ok(update)
    }
}

impl Updater<'_> {
    /// Gives the names of the files that become today's workflow. One that never was the starter's
    /// is left alone.
    fn renew_workflows<'c>(&mut self, catalog: &'c Catalog) -> Result<Vec<&'c str>> {
        let template = Template {
            today: WORKFLOW.into(),
            earlier: EARLIER_WORKFLOWS.map(String::from).into(),
        };
        let named = catalog.workflows.values().map(|it| it.file.as_str());
        let is_starter_named = named.clone().contains(WORKFLOW_FILE);

        let mut renewed = Vec::new();
        for file in named.chain([WORKFLOW_FILE]).unique() {
            let path = format!("{WORKFLOW_FOLDER}{file}");
            let copy = (self.read)(&path)?;
            let is_starters = match &copy {
                Some(copy) => {
                    file == WORKFLOW_FILE || template.is_origin_of(&line_ends::plain(copy))
                }
                None => file == WORKFLOW_FILE && is_starter_named,
            };
            if !is_starters {
                continue;
            }

            let before = copy.unwrap_or_default();
            if let Some(text) = self.renewed(&path, &before, &template)? {
                self.change(&path, &before, &text);
                renewed.push(file);
            }
        }
        Ok(renewed)
    }

    /// A project without the action gets one only if its workflow is about to call it.
    fn renew_action(&mut self, is_needed: bool) -> Result<()> {
        let before = (self.read)(ACTION_PATH)?.unwrap_or_default();
        if before.is_empty() && !is_needed && self.options.source.is_none() {
            return Ok(());
        }

        let kept_source = source_in(&before).unwrap_or_default();
        let renewed = self.renewed(ACTION_PATH, &before, &action_template(kept_source))?;
        let mut text = renewed.unwrap_or_else(|| line_ends::plain(&before));

        if let Some(source) = self.options.source {
            text = with_source(&text, source);
            if source_in(&text) != Some(source) {
                return Err(Error::new(
                    format!("{ACTION_PATH} has no line `USUAL_SOURCE: \"…\"` for the source"),
                    "Put the source there yourself, and leave --source out.",
                ));
            }
        } else if is_needed {
            self.update.next_steps.push(
                "Have workflows install this release or a later one: if their source is pinned, \
                 move it with --source or in the repository variable BENCHMATRIX_SOURCE"
                    .into(),
            );
        }
        self.change(ACTION_PATH, &before, &text);
        Ok(())
    }

    /// It comes with a renewed workflow only, so that one who deletes it doesn't get it back.
    fn add_pull_requests(&mut self) -> Result<()> {
        if (self.read)(PULL_REQUESTS_PATH)?.is_some() {
            return Ok(());
        }

        self.change(PULL_REQUESTS_PATH, "", PULL_REQUESTS);
        self.update.next_steps.push(PULL_REQUESTS_STEP.into());
        Ok(())
    }

    fn renew_schema(&mut self) -> Result<()> {
        let before = (self.read)(SCHEMA_PATH)?;
        let text = schema_text();

        if let Some(before) = before.filter(|before| line_ends::plain(before) != text) {
            self.update.changes.push(Change {
                path: SCHEMA_PATH.into(),
                text: line_ends::like(&before, &text),
                shown: format!("{SCHEMA_PATH} is generated, and is replaced whole\n"),
            });
        }
        Ok(())
    }

    fn extend_catalog(&mut self, toml: &str, workflow_files: &[&str]) -> Result<()> {
        let mut edit = CatalogEdit::of(&line_ends::plain(toml))?;
        edit.add_commands();
        edit.add_time_limits();
        edit.add_head_input(workflow_files);
        edit.pair(workflow_files);

        self.change(FILE_NAME, toml, &edit.text());
        self.update.next_steps.extend(edit.notes);
        Ok(())
    }

    /// The file's new text, or None if it is up to date.
    fn renewed(&mut self, path: &str, before: &str, template: &Template) -> Result<Option<String>> {
        let copy = line_ends::plain(before);
        if copy.is_empty() {
            return Ok(Some(template.today.clone()));
        }

        let why = match template.renew(&copy) {
            Renewal::Current => return Ok(None),
            Renewal::Unedited => return Ok(Some(template.today.clone())),
            Renewal::Conflict => OVERLAP.into(),
            Renewal::Merged(merged) => match flaw_in(&merged, &template.today) {
                Some(flaw) => flaw,
                None => {
                    let step = format!(
                        "Check your edits to {path}, which were carried over. The job \
                         `investigate` needs any tools that you install to export or measure"
                    );
                    self.update.next_steps.push(step);
                    return Ok(Some(merged));
                }
            },
        };

        if self.options.force {
            self.keep_copy(path, before)?;
        } else {
            self.update.conflicts.push(Conflict {
                path: path.into(),
                why,
                edits: diff(path, template.nearest(&copy), &copy),
            });
        }
        Ok(Some(template.today.clone()))
    }

    /// The copy's name doesn't end in .yml, so GitHub doesn't take it for a workflow.
    fn keep_copy(&mut self, path: &str, text: &str) -> Result<()> {
        let mut copy_path = format!("{path}.orig");
        while (self.read)(&copy_path)?.is_some_and(|other| other != text) {
            copy_path += ".orig";
        }

        let step = format!("Make your edits to {path} again, and then delete {copy_path}");
        self.update.next_steps.push(step);
        self.update.changes.push(Change {
            shown: format!("{path} is kept as {copy_path}\n"),
            path: copy_path,
            text: text.into(),
        });
        Ok(())
    }

    fn change(&mut self, path: &str, before: &str, text: &str) {
        let plain = line_ends::plain(before);
        if plain == text {
            return;
        }

        self.update.changes.push(Change {
            path: path.into(),
            text: line_ends::like(before, text),
            shown: diff(path, &plain, text),
        });
    }
}

fn diff(path: &str, before: &str, after: &str) -> String {
    DiffOptions::new()
        .set_original_filename(format!("a/{path}"))
        .set_modified_filename(format!("b/{path}"))
        .create_patch(before, after)
        .to_string()
}
