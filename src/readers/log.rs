//! What the reader of a text format has to provide, and where it puts what it finds.

use crate::error::Result;
use crate::record::Record;

/// Reads one file's lines in turn, and keeps what it needs between them.
///
/// It is given the lines of every file, so it must pass over those of other tools.
pub trait Log {
    /// The line has no colours, no CI time stamp and no white space at its end. Several blank
    /// lines come as one. An error gets the line's number, and refuses the whole file.
    fn read_line(&mut self, line: &str, found: &mut Findings) -> Result<()>;

    /// Is called after the last line.
    fn end(&mut self, _found: &mut Findings) -> Result<()> {
        Ok(())
    }
}

/// What one [`Log`] has found in a file so far.
#[derive(Default)]
pub struct Findings {
    pub records: Vec<Record>,
    /// What was left out though nothing is wrong, such as a test that skipped itself.
    pub mentions: Vec<String>,
    /// The number of the line that is being read, or else of the last one.
    pub line: usize,
    /// The file stops in that line, which may therefore be cut.
    pub is_unended: bool,

    pub(super) is_recognized: bool,
    pub(super) cut_at: Option<usize>,
}

impl Findings {
    /// Says that the file is surely this tool's, even if it turns out to hold no measurement.
    /// `run` then fails on it, where it would otherwise time the command.
    pub fn recognize(&mut self) {
        self.is_recognized = true;
    }

    pub fn add(&mut self, record: Record) {
        self.records.push(record);
    }

    /// Says that a measurement stops here, unfinished.
    pub fn cut(&mut self) {
        self.recognize();
        self.cut_at.get_or_insert(self.line);
    }

    /// Whether the file is known to be this tool's.
    pub fn is_known(&self) -> bool {
        self.is_recognized || !self.records.is_empty()
    }
}
