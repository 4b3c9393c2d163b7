//! Chooses how a file gets into a dataset: as a bundle, as a stream of v3, or through the readers.

use std::io::BufRead;

use super::builder::DatasetBuilder;
use super::{bundle, stream};
use crate::catalog::Catalog;
use crate::plan::CellRef;
use crate::readers::{Content, Unread};
use crate::record::{Record, Stamp};

/// What is known of a file besides its content.
#[derive(Default)]
pub struct Provenance {
    /// Its path.
    pub name: String,
    pub cell: Option<CellRef>,
    pub stamp: Option<Stamp>,
}

impl Provenance {
    /// A file whose folders may be named after the artifact that it came from.
    pub fn of_path(catalog: &Catalog, path: &str) -> Self {
        Self {
            name: path.into(),
            cell: CellRef::from_path(catalog, path),
            stamp: None,
        }
    }

    fn changes_records(&self) -> bool {
        self.cell.is_some() || self.stamp.is_some()
    }
}

impl DatasetBuilder {
    /// Adds a file. One that turns out to be broken leaves nothing behind.
    pub fn read(&mut self, source: impl BufRead, from: &Provenance) -> Result<(), Unread> {
        let before = self.checkpoint();
        self.read_or_stop(source, from)
            .inspect_err(|_| self.roll_back(before))
    }

    pub fn add_record(&mut self, mut record: Record, from: &Provenance) {
        if let Some(cell) = &from.cell {
            record = record.of_cell(cell);
        }
        if let Some(stamp) = &from.stamp {
            record.stamp.fill_from(stamp);
        }
        self.add(&record, &from.name);
    }

    fn read_or_stop(&mut self, source: impl BufRead, from: &Provenance) -> Result<(), Unread> {
        let mut content = Content::open(source)?;

        if let Content::Json(objects) = &mut content {
            let first = objects.value()?;
            if bundle::fits(&first) {
                return Ok(bundle::read(self, &first, objects)?);
            }
            if Record::fits(&first) && !from.changes_records() {
                return Ok(stream::read(self, objects, &from.name)?);
            }
        }

        for record in content.records()? {
            self.add_record(record, from);
        }
        Ok(())
    }
}
