//! Getting results in: from files, folders and zips, a URL, a run, or the sample.

use std::io::{BufRead, Cursor};

use super::sample;
use crate::catalog::Catalog;
use crate::dashboard::chosen_file::ChosenFile;
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::remark::Remark;
use crate::dashboard::remedy::page_words;
use crate::error::{Error, Result};
use crate::github::{self, RunRef, Transport};
use crate::readers::{FileErrors, archive, is_hidden, is_result_name};
use crate::store::{Dataset, DatasetBuilder, Provenance, join_series};
use crate::text::{cause_and_next, count};

/// The value of `src` in a link for the sample data.
pub const SAMPLE: &str = "sample";
/// A file may be as large as the zips that the readers take.
pub const MAX_RESULT_BYTES: u64 = archive::MAX_BYTES;
/// More would push the results off the screen.
const MOST_FILE_ERRORS: usize = 8;

/// What the value of `src` in a link means.
#[derive(Debug, Clone, PartialEq)]
pub enum ResultsSource {
    Sample,
    Run(RunRef),
    Url {
        /// Errors name it as it was typed.
        typed: String,
        absolute: String,
    },
}

pub struct LoadedResults {
    /// None where no file held a run.
    pub dataset: Option<Dataset>,
    pub remarks: Vec<Remark>,
}

impl ResultsSource {
    /// `resolve` makes a URL absolute, which only the hosting page can do.
    pub fn parse(value: &str, resolve: impl Fn(&str) -> String) -> Self {
        if value == SAMPLE {
            return Self::Sample;
        }

        match RunRef::parse(value) {
            Ok(run) => Self::Run(run),
            Err(_) => Self::Url {
                typed: value.into(),
                absolute: resolve(value),
            },
        }
    }

    pub async fn load(
        self,
        transport: impl Transport,
        access: &GitHubAccess,
        catalog: &Catalog,
    ) -> LoadedResults {
        let mut builder = DatasetBuilder::default();
        let mut intake = ResultsIntake::new(&mut builder, catalog);

        let outcome = match self {
            Self::Sample => sample::read(intake.builder),
            Self::Run(run) => intake.read_run(transport, access, run).await,
            Self::Url { typed, absolute } => {
                github::download(&transport, &absolute, MAX_RESULT_BYTES)
                    .await
                    .map(|bytes| intake.read_file(&typed, &bytes))
                    .map_err(|error| error.about(&typed))
            }
        };

        let mut errors = intake.errors;
        errors.broken.extend(outcome.err());
        LoadedResults::new(builder, errors, catalog)
    }
}

impl LoadedResults {
    /// Adds files to those that were dropped `so_far`, and gives the results of them all.
    pub fn after_drop(
        so_far: &mut DatasetBuilder,
        files: &[ChosenFile],
        catalog: &Catalog,
    ) -> Self {
        let mut intake = ResultsIntake::new(so_far, catalog);

        for ChosenFile { path, bytes } in files {
            match bytes {
                _ if !counts(path) => intake.pass_over(path),
                Some(bytes) => intake.read_file(path, bytes),
                None => intake.errors.broken.push(Error::new(
                    format!("{path}: it can't be read, or is over 256 MiB"),
                    "Make a bundle with `benchmatrix pack`.",
                )),
            }
        }

        let errors = intake.errors;
        Self::new(so_far.clone(), errors, catalog)
    }

    fn new(builder: DatasetBuilder, errors: FileErrors, catalog: &Catalog) -> Self {
        // The filters must offer the names that the series are judged under.
        let mut dataset = builder.finish();
        join_series(catalog, &mut dataset, &mut []);

        let all = errors.broken.iter().chain(&errors.skipped);
        let mut remarks: Vec<_> = all.map(Remark::from).collect();
        let warning =
            |cut: &Error| Remark::Warning(cause_and_next(&cut.cause, page_words(&cut.next)));
        remarks.extend(errors.cut.iter().map(warning));

        if remarks.len() > MOST_FILE_ERRORS {
            let left_out = count(remarks.len() - MOST_FILE_ERRORS, "more file");
            remarks.truncate(MOST_FILE_ERRORS);
            remarks.push(Remark::Aside(format!("… and {left_out}")));
        }
        remarks.extend(errors.asides().into_iter().map(Remark::Aside));

        Self {
            dataset: (!dataset.runs.is_empty()).then_some(dataset),
            remarks,
        }
    }
}

/// A file that was chosen by itself always counts. In a folder, such as a checkout of the store,
/// only what may be a result does, and nothing hidden.
fn counts(path: &str) -> bool {
    let is_in_folder = path.contains('/');
    !is_in_folder || (is_result_name(path) && !path.contains("/."))
}

/// Reads files into a builder. One that fails is noted, and doesn't stop the others.
struct ResultsIntake<'a> {
    builder: &'a mut DatasetBuilder,
    catalog: &'a Catalog,
    errors: FileErrors,
}

impl<'a> ResultsIntake<'a> {
    fn new(builder: &'a mut DatasetBuilder, catalog: &'a Catalog) -> Self {
        Self {
            builder,
            catalog,
            errors: FileErrors::default(),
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
            self.builder.read(file, &provenance)
        };
        self.errors.visit(path, Cursor::new(bytes), &mut read);
    }

    async fn read_run(
        &mut self,
        transport: impl Transport,
        access: &GitHubAccess,
        run: RunRef,
    ) -> Result<()> {
        let client = access.client(transport, run.repo)?;
        github::read_run(
            &client,
            self.catalog,
            run.id,
            self.builder,
            &mut self.errors,
        )
        .await?;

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
    use crate::dashboard::results::example::CATALOG;
    use crate::dashboard::testing::access;
    use crate::github::fake::{FakeGitHub, reply};

    const RESULT: &str = r#"[{"benchmark": {"name": "b"}, "model": {"name": "m"},
        "metric": {"name": "time", "benchmark_values": [1]}}]"#;

    fn load(value: &str) -> LoadedResults {
        let source = ResultsSource::parse(value, |url| format!("https://host.test/{url}"));
        let host = FakeGitHub::default();
        host.always("GET https://host.test/r.json", reply(200, RESULT));

        pollster::block_on(source.load(host, &access(), &CATALOG))
    }

    fn cause(remark: &Remark) -> &str {
        match remark {
            Remark::Alert { cause, .. } => cause,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_source_is_the_sample_a_run_or_a_url() {
        assert_eq!(load("sample").dataset.unwrap().runs.len(), 60);
        assert_eq!(load("r.json").dataset.unwrap().series.len(), 1);

        assert!(cause(&load("7").remarks[0]).contains("run 7"));
        assert!(cause(&load("gone.json").remarks[0]).starts_with("gone.json: "));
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
        let files = [
            ChosenFile::with_text("store/cut.json", RESULT.trim_end_matches(']')),
            ChosenFile::with_text("store/b.json.gz", ""),
            ChosenFile::with_text("store/README.md", ""),
            ChosenFile::with_text("store/.git/HEAD", ""),
        ];
        let loaded = LoadedResults::after_drop(&mut DatasetBuilder::default(), &files, &CATALOG);

        assert_eq!(loaded.dataset.unwrap().series.len(), 1);
        let [gzip, Remark::Warning(cut), Remark::Aside(others)] = &loaded.remarks[..] else {
            panic!("{:?}", loaded.remarks);
        };
        assert!(cause(gzip).starts_with("store/b.json.gz: it is compressed with gzip"));
        assert!(cut.starts_with("store/cut.json: it was cut short at line 2"));
        assert!(others.ends_with("1 file with other endings: store/README.md"));
    }

    #[test]
    fn drops_add_up_and_a_bad_file_spoils_no_other() {
        let mut so_far = DatasetBuilder::default();
        let mut drop_files = |files: &[_]| LoadedResults::after_drop(&mut so_far, files, &CATALOG);

        let unreadable = drop_files(&vec![ChosenFile::unreadable("big.json"); 10]);
        assert!(unreadable.dataset.is_none());
        assert_eq!(
            unreadable.remarks[8],
            Remark::Aside("… and 2 more files".into())
        );

        drop_files(&[ChosenFile::with_text("a.json", RESULT)]);
        let loaded = drop_files(&[
            ChosenFile::with_text("cut.json", &RESULT[..30]),
            ChosenFile::with_text("b.json", RESULT),
        ]);
        assert_eq!(loaded.dataset.unwrap().runs.len(), 2);
        assert!(cause(&loaded.remarks[0]).starts_with("cut.json: "));
    }
}
