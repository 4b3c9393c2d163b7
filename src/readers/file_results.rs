//! What reading a file gives.

use super::unread::Caveats;
use crate::record::{FailureKind, Record};

/// What one result file holds.
#[derive(Debug, PartialEq)]
pub struct FileResults {
    pub records: Vec<Record>,
    pub caveats: Caveats,
}

impl FileResults {
    /// The records, and a failure like the last of them if the file was cut. Its cell then counts
    /// as partly measured.
    pub fn with_cut_as_failure(mut self) -> Vec<Record> {
        if let (Some(cut), Some(last)) = (&self.caveats.cut, self.records.last()) {
            let mut failure = Record::failure("", FailureKind::Device, &cut.cause);
            let mut like_last = last.clone();

            like_last.metric = failure.metric;
            let info = &mut like_last.benchmark.extra_info;
            info.append(&mut failure.benchmark.extra_info);
            self.records.push(like_last);
        }
        self.records
    }
}
