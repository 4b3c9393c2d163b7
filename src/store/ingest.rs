//! Chooses how a file gets into a dataset: as a bundle, as a stream of v3, or through the readers.

use std::io::BufRead;

use super::builder::DatasetBuilder;
use super::reading::Subjects;
use super::{bundle, stream};
use crate::catalog::{Catalog, Pattern};
use crate::plan::CellRef;
use crate::readers::{Caveats, Content, Found, Unread, percentiles_of_stored};
use crate::record::{Record, Stamp};

/// What is known of a file besides its content.
#[derive(Default)]
pub struct Provenance {
    /// Its path.
    pub name: String,
    pub cell: Option<CellRef>,
    pub stamp: Option<Stamp>,
    /// The catalog's, for a log of no known format.
    pub patterns: Vec<Pattern>,
}

impl Provenance {
    /// A file whose folders may be named after the artifact that it came from.
    pub fn of_path(catalog: &Catalog, path: &str) -> Self {
        Self {
            name: path.into(),
            cell: CellRef::from_path(catalog, path),
            stamp: None,
            patterns: catalog.patterns(),
        }
    }

    fn changes_records(&self) -> bool {
        self.cell.is_some() || self.stamp.is_some()
    }
}

impl DatasetBuilder {
    /// Adds a file. One that turns out to be broken leaves nothing behind, and one that was cut
    /// short leaves a note.
    pub fn read(&mut self, source: impl BufRead, from: &Provenance) -> Result<Caveats, Unread> {
        let before = self.checkpoint();
        let caveats = self
            .read_or_stop(source, from)
            .inspect_err(|_| self.roll_back(before))?;

        if let Some(cut) = &caveats.cut {
            self.note(format!("{}: {}", from.name, cut.cause));
        }
        Ok(caveats)
    }

    pub fn add_record(&mut self, mut record: Record, from: &Provenance) {
        if let Some(cell) = &from.cell {
            record = record.of_cell(cell);
        }
        if let Some(stamp) = &from.stamp {
            record.stamp.fill_from(stamp);
        }
        self.add_renewed(&record, &from.name);
    }

    /// As [`Self::add`], but reads a record that an earlier release stored as its file is read now.
    pub(super) fn add_renewed(&mut self, record: &Record, file: &str) -> Option<Subjects> {
        let Some(percentiles) = percentiles_of_stored(record) else {
            return self.add(record, file);
        };

        for record in &percentiles {
            self.add(record, file);
        }
        None
    }

    fn read_or_stop(&mut self, source: impl BufRead, from: &Provenance) -> Result<Caveats, Unread> {
        let mut content = Content::open(source, &from.patterns)?;
        self.memo.start_file();

        while let Some(found) = content.next()? {
            match found {
                Found::Bundle(head) => {
                    bundle::read(self, &mut content.into_objects(head))?;
                    return Ok(Caveats::default());
                }
                Found::Result(object) if Record::fits(&object.value) && !from.changes_records() => {
                    stream::read(self, &object, &mut content, &from.name)?;
                }
                Found::Result(object) => content.read_object(&object)?,
            }
        }

        let results = content.finish()?;
        for record in results.records {
            record.stamp.check_order()?;
            self.add_record(record, from);
        }
        Ok(results.caveats)
    }
}
