//! Gives a side the folder that it runs in and its export: handed in, cached, or built now.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::checkout::Checkout;
use super::clone::CloneError;
use super::disk::{self, broken};
use super::environment::Place;
use super::export_key::ExportKeys;
use super::job::{Job, Role, log_name};
use super::repository::Repository;
use super::runner::Runner;
use crate::error::{Error, Result};
use crate::measure::executor::{Code, Stop};
use crate::measure::task::Task;
use crate::text::short;

/// An export's id, and the code that it is built from.
pub type Export = (String, Code);

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The folders of exports that are ready-made, or are to be built there.
    pub exports: HashMap<Export, PathBuf>,
    pub builds_given_exports: bool,
    /// Reuses no export of an earlier run.
    pub fresh: bool,
    /// Copies an export's output to stderr as it comes.
    pub echo: bool,
}

/// Why a place couldn't be made ready.
pub enum Setback {
    Checkout(CloneError),
    Stop(Stop),
}

impl From<CloneError> for Setback {
    fn from(error: CloneError) -> Self {
        Self::Checkout(error)
    }
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

pub struct Builder {
    pub repository: Repository,
    pub runner: Runner,
    options: Options,
    scratch: PathBuf,
    keys: ExportKeys,
    /// In this run.
    built: HashSet<Export>,
}

impl Builder {
    pub fn new(repository: Repository, options: Options, runner: Runner, scratch: &Path) -> Self {
        Self {
            keys: ExportKeys::new(repository.at_home()),
            repository,
            runner,
            options,
            scratch: scratch.into(),
            built: HashSet::new(),
        }
    }

    /// Without a checkout, the side is the working tree.
    pub fn furnish(
        &mut self,
        task: &Task,
        export: &Export,
        checkout: Option<&mut Checkout>,
    ) -> Result<Place, Setback> {
        let folder = self.working_folder(export, checkout.as_deref())?;
        let place = |export| Place { folder, export };

        if let Some(given) = self.options.exports.get(export) {
            let place = place(std::path::absolute(given).map_err(broken(given))?);
            self.use_given(task, export, &place, checkout)?;
            return Ok(place);
        }

        let (Some(step), Some(checkout)) = (&task.export, checkout) else {
            let place = place(self.scratch.join(disk::key(export)));
            disk::make_empty(&place.export).map_err(broken(&place.export))?;
            self.build(task, export, &place)?;
            return Ok(place);
        };

        let key = self.keys.key(&task.export_id, step, checkout)?;
        let place = place(checkout.export_folder(&key));
        let may_reuse = !self.options.fresh || self.built.contains(export);
        if may_reuse && checkout.has_export(&key) {
            return Ok(place);
        }

        checkout.begin_export(&key)?;
        disk::make_empty(&place.export).map_err(broken(&place.export))?;
        self.build(task, export, &place)?;
        checkout.finish_export(&key)?;
        Ok(place)
    }

    /// The side's own copy of the folder that the user is in.
    fn working_folder(
        &mut self,
        export: &Export,
        checkout: Option<&Checkout>,
    ) -> Result<PathBuf, Stop> {
        let Repository { top, subfolder, .. } = &self.repository;
        let top = checkout.map_or(top, |checkout| &checkout.top);

        // Going by components drops a final slash.
        let folder: PathBuf = top.join(subfolder).components().collect();
        if folder.is_dir() {
            return Ok(folder);
        }

        let cause = format!(
            "{} has no folder {}, which is the one that you are in. Run from one that it has",
            name_of(&export.1),
            subfolder.display()
        );
        Err(self.fail(export, cause))
    }

    fn use_given(
        &mut self,
        task: &Task,
        export: &Export,
        place: &Place,
        checkout: Option<&mut Checkout>,
    ) -> Result<(), Setback> {
        let folder = &place.export;

        if !self.options.builds_given_exports || self.built.contains(export) {
            if folder.is_dir() {
                return Ok(());
            }
            let cause = format!(
                "The export is missing: there is no folder {}",
                folder.display()
            );
            return Err(self.fail(export, cause).into());
        }

        require_empty(folder).map_err(Stop::Broken)?;
        let Some(checkout) = checkout else {
            return Ok(self.build(task, export, place)?);
        };

        checkout.begin_build()?;
        self.build(task, export, place)?;
        Ok(checkout.finish_build()?)
    }

    fn build(&mut self, task: &Task, export: &Export, place: &Place) -> Result<(), Stop> {
        if let Some(step) = &task.export {
            self.runner.run(&Job {
                role: Role::Export,
                id: &task.export_id,
                step,
                code: &export.1,
                place,
                timeout: task.timeout,
            })?;
        }
        self.built.insert(export.clone());
        Ok(())
    }

    fn fail(&mut self, (id, code): &Export, cause: String) -> Stop {
        let name = log_name(id, Role::Export, code);
        self.runner.fail(&name, cause, "")
    }
}

pub fn name_of(code: &Code) -> String {
    match code {
        Code::WorkingTree => "The working tree".into(),
        Code::Commit(commit) => format!("The commit {}", short(commit)),
    }
}

/// The folder is the user's, so what it holds is not ours to remove.
fn require_empty(folder: &Path) -> Result<()> {
    let items = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
    let mut items = items.map_err(|error| {
        Error::new(
            format!("The folder {} can't be made ({error})", folder.display()),
            "Name another for the export.",
        )
    })?;

    match items.next() {
        None => Ok(()),
        Some(_) => Err(Error::new(
            format!("The folder {} is not empty", folder.display()),
            "Remove it, or name a new one for the export.",
        )),
    }
}
