//! Hands each object and line of a file to the readers.

use std::io::BufRead;

use serde_json::Value;

use super::file_results::FileResults;
use super::formats::READERS;
use super::home_folders::without_home_folders;
use super::leftovers::{Leftovers, no_known_format};
use super::logs::{Logs, OpenLog};
use super::packed;
use super::patterns::Patterns;
use super::plain_text::PlainText;
use super::repeats::join_repeats;
use super::split::{BUNDLE_MARK, Kind, Objects, Piece, Pieces, ends_early};
use super::tell_apart::tell_apart;
use super::unread::{Caveats, Unread, unreadable};
use crate::catalog::Pattern;
use crate::error::{Error, Result};
use crate::record::{Info, Record};

/// Every record of one result file.
pub fn read(source: impl BufRead) -> Result<FileResults, Unread> {
    read_with(source, &[])
}

/// As [`read`], with what a catalog's patterns find too.
pub fn read_with(source: impl BufRead, patterns: &[Pattern]) -> Result<FileResults, Unread> {
    let mut content = Content::open(source, patterns)?;
    content.read_all()?;
    content.finish()
}

/// The records in what a program printed. That can be anything at all, so it is broken only if some
/// of it is of a known format. Otherwise it gives None.
pub fn read_printed(source: impl BufRead, patterns: &[Pattern]) -> Result<Option<FileResults>> {
    let Ok(mut content) = Content::open(source, patterns) else {
        return Ok(None);
    };
    let outcome = content.read_all();
    if !content.has_json_results && !content.logs.is_known() {
        return Ok(None);
    }

    outcome?;
    Ok(Some(content.finish()?))
}

pub enum Found {
    Result(ResultObject),
    /// A bundle's first object, which is not yet parsed.
    Bundle(Piece),
}

/// An object that one of the readers knows.
pub struct ResultObject {
    pub piece: Piece,
    pub value: Value,
    /// The reader's index in [`READERS`].
    reader: usize,
}

/// A file that is being read.
pub struct Content<R> {
    pieces: Pieces<PlainText<R>>,
    logs: Logs,
    leftovers: Leftovers,
    /// What each reader has found so far, in the order of [`READERS`].
    records: Vec<Vec<Record>>,
    mentions: Vec<String>,

    has_json_results: bool,
    /// Some records went to the caller, and are not in `records`.
    has_given_records: bool,
}

impl<R: BufRead> Content<R> {
    pub fn open(mut source: R, patterns: &[Pattern]) -> Result<Self, Unread> {
        if let Some(error) = packed::by_start(source.fill_buf().map_err(unreadable)?) {
            return Err(Unread::Foreign(error));
        }

        Ok(Self {
            pieces: Pieces::new(PlainText::new(source)),
            logs: Logs::new(
                READERS
                    .iter()
                    .copied()
                    .chain([&Patterns::new(patterns) as _]),
            ),
            leftovers: Leftovers::default(),
            records: vec![Vec::new(); READERS.len()],
            mentions: Vec::new(),
            has_json_results: false,
            has_given_records: false,
        })
    }

    /// The next object of a known format. The lines on the way to it are read as a log.
    pub fn next(&mut self) -> Result<Option<Found>> {
        while let Some(mut piece) = self.pieces.next()? {
            self.leftovers.see(&piece);
            if piece.kind == Kind::Envelope {
                self.gather_rows(&mut piece)?;
            }

            if piece.kind != Kind::Object {
                self.pass(piece)?;
            } else if let Some(found) = self.recognize(piece)? {
                return Ok(Some(found));
            }
        }

        self.logs.end(self.has_json_results)?;
        Ok(None)
    }

    fn read_all(&mut self) -> Result<(), Unread> {
        while let Some(found) = self.next()? {
            match found {
                Found::Result(object) => self.read_object(&object)?,
                Found::Bundle(_) => {
                    return Err(Unread::Foreign(Error::new(
                        "it is a bundle, which holds no records",
                        "Give it to `compare` or `history`.",
                    )));
                }
            }
        }
        Ok(())
    }

    pub fn read_object(&mut self, object: &ResultObject) -> Result<()> {
        let reader = READERS[object.reader];
        let records = reader.read_object(&object.value);

        self.records[object.reader].extend(records.map_err(|error| object.piece.locate(error))?);
        self.mentions.extend(reader.mentions(&object.value));
        Ok(())
    }

    /// For a caller that has taken the last object's record itself. See [`Pieces::skim`].
    pub fn skim(&mut self, size: usize, take: impl FnOnce(&str) -> usize) -> Result<()> {
        self.has_given_records = true;
        self.pieces.skim(size, take)
    }

    /// The rest of a bundle.
    pub fn into_objects(self, head: Piece) -> Objects<PlainText<R>> {
        Objects::new(head, self.pieces)
    }

    /// Is called once [`Self::next`] has given None.
    pub fn finish(mut self) -> Result<FileResults, Unread> {
        let unclosed_array = (self.pieces.open_arrays() > 0).then(|| self.pieces.line());
        self.leftovers.end(unclosed_array);

        let logs = self.take_logs();
        let log_of = logs.first().map(|log| log.title);
        let mut cut_at = logs.iter().filter_map(|log| log.found.cut_at).min();
        if self.has_json_results {
            if let Some(damage) = self.leftovers.damage() {
                return Err(Unread::Broken(damage.clone()));
            }
            cut_at = cut_at.or(self.leftovers.cut_at()).or(unclosed_array);
        }

        let records = self.take_records(logs);
        let has_said_why = cut_at.is_none() && !self.mentions.is_empty();
        if records.is_empty() && !self.has_given_records && !has_said_why {
            return Err(self.why_nothing(cut_at, log_of));
        }

        // A log is expected to hold other JSON, so only a damaged result is worth a word.
        self.mentions.extend(match self.has_json_results {
            true => self.leftovers.mention(),
            false => self.leftovers.damage_to_result().map(|it| it.cause.clone()),
        });
        let caveats = Caveats::new(cut_at, self.mentions);
        Ok(FileResults { records, caveats })
    }

    /// Takes a piece that is text, or an object that broke off.
    fn pass(&mut self, piece: Piece) -> Result<()> {
        self.logs.read(&piece)?;

        match piece.kind {
            Kind::Text => self.leftovers.text(&piece),
            _ => self.leftovers.unclosed(piece),
        }
        Ok(())
    }

    fn recognize(&mut self, piece: Piece) -> Result<Option<Found>> {
        let may_be_bundle = !self.has_json_results;
        if may_be_bundle && piece.is_bundle_head() {
            return Ok(Some(Found::Bundle(piece)));
        }

        let Some(value) = self.value(&piece) else {
            return self.logs.read(&piece).map(|()| None);
        };
        if may_be_bundle && value.get(BUNDLE_MARK).is_some() && !Record::fits(&value) {
            return Ok(Some(Found::Bundle(piece)));
        }
        let Some(reader) = reader_of(&value) else {
            self.leftovers.unknown(&piece);
            return self.logs.read(&piece).map(|()| None);
        };

        self.leftovers.result();
        self.has_json_results = true;
        Ok(Some(Found::Result(ResultObject {
            piece,
            value,
            reader,
        })))
    }

    fn value(&mut self, object: &Piece) -> Option<Value> {
        let note = |error| self.leftovers.invalid(object, error);
        object.value().map_err(note).ok()
    }

    /// Makes an envelope a whole object, with the rows that follow between any log lines. Where
    /// their array never ends, it stays counted as open, and so the file as cut.
    fn gather_rows(&mut self, envelope: &mut Piece) -> Result<()> {
        let outer_arrays = self.pieces.open_arrays();
        self.pieces.enter_rows();

        while self.pieces.open_arrays() > outer_arrays
            && let Some(piece) = self.pieces.next()?
        {
            let value = match piece.kind {
                Kind::Text | Kind::Unclosed => {
                    self.pass(piece)?;
                    continue;
                }
                Kind::Object => match self.value(&piece) {
                    Some(value) => Some(value),
                    None => continue,
                },
                Kind::Envelope => None,
            };

            match value.filter(|value| reader_of(value).is_none()) {
                Some(row) if row.get("name").is_some() => envelope.add_row(&piece)?,
                Some(_) => self.leftovers.unknown(&piece),
                // The tool was started again, and its next results follow.
                None => {
                    self.pieces.put_back(piece);
                    break;
                }
            }
        }
        envelope.close_rows()
    }

    /// A tool's table is left out beside its JSON, which has the same results with more digits.
    fn take_logs(&mut self) -> Vec<OpenLog> {
        let has_json = |id| {
            let mut by_reader = READERS.iter().zip(&self.records);
            by_reader.any(|(reader, records)| reader.id() == id && !records.is_empty())
        };

        let mut logs = self.logs.take();
        logs.retain(|log| !has_json(log.id));
        logs
    }

    fn take_records(&mut self, logs: Vec<OpenLog>) -> Vec<Record> {
        let mut records = Vec::new();
        let mut add = |id, found: Vec<Record>| {
            let impersonal = found.into_iter().map(|it| without_home_folders(it, id));
            records.extend(impersonal.map(|it| it.with_info(Info::Reader, id)));
        };

        for (reader, found) in READERS.iter().zip(self.records.drain(..)) {
            add(reader.id(), reader.finish(found));
        }
        for OpenLog { id, found, .. } in logs {
            add(id, found.records);
            self.mentions.extend(found.mentions);
        }

        let mut records = join_repeats(records);
        tell_apart(&mut records);
        records
    }

    fn why_nothing(&self, cut_at: Option<usize>, log_of: Option<&str>) -> Unread {
        const NOTHING: &str = "nothing in the file is a measurement";

        match (cut_at, log_of) {
            (Some(line), _) if self.has_json_results => Unread::Broken(ends_early(line)),
            (Some(line), _) => Unread::Broken(Error::new(
                format!("line {line}: the log stops before its first measurement is whole"),
                "The log was cut short: get it again.",
            )),
            (None, _) if self.has_json_results => Unread::Foreign(no_known_format(NOTHING)),
            (None, Some(title)) => Unread::Foreign(Error::new(
                format!("{NOTHING}, though it is output of {title}"),
                "Check that its tests ran, and that they measure something.",
            )),
            (None, None) => self.leftovers.why_nothing(),
        }
    }
}

fn reader_of(object: &Value) -> Option<usize> {
    READERS.iter().position(|reader| reader.fits(object))
}
