//! Fetches and reads one phone's artifacts.

use std::io::{BufRead, Cursor};

use super::listing::{App, FarmPhone};
use crate::error::{Error, Result};
use crate::readers::archive;
use crate::readers::content::read;
use crate::record::Record;
use crate::text;

/// The Android app's file, somewhere in the phone's archive.
const ANDROID_RESULTS: &str = "benchmark_results.json";
/// Device Farm's only word for success.
pub(super) const PASSED: &str = "PASSED";

/// Downloads a URL.
type Fetch<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

/// What one phone's artifacts held.
pub struct Harvest {
    /// These two are printed to the log by the test spec.
    pub(super) config_id: Option<String>,
    pub(super) cell_id: Option<String>,
    /// The records, or in words why there are none.
    pub(super) records: Result<Vec<Record>, String>,
}

impl FarmPhone {
    /// Fetches and reads the phone's log and, on Android, its archive.
    pub fn harvest(&self, app: App, fetch: Fetch) -> Harvest {
        let logs: Result<Vec<_>> = self.log_urls.iter().map(|url| fetch(url)).collect();
        let log = logs.map(|logs| logs.join(&b'\n'));
        let text = String::from_utf8_lossy(log.as_deref().unwrap_or_default());

        Harvest {
            config_id: announced(&text, "The benchmark config is "),
            cell_id: announced(&text, "The benchmark cell is "),
            records: match (self.result.as_str(), app) {
                (PASSED, App::Android) => self.android_records(fetch),
                (PASSED, App::Ios) => self.ios_records(log),
                ("", _) => Err("Device Farm's result is missing".into()),
                (other, _) => Err(format!("Device Farm's result is {other}")),
            },
        }
    }

    fn ios_records(&self, log: Result<Vec<u8>>) -> Result<Vec<Record>, String> {
        if self.log_urls.is_empty() {
            return Err("The device has no log".into());
        }

        let records = log.and_then(|log| Ok(read(log.as_slice())?.with_cut_as_failure()));
        records.map_err(|error| format!("The log gave no result: {}", error.cause))
    }

    fn android_records(&self, fetch: Fetch) -> Result<Vec<Record>, String> {
        if self.archive_urls.is_empty() {
            return Err("The device has no archive".into());
        }

        let mut records = Vec::new();
        for url in &self.archive_urls {
            match fetch(url).and_then(records_in_archive) {
                Ok(found) => records.extend(found),
                Err(error) => return Err(format!("The archive gave no result: {}", error.cause)),
            }
        }

        if records.is_empty() {
            return Err(format!("The archive has no {ANDROID_RESULTS}"));
        }
        Ok(records)
    }
}

fn records_in_archive(zip: Vec<u8>) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let is_wanted = |path: &str| path.rsplit('/').next() == Some(ANDROID_RESULTS);
    let mut visit = |_: &str, file: &mut dyn BufRead| {
        let results = read(file).map_err(|unread| Error::from(unread).about(ANDROID_RESULTS))?;
        records.extend(results.with_cut_as_failure());
        Ok(())
    };

    archive::each_file(Cursor::new(zip), &is_wanted, &mut visit)?;
    Ok(records)
}

/// The first id that follows these words. Device Farm also echoes the command that prints them,
/// where a variable may stand in the id's place.
fn announced(log: &str, words: &str) -> Option<String> {
    let leading_id = |rest: &str| -> String {
        let unquoted = rest.trim_start_matches(['"', '\'']);
        unquoted
            .chars()
            .take_while(|&c| text::is_name_char(c))
            .collect()
    };

    log.split(words)
        .skip(1)
        .map(leading_id)
        .find(|id| !id.is_empty())
}
