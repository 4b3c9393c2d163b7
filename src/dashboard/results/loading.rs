//! Reads one source of results.

use std::io::{BufRead, Cursor};
use std::sync::Arc;

use super::dropped::Dropped;
use super::sample;
use super::source::Source;
use crate::catalog::Catalog;
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::remark::Remark;
use crate::error::{Error, Result};
use crate::github::{self, Repo, RunRef, Transport};
use crate::readers::{FileErrors, archive, is_hidden, is_result_name};
use crate::store::{DatasetBuilder, Provenance};
use crate::text::{count, some_of};

/// A file may be as large as the zips that the readers take.
pub const MAX_RESULT_BYTES: u64 = archive::MAX_BYTES;
/// More would push the results off the screen, so the others are only named.
const MOST_FILE_ERRORS: usize = 8;
const MOST_NAMED_FILES: usize = 100;

/// A source, with all else that its results depend on.
#[derive(Clone, PartialEq)]
pub struct Load {
    pub source: Source,
    pub catalog: Arc<Catalog>,
    /// Only a run needs it.
    access: Option<GitHubAccess>,
    version: Version,
}

/// It changes whenever the source may have.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Version {
    /// Of a run, the last attempt that was seen to end.
    pub ended_attempt: Option<u64>,
    /// How often it has been asked for again.
    pub reloads: u64,
}

#[derive(Default)]
pub struct Loaded {
    pub builder: DatasetBuilder,
    pub remarks: Vec<Remark>,
    /// A run can bring another than the page's.
    pub catalog: Option<RunsOwnCatalog>,
}

#[derive(Clone)]
pub struct RunsOwnCatalog {
    pub catalog: Arc<Catalog>,
    pub repo: Repo,
}

impl Load {
    pub fn new(
        source: Source,
        catalog: Arc<Catalog>,
        access: &GitHubAccess,
        version: Version,
    ) -> Self {
        Self {
            access: matches!(source, Source::Run { .. }).then(|| access.clone()),
            source,
            catalog,
            version,
        }
    }

    /// A file that fails is noted, and doesn't stop the others.
    pub async fn perform(&self, transport: impl Transport) -> Loaded {
        let mut intake = Intake {
            catalog: &self.catalog,
            loaded: Loaded::default(),
            errors: FileErrors::default(),
        };

        let outcome = match (&self.source, &self.access) {
            (Source::Run { run, .. }, Some(access)) => {
                intake.read_run(transport, access, run).await
            }
            (Source::Url { typed, absolute }, _) => {
                let bytes = github::download(&transport, absolute, MAX_RESULT_BYTES).await;
                let read = bytes.map(|bytes| intake.read_file(typed, &bytes));
                read.map_err(|error| error.about(typed))
            }
            (Source::Dropped(dropped), _) => {
                intake.read_dropped(dropped);
                Ok(())
            }
            (Source::Sample, _) => sample::read(&mut intake.loaded.builder),
            (Source::Run { .. }, None) => unreachable!("`new` gives every run its access"),
        };

        intake.errors.broken.extend(outcome.err());
        intake.loaded.remarks.extend(remarks_on(&intake.errors));
        intake.loaded
    }
}

fn remarks_on(errors: &FileErrors) -> Vec<Remark> {
    let unread = || errors.broken.iter().chain(&errors.skipped);

    let all = unread()
        .map(Remark::from)
        .chain(errors.cut.iter().map(Remark::warning_of));
    let mut remarks: Vec<_> = all.take(MOST_FILE_ERRORS).collect();

    let others: Vec<_> = unread().chain(&errors.cut).skip(MOST_FILE_ERRORS).collect();
    if !others.is_empty() {
        let files = count(others.len(), "more file");
        let names = others
            .iter()
            .filter_map(|error| error.cause.split(": ").next());
        let names = some_of(names, MOST_NAMED_FILES);
        remarks.push(Remark::Warning(format!(
            "{files} can't be read in full: {names}"
        )));
    }

    remarks.extend(errors.asides().into_iter().map(Remark::Aside));
    remarks
}

/// A file that was chosen by itself always counts. In a folder, such as a checkout of the store,
/// only what may be a result does, and nothing hidden.
fn counts(path: &str) -> bool {
    let is_in_folder = path.contains('/');
    !is_in_folder || (is_result_name(path) && !path.contains("/."))
}

struct Intake<'a> {
    catalog: &'a Catalog,
    loaded: Loaded,
    errors: FileErrors,
}

impl Intake<'_> {
    fn read_dropped(&mut self, dropped: &Dropped) {
        for (path, file) in dropped.files() {
            match &file.bytes {
                _ if !counts(&path) => self.pass_over(&path),
                Some(bytes) => self.read_file(&path, bytes),
                None => self.errors.broken.push(Error::new(
                    format!("{path}: it can't be read, or is over 256 MiB"),
                    "Make a bundle with `benchmatrix pack`.",
                )),
            }
        }
    }

    fn pass_over(&mut self, path: &str) {
        // The folder that was chosen is wanted, whatever its own name.
        let (_, inside) = path.split_once('/').unwrap_or_default();
        if !is_hidden(inside) {
            self.errors.pass_over(path);
        }
    }

    fn read_file(&mut self, path: &str, bytes: &[u8]) {
        let mut read = |path: &str, file: &mut dyn BufRead| {
            let provenance = Provenance::of_path(self.catalog, path);
            self.loaded.builder.read(file, &provenance)
        };
        self.errors.visit(path, Cursor::new(bytes), &mut read);
    }

    async fn read_run(
        &mut self,
        transport: impl Transport,
        access: &GitHubAccess,
        run: &RunRef,
    ) -> Result<()> {
        let client = access.client(transport, run.repo.clone())?;
        let run = client.run(run.id).await?;

        let kinship = access.kinship(&client.repo);
        let found = github::catalog_of_run(&client, &run, self.catalog, kinship).await;
        self.loaded.remarks.extend(found.note.map(Remark::Info));

        let catalog = found.other.as_ref().unwrap_or(self.catalog);
        self.loaded.builder = github::read_run(&client, catalog, &run, &mut self.errors).await?;
        self.loaded.catalog = found.other.map(|catalog| RunsOwnCatalog {
            catalog: catalog.into(),
            repo: client.repo.clone(),
        });

        // GitHub doesn't promise that a browser can download an artifact.
        let way_round =
            " You can also download the artifact from the run's page, and drop it here.";
        for error in &mut self.errors.broken {
            *error = error.clone().adding(way_round);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::chosen_file::ChosenFile;
    use crate::dashboard::results::example::{RESULT, dropped, load, named};

    fn cause(remark: &Remark) -> &str {
        match remark {
            Remark::Alert { cause, .. } => cause,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_source_is_the_sample_a_run_or_a_url() {
        assert!(!load(named("sample")).builder.is_empty());
        assert_eq!(load(named("r.json")).builder.finish().series.len(), 1);

        assert!(cause(&load(named("7")).remarks[0]).contains("run 7"));
        assert!(cause(&load(named("gone.json")).remarks[0]).starts_with("gone.json: "));
    }

    #[test]
    fn in_a_folder_only_visible_result_files_count() {
        let counted = ["README.md", "store/a.json", "store/a.zip"];
        let ignored = ["store/README.md", "store/.git/a.json"];

        assert_eq!(counted.map(counts), [true; 3]);
        assert_eq!(ignored.map(counts), [false; 2]);
    }

    #[test]
    fn what_a_folder_leaves_out_is_named() {
        let loaded = load(dropped(vec![
            ChosenFile::with_text("store/cut.json", RESULT.trim_end_matches(']')),
            ChosenFile::with_text("store/b.json.gz", ""),
            ChosenFile::with_text("store/README.md", ""),
            ChosenFile::with_text("store/.git/HEAD", ""),
        ]));

        assert_eq!(loaded.builder.finish().series.len(), 1);
        let [gzip, Remark::Warning(cut), Remark::Aside(others)] = &loaded.remarks[..] else {
            panic!("{:?}", loaded.remarks);
        };
        assert!(cause(gzip).starts_with("store/b.json.gz: it is compressed with gzip"));
        assert!(cut.starts_with("store/cut.json: it was cut short at line 2"));
        assert!(others.ends_with("1 file with other endings: store/README.md"));
    }

    #[test]
    fn every_file_that_cant_be_read_is_named() {
        let files = (0..10).map(|n| ChosenFile::unreadable(&format!("store/{n}.json")));
        let loaded = load(dropped(files.collect()));

        let others = "2 more files can't be read in full: store/8.json, store/9.json";
        assert_eq!(loaded.remarks[8], Remark::Warning(others.into()));
    }
}
